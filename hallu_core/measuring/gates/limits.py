"""A pass or a fail on the hallucination rate, for a build pipeline. With nothing checked, it fails."""

from hallu_core.measuring.reports.accounting import left_out
from hallu_core.measuring.reports.shares import exact_percent, percent, share
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Report, Result
from hallu_core.trace import Trace


def gate_failed(result: Result) -> bool:
    return "gate" in result.reports and not result["gate"].values["passed"]


def gate_report(tally: Tally, max_rate: float) -> Report:
    trace = Trace()
    flagged = trace.count("flagged", "Answers flagged", sum(row.flagged for row in tally.checked))
    scored = trace.count("scored", "Answers checked", len(tally.checked))
    rate = share(trace, "rate", "Hallucination rate", flagged, scored, "no row was checked against sources")
    limit = trace.given("max_rate", "Highest allowed rate", max_rate, "share")
    room = trace.subtract("room", "Room under the limit", limit, rate.value, "share")
    passed = room.value is not None and room.value >= 0
    trace.named("passed", "Passed (1) or failed (0)", "is it at least 0", int(passed), room, unit="count")
    trace.count("no_source", "Rows without sources", tally.count("no_source"))
    if room.value is None:
        summary = "The gate failed: no row was checked against sources, so there is no rate to pass."
    else:
        verdict = "passed: {} is within" if passed else "failed: {} is above"
        seen = f"a rate of {percent(rate.value.value)} ({flagged.value:,} of {scored.value:,})"
        summary = f"The gate {verdict.format(seen)} the limit of {exact_percent(max_rate)}."
    close = (rate.low.value or 0) < max_rate < (rate.high.value or 0)
    return Report(
        "gate",
        "Gate",
        "judgement",
        " ".join((summary, *left_out(tally))),
        trace.steps,
        ("rate", "max_rate", "passed", "no_source"),
        higher_is_worse=True,
        band="Passed" if passed else "Failed",
        tone="good" if passed else "bad",
        advice=() if scored.value else ("Give each row its answer and its sources, or map those columns.",),
        warnings=(f"Other rows could turn the outcome: the rate is {rate}, and the limit lies inside.",)
        if close
        else (),
        caveats=(
            "The gate compares the observed rate with the limit. A system that declines more can pass it.",
        ),
        settings={**tally.signature, "max_rate": max_rate},
    )
