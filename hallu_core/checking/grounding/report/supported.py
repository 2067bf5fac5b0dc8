"""The answer cut down to its supported claims."""

import re

from hallu_core.report import Report
from hallu_core.text.sentences import MARKER


def supported_only(report: Report) -> str:
    """The answer without its flagged claims and its asides. Lines, list markers and table headers stay."""
    text = report.text or ""
    kept = [claim for claim in report.claims if claim.verdict == "supported"]
    keeps_a_row = any(claim.text.startswith("|") for claim in kept)
    pieces, done = [], 0
    for claim in report.claims:
        header = claim.verdict == "skipped" and claim.text.startswith("|")
        if claim.verdict != "supported" and not (header and keeps_a_row):
            pieces += [text[done : claim.start], "\0"]
            done = claim.end
    lines = "".join([*pieces, text[done:]]).split("\n")
    cut = [re.sub("\0 *", "", line).rstrip() for line in lines if not _is_emptied(line)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(cut)).strip() if kept else ""


def _is_emptied(line: str) -> bool:
    rest = line.replace("\0", "").strip()
    return "\0" in line and (not rest or MARKER.fullmatch(rest + " ") is not None)
