"""Looks for a claim's names in the sources, and for another name in the place where the claim has one.

A name counts as found under its initials, its code ("CA") or a close form ("Turkish" for "Turkey"). Other
aliases are not known, so "Holland" is missing from a source that says "the Netherlands".
"""

import re
from collections.abc import Iterator

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.statement import Name, Statement
from hallu_core.text.words import Word

_OF_A_PLACE = re.compile(r"(?:ans?|ish|ese|i|ic|ch)$")
_CODE = re.compile(r"\b[A-Z]{2,3}\b")
_LETTERS = re.compile(r"[^\W\d_]+")
_SAME_SENTENCE = 0.75


def name_findings(case: Case) -> Iterator[Finding]:
    # "Mark Stone" is two ordinary words, and a name if the sources have neither.
    unknown = [
        name
        for name in case.claim.names
        if name.opens
        and len(name.words) > 1
        and all(is_ordinary(word.term) and not case.knows(word) for word in name.words)
    ]
    for name in [*proper_names(case.claim), *unknown]:
        missing = [word for word in name.words if not _is_known(case, word)]
        if missing and is_abbreviated(case, name):
            continue
        written, cues = case.written(name.start, name.end), (Cue(name.start, name.end),)
        if rival := _rival(case, name, all_missing=len(missing) == len(name.words)):
            other, passage = rival
            theirs = quoted(passage.sentence[other.start : other.end])
            reason = f"The answer names {written} where the source names {theirs}."
            yield Finding("name_missing" if missing else "name_differs", reason, cues, True, passage.evidence)
        elif missing and name not in unknown:
            reason = f"The name {written} was not found in the sources."
            yield Finding("name_missing", reason, cues, _is_surely_new(case, name, missing))


def proper_names(statement: Statement) -> Iterator[Name]:
    """Without the ordinary words that have a capital only because they open a sentence or a heading."""
    for name in statement.names:
        if not name.opens or not is_ordinary(name.words[0].term):
            yield name
        elif not all(is_ordinary(word.term) for word in name.words):
            yield Name(name.words[1:], opens=False)


def _is_known(case: Case, word: Word) -> bool:
    if case.knows(word):
        return True
    close = case.index.by_prefix.get(word.term[:4], ())
    if any(_OF_A_PLACE.search(word.form) or _OF_A_PLACE.search(term) for term in close):
        return True
    return any(word.term.startswith(term) or term.startswith(word.term) for term in close)


def _is_surely_new(case: Case, name: Name, missing: list[Word]) -> bool:
    """One word may be a rare one that opens a sentence, a button's label or, in German, any noun."""
    if len(missing) > 1 or len(case.claim.words) == len(name.words):
        return True
    english = any(not word.term for word in case.claim.words)
    return english and len(name.words) == 1 and not name.opens and not is_ordinary(missing[0].term)


def is_abbreviated(case: Case, name: Name) -> bool:
    """Whether one side has the name and the other its initials or its code."""
    forms = [word.form for word in name.words]
    initials = "".join(form[0] for form in forms) if len(forms) > 1 else ""
    if initials in case.index.postings or "".join(forms) in case.index.postings:
        return True
    if case.claim.text[name.start : name.end].removesuffix("s").isupper():
        return any(
            _spells_out(passage.sentence, forms[0].removesuffix("s") if len(forms[0]) > 3 else forms[0])
            for passage in case.wider
        )
    records = (passage.sentence for passage in case.wider if passage.structured)
    return any(_is_code(code.lower(), forms[-1]) for sentence in records for code in _CODE.findall(sentence))


def _spells_out(sentence: str, letters: str) -> bool:
    words = _LETTERS.findall(sentence)
    capitals = "".join(
        word[0] if word[0].isupper() else " " for word in words if len(word) > 3 or word.istitle()
    )
    every = "".join(word[0] for word in words if len(word) > 3)
    coded = len(letters) == 2 and any(word.istitle() and word.lower().startswith(letters) for word in words)
    return coded or letters in capitals.lower() or (len(letters) > 2 and letters in every.lower())


def _is_code(code: str, form: str) -> bool:
    letters = iter(form)
    return code[0] == form[0] and all(letter in letters for letter in code)


def _is_namesake(case: Case, name: Name, other: Name) -> bool:
    """Such as "Anna Nair" for "Priya Nair", but not "Apple Company" for "Apple Computer Inc"."""
    alike = len(name.words) == len(other.words) and name.words[-1].term == other.words[-1].term
    return alike and not _is_known(case, name.words[0])


def _rival(case: Case, name: Name, all_missing: bool) -> tuple[Name, Passage] | None:
    """The other name in a passage that says the same as the claim, without this name."""
    rest = case.content - name.terms
    if len(rest) + len(case.claim.quantities) < 2 - all_missing:
        return None
    alike = [passage for passage in case.passages if share(rest, passage.context) >= _SAME_SENTENCE]
    if any(name.terms <= passage.context for passage in alike):
        return None
    sides = case.claim.beside(name.start, name.end)
    for passage in (each for each in alike if not each.structured):
        whole = rest <= passage.terms
        for other in proper_names(passage.statement):
            # "Marsh" and "Helena Marsh" may be one person.
            if other.terms <= case.topic or name.terms <= other.terms:
                continue
            in_place = sides.alike(passage.statement.beside(other.start, other.end)) == 2
            lone_opener = name.opens and len(name.words) == 1
            if (in_place and (whole or not lone_opener)) or (
                whole and not lone_opener and (all_missing or _is_namesake(case, name, other))
            ):
                return other, passage
    return None
