"""How far the checker agrees with people's labels, and the hallucination rate corrected by them.

See `stats.corrected` for the correction. It needs labels on a random part of the rows: labels on the worst
rows alone would show only the checker's surest flags, so they count towards agreement and not towards the
rate.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import NamedTuple

from hallu_core.errors import HalluError
from hallu_core.measuring.reports.shares import INDEPENDENT, Estimate, counted, percent, share, with_interval
from hallu_core.measuring.rows.records import GRADES, UNKNOWN, Checked
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Column, Report, Step, Table
from hallu_core.stats.corrected import Confusion, checker_weight, corrected_interval
from hallu_core.stats.levels import auroc, count_levels
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace

#: With fewer labels the corrected interval is too wide to act on.
_ENOUGH_LABELS = 50


class Labels(NamedTuple):
    """The checked rows that have a label, and those of them that were not picked by anyone."""

    every: Packed[Checked]
    random: Packed[Checked]


def read_labels(tally: Tally, later: Mapping[int, bool]) -> Labels:
    """The file's labels are taken to be random. Later ones are, as far as they follow the sample's order.

    A worst row can be in the sample too, so being in it is not enough: the run must be unbroken from its
    start.
    """
    in_file = {row.number for row in tally.checked if row.label != UNKNOWN}
    sample = (number for number, _ in tally.to_label())
    run = set(takewhile(lambda number: number in later or number in in_file, sample))
    labels, unplaced = Labels(tally.checked.empty(), tally.checked.empty()), set(later)
    for row in tally.checked:
        drawn = row.number in in_file or row.number in run
        if isinstance(later.get(row.number), bool):
            unplaced.remove(row.number)
            row = row._replace(label=later[row.number])
        if row.label != UNKNOWN:
            labels.every.append(row)
            if drawn:
                labels.random.append(row)
    if unplaced:
        raise HalluError(
            f"The label for row {min(unplaced)} must be true or false, and that row a checked one.", "labels"
        )
    return labels


def _confusion(pairs: Iterable[tuple[bool, bool]]) -> Confusion:
    counts = Counter(pairs)
    return Confusion(counts[True, True], counts[True, False], counts[False, True], counts[False, False])


def _of(rows: Packed[Checked]) -> Confusion:
    return _confusion((row.flagged, bool(row.label)) for row in rows)


def _cells(trace: Trace, seen: Confusion, said: tuple[str, str], labelled: tuple[str, str]) -> list[Step]:
    names = (f"{by_checker}, {by_label}" for by_checker in said for by_label in labelled)
    return [trace.count(id, name, count) for id, name, count in zip(seen._fields, names, seen, strict=True)]


_FLAGS = ("Flagged", "Not flagged")
_LABELS = ("labelled hallucinated", "labelled sound")


def _agreement(
    trace: Trace, seen: Confusion, said: tuple[str, str], labelled: tuple[str, str]
) -> tuple[Estimate, list[Step], Table]:
    cells = _cells(trace, seen, said, labelled)
    agreed = trace.add("agreed", "Rows on which they agree", cells[0], cells[3], unit="count")
    agreement = share(
        trace, "agreement", "Agreement", agreed, trace.add("labelled", "Labelled rows", *cells, unit="count")
    )
    columns = (Column("Hallu"), *(Column(name.capitalize(), "count") for name in labelled))
    return (
        agreement,
        cells,
        Table("confusion", "Against the labels", columns, ((said[0], *seen[:2]), (said[1], *seen[2:]))),
    )


def agreement_report(tally: Tally, labels: Labels) -> Report:
    trace, seen = Trace(), _of(labels.every)
    agreement, (both, checker_only, label_only, _), table = _agreement(trace, seen, _FLAGS, _LABELS)
    flags = trace.add("flags", "Labelled rows that were flagged", both, checker_only, unit="count")
    true = trace.add("hallucinated", "Rows labelled hallucinated", both, label_only, unit="count")
    precision = trace.divide(
        "precision", "Flags that were right", both, flags, "share", "no labelled row was flagged"
    )
    recall = trace.divide(
        "recall", "Hallucinations caught", both, true, "share", "no row is labelled hallucinated"
    )
    twice = trace.add("twice_both", "Right flags, twice", both, both)
    trace.divide("f1", "F1", twice, trace.add("either", "Flags and hallucinations", flags, true), "share")
    ranking = auroc(count_levels((row.risk, bool(row.label)) for row in labels.every))
    trace.named(
        "auroc",
        "Ranking by risk (AUROC)",
        "Mann–Whitney count",
        ranking,
        reason="it takes both kinds of label",
        rows=sum(seen),
    )
    advice = []
    if precision.value is not None and precision.value < 0.7:
        advice.append(
            f"Treat a flag as a reason to read the answer: here {percent(precision.value)} of flags were "
            "right."
        )
    if recall.value is not None and recall.value < 0.7:
        advice.append(
            f"Do not trust an answer for having no flag: the checker caught {percent(recall.value)} of the "
            "errors."
        )
    if advice and not tally.reads_meaning:
        advice.append("Try the deep engine, which reads meaning as well as words.")
    picked = len(labels.every) - len(labels.random)
    return Report(
        "agreement",
        "Agreement with people",
        "measured",
        f"The checker agrees with the labels on {agreement} of {counted(sum(seen), 'labelled answer')}.",
        trace.steps,
        (*agreement.ids, "precision", "recall", "f1", "auroc"),
        higher_is_worse=False,
        advice=tuple(advice),
        warnings=(
            f"Picked rather than drawn at random: {counted(picked, 'labelled row')}. The worst rows flatter "
            "the checker, so such labels do not count towards a corrected rate. For that, label the random "
            "sample in its order.",
        )
        if picked
        else (),
        caveats=("The labels are taken as the truth, though people disagree on borderline claims too.",),
        tables=(table,),
        settings=tally.signature,
    )


def enough_labels(tally: Tally, labels: Labels) -> bool:
    return len(labels.random) >= min(_ENOUGH_LABELS, len(tally.checked))


def corrected_report(tally: Tally, labels: Labels) -> Report:
    trace, seen, rows = Trace(), _of(labels.random), len(tally.checked)
    both, checker_only, label_only, _ = cells = _cells(trace, seen, _FLAGS, _LABELS)
    labelled = trace.add("labelled", "Randomly labelled rows", *cells, unit="count")
    true = trace.add("hallucinated", "Of those, labelled hallucinated", both, label_only, unit="count")
    by_labels = trace.divide("label_rate", "Rate by the labels alone", true, labelled, "share")
    flags = trace.add("flags", "Of those, flagged", both, checker_only, unit="count")
    on_sample = trace.divide(
        "sample_flag_rate", "Checker’s rate on the labelled rows", flags, labelled, "share"
    )
    flagged = trace.count("flagged", "Answers flagged", sum(row.flagged for row in tally.checked))
    scored = trace.count("scored", "Answers checked", rows)
    on_all = trace.divide("checker_rate", "Checker’s rate on all rows", flagged, scored, "share")
    gap = trace.subtract("gap", "What the labelled rows miss of that", on_all, on_sample, "share")
    weight = trace.named(
        "weight",
        "Weight of the checker",
        "least-squares slope of label on flag, at least 0",
        checker_weight(seen),
        *cells,
    )
    rate = trace.add(
        "rate",
        "Corrected rate",
        by_labels,
        trace.multiply("shift", "Adjustment", weight, gap, unit="share"),
        unit="share",
    )
    ends = corrected_interval(rate.value or 0, seen, rows)
    corrected = with_interval(trace, rate, "prediction-powered Wilson interval", ends, rate, *cells, scored)
    advice = ["Quote this figure rather than the checker’s own: it allows for the checker’s mistakes."]
    few = not enough_labels(tally, labels)
    if few:
        advice = [f"Label more of the random sample: about {_ENOUGH_LABELS} labels give a usable interval."]
    return Report(
        "corrected_rate",
        "Corrected rate",
        "measured",
        f"Corrected by {counted(sum(seen), 'label')}, the hallucination rate is {corrected}. The checker "
        f"alone says {percent(on_all.value)}." + " That is too few labels to act on." * few,
        trace.steps,
        (*corrected.ids, "checker_rate", "label_rate"),
        higher_is_worse=True,
        advice=tuple(advice),
        warnings=_not_random(gap.value or 0, on_all.value or 0, sum(seen)),
        caveats=(
            "The labelled rows must be a random part of the checked ones, and labels in the file are "
            "assumed to be. Labels on only the suspicious rows would bias this figure.",
            INDEPENDENT,
        ),
        settings=tally.signature,
    )


def _not_random(gap: float, rate: float, labels: int) -> tuple[str, ...]:
    if abs(gap) <= 3 * math.sqrt(rate * (1 - rate) / labels):
        return ()
    return (
        f"The labelled rows do not look random: {percent(rate - gap)} of them are flagged, against "
        f"{percent(rate)} of all rows. Do not rely on this figure.",
    )


def grader_report(tally: Tally) -> Report:
    """For a file that has both gold answers and its own mark of which answers are correct."""
    marked = [row for row in tally.graded if row.label != UNKNOWN]
    trace, seen = Trace(), _confusion((GRADES[row.grade] == "correct", bool(row.label)) for row in marked)
    agreement, _, table = _agreement(
        trace, seen, ("Graded correct", "Not graded correct"), ("marked correct", "marked incorrect")
    )
    return Report(
        "grader_agreement",
        "The grader’s agreement with the file",
        "measured",
        f"The grader agrees with the file’s own marks on {agreement} of {counted(len(marked), 'answer')}.",
        trace.steps,
        agreement.ids,
        higher_is_worse=False,
        caveats=("Where a row has both, calibration and thresholds use the file’s mark and not the grade.",),
        tables=(table,),
        settings=tally.signature,
    )
