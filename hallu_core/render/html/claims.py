"""An answer marked claim by claim, and a card for each claim with its reasons and evidence."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from hallu_core.claims import Claim, Evidence
from hallu_core.render.html.answer import answer_html, claim_words
from hallu_core.render.html.markup import Content, Medium, bullets, folded, h, join
from hallu_core.render.wording import (
    STANDINGS,
    Standing,
    claim_readings,
    claim_reasons,
    place_of,
    ruling_words,
    standing_of,
)
from hallu_core.report import Report


def claims_html(report: Report, medium: Medium) -> Markup:
    cards = [_folded_card(n, claim, report) for n, claim in doubtful_first(report)]
    listed = h("div", h("h3", "Claim by claim, the doubtful first"), cards, class_="cards")
    if report.text is None:
        return h("div", listed, class_="claims")
    drawn = answer_html(report, medium, hooks=medium == "page" and report.method == "grounding")
    answer = h(
        "div",
        h("h3", "The conversation" if report.messages else "The answer"),
        drawn,
        key_html(report),
        class_="answer",
    )
    return h("div", answer, listed, class_="claims beside")


def key_html(report: Report) -> Markup | None:
    """What each kind of mark in the answer means."""
    present = {each.name: each for each in (standing_of(claim, report) for claim in report.claims)}
    listed = (present[name] for name in STANDINGS if name in present)
    return bullets((h("span", _signed(each), class_=f"claim {each.name}") for each in listed), "key")


def doubtful_first(report: Report) -> list[tuple[int, Claim]]:
    """By the checker's own verdict, so that a card stays where it is when the user overrules it."""

    def rank(numbered: tuple[int, Claim]) -> tuple[int, bool]:
        claim = numbered[1]
        order = ("contradicted", "not_found", "supported", "skipped")
        return order.index(claim.overruled_from or claim.verdict), not claim.worth_a_look

    return sorted(enumerate(report.claims), key=rank)


def verdict_html(claim: Claim, report: Report) -> Markup:
    whose = ruling_words(claim)
    return h("span", _signed(standing_of(claim, report)), whose and f", {whose}", class_="verdict")


def words_html(claim: Claim) -> Markup:
    context = h("small", claim.context, class_="context") if claim.context else None
    return h("span", context, claim_words(claim), class_="words", dir="auto")


def findings_html(
    claim: Claim, readings: str | None, cite: Callable[[Evidence], Content] = place_of
) -> Iterator[Content]:
    """Why it got its verdict. `cite` draws the place of a passage."""
    yield bullets(claim_reasons(claim), "reasons")
    yield bullets((h("code", line) for line in claim.working), "working")
    for evidence in claim.evidence:
        context = h("small", evidence.context, class_="context") if evidence.context else None
        # Under a claim that was not found, a bare passage would pass for evidence of it.
        not_found = (claim.overruled_from or claim.verdict) == "not_found"
        closest = h("small", "Closest passage: ") if not_found else None
        yield h("blockquote", h("p", context, evidence.text, dir="auto"), closest, h("cite", cite(evidence)))
    if readings:
        yield h("p", readings, class_="note readings")
    if claim.note:
        yield h("p", h("strong", "The reviewer’s note: "), claim.note, class_="remark", dir="auto")


def _signed(standing: Standing) -> Markup:
    return join([h("span", standing.sign, aria_hidden="true"), " ", standing.words])


def _folded_card(n: int, claim: Claim, report: Report) -> Markup:
    # A report with no engine holds an outside critic's verdicts, whose risks are in its table.
    readings = claim_readings(claim) if claim.risk is not None and "engine" in report.settings else None
    title = [verdict_html(claim, report), " ", words_html(claim)]
    class_ = f"card {standing_of(claim, report).name}"
    return folded(
        title, findings_html(claim, readings), class_=class_, open=claim.noteworthy, data_card=str(n)
    )
