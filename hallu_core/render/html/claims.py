"""An answer marked claim by claim, beside each claim's evidence."""

from collections.abc import Iterator, Mapping
from typing import get_args

from markupsafe import Markup

from hallu_core.claims import Claim, Evidence, Severity, Verdict
from hallu_core.render.html.markup import Content, Medium, bullets, folded, h, join
from hallu_core.render.wording import VERDICTS, claim_readings, claim_reasons, verdict_words
from hallu_core.report import Report

#: So that colour is never the only signal.
_SIGNS: dict[Verdict, str] = {"supported": "✓", "contradicted": "✕", "not_found": "?", "skipped": "–"}


def claims_html(report: Report, medium: Medium) -> Markup | None:
    if not report.claims:
        return None
    # Only the check against sources can be overruled, and only its marks are the page's `claim` hooks.
    live = medium == "page" and report.method == "grounding"
    ranked = sorted(enumerate(report.claims), key=lambda numbered: _rank(numbered[1]))
    cards = [_card(n, claim, report, live) for n, claim in ranked]
    listed = h("div", h("h3", "Claim by claim, the doubtful first"), cards, class_="cards")
    if report.text is None:
        return h("div", listed, class_="claims")
    text = h("p", _marked(report.text, report, medium, live), class_="marked", dir="auto")
    present = [verdict for verdict in _SIGNS if any(claim.verdict == verdict for claim in report.claims)]
    key = bullets((h("span", _verdict(v, report), class_=f"claim {v}") for v in present), "key")
    answer = h("div", h("h3", "The answer"), text, key, class_="answer")
    return h("div", answer, listed, class_="claims beside")


def _rank(claim: Claim) -> int:
    """By the checker's own verdict, so that a card stays where it is when the user overrules it."""
    return ("contradicted", "not_found", "supported", "skipped").index(claim.overruled_from or claim.verdict)


def _marked(text: str, report: Report, medium: Medium, live: bool) -> Iterator[Content]:
    at = 0
    for n, claim in sorted(enumerate(report.claims), key=lambda c: c[1].start):
        if claim.start < at or claim.end <= claim.start:
            continue  # It overlaps the last mark, or has no place in the text; its card still shows it.
        yield text[at : claim.start]
        at = claim.end
        yield h(
            "span",
            _with_cues(text, claim),
            class_=f"claim {claim.verdict}",
            title=verdict_words(report)[claim.verdict],
            data_claim=n,
            data_sign=_SIGNS[claim.verdict] if claim.flagged else None,
            data_verdict=claim.verdict if live else None,
            data_testid="claim" if live else None,
            role="button" if medium == "page" else None,
            tabindex=0 if medium == "page" else None,
        )
    yield text[at:]


def _with_cues(text: str, claim: Claim) -> Iterator[Content]:
    at = claim.start
    for cue in sorted(claim.cues if claim.flagged else (), key=lambda cue: cue.start):
        start, end = max(cue.start, at), min(cue.end, claim.end)
        if start < end:
            yield [text[at:start], h("mark", text[start:end])]
            at = end
    yield text[at : claim.end]


def _verdict(verdict: Verdict, report: Report) -> Markup:
    return join([h("span", _SIGNS[verdict], aria_hidden="true"), " ", verdict_words(report)[verdict]])


def _card(n: int, claim: Claim, report: Report, live: bool) -> Markup:
    title = [
        h(
            "span",
            _verdict(claim.verdict, report),
            ", by you" if claim.overruled_from else None,
            class_="verdict",
        ),
        " ",
        h("span", claim.text, class_="words", dir="auto"),
    ]
    judged = claim.risk is not None and "engine" in report.settings
    body = [
        bullets(claim_reasons(claim), "reasons"),
        (_evidence(evidence, claim) for evidence in claim.evidence),
        h("p", claim_readings(claim), class_="note") if judged else None,
        _overrule(n, claim) if live else None,
    ]
    wanted = claim.flagged or claim.overruled_from is not None
    return folded(title, body, class_=f"card {claim.verdict}", open=wanted, data_card=str(n))


def _evidence(evidence: Evidence, claim: Claim) -> Markup:
    where = ", ".join(filter(None, [evidence.name, evidence.place]))
    # Under a claim that was not found, a bare passage would pass for evidence of it.
    closest = h("small", "Closest passage: ") if claim.verdict == "not_found" else None
    return h("blockquote", h("p", evidence.text, dir="auto"), closest, h("cite", where))


def _overrule(n: int, claim: Claim) -> Markup:
    own = claim.overruled_from or claim.verdict
    verdicts = {"": "As the checker says"} | {v: label for v, label in VERDICTS.items() if v != own}
    controls = [
        _select(n, "verdict", "Your verdict", verdicts, claim.verdict if claim.overruled_from else "")
    ]
    if claim.flagged:
        severities = {severity: severity.capitalize() for severity in get_args(Severity)}
        controls.append(_select(n, "severity", "Severity", severities, claim.severity))
    return h("div", controls, class_="overrule")


def _select(n: int, name: str, label: str, options: Mapping[str, str], chosen: str | None) -> Markup:
    listed = (h("option", words, value=value, selected=value == chosen) for value, words in options.items())
    return h("label", label, h("select", listed, id=f"{name}-{n}", data_overrule=name, data_position=n))
