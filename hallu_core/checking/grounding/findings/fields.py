"""Checks a claim against the yes-or-no fields of records and tables: false means no, and null unknown.

A field is recognised by the words of its key, so one that the claim names in other words passes unseen.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted
from hallu_core.claims import Cue
from hallu_core.text.facts import Switch
from hallu_core.text.words import Word, compounds, term_of, terms

# Words of a key that say only that it is a yes-or-no field.
_EMPTY = "available allowed enabled offered included accepts takes supports flag"
_PARTICLES = ("out", "in", "up", "away", "off")
_LACKING = re.compile(
    r"\b(?:lack\w*|unavailable|absen\w+|out of|non|prohibited|banned|forbidden|disabled"
    r"|(?:turned|switched|is) off|un[a-z]{3,}ed|yet to)\b|-free\b"
)
# What follows a list and denies all of it: "Wi-Fi, music and parking are not available".
_DENIED_AFTER = re.compile(
    r"(?:,? (?!but|while|(?:al)?though|is|are)[\w-]+){0,10}?"
    r" (?:is|are)(?: not|n't| unavailable)\b|: *(?:no|false)\b",
    re.I,
)
_HYPHENATED = re.compile(r"\w+[-‐‑]\w+")
_ADMITS = re.compile(r"\b(?:unknown|unclear|whether|information|specified|listed|mention\w*|silent|null)\b")


def field_findings(case: Case) -> Iterator[Finding]:
    for key, entries in case.index.switches.items():
        word = _mention(case, key)
        if word is None:
            continue
        entries = _meant(case, entries)
        truths = {switch.truth for switch, _ in entries}
        says_yes = not _is_denied(case, word)
        if (
            truths
            and says_yes not in truths
            and not (None in truths and _ADMITS.search(case.claim.text.lower()))
        ):
            yield _finding(case, word, says_yes, *entries[0])


def _meant(case: Case, entries: list[tuple[Switch, Passage]]) -> list[tuple[Switch, Passage]]:
    """Those of the records or rows that the claim names best."""
    closest = max(len(passage.subject & case.topic) for _, passage in entries)
    meant = [entry for entry in entries if len(entry[1].subject & case.topic) == closest]
    # Other rows may give the same key a value, such as "8 kg" beside "none", and may be the ones meant.
    own = {passage for _, passage in entries}
    tables = {passage.row.table for _, passage in meant if passage.row}
    others = (row for table in tables for row in case.index.tables[table] if row not in own)
    return [] if any(len(row.subject & case.topic) >= closest for row in others) else meant


@lru_cache(maxsize=4096)
def _key_terms(key: str) -> tuple[frozenset[str], str]:
    """The telling terms of a key, and its term when written as one word."""
    every = frozenset(terms(key))
    return every - set(terms(_EMPTY)) or every, term_of("".join(filter(str.isalnum, key)) or "a")


def _mention(case: Case, key: str) -> Word | None:
    """The word of the claim that names this field."""
    wanted, solid = _key_terms(key)
    claim = case.claim
    if solid in claim.terms:
        return next((word for word in claim.words if _opens(claim.text, word, solid)), None)
    # "Take out" has one content word, which alone would match "takes reservations".
    if not wanted <= claim.terms or (key.rpartition(" ")[2] in _PARTICLES and key not in claim.text.lower()):
        return None
    return next((word for word in claim.words if word.term in wanted), None)


def _opens(text: str, word: Word, term: str) -> bool:
    """Whether the word has this term, alone or with what a hyphen joins to it."""
    hyphenated = _HYPHENATED.match(text, word.start)
    return word.term == term or (hyphenated is not None and term in compounds(hyphenated[0]))


def _is_denied(case: Case, word: Word) -> bool:
    text, clause = case.claim.text, case.claim.clause_to(word.end)
    if clause.negated or _LACKING.search(text[clause.start : clause.end].lower()):
        return True
    verbless = not re.search(r"\b(?:is|are|has|have|offers?|provides?)\b", text[clause.start : clause.end])
    return verbless and _DENIED_AFTER.match(text, word.end) is not None


def _finding(case: Case, word: Word, says_yes: bool, switch: Switch, passage: Passage) -> Finding:
    hard = _means_the_field(case, word, switch)
    cues = (Cue(word.start, word.end),)
    if switch.truth is None:
        reason = f"The source leaves {quoted(switch.key)} empty, which is neither yes nor no."
        return Finding("field_unknown", reason, cues, hard, passage.evidence)
    reason = f"The source says {'no' if says_yes else 'yes'} for {quoted(switch.key)}."
    return Finding("field_differs", reason, cues, hard, passage.evidence)


def _means_the_field(case: Case, word: Word, switch: Switch) -> bool:
    """The word may mean something else if it has another form ("pay" for "paid"), or prose has it too."""
    key = switch.key.lower().replace(" ", "")
    if word.form.removesuffix("s") not in key:
        return False
    if not _is_in_prose(case.index, word.term):
        return True
    group = frozenset(terms(switch.group)[-1:])
    in_group = not group or not case.topic.isdisjoint(case.with_alike(group))
    names = (name for name in case.claim.names if len(name.words) > 1 and not name.opens)
    return in_group and switch.truth is False and not any(word in name.words for name in names)


def _is_in_prose(index: SourceIndex, term: str) -> bool:
    facts = (index.passages[at].fact for at in index.postings.get(term, ()))
    return any(fact is None or not fact.switches for fact in facts)
