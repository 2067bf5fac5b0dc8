"""Where to stop answering, when a right answer earns 1, declining 0 and a wrong answer −k.

Source: Kalai et al. (2025): a calibrated model should answer above k ÷ (1 + k). The best observed threshold
is chosen on the very rows that score it, so it flatters itself; the certified threshold does not.
"""

import math
import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.calibration import all_levels, group_levels
from hallu_core.measuring.reports.shares import percent, ratio
from hallu_core.measuring.rows.groups import Groups
from hallu_core.measuring.rows.tally import Tally
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Chart, Column, Report, Step, Table
from hallu_core.stats.levels import Level, Levels, at_or_above, count_levels
from hallu_core.trace import Trace

_CURVE_POINTS = 20
_SIMULATED_ANSWERS = 1000
#: In points for each question.
_LEAST_GAIN = 0.01
_COLUMNS = (Column("Answered", "share"), Column("Wrong among answered", "share"), Column("Score", "number"))
_CAVEATS = (
    "The formula’s threshold is the best one only if the confidence is calibrated.",
    "The best threshold was picked on these rows, so expect a somewhat lower score on new ones. It "
    "promises no error rate.",
)


def all_cuts(tally: Tally) -> Levels:
    return tally.remember("cuts", None, lambda: at_or_above(all_levels(tally)))


def abstention_lab(tally: Tally | None, options: MeasureOptions) -> Report:
    """Quick enough to follow a slider. Without confidences of the user's own, it runs on a simulation."""
    if tally is None or not tally.outcomes:
        report = _report(_simulated_cuts(), options, None)
        return replace(
            report,
            title=f"{report.title} (simulated example)",
            warnings=(
                f"These {_SIMULATED_ANSWERS:,} answers are simulated, from an overconfident model that does "
                "not exist. Give a confidence and an outcome for your own answers to see theirs.",
            ),
            settings={**report.settings, "simulated": True},
        )
    return _report(all_cuts(tally), options, group_levels(tally, options.by) if options.by else None)


@cache
def _simulated_cuts() -> Levels:
    generator = random.Random(0)
    chances = [generator.random() ** 0.6 for _ in range(_SIMULATED_ANSWERS)]
    return at_or_above(
        count_levels((round(chance**0.7, 2), generator.random() < chance) for chance in chances)
    )


def _report(cuts: Levels, options: MeasureOptions, groups: Groups[Level] | None) -> Report:
    trace, k, everything = Trace(), options.wrong_cost, cuts[-1]
    cost = trace.given("wrong_cost", "Cost of a wrong answer", k)
    stake = trace.add(
        "stake",
        "Gap between a right and a wrong answer",
        trace.constant("one", "Reward of a right answer", 1, "paper"),
        cost,
    )
    theory = trace.divide("theory_threshold", "Threshold by the formula", cost, stake).value or 0
    rows = trace.count("rows", "Questions", everything.answers)
    best = _best(cuts, k)
    observed_threshold(
        trace, "best_threshold", "Best threshold on these rows", best, "never answering scores best"
    )
    policies = {
        "always": ("Always answering", everything._replace(confidence=0)),
        "theory": ("The formula’s threshold", _at(cuts, theory)),
        "best": ("The best threshold", best or Level(1, 0, 0)),
    }
    if options.threshold is not None:
        trace.threshold("threshold", "Your threshold", options.threshold)
        policies["chosen"] = ("Your threshold", _at(cuts, options.threshold))
    scores = {id: _score(trace, id, label, cut, cost, rows) for id, (label, cut) in policies.items()}
    written = {"theory": round(theory, 12), "best": best.confidence if best else None}
    compared = tuple(
        (label, written.get(id, cut.confidence), *_cells(cut, everything, k))
        for id, (label, cut) in policies.items()
    )
    marks = [("Formula", theory), ("Best", best.confidence if best else None), ("Yours", options.threshold)]
    tables = [
        Table(
            "policies",
            "What each threshold gives",
            (Column("Policy"), Column("Threshold", "number", exact=True), *_COLUMNS),
            compared,
        ),
        _curve(cuts, k, [at for _, at in marks if at is not None]),
    ]
    return Report(
        "abstention",
        "When to abstain",
        "measured",
        _summary(k, theory, best, everything, options.threshold, cuts),
        trace.steps,
        ("theory_threshold", "best_threshold", *(step.id for step in scores.values())),
        advice=_advice(best, _at(cuts, theory), everything, k),
        caveats=_CAVEATS,
        tables=(*tables, _by(groups, k)) if groups else tuple(tables),
        charts=(
            Chart(
                "lines",
                "curve",
                "Threshold",
                tuple(column.name for column in _COLUMNS),
                tuple((name, at) for name, at in marks if at is not None),
            ),
        ),
        settings={"wrong_cost": k, "threshold": options.threshold, "by": groups.column if groups else None},
    )


def observed_threshold(trace: Trace, id: str, label: str, cut: Level | None, why_none: str) -> Step:
    """Not a named step, whose rounding could move rows across the threshold."""
    if cut is None:
        return trace.named(id, label, "search over the confidences", None, reason=why_none)
    return trace.threshold(id, label, cut.confidence)


def _at(cuts: Levels, threshold: float) -> Level:
    """The answers whose confidence is at least the threshold."""
    above = bisect_right(cuts, -threshold, key=lambda cut: -cut.confidence)
    return cuts[above - 1]._replace(confidence=threshold) if above else Level(threshold, 0, 0)


def _best(cuts: Levels, k: float) -> Level | None:
    """Among equal scores, the threshold that answers most. None if every threshold scores below 0."""
    best, most = None, 0.0
    for cut in cuts:
        points = cut.answers - cut.wrong - k * cut.wrong
        if points > most - 1e-9:  # A cost such as 0.1 leaves float error in equal scores.
            best, most = cut, points
    return best


def _score(trace: Trace, id: str, label: str, cut: Level, cost: Step, rows: Step) -> Step:
    right = trace.count(f"{id}_right", f"{label}: right answers", cut.answers - cut.wrong)
    wrong = trace.count(f"{id}_wrong", f"{label}: wrong answers", cut.wrong)
    penalty = trace.multiply(f"{id}_penalty", f"{label}: penalty", cost, wrong)
    points = trace.subtract(f"{id}_points", f"{label}: points", right, penalty)
    return trace.divide(f"{id}_score", f"Score of {label.lower()}", points, rows)


def _cells(cut: Level, everything: Level, k: float) -> tuple[Cell, ...]:
    points = cut.answers - cut.wrong - k * cut.wrong
    return (
        ratio(cut.answers, everything.answers),
        ratio(cut.wrong, cut.answers),
        ratio(points, everything.answers),
    )


def _curve(cuts: Levels, k: float, marked: Sequence[float]) -> Table:
    thresholds = sorted({*(step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1)), *marked})
    rows = tuple((at, *_cells(_at(cuts, at), cuts[-1], k)) for at in thresholds)
    return Table(
        "curve",
        "Score, errors and answers by threshold",
        (Column("Threshold", "number", exact=True), *_COLUMNS),
        rows,
    )


def _by(groups: Groups[Level], k: float) -> Table:
    def cells(levels: Levels) -> tuple[Cell, ...]:
        cuts = at_or_above(levels)
        best, always = _best(cuts, k), _cells(cuts[-1], cuts[-1], k)[-1]
        return best.confidence if best else None, *_cells(best or Level(1, 0, 0), cuts[-1], k), always

    columns = (
        Column("Best threshold", "number", exact=True),
        *_COLUMNS,
        Column("Score if always answering", "number"),
    )
    return groups.table("Best threshold", columns, map(cells, groups.members.values()))


def _gives(cut: Level, everything: Level) -> str:
    if not cut.answers:
        return "answers nothing"
    answered, error = cut.answers / everything.answers, cut.wrong / cut.answers
    return f"answers {percent(answered)} of the questions, and {percent(error)} of those answers are wrong"


def _summary(
    k: float,
    theory: float,
    best: Level | None,
    everything: Level,
    chosen: float | None,
    cuts: Levels,
) -> str:
    words = (
        f"If a wrong answer costs {show(k)}, a calibrated model should answer from a confidence of "
        f"{show(theory)}. "
    )
    if best:
        threshold = show(best.confidence, exact=True)
        words += f"On these rows the best threshold is {threshold}: it {_gives(best, everything)}."
    else:
        words += "On these rows no threshold scores as well as never answering."
    if chosen is not None:
        words += f" Your threshold of {show(chosen, exact=True)} {_gives(_at(cuts, chosen), everything)}."
    return words


def _advice(best: Level | None, theory: Level, everything: Level, k: float) -> tuple[str, ...]:
    if best is None:
        return (
            "At this cost, have a person check each answer: even the most confident ones are wrong too "
            "often.",
        )

    def beats(other: Level) -> bool:
        """By more than twice the noise in the answers that differ, and by enough to matter."""
        wrong = best.wrong - other.wrong
        right = best.answers - other.answers - wrong
        noise = math.sqrt(abs(right) + k * k * abs(wrong))
        return right - k * wrong > max(2 * noise, _LEAST_GAIN * everything.answers)

    if beats(theory):
        return (
            f"Answer from a confidence of {show(best.confidence, exact=True)}. The formula’s threshold "
            "scores clearly less here, a sign that the confidence is not calibrated.",
        )
    if beats(everything):
        return (
            "Use the formula’s threshold: it scores about as well as the best, and was not picked on these "
            "rows.",
        )
    return (
        "At this cost, these rows show no clear gain from abstaining. Raise it if a wrong answer does more "
        "harm.",
    )
