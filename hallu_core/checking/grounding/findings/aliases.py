"""Tells whether the sources have a name in another form: its initials, its code, or a place's adjective.

Other aliases are not known, so "Big Blue" is missing from a source that says "IBM".
"""

import re
from functools import cache

from hallu_core.checking.grounding.findings.finding import Case
from hallu_core.text.lexicon import FUNCTION_WORDS
from hallu_core.text.statement import Name
from hallu_core.text.words import Word, term_of

_OF_A_PLACE = re.compile(r"(?:ans?|ish|ese|i|ic|ch)$")
# Places whose adjectives or other names do not begin as they do.
_PLACES = """america american US USA states; britain british UK kingdom; england english; wales welsh; spain
    spanish spaniard; france french; netherlands holland dutch; denmark danish dane; poland polish pole;
    finland finnish finn; ireland irish; switzerland swiss; greece greek; norway norwegian; philippines
    filipino; europe european EU"""
_CODE = re.compile(r"\b[A-Z]{2,3}\b")
_VOWEL = re.compile(r"[aeiouy]|[^a-z]")
_TOKENS = re.compile(r"\w+|[,.;:()]")
_LETTERS = re.compile(r"[^\W\d_]+")


def is_known(case: Case, word: Word) -> bool:
    """Whether the sources have this word of a name, or a close form such as "Turkish" for "Turkey"."""
    postings = case.index.postings
    if case.knows(word) or word.form.removesuffix("s") in postings or f"{word.form}s" in postings:
        return True
    if not postings.keys().isdisjoint(_places().get(word.term, ())):
        return True
    close = case.index.by_prefix.get(word.term[:4], ())
    if any(_OF_A_PLACE.search(word.form) or _OF_A_PLACE.search(term) for term in close):
        return True
    return any(word.term.startswith(term) or term.startswith(word.term) for term in close)


def is_abbreviated(case: Case, name: Name) -> bool:
    """Whether one side has the name and the other its initials or its code."""
    forms = [word.form for word in name.words]
    if initials(name) in case.index.postings or "".join(forms) in case.index.postings:
        return True
    if is_acronym(case.claim.text[name.start : name.end]):
        letters = forms[0].removesuffix("s") if len(forms[0]) > 2 else forms[0]
        return any(_spells_out(passage.sentence, letters) for passage in case.wider)
    records = (passage.sentence for passage in case.wider if passage.structured)
    return any(_is_code(code.lower(), forms[-1]) for sentence in records for code in _CODE.findall(sentence))


def is_short_form(case: Case, word: Word) -> bool:
    """Whether a word of a name shortens words of the best passages, as "CEO", "PO" and "Cllr" do."""
    written = case.claim.text[word.start : word.end]
    sentences = [" ".join((*each.setting, each.sentence)) for each in case.passages]
    if is_acronym(written):
        letters = written.removesuffix("s").lower()
        return letters.isalpha() and any(_has_initials(sentence, letters) for sentence in sentences)
    if _VOWEL.search(word.form):
        return False
    longer = (each.lower() for sentence in sentences for each in _LETTERS.findall(sentence) if each.istitle())
    return any(each[-1] == word.form[-1] and _is_code(word.form, each) for each in longer)


def are_aliases(name: Name, other: Name) -> bool:
    """Whether two names may be of one thing: "Marsh" and "Helena Marsh", or "IT" and its words."""
    if name.terms <= other.terms or other.terms <= name.terms:
        return True
    if initials(name) in other.terms or initials(other) in name.terms:
        return True
    return any(not other.terms.isdisjoint(_places().get(term, ())) for term in name.terms)


def initials(name: Name) -> str | None:
    return "".join(word.form[0] for word in name.words) if len(name.words) > 1 else None


def is_acronym(written: str) -> bool:
    return written.removesuffix("s").isupper()


@cache
def _places() -> dict[str, list[str]]:
    groups = [list(map(term_of, group.split())) for group in _PLACES.split(";")]
    return {term: group for group in groups for term in group}


def _spells_out(sentence: str, letters: str) -> bool:
    words = _LETTERS.findall(sentence)
    capitals = "".join(
        word[0] if word[0].isupper() else " " for word in words if len(word) > 3 or word.istitle()
    )
    every = "".join(word[0] for word in words if len(word) > 3)
    coded = len(letters) == 2 and any(word.istitle() and word.lower().startswith(letters) for word in words)
    return coded or letters in capitals.lower() or (len(letters) > 2 and letters in every.lower())


def _has_initials(sentence: str, letters: str) -> bool:
    """Of neighbouring content words. A chief's title often goes without its "officer"."""
    spoken = sentence.lower()
    if len(letters) == 3 and letters[::2] == "co" and f"chief {letters[1]}" in spoken:
        return True
    words = (word for word in _TOKENS.findall(spoken) if word != "of")
    return letters in "".join(" " if word in FUNCTION_WORDS else word[0] for word in words)


def _is_code(code: str, form: str) -> bool:
    letters = iter(form)
    return code[0] == form[0] and all(letter in letters for letter in code)
