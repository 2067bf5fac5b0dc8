"""Looks for a claim's names in the sources, and for another name in the place where the claim has one.

A name counts as found under its initials, its code ("CA") or a close form ("Turkish" for "Turkey"). Other
aliases are not known, so "Holland" is missing from a source that says "the Netherlands".
"""

import re
from collections.abc import Iterator, Sequence

from hallu_core.checking.evidence import Passage, SourceIndex
from hallu_core.checking.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.statement import Name
from hallu_core.text.words import Word

_OF_A_PLACE = re.compile(r"(?:ans?|ish|ese|i|ic|ch)$")
_SAME_SENTENCE = 0.8
_MOST_PASSAGES_SCANNED = 150


def name_findings(case: Case) -> Iterator[Finding]:
    for name in case.claim.names:
        missing = [word for word in name.words if not _is_known(case, word)]
        if missing and _is_abbreviated(case, name):
            continue
        written, cues = case.written(name.start, name.end), (Cue(name.start, name.end),)
        if rival := _rival(case, name, bool(missing)):
            other, passage = rival
            reason = f"The answer names {written} where the source names {quoted(passage.sentence[other.start : other.end])}."
            yield Finding("name_missing" if missing else "name_differs", reason, cues, True, passage.evidence)
        elif missing and (name.certain or len(case.claim.words) == len(name.words)):
            hard = len(missing) == len(name.words) or len(missing) > 1
            yield Finding("name_missing", f"The name {written} was not found in the sources.", cues, hard)


def _is_known(case: Case, word: Word) -> bool:
    index = case.index
    if word.term in index.postings or word.term in case.question.terms:
        return True
    close = index.by_prefix.get(word.term[:4], ())
    if any(_OF_A_PLACE.search(word.form) or _OF_A_PLACE.search(term) for term in close):
        return True
    return any(word.term.startswith(term) or term.startswith(word.term) for term in close)


def _is_abbreviated(case: Case, name: Name) -> bool:
    """Whether one side has the name and the other its initials or its code."""
    forms = [word.form for word in name.words]
    if len(forms) > 1 and "".join(form[0] for form in forms) in case.index.postings:
        return True
    if "".join(forms) in case.index.postings:
        return True
    capitals = case.claim.text[name.start : name.end].removesuffix("s").isupper()
    for passage in _scanned(case.index, case):
        if capitals and _spells_out(passage.sentence, forms[0].removesuffix("s")):
            return True
        if passage.structured and any(
            _is_code(code, forms) for code in re.findall(r"\b[A-Z]{2,3}\b", passage.sentence)
        ):
            return True
    return False


def _scanned(index: SourceIndex, case: Case) -> list[Passage]:
    return list(index.passages if len(index.passages) <= _MOST_PASSAGES_SCANNED else case.passages)


def _spells_out(sentence: str, letters: str) -> bool:
    initials = "".join(
        word[0] for word in re.findall(r"[^\W\d_]+", sentence) if len(word) > 3 or word.istitle()
    )
    return len(letters) > 1 and letters in initials.lower()


def _is_code(code: str, forms: list[str]) -> bool:
    letters = iter(forms[-1])
    return code[0].lower() == forms[-1][0] and all(letter in letters for letter in code.lower())


def _rival(case: Case, name: Name, missing: bool) -> tuple[Name, Passage] | None:
    """The other name in a passage that says the same as the claim, without this name."""
    own = frozenset(word.term for word in name.words)
    rest = case.content - own
    if len(rest) < 2 and not (rest and case.claim.quantities):
        return None
    alike = [passage for passage in case.passages if share(rest, passage.terms) >= _SAME_SENTENCE]
    if any(own <= case.index.context(passage) for passage in alike):
        return None
    for passage in alike:
        for other in passage.statement.names:
            theirs = frozenset(word.term for word in other.words)
            fuller = theirs <= own or own <= theirs
            if not fuller and theirs - case.topic and _same_place(case, name, passage, other, missing):
                return other, passage
    return None


def _same_place(case: Case, name: Name, passage: Passage, other: Name, missing: bool) -> bool:
    """Whether the same words stand on both sides of the two names."""
    mine, theirs = _neighbours(case.claim.words, name), _neighbours(passage.statement.words, other)
    matching = sum(a == b for a, b in zip(mine, theirs, strict=True))
    sure = (
        name.certain or other.certain or not missing or case.content - passage.terms == {name.words[0].term}
    )
    return sure and matching == 2 and not passage.structured


def _neighbours(words: Sequence[Word], name: Name) -> tuple[str, str]:
    before = [word.form for word in words if word.end <= name.start]
    after = next((word.form for word in words if word.start >= name.end), "")
    return before[-1] if before else "", after
