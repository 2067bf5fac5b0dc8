"""What every gate's report has in common."""

from collections.abc import Mapping

from hallu_core.measuring.reports.checker import checker_limits
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Report, Tone
from hallu_core.trace import Trace


def gate(
    tally: Tally,
    summary: str,
    trace: Trace,
    figures: tuple[str, ...],
    *,
    warnings: tuple[str, ...],
    caveat: str,
    settings: Mapping[str, Cell],
    advice: tuple[str, ...] = (),
) -> Report:
    """`trace` has the step "passed". A pass is green only with no warning, and from reading meaning."""
    passed = next(step.value for step in trace.steps if step.id == "passed")
    tone: Tone = "caution" if warnings else "good" if tally.reads_meaning else "neutral"
    limits = (limit for limit in checker_limits(tally) if tally.checked and limit not in summary)
    return Report(
        "gate",
        "Gate",
        "judgement",
        summary,
        trace.steps,
        figures,
        higher_is_worse=figures[0] != "checked",
        band="Passed" if passed else "Failed",
        tone=tone if passed else "bad",
        advice=advice,
        warnings=warnings,
        caveats=(caveat, *limits),
        settings={**tally.signature, **settings},
    )
