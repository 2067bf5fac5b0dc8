"""How far each answer agrees with other samples of it, over all rows: the mean semantic entropy.

Source: Farquhar et al. (2024). A model can be consistently wrong.
"""

import heapq
import math

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    bars,
    bootstrapped,
    counted,
    ratio,
    share,
    share_cells,
    total,
)
from hallu_core.measuring.rows.records import UNKNOWN, Sampled
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.levels import auroc, count_levels
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace, stable

_LISTED = 10


def consistency_report(tally: Tally, options: MeasureOptions) -> Report:
    rows, trace = tally.sampled, Trace()
    entropies = [row.entropy for row in rows]
    sampled = trace.count("rows", "Answers with samples", len(rows))
    mean = trace.divide(
        "entropy", "Mean semantic entropy", total(trace, "entropies", "Sum of entropies", entropies), sampled
    )
    entropy = bootstrapped(trace, mean, entropies, [1] * len(rows), options.seed)
    meanings = trace.count("meanings", "Meanings, over all rows", sum(row.groups for row in rows))
    trace.divide("groups", "Mean number of meanings", meanings, sampled)
    split = trace.count(
        "split", "Answers whose samples differ in meaning", sum(row.groups > 1 for row in rows)
    )
    unsteady = share(trace, "unsteady", "Share whose samples differ", split, sampled)
    known = count_levels((-row.entropy, bool(row.correct)) for row in rows if row.correct != UNKNOWN)
    ranking = trace.named(
        "auroc",
        "Entropy as a sign of a wrong answer (AUROC)",
        "Mann–Whitney count",
        auroc(known),
        reason="it takes both right and wrong answers",
        rows=sum(level.answers for level in known),
    )
    tables = [_least_steady(tally, rows)] if split.value else []
    groups = tally.columns.split(options.by, rows) if options.by else None
    if groups:
        columns = (
            Column("Answers", "count"),
            Column("Samples differ", "share"),
            *INTERVAL,
            Column("Mean entropy", "number"),
        )
        tables.insert(0, groups.table("Consistency", columns, map(_cells, groups.members.values())))
    advice = (
        ["Check the least steady answers first: a model that changes its story is often guessing."]
        if split.value
        else []
    )
    if (ranking.value or 0) >= 0.7:
        advice.append("Entropy tells wrong answers from right ones here, so it could decide when to abstain.")
    return Report(
        "consistency",
        "Consistency between samples",
        "judgement",
        f"The samples differ in meaning for {unsteady} of {counted(len(rows), 'answer')}.",
        trace.steps,
        (*unsteady.ids, *entropy.ids, "groups", "auroc"),
        higher_is_worse=True,
        advice=tuple(advice),
        caveats=(
            "A model can be consistently wrong. Long answers nearly always differ in something, so entropy "
            "says most about short ones.",
            INDEPENDENT,
        ),
        tables=tuple(tables),
        charts=bars(tables[0], "Samples differ") if groups else (),
        settings={**tally.signature, "seed": options.seed, "by": groups.column if groups else None},
    )


def _cells(rows: Packed[Sampled]) -> tuple[Cell, ...]:
    split = sum(row.groups > 1 for row in rows)
    return len(rows), *share_cells(split, len(rows)), ratio(math.fsum(row.entropy for row in rows), len(rows))


def _least_steady(tally: Tally, rows: Packed[Sampled]) -> Table:
    split = sum(row.groups > 1 for row in rows)
    listed = heapq.nlargest(min(split, _LISTED), rows, key=lambda row: row.entropy)
    return Table(
        "least_steady",
        "The least steady answers",
        (Column("Row", "count"), Column("Id"), Column("Meanings", "count"), Column("Entropy", "number")),
        tuple((row.number, tally.ids[row.number - 1], row.groups, stable(row.entropy)) for row in listed),
        f"The {_LISTED} of highest entropy among {split:,}." if split > _LISTED else None,
    )
