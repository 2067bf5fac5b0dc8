"""Checks a claim against the yes-or-no fields of records and tables: false means no, and null unknown.

A field is recognised by the words of its key, so one that the claim names in other words passes unseen.
"""

from collections.abc import Iterator
from functools import lru_cache

from hallu_core.checking.evidence import Passage
from hallu_core.checking.findings.finding import Case, Finding, quoted
from hallu_core.claims import Cue
from hallu_core.text.facts import Switch
from hallu_core.text.thesaurus import alike, denying
from hallu_core.text.words import Word, compounds, term_of, terms

# Words of a key that say only that it is a yes-or-no field.
_EMPTY = ("available", "allowed", "enabled", "offered", "included", "accepts", "good", "flag")


def field_findings(case: Case) -> Iterator[Finding]:
    for key, entries in case.index.switches.items():
        word = _mention(case, key)
        if word is None:
            continue
        closest = max(len(passage.subject & case.topic) for _, passage in entries)
        entries = [entry for entry in entries if len(entry[1].subject & case.topic) == closest]
        says_yes = not _is_denied(case, word)
        if not any(switch.truth == says_yes for switch, _ in entries):
            yield _finding(case, word, *entries[0])


@lru_cache(maxsize=4096)
def _key_terms(key: str) -> tuple[frozenset[str], str]:
    """The telling terms of a key, and its term when written as one word."""
    every = frozenset(terms(key))
    return every - set(map(term_of, _EMPTY)) or every, term_of(key.replace(" ", "").replace("-", "") or "a")


def _mention(case: Case, key: str) -> Word | None:
    """The word of the claim that names this field."""
    wanted, solid = _key_terms(key)
    claim = case.claim
    # "Take out" has one content word, which alone would match "takes reservations".
    phrasal = key.endswith((" out", " in", " up", " away", " off"))
    if solid in claim.terms or (phrasal and key in claim.text.lower()):
        return next(
            (
                word
                for word in claim.words
                if word.term
                and solid.startswith(word.term[:2])
                and (
                    word.term == solid
                    or solid in compounds(claim.text[word.start : word.end + 20])
                    or word.term in wanted
                )
            ),
            None,
        )
    if phrasal or not wanted or not wanted <= claim.terms:
        return None
    return next((word for word in claim.words if word.term in wanted), None)


def _is_denied(case: Case, word: Word) -> bool:
    clause = case.claim.clause_at(word.start)
    return clause.negated or not clause.terms.isdisjoint(denying() - {"free"})


def _finding(case: Case, word: Word, switch: Switch, passage: Passage) -> Finding:
    index = case.index
    group = terms(switch.group)[-1:]
    in_group = any(not case.topic.isdisjoint({term, *alike().get(term, ())}) for term in group)
    # The word may mean something else here: "street" in an address, or "casual" quoted from a review.
    elsewhere = any(
        not index.passages[at].structured or not (index.passages[at].fact or passage.fact).switches
        for at in index.postings.get(word.term, ())[:50]
    )
    written = case.claim.text[word.start : word.end]
    hard = (
        (in_group or not group)
        and (written.islower() or not elsewhere)
        and (switch.truth is not None or not elsewhere)
    )
    cues = (Cue(word.start, word.end),)
    if switch.truth is None:
        reason = f"The source leaves {quoted(switch.key)} empty, which is neither yes nor no."
        return Finding("field_unknown", reason, cues, hard, passage.evidence)
    reason = f"The source says {'yes' if switch.truth else 'no'} for {quoted(switch.key)}."
    return Finding("field_differs", reason, cues, hard, passage.evidence)
