"""A pass or a fail on a run's rates, and on how much of it was checked. With no rate, a limit on it fails."""

from typing import NamedTuple

from hallu_core.measuring.gates.outcome import gate
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.accounting import left_out
from hallu_core.measuring.reports.checker import unseen
from hallu_core.measuring.reports.shares import counted, exact_percent, percent
from hallu_core.measuring.reports.turns import flags, share_of_rows
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Report, Step
from hallu_core.trace import Trace

#: A gate warns when it saw a smaller share of the rows. The mark is Hallu's own.
ENOUGH_CHECKED = 0.8

_NOTHING = "no row was checked against sources"
_CAVEAT = "The gate compares observed shares with their limits. A system that declines more can pass a rate."


class _Test(NamedTuple):
    """One limit. `room` is what is left before it is reached, and is below 0 past it."""

    figures: tuple[str, str]
    room: Step
    #: What was seen and how it stands to the limit, as a clause.
    words: str

    @property
    def passed(self) -> bool:
        return self.room.value is not None and self.room.value >= 0


def few_checked(tally: Tally) -> tuple[str, ...]:
    """A warning, if the gate has a rate and that rate leaves out many rows."""
    checked, rows = len(tally.checked), len(tally)
    if not checked or checked / rows >= ENOUGH_CHECKED:
        return ()
    return (
        f"Only {checked:,} of {counted(rows, 'row')} ({percent(checked / rows)}) were checked against "
        f"sources, which is under {exact_percent(ENOUGH_CHECKED)}. The gate says nothing of the rest.",
    )


def gate_report(tally: Tally, options: MeasureOptions) -> Report:
    trace, tests, warnings = Trace(), [], list(few_checked(tally))
    scored = trace.count("scored", "Answers checked", len(tally.checked))
    if options.max_rate is not None:
        flagged = trace.count("flagged", "Answers flagged", sum(row.flagged for row in tally.checked))
        rate = share_of_rows(
            trace, "rate", "Hallucination rate", flagged, scored, tally, flags(tally), _NOTHING
        )
        tests.append(_at_most(trace, rate.value, options.max_rate, "room", "rate", flagged, scored))
        if (rate.low.value or 0) < options.max_rate < (rate.high.value or 0):
            warnings.append(
                f"Other rows could turn the outcome: the rate is {rate}, and the limit lies inside."
            )
    if options.max_claim_rate is not None:
        tests.append(_claim_test(trace, tally, options.max_claim_rate))
    if options.min_checked is not None:
        tests.append(_checked_test(trace, scored, len(tally), options.min_checked))
    passed = all(test.passed for test in tests)
    rooms = (test.room for test in tests)
    trace.named("passed", "Passed (1) or failed (0)", "is each at least 0", int(passed), *rooms, unit="count")
    trace.count("no_source", "Rows without sources", tally.count("no_source"))
    clauses = dict.fromkeys(test.words for test in tests if test.passed == passed)
    finding = f"The gate {'passed' if passed else 'failed'}: {'; '.join(clauses)}."
    return gate(
        tally,
        " ".join((finding, *left_out(tally), *(unseen(tally) if passed else ()))),
        trace,
        (*(name for test in tests for name in test.figures), "passed", "no_source"),
        warnings=tuple(warnings),
        caveat=_CAVEAT,
        settings=options.limits,
        advice=() if scored.value else ("Give each row its answer and its sources, or map those columns.",),
    )


def _at_most(trace: Trace, rate: Step, most: float, id: str, name: str, part: Step, whole: Step) -> _Test:
    limit = trace.given(f"max_{rate.id}", f"Highest allowed {name}", most, "share")
    room = trace.subtract(id, f"Room under the highest allowed {name}", limit, rate, "share")
    if room.value is None:
        return _Test((rate.id, limit.id), room, f"{_NOTHING}, so there is no rate to pass")
    side = "within" if room.value >= 0 else "above"
    seen = f"a {name} of {_beside(rate, most)} ({part.value:,} of {whole.value:,})"
    return _Test((rate.id, limit.id), room, f"{seen} is {side} the limit of {exact_percent(most)}")


def _claim_test(trace: Trace, tally: Tally, most: float) -> _Test:
    flagged = trace.count(
        "claims_flagged", "Claims flagged", sum(row.flagged_claims for row in tally.checked)
    )
    checked = trace.count("claims_checked", "Claims checked", sum(row.claims for row in tally.checked))
    rate = trace.divide("claim_rate", "Rate by claim", flagged, checked, "share", _NOTHING)
    return _at_most(trace, rate, most, "claim_room", "rate by claim", flagged, checked)


def _checked_test(trace: Trace, scored: Step, rows: int, least: float) -> _Test:
    checked = trace.divide(
        "checked", "Rows checked", scored, trace.count("total", "Rows in the file", rows), "share"
    )
    limit = trace.given("min_checked", "Lowest allowed share checked", least, "share")
    room = trace.subtract("checked_room", "Room above the lowest allowed share", checked, limit, "share")
    side = "at least" if (room.value or 0) >= 0 else "under"
    seen = f"{_beside(checked, least)} of the rows ({scored.value:,} of {rows:,}) were checked"
    return _Test((checked.id, limit.id), room, f"{seen}, which is {side} the required {exact_percent(least)}")


def _beside(seen: Step, limit: float) -> str:
    """A share, in full where rounding would make it read as the limit itself."""
    value = seen.value or 0
    return f"{100 * value:.6g}%" if percent(value) == percent(limit) else percent(value)
