"""Whether a checked answer may pass: `Result.passed`, and the status of `--fail-on-flag`.

An answer passes on evidence, never for want of it.
"""

from collections.abc import Sequence

from hallu_core.checking.conversation.transcript import UNCHECKED
from hallu_core.report import Report
from hallu_core.text.claims import is_refusal


def why_not_passed(answer: str, deciding: Sequence[Report]) -> str | None:
    """None if every report that decides found something to check, and no fault in it."""
    if not deciding:
        return "There was nothing to check the answer against."
    return next(filter(None, (_fault(answer, report) for report in deciding)), None)


def _fault(answer: str, report: Report) -> str | None:
    if report.method == "verification":
        return report.summary if report.values["failed"] else None
    checked = [claim for claim in report.claims if claim.verdict != "skipped"]
    if flagged := sum(claim.flagged for claim in checked):
        return f"{flagged} of {len(checked)} checked claims flagged."
    if unchecked := next((warning for warning in report.warnings if warning.startswith(UNCHECKED)), None):
        return unchecked
    if checked or is_refusal(answer):
        return None
    return "The answer is no refusal, yet nothing in it could be checked."
