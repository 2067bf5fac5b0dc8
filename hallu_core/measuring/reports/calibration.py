"""Whether a stated confidence means what it says.

Source: Guo et al. (2017). The figures hold only for questions like those measured.
"""

import math
from collections.abc import Iterable, Sequence

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.scaling import FEWEST_TO_SCALE, try_scalings
from hallu_core.measuring.reports.shares import bars, counted, percent, ratio
from hallu_core.measuring.rows.groups import Groups
from hallu_core.measuring.rows.records import Outcome
from hallu_core.measuring.rows.tally import Tally
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Chart, Column, Report, Step, Table
from hallu_core.stats.calibration import (
    BINS,
    Bin,
    brier,
    calibration_error,
    fill_bins,
    squared_error,
)
from hallu_core.stats.levels import Level, Levels, auroc, count_levels
from hallu_core.trace import Trace, stable

#: Hallu's own marks: a gap that is worth mending, and a ranking that is hardly better than a coin's.
_NOTABLE_GAP = 0.03
_WEAK_RANKING = 0.6


def levels_of(outcomes: Iterable[Outcome]) -> Levels:
    return count_levels((confidence, correct) for _, confidence, correct in outcomes)


def all_levels(tally: Tally) -> Levels:
    return tally.remember("levels", None, lambda: levels_of(tally.outcomes))


def group_levels(tally: Tally, by: str) -> Groups[Level]:
    def split() -> Groups[Level]:
        groups = tally.columns.split(by, tally.outcomes)
        return Groups(
            groups.column, {name: levels_of(rows) for name, rows in groups.members.items()}, groups.note
        )

    return tally.remember("group levels", by, split)


def calibration_report(tally: Tally, options: MeasureOptions) -> Report:
    levels, trace, rows = all_levels(tally), Trace(), len(tally.outcomes)
    bins = fill_bins(levels)
    answers = trace.count("answers", "Answers with a confidence", rows)
    gaps, sums, rights = zip(*(_bin_gap(trace, one) for one in bins), strict=True)
    ece = trace.divide(
        "ece", "Calibration error (ECE)", trace.add("gaps", "Sum of the gaps", *gaps), answers, "share"
    )
    squares = trace.named(
        "squares", "Sum of (confidence − outcome)²", "sum over rows", squared_error(levels), rows=rows
    )
    trace.divide("brier", "Brier score", squares, answers)
    stated = trace.divide(
        "confidence", "Mean confidence", trace.add("sum", "Sum of confidences", *sums), answers, "share"
    )
    accuracy = trace.divide(
        "accuracy", "Accuracy", trace.add("right", "Right answers", *rights), answers, "share"
    )
    excess = trace.subtract("overconfidence", "Confidence beyond accuracy", stated, accuracy, "share")
    ranking = trace.named(
        "auroc", "Ranking (AUROC)", "Mann–Whitney count", auroc(levels),
        reason="it takes both right and wrong answers", rows=rows,
    )  # fmt: skip
    scalings, remedy = try_scalings(trace, tally.outcomes, options.seed)
    tables = [_reliability(bins), *scalings]
    charts = [Chart("reliability", "reliability", "Confidence", ("Accuracy", "Answers"))]
    advice = [*_advice(excess.value or 0, ece.value or 0, ranking.value, bins), *remedy]
    groups = group_levels(tally, options.by) if options.by else None
    if groups:
        tables.insert(1, _by(groups))
        charts += bars(tables[1], "ECE", with_interval=False)
        advice += _extremes(tables[1], groups.column)
    return Report(
        "calibration",
        "Calibration",
        "measured",
        f"Over {counted(rows, 'answer')}, the mean confidence is {percent(stated.value)} and "
        f"{percent(accuracy.value)} are right. Confidence is off by {show(round(100 * (ece.value or 0), 1))} "
        "percentage points on average.",
        trace.steps,
        ("ece", "brier", "confidence", "accuracy", "auroc"),
        higher_is_worse=True,
        advice=tuple(advice),
        warnings=_warnings(tally, rows),
        caveats=(
            f"The error is taken over {BINS} bins of equal width, and chance alone makes it more than 0.",
            "Good calibration is not accuracy, and it holds only for questions like these.",
        ),
        tables=tuple(tables),
        charts=tuple(charts),
        settings={"bins": BINS, "seed": options.seed, "by": groups.column if groups else None},
    )


def _range(one: Bin) -> str:
    return f"{one.place / BINS:g} to {(one.place + 1) / BINS:g}"


def _bin_gap(trace: Trace, one: Bin) -> tuple[Step, Step, Step]:
    """|Σ confidence − right answers|, which is the bin's size × its gap between confidence and accuracy."""
    id, where = f"bin_{one.place + 1}", f"Confidence {_range(one)}"
    expected = trace.named(
        f"{id}_sum",
        f"{where}: right answers promised",
        "sum of confidences",
        one.confidence_sum,
        rows=one.answers,
    )
    right = trace.count(f"{id}_right", f"{where}: right answers", one.right)
    ends = (expected, right) if (expected.value or 0) >= one.right else (right, expected)
    return trace.subtract(f"{id}_gap", f"{where}: gap", *ends), expected, right


def _reliability(bins: Sequence[Bin]) -> Table:
    return Table(
        "reliability",
        "Confidence against accuracy",
        (
            Column("Bin"),
            Column("Answers", "count"),
            Column("Confidence", "share"),
            Column("Accuracy", "share"),
        ),
        tuple(
            (_range(b), b.answers, ratio(b.confidence_sum, b.answers), ratio(b.right, b.answers))
            for b in bins
        ),
    )


def _by(groups: Groups[Level]) -> Table:
    def cells(levels: Levels) -> tuple[Cell, ...]:
        answers, ranking = sum(level.answers for level in levels), auroc(levels)
        return (
            answers,
            ratio(math.fsum(level.confidence * level.answers for level in levels), answers),
            ratio(answers - sum(level.wrong for level in levels), answers),
            stable(calibration_error(levels)),
            stable(brier(levels)),
            None if ranking is None else stable(ranking),
        )

    shares = (Column(name, "share") for name in ("Confidence", "Accuracy", "ECE"))
    columns = (Column("Answers", "count"), *shares, Column("Brier", "number"), Column("AUROC", "number"))
    return groups.table("Calibration", columns, map(cells, groups.members.values()))


def _extremes(table: Table, column: str) -> list[str]:
    place = [one.name for one in table.columns].index("ECE")
    errors = sorted(
        (float(row[place] or 0), row[0]) for row in table.rows if int(row[1] or 0) >= FEWEST_TO_SCALE
    )
    if not errors or errors[-1][0] - errors[0][0] < _NOTABLE_GAP:
        return []
    (low, best), (high, worst) = errors[0], errors[-1]
    return [
        f"Treat each {column} by itself: the error runs from {percent(low)} for “{best}” to {percent(high)} "
        f"for “{worst}”."
    ]


def _advice(excess: float, ece: float, ranking: float | None, bins: Sequence[Bin]) -> list[str]:
    # What a perfectly calibrated system would show: each bin's gap is about half-normal.
    spreads = (max(0, b.confidence_sum * (1 - b.confidence_sum / b.answers)) for b in bins)
    by_chance = math.fsum(math.sqrt(2 / math.pi * spread) for spread in spreads) / sum(
        b.answers for b in bins
    )
    if ece < _NOTABLE_GAP:
        advice = ["The confidence is close to the accuracy here, so it can be read as a probability."]
    elif ece < 2 * by_chance:
        advice = [
            "Add rows before you judge: with these, chance alone gives an error of about "
            f"{percent(by_chance)}."
        ]
    elif abs(excess) < ece / 2:
        advice = [
            "Do not read the confidence as a probability: it is too high in places and too low in others."
        ]
    else:
        advice = [
            f"Do not read the confidence as a probability: it runs too {'high' if excess > 0 else 'low'}."
        ]
    if ranking is not None and ranking < _WEAK_RANKING:
        advice.append(
            "Look for a better signal, such as agreement between samples: this confidence hardly tells right "
            "answers from wrong ones."
        )
    return advice


def _warnings(tally: Tally, rows: int) -> tuple[str, ...]:
    warnings = []
    if left := len(tally) - tally.count("error") - rows:
        warnings.append(
            "Left out for declining to answer, or for lack of a confidence or a known outcome: "
            f"{counted(left, 'row')}."
        )
    if rows < FEWEST_TO_SCALE:
        warnings.append(f"No scaling was fitted: that takes at least {FEWEST_TO_SCALE} rows.")
    return tuple(warnings)
