"""What became of every row. The four outcomes add up to the file's rows by construction."""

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


def rows_report(tally: Tally) -> Report:
    trace = Trace()
    counts = {status: tally.count(status) for status in OUTCOMES}
    parts = [trace.count(status, label, counts[status]) for status, label in OUTCOMES.items()]
    trace.add("total", "Rows in the file", *parts, unit="count")
    outcomes = ", ".join(f"{counts[s]:,} {label.lower()}" for s, label in OUTCOMES.items() if counts[s])
    bad = counts["error"]
    return Report(
        "rows",
        "Rows",
        "measured",
        f"{counted(len(tally), 'row')}: {outcomes}." if outcomes else "The file has no rows.",
        trace.steps,
        ("total", *OUTCOMES),
        tone="caution" if bad else "neutral",
        advice=("Mend the rows listed here and measure again: no other figure includes them.",)
        if bad
        else (),
        tables=(_bad_rows(tally, bad),) if bad else (),
        settings=tally.signature,
    )


def _bad_rows(tally: Tally, bad: int) -> Table:
    listed = len(tally.bad_rows)
    return Table(
        "bad_rows",
        "Rows that could not be scored",
        (Column("Row", "count"), Column("Id"), Column("Place"), Column("Cause")),
        tuple(tally.bad_rows),
        f"The first {listed:,} of {bad:,}. The export of scored rows has them all." if listed < bad else None,
    )
