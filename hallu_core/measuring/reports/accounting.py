"""What became of every row. The four outcomes add up to the file's rows by construction."""

from collections.abc import Sequence

from hallu_core.measuring.reports.shares import counted
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Column, Report, Table
from hallu_core.trace import Trace

OUTCOMES = {
    "scored": "Checked against sources",
    "abstained": "Declined or made no claim",
    "no_source": "Without sources",
    "error": "Could not be scored",
}
_LEFT_OUT = {
    "no_source": "without sources",
    "abstained": "that declined or made no claim",
    "error": "that could not be scored",
}


def left_out(tally: Tally) -> tuple[str, ...]:
    """A sentence on the rows that the hallucination rate does not count, if there are any."""
    parts = [
        f"{counted(tally.count(status), 'row')} {why}"
        for status, why in _LEFT_OUT.items()
        if tally.count(status)
    ]
    return (f"Left out of the rate: {', '.join(parts)}.",) if parts else ()


def unread_cells(tally: Tally) -> tuple[str, ...]:
    """A sentence on the cells that could not be read in rows that were scored, if there are any."""
    counts = tally.bad_cell_counts
    columns = ", ".join(f"{count:,} in “{column}”" for column, count in counts.items())
    sentence = (
        f"{counted(counts.total(), 'cell')} could not be read ({columns}). Each row was scored without its "
        "bad cell, and is left out of only the figures that need it. They are listed under “Rows”."
    )
    return (sentence,) if counts else ()


def rows_report(tally: Tally) -> Report:
    trace = Trace()
    counts = {status: tally.count(status) for status in OUTCOMES}
    parts = [trace.count(status, label, counts[status]) for status, label in OUTCOMES.items()]
    trace.add("total", "Rows in the file", *parts, unit="count")
    outcomes = ", ".join(f"{counts[s]:,} {label.lower()}" for s, label in OUTCOMES.items() if counts[s])
    bad, cells = counts["error"], tally.bad_cell_counts.total()
    trace.count("bad_cells", "Cells that could not be read", cells)
    tables = (
        _listed("bad_rows", "Rows that could not be scored", tally.bad_rows, bad),
        _listed(
            "bad_cells", "Cells that could not be read, in rows that were scored", tally.bad_cells, cells
        ),
    )
    return Report(
        "rows",
        "Rows",
        "measured",
        f"{counted(len(tally), 'row')}: {outcomes}." if outcomes else "The file has no rows.",
        trace.steps,
        ("total", *OUTCOMES, *(("bad_cells",) if cells else ())),
        tone="caution" if bad or cells else "neutral",
        advice=("Mend the rows listed here and measure again: no other figure includes them.",)
        if bad
        else (),
        tables=tuple(table for table in tables if table.rows),
        settings=tally.signature,
    )


def _listed(id: str, title: str, first: Sequence[tuple[int, str, str, str]], count: int) -> Table:
    note = f"The first {len(first):,} of {count:,}. The export of scored rows has them all."
    columns = (Column("Row", "count"), Column("Id"), Column("Place"), Column("Cause"))
    return Table(id, title, columns, tuple(first), note if len(first) < count else None)
