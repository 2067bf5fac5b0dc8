"""Lays the user's work over a check: rulings, notes and corrections.

The page keeps the work, and sends all of it with each check. Work on a claim is filed under the claim's words
and context, so it outlasts edits to the rest of the answer. A ruling counts only while the sources and the
question that it was made on are all still there.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.claims import FLAGGED, Claim, Severity, Verdict
from hallu_core.hosts.browser.views.forms import Form
from hallu_core.readers.decoding import clean_text
from hallu_core.render.html.review import Slot
from hallu_core.render.wording import VERDICTS
from hallu_core.report import Column, Report, Table


@dataclass(frozen=True, slots=True)
class Work:
    """The user's work on one claim, with what the checker said and the sources' wordings at the time."""

    checker: Verdict
    #: None for a ruling that was already out of date when it was saved.
    sources: Sequence[str] | None
    verdict: Verdict | None = None
    severity: Severity | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    was: str
    #: Empty where the claim was removed.
    now: str
    checker: Verdict
    note: str = ""


@dataclass(frozen=True, slots=True)
class Review:
    """`slots` and `work` run parallel to the claims."""

    slots: tuple[Slot, ...]
    work: tuple[Work | None, ...]
    #: The positions of the claims whose ruling no longer counts.
    stale: frozenset[int]
    corrections: tuple[Correction, ...]
    #: Work on words that are no longer in the answer, by those words.
    loose: tuple[tuple[str, Work], ...]

    @property
    def overrules(self) -> dict[int, Overrule]:
        overrules = {}
        for n, work in enumerate(self.work):
            if work:
                ruling = (None, None) if n in self.stale else (work.verdict, work.severity)
                overrules[n] = Overrule(*ruling, clean_text(work.note).strip() or None)
        return overrules


def claim_keys(claims: Sequence[tuple[str, str | None]]) -> list[str]:
    """For each claim's text and context, a name that tells repeats apart."""
    seen: Counter[tuple[str, str | None]] = Counter()
    keys = []
    for claim in claims:
        seen[claim] += 1
        keys.append(json.dumps([*claim, seen[claim]]))
    return keys


def review_of(form: Form, answer: str, claims: Sequence[Claim], wordings: Sequence[str]) -> Review:
    """`claims` are the checker's own, and `wordings` name the sources."""
    filed = {key: Work(**work) for key, work in form["rulings"]}
    corrections = [Correction(**each) for each in form["corrections"] if each["now"] in answer]
    keys = claim_keys([(claim.text, claim.context) for claim in claims])
    moved = _moved(filed, keys, claims)
    slots, found, stale = [], [], set()
    for n, (key, claim) in enumerate(zip(keys, claims, strict=True)):
        work = filed.pop(moved.get(n, key), None)
        again = None
        if work and work.verdict and (change := _change(work, claim, wordings, n in moved)):
            stale.add(n)
            again = f"Your ruling “{VERDICTS[work.verdict]}” is stale, and no longer counts: {change}."
        elif work and not work.verdict and _was_flag_lost(work, claim, wordings):
            again = f"An earlier check against the same sources said “{VERDICTS[work.checker]}”."
        was = next((each.was for each in corrections if each.now and _is_part(claim, each, answer)), None)
        slots.append(Slot(key, moved.get(n, key), again, was))
        found.append(work)
    loose = ((json.loads(key)[0], work) for key, work in filed.items() if work.verdict or work.note)
    return Review(tuple(slots), tuple(found), frozenset(stale), tuple(corrections), tuple(loose))


def on_record(report: Report, review: Review) -> Report:
    """The report with what only the review knows, so that every export has it."""
    rows = tuple(
        (
            each.was,
            each.now or "(removed)",
            VERDICTS[each.checker] if each.checker in FLAGGED else "",
            each.note,
        )
        for each in review.corrections
    )
    columns = (Column("It said"), Column("It now says"), Column("The checker’s flag"), Column("Note"))
    tables = (Table("corrections", "Corrected by the reviewer", columns, rows),) if rows else ()
    claims = tuple(
        replace(claim, reasons=(*claim.reasons, slot.again)) if slot.again else claim
        for claim, slot in zip(report.claims, review.slots, strict=True)
    )
    count = len(review.stale)
    stale = f"{count} of your rulings {'is' if count == 1 else 'are'} stale, and left out of the figures."
    warnings = (stale, *report.warnings) if count else report.warnings
    return replace(report, claims=claims, tables=(*tables, *report.tables), warnings=warnings)


def _moved(filed: Mapping[str, Work], keys: Sequence[str], claims: Sequence[Claim]) -> dict[int, str]:
    """The old keys of claims that now stand in another context, where their words leave no doubt."""
    spare = {json.loads(key)[0]: key for key in sorted(filed.keys() - set(keys))}
    counts = Counter(claim.text for claim in claims)
    return {
        n: spare[claim.text]
        for n, claim in enumerate(claims)
        if claim.text in spare and counts[claim.text] == 1 and keys[n] not in filed
    }


def _change(work: Work, claim: Claim, wordings: Sequence[str], moved: bool) -> str | None:
    """What has changed since a ruling, if anything has that bears on it."""
    if work.sources is None:
        return "things had changed before the review was saved"
    if not set(work.sources) <= set(wordings):
        return "a source, or the question, has changed since"
    if set(work.sources) < set(wordings) and claim.verdict not in (work.checker, work.verdict):
        return "what was added since has changed the checker’s verdict"
    return "what the claim stands under has changed since" if moved else None


def _was_flag_lost(work: Work, claim: Claim, wordings: Sequence[str]) -> bool:
    """As when a review by the deep engine is opened where there is only the quick one."""
    return set(work.sources or ()) == set(wordings) and work.checker in FLAGGED and not claim.flagged


def _is_part(claim: Claim, correction: Correction, answer: str) -> bool:
    """Short new words, such as a table's cell, may also stand elsewhere, and then say nothing."""
    start = answer.find(correction.now)
    alone = answer.count(correction.now) == 1
    return alone and start < claim.end and claim.start < start + len(correction.now)
