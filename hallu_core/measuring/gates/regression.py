"""A pass or a fail on whether run B is worse than run A. With most rows not compared, it fails."""

from collections.abc import Mapping

from hallu_core.measuring.compare.changes import SIGNIFICANT, Change, in_words
from hallu_core.measuring.compare.verdict import DECISIVE
from hallu_core.measuring.gates.outcome import gate
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Report
from hallu_core.trace import Trace

_PASSED = (
    f"run B has no more flagged or wrong answers than chance explains (at p < {SIGNIFICANT}), and it lost "
    "no sources."
)
_CAVEAT = (
    "A pass does not show that run B is as good as run A: with few rows, a real loss can pass for chance."
)


def regression_report(a: Tally, found: Mapping[str, Change], judged: int, compared: int) -> Report:
    """`compared` of A's `judged` rows were judged in B too. Whatever else got worse is a warning."""
    trace = Trace()
    worse = [change for change in found.values() if change.got_worse]
    fatal = [change for change in worse if change.clear and change.id in DECISIVE]
    faults = [in_words(change) for change in fatal]
    if not found.keys() & {"flagged", "wrong"}:
        faults.append("No question was answered and judged in both runs, so there is nothing to pass.")
    elif 2 * compared < judged:
        faults.append(
            f"Only {compared:,} of the {judged:,} rows that A was judged on could be compared, and a pass "
            "needs half. See that run B was finished, has A’s ids and answers its questions."
        )
    lost = trace.count(
        "lost_sources", "Rows whose sources B lost", found["sources"].worse if "sources" in found else 0
    )
    reasons = trace.count("faults", "Reasons to fail", len(faults))
    trace.named("passed", "Passed (1) or failed (0)", "is it 0", int(not faults), reasons, unit="count")
    return gate(
        a,
        f"The gate failed. {' '.join(faults)}" if faults else f"The gate passed: {_PASSED}",
        trace,
        (reasons.id, "passed", lost.id),
        warnings=tuple(in_words(change) for change in worse if change not in fatal),
        caveat=_CAVEAT,
        settings={"significance": SIGNIFICANT},
    )
