"""Scored rows as JUnit XML, which CI systems show as a list of tests. It is written a row at a time."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from hallu_core.claims import FLAGGED
from hallu_core.render.controls import one_line, visible
from hallu_core.render.wording import VERDICTS

JUNIT_END = "</testsuite>\n</testsuites>\n"

_SKIPPED = {
    "abstained": "The answer declines or makes no claim, so nothing was checked.",
    "no_source": "The row has no sources, so nothing was checked.",
}
#: Beside the control characters, the two code points that XML cannot hold.
_NOT_XML = {0xFFFE: "⟨U+FFFE⟩", 0xFFFF: "⟨U+FFFF⟩"}


def outcome_of(scored: Mapping[str, Any]) -> str:
    """The JUnit element that a row gets, or "passed" for none."""
    if scored["flagged"]:
        return "failure"
    return "error" if scored["status"] == "error" else "skipped" if scored["status"] in _SKIPPED else "passed"


def junit_start(suite: str, outcomes: Mapping[str, int]) -> str:
    """`outcomes` counts the rows by `outcome_of`."""
    counts = {
        "name": one_line(suite),
        "tests": str(sum(outcomes.values())),
        "failures": str(outcomes.get("failure", 0)),
        "errors": str(outcomes.get("error", 0)),
        "skipped": str(outcomes.get("skipped", 0)),
    }
    tags = (_xml(Element(tag, counts)).removesuffix(" />") + ">\n" for tag in ("testsuites", "testsuite"))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "".join(tags)


def junit_case(suite: str, scored: Mapping[str, Any]) -> str:
    """`scored` is the object that JSON Lines would hold."""
    case = Element("testcase", classname=one_line(suite), name=one_line(scored["id"]))
    outcome = outcome_of(scored)
    if outcome == "failure":
        flagged = [claim for claim in scored["claims"] if claim["verdict"] in FLAGGED]
        worst = max(flagged, key=lambda claim: claim["risk"] or 0)
        failure = SubElement(case, outcome, type=worst["verdict"], message=one_line(_heading(worst)))
        failure.text = visible("\n\n".join([f"At {scored['place']}.", *map(_explained, flagged)]))
    elif outcome != "passed":
        cause = _SKIPPED.get(scored["status"]) or f"At {scored['place']}: {scored['error']}"
        SubElement(case, outcome, message=one_line(cause))
    return _xml(case) + "\n"


def _heading(claim: Mapping[str, Any]) -> str:
    return f"{VERDICTS[claim['verdict']]}: “{claim['text'].strip()}”"


def _explained(claim: Mapping[str, Any]) -> str:
    evidence = (f"{passage['name']}: “{passage['text'].strip()}”" for passage in claim["evidence"])
    return "\n  ".join([_heading(claim), *claim["reasons"], *evidence])


def _xml(element: Element) -> str:
    return tostring(element, encoding="unicode").translate(_NOT_XML)
