"""Retrieval figures over all rows, and whether the retriever or the generator is the weaker part.

See `passages` for one row's counts. Each figure pools them: Σ parts ÷ Σ wholes, over the rows that can tell.
"""

import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.checker import unseen
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    bars,
    bootstrapped,
    counted,
    percent,
    ratio,
    total,
)
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace

#: Recall or adherence below this counts as low. It is Hallu's own mark.
LOW = 0.8


class _Figure(NamedTuple):
    id: str
    label: str
    part: str
    whole: str
    needs: str


# In the order of the pairs of `passages.Retrieval`.
_FIGURES = (
    _Figure("retriever_recall", "Retriever recall", "Relevant ids fetched", "Relevant ids", "relevant ids"),
    _Figure(
        "context_precision", "Context precision", "Sum of average precisions", "Rankings", "ranked passages"
    ),
    _Figure(
        "context_recall", "Context recall", "Gold statements supported", "Gold statements", "sources and gold"
    ),
    _Figure(
        "noise_sensitivity",
        "Noise sensitivity",
        "Wrong claims from irrelevant passages",
        "Claims with a gold answer",
        "an answer, sources and gold",
    ),
    _Figure("adherence", "Adherence", "Claims supported", "Claims checked", "an answer and sources"),
)
_Rows = Packed[tuple[Any, ...]]


def retrieval_report(tally: Tally, options: MeasureOptions) -> Report:
    rows, trace = tally.retrieved, Trace()
    found = {}
    for figure, (parts, wholes) in zip(_FIGURES, _pairs(rows), strict=True):
        part = total(trace, f"{figure.id}_part", figure.part, parts)
        whole = trace.count(f"{figure.id}_whole", figure.whole, int(sum(wholes)))
        value = trace.divide(figure.id, figure.label, part, whole, "share", f"no row has {figure.needs}")
        found[figure.id] = bootstrapped(trace, value, parts, wholes, options.seed)
    recall = "retriever_recall" if found["retriever_recall"].value.value is not None else "context_recall"
    band, finding, advice = _diagnose(found[recall].value.value or 0, found["adherence"].value.value)
    cells = tuple((one.value.label, *one.cells) for one in found.values() if one.value.value is not None)
    table = Table(
        "figures", "Retrieval figures", (Column("Figure"), Column("Value", "share"), *INTERVAL), cells
    )
    tables = [table]
    groups = tally.columns.split(options.by, rows) if options.by else None
    if groups:
        columns = (Column("Rows", "count"), *(Column(figure.label, "share") for figure in _FIGURES))
        tables.append(groups.table("Retrieval", columns, (_cells(one) for one in groups.members.values())))
    return Report(
        "retrieval",
        "Retrieval",
        "judgement",
        f"Over {counted(len(rows), 'row')}, the retrieved passages held "
        f"{percent(found[recall].value.value)} of what was needed. {finding}",
        trace.steps,
        (recall, *(id for id in found if id != recall)),
        higher_is_worse=False,
        band=band,
        tone="caution" if band else "neutral",
        advice=advice,
        caveats=(
            "Recall is the share of relevant passages (by id) or of gold statements that was retrieved. "
            "Precision is higher the earlier the relevant passages come. Adherence is the share of the "
            "answers’ claims that the passages support. Noise sensitivity is the share that are wrong and "
            "come from an irrelevant one.",
            f"Calling recall or adherence low below {percent(LOW)} is Hallu’s own rule of thumb.",
            *(unseen(tally) if tally.checked else ()),
            INDEPENDENT,
        ),
        tables=tuple(tables),
        charts=bars(table, "Value"),
        settings={**tally.signature, "seed": options.seed, "by": groups.column if groups else None},
    )


def _pairs(rows: _Rows) -> list[tuple[Sequence[float], Sequence[float]]]:
    """For each figure, the parts and the wholes of the rows that can tell."""
    pairs = [(array("d"), array("d")) for _ in _FIGURES]
    for row in rows:
        for (parts, wholes), part, whole in zip(pairs, row[1::2], row[2::2], strict=True):
            if whole:
                parts.append(part)
                wholes.append(whole)
    return list(pairs)


def _cells(rows: _Rows) -> tuple[Cell, ...]:
    return len(rows), *(ratio(math.fsum(parts), math.fsum(wholes)) for parts, wholes in _pairs(rows))


def _diagnose(recall: float, adherence: float | None) -> tuple[str | None, str, tuple[str, ...]]:
    retriever = (
        "Mend retrieval first: fetch more passages, search by words and by meaning, or cut chunks "
        "differently."
    )
    generator = (
        "Mend the generator: tell it to use only the passages, ask for quotes, or try a stronger model."
    )
    strays = adherence is not None and adherence < LOW
    support = (
        "" if adherence is None else f"The checker flagged {percent(1 - adherence)} of the answers’ claims. "
    )
    if recall < LOW:
        return (
            "Retriever at fault",
            f"{support}Low recall points at the retriever.",
            (retriever, generator)[: 1 + strays],
        )
    if strays:
        return (
            "Generator at fault",
            f"{support}High recall with low adherence points at the generator.",
            (generator,),
        )
    if adherence is None:
        return (
            None,
            "The retriever is not the weak part.",
            ("Add answers and their sources to judge the generator too.",),
        )
    return None, f"{support}On these figures neither the retriever nor the generator stands out as weak.", ()
