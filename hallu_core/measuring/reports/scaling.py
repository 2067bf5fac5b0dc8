"""Temperature and Platt scaling, each fitted on a random half of the rows and judged on the other half.

Sources: Guo et al. (2017); Platt (1999). Both keep the order of the answers, so neither tells right from
wrong any better.
"""

import random

from hallu_core.measuring.reports.shares import percent
from hallu_core.measuring.rows.records import Outcome
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Column, Table
from hallu_core.stats.calibration import MARGIN, Scaling, brier, calibration_error, fit_scaling
from hallu_core.stats.levels import Level, Levels, count_levels, packed
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace, stable

#: With fewer rows, half of them can neither fit a scaling nor judge one.
FEWEST_TO_SCALE = 40
#: The fall in the calibration error from which a scaling is advised.
_WORTH_IT = 0.01
_NAMES = {"temperature": "Temperature scaling", "platt": "Platt scaling"}


def try_scalings(trace: Trace, outcomes: Packed[Outcome], seed: int) -> tuple[list[Table], list[str]]:
    """The table of both scalings, and advice if one of them helps."""
    if len(outcomes) < FEWEST_TO_SCALE:
        return [], []
    half = len(outcomes) // 2
    sides = bytearray([1]) * half + bytearray(len(outcomes) - half)
    random.Random(seed).shuffle(sides)
    fitting, judging = (
        count_levels(
            (row.confidence, row.correct) for row, side in zip(outcomes, sides, strict=True) if side == wanted
        )
        for wanted in (1, 0)
    )
    before = _errors(judging)
    rows: list[tuple[Cell, ...]] = [("As stated", "no change", *before)]
    advice, to_beat = [], before[0] - _WORTH_IT
    for id, name in _NAMES.items():
        scaling = fit_scaling(fitting, with_shift=id == "platt")
        if scaling is None or scaling.slope <= 0:
            rows.append((name, "these rows allow no fit", None, None))
            continue
        rule = _record(trace, id, scaling, half, seed)
        after = _errors(
            packed(Level(scaling(confidence), answers, wrong) for confidence, answers, wrong in judging)
        )
        rows.append((name, rule, *after))
        if after[0] < to_beat and after[1] < before[1]:
            to_beat = after[0]
            advice = [
                f"{name} helps: take the log-odds of each confidence and {rule}. On rows that it was not "
                f"fitted to, the error fell from {percent(before[0])} to {percent(after[0])}."
            ]
    table = Table(
        "scaling",
        "Rescaling the confidence",
        (Column("Confidence"), Column("Its log-odds"), Column("ECE", "share"), Column("Brier", "number")),
        tuple(rows),
        f"Fitted on {half:,} random rows and judged on the other {len(outcomes) - half:,}. A confidence of 0 "
        f"or 1 is first moved in by {MARGIN}.",
    )
    return [table], advice


def _errors(levels: Levels) -> tuple[float, float]:
    return stable(calibration_error(levels)), stable(brier(levels))


def _record(trace: Trace, id: str, scaling: Scaling, rows: int, seed: int) -> str:
    """Records the fit, and gives its rule in words."""

    def fitted(id: str, label: str, value: float) -> str:
        trace.named(id, label, "maximum likelihood on a random half", value, rows=rows, seed=seed)
        return show(round(abs(value), 3))

    if id == "temperature":
        return f"divide by {fitted(id, 'Temperature', 1 / scaling.slope)}"
    slope = fitted("platt_slope", "Platt slope", scaling.slope)
    shift = fitted("platt_shift", "Platt shift", scaling.shift)
    return f"multiply by {slope}, then {'subtract' if scaling.shift < 0 else 'add'} {shift}"
