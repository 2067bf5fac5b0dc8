"""The parts of the Check view. The page keeps the review's controls in place, and puts these round them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from hallu_core.claims import FLAGGED, Claim, Evidence, Verdict
from hallu_core.render.html import result as whole
from hallu_core.render.html.answer import answer_html
from hallu_core.render.html.claims import (
    doubtful_first,
    findings_html,
    key_html,
    verdict_html,
    words_html,
)
from hallu_core.render.html.markup import Content, bullets, folded, h, join
from hallu_core.render.wording import VERDICTS, how_sure, other_readings, place_of, standing_of
from hallu_core.report import Report, Result


@dataclass(frozen=True, slots=True)
class Slot:
    """How the page files the user's work on one claim."""

    key: str
    #: The key under which work on it is filed now, which is another if its context has changed since.
    filed: str
    #: Why it needs looking at again, such as a ruling that was made on other sources.
    again: str | None = None
    #: What it said before the user corrected it.
    was: str | None = None


def review_parts(result: Result, slots: Sequence[Slot]) -> dict[str, Markup]:
    """`slots` runs parallel to the claims of the check against sources. Without any there is no review."""
    reviewed = result["grounding"] if slots else None
    others = (whole.report_html(each) for each in result.reports.values() if each is not reviewed)
    parts = {
        "before": join([whole.subject_html(result), whole.notices_html(result)]),
        "after": join([others, whole.loose_ends_html(result, "page")]),
    }
    if reviewed is None:
        return parts
    return parts | {
        "head": h("div", whole.opening_html(reviewed, "page"), class_=f"opening {reviewed.tone}"),
        "tally": _tally(reviewed.claims, slots, reviewed),
        "answer": answer_html(reviewed, "page", hooks=True),
        "key": join(key_html(reviewed)),
        "cards": join(_card(n, claim, slots[n], reviewed) for n, claim in doubtful_first(reviewed)),
        "tail": join(whole.closing_html(reviewed, "page")),
    }


def loose_work_html(loose: Sequence[tuple[str, Verdict | None, str]]) -> Markup:
    """The words, ruling and note of work that has lost its claim."""
    lines = (
        [
            h("q", words, dir="auto"),
            verdict and f" Your ruling: {VERDICTS[verdict]}.",
            note and f" Your note: {note}",
        ]
        for words, verdict, note in loose
    )
    why = "They return if the words do. Until then they are neither saved nor exported."
    title = f"Rulings and notes on words that are no longer in the answer ({len(loose)})"
    return (
        folded(title, [h("p", why, class_="note"), bullets(lines, "plain")], class_="aside")
        if loose
        else join(None)
    )


def _was_flagged(claim: Claim) -> bool:
    return (claim.overruled_from or claim.verdict) in FLAGGED


def _is_stop(claim: Claim, slot: Slot) -> bool:
    """Whether stepping from flag to flag comes to it."""
    return _was_flagged(claim) or claim.flagged or claim.worth_a_look or slot.again is not None


def _tally(claims: Sequence[Claim], slots: Sequence[Slot], report: Report) -> Markup:
    stops = [(n, claim) for n, claim in enumerate(claims) if _is_stop(claim, slots[n])]
    left = sum(not claim.ruled for _, claim in stops)
    flags = sum(_was_flagged(claim) or claim.flagged for _, claim in stops)
    if not stops:
        words: Content = h("strong", "No flags to review")
    elif flags == len(stops):
        words = [h("strong", f"{left} of {flags} {'flag' if flags == 1 else 'flags'} left")]
    else:
        detail = f" {flags} flagged, {len(stops) - flags} worth a look"
        words = [h("strong", f"{left} of {len(stops)} left"), h("small", detail)]
    pips = (
        h("i", class_="ruled" if claim.ruled else standing_of(claim, report).name, data_pip=n)
        for n, claim in stops
    )
    return join([h("p", words), h("div", pips, class_="pips", aria_hidden="true") if stops else None])


def _card(n: int, claim: Claim, slot: Slot, report: Report) -> Markup:
    risk = h("span", how_sure(claim), class_="sure") if claim.risk is not None else None
    readings = "; ".join(other_readings(claim)).capitalize()
    reasons = tuple(reason for reason in claim.reasons if reason != slot.again)
    content = [
        h("p", verdict_html(claim, report), " ", risk, class_="title"),
        words_html(claim),
        h("p", slot.again, class_="again") if slot.again else None,
        h("p", "Corrected by you. It said: ", h("s", slot.was), class_="note") if slot.was else None,
        findings_html(replace(claim, reasons=reasons), readings, _place),
    ]
    return h(
        "div",
        content,
        class_=f"card {standing_of(claim, report).name}" + " noteworthy" * claim.noteworthy,
        data_card=n,
        data_key=slot.key,
        data_filed=slot.filed,
        data_from=claim.start,
        data_until=claim.end,
        data_checker=claim.overruled_from or claim.verdict,
        data_ruling=claim.verdict if claim.ruled else None,
        data_severity=claim.severity if claim.flagged else None,
        data_stop=_is_stop(claim, slot),
        data_words_only=claim.words_only,
    )


def _place(evidence: Evidence) -> Markup:
    return h(
        "button",
        place_of(evidence),
        type="button",
        class_="quiet",
        title="Show it in the source",
        data_source=evidence.source,
        data_from=evidence.start,
        data_until=evidence.end,
        data_page=evidence.page,
    )
