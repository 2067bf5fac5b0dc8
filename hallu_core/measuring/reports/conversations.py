"""The hallucination rate by conversation and by turn, and the conversations that have the most flags."""

import heapq
from collections import defaultdict
from itertools import pairwise

from hallu_core.measuring.reports.shares import INTERVAL, bars, counted, with_interval
from hallu_core.measuring.reports.turns import ALIKE, cells_of_rows, flags, share_of_rows
from hallu_core.measuring.rows.records import Checked
from hallu_core.measuring.rows.tally import WORST_KEPT, Tally
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.clustered import corrected_wilson
from hallu_core.trace import Trace

#: Later turns are counted together, in spans that start at these.
_SPANS = (1, 2, 3, 4, 5, 6, 11, 21, 51)
_CAVEATS = (
    "A conversation is flagged if any of its turns is. So a longer one has more chances of an error, and "
    "more of a false alarm.",
    ALIKE,
)


def conversations_report(tally: Tally) -> Report | None:
    """Of the rows that name their conversation. None if none of them was checked."""
    by_conversation: defaultdict[int, list[Checked]] = defaultdict(list)
    for row in tally.checked:
        by_conversation[tally.conversations.of(row.number)].append(row)
    others = by_conversation.pop(0, [])
    if not by_conversation:
        return None
    trace = Trace()
    with_flag = {number: rows for number, rows in by_conversation.items() if any(row.flagged for row in rows)}
    flagged = trace.count("flagged", "Conversations with a flagged turn", len(with_flag))
    checked = trace.count("checked", "Conversations checked", len(by_conversation))
    rate = with_interval(
        trace,
        trace.divide("rate", "Rate by conversation", flagged, checked, "share"),
        "Wilson score interval with continuity correction",
        corrected_wilson(len(with_flag), len(by_conversation)),
        flagged,
        checked,
    )
    hits = [(number, hit) for number, hit in flags(tally) if tally.conversations.of(number)]
    turns_flagged = trace.count("turns_flagged", "Turns flagged", sum(hit for _, hit in hits))
    turns = trace.count("turns", "Turns checked", len(hits))
    turn_rate = share_of_rows(trace, "turn_rate", "Rate by turn", turns_flagged, turns, tally, hits)
    by_turn = _by_turn(tally, hits)
    return Report(
        "conversations",
        "Conversations",
        "judgement",
        f"The checker flagged at least one turn in {len(with_flag):,} of "
        f"{counted(len(by_conversation), 'conversation')}: {rate}. By turn, it flagged "
        f"{turns_flagged.value:,} of {len(hits):,}: {turn_rate}.",
        trace.steps,
        (*rate.ids, *turn_rate.ids, "checked", "flagged"),
        higher_is_worse=True,
        advice=("Read a flagged conversation from its first flagged turn: later errors often repeat it.",)
        if with_flag
        else (),
        warnings=_left_out(len(tally.conversations) - len(by_conversation), len(others)),
        caveats=_CAVEATS,
        tables=(*([_worst(tally, with_flag)] if with_flag else []), by_turn),
        charts=bars(by_turn, "Rate"),
        settings=tally.signature,
    )


def _left_out(conversations: int, rows: int) -> tuple[str, ...]:
    parts = [
        f"{counted(conversations, 'conversation')} in which no turn was checked" if conversations else "",
        f"{counted(rows, 'answer')} that stood in no conversation" if rows else "",
    ]
    return (f"Left out of these rates: {' and '.join(filter(None, parts))}.",) if any(parts) else ()


def _by_turn(tally: Tally, hits: list[tuple[int, bool]]) -> Table:
    spans: defaultdict[int, list[tuple[int, bool]]] = defaultdict(list)
    for number, hit in hits:
        turn = tally.conversations.turn(number)
        spans[max(start for start in _SPANS if start <= turn)].append((number, hit))
    ends = dict(pairwise(_SPANS))

    def cells(start: int) -> tuple[Cell, ...]:
        rows, end = spans[start], ends.get(start)
        name = (
            f"Turn {start}"
            if end == start + 1
            else f"Turns {start}–{end - 1}"
            if end
            else f"From turn {start}"
        )
        return name, len(rows), sum(hit for _, hit in rows), *cells_of_rows(tally, rows)

    counts = (Column("Checked", "count"), Column("Flagged", "count"), Column("Rate", "share"))
    columns = (Column("Answer"), *counts, *INTERVAL)
    return Table("by_turn", "As a conversation goes on", columns, tuple(map(cells, sorted(spans))))


def _worst(tally: Tally, with_flag: dict[int, list[Checked]]) -> Table:
    def weight(number: int) -> tuple[int, float]:
        return sum(row.flagged for row in with_flag[number]), max(row.risk for row in with_flag[number])

    def cells(number: int) -> tuple[Cell, ...]:
        rows = with_flag[number]
        first = next(row.number for row in rows if row.flagged)
        return first, names[number - 1], len(rows), weight(number)[0], tally.conversations.turn(first)

    names, shown = tally.conversations.names, heapq.nlargest(WORST_KEPT, with_flag, key=weight)
    counts = (Column(name, "count") for name in ("Turns checked", "Turns flagged", "First flagged turn"))
    return Table(
        "worst",
        "The conversations with the most flagged turns",
        (Column("Row", "count"), Column("Conversation"), *counts),
        tuple(map(cells, shown)),
        f"The first {len(shown)} of {len(with_flag):,}." if len(shown) < len(with_flag) else None,
    )
