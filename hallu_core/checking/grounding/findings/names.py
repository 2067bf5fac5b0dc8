"""Looks for a claim's names in the sources, and for another name in the place where the claim has one."""

import re
from collections.abc import Iterator

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.aliases import (
    are_aliases,
    is_abbreviated,
    is_acronym,
    is_known,
    is_short_form,
)
from hallu_core.checking.grounding.findings.finding import Case, Finding, Kind, quoted, share
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.statement import Name, Statement
from hallu_core.text.words import Word

_SIMPLE = 7
_SAME_SENTENCE = 0.75
# A rare word with such an ending has its capital only because it opens the sentence.
_COMMON_ENDING = re.compile(
    r"(?:[^s]s|ing|ed|ly|tion|sion|ment|ness|ity|ance|ence|able|ive|ous|al|ful|less|age)$"
)
# So has a verb that gives an order: "Lubricate the seal".
_OBJECT = re.compile(r" (?:the|an?|your|it|them)\b")
_ENDS_A_LABEL = re.compile(r" *+(?:(?:[a-z&]+ )*+[A-Z]\w+ *+)*+:")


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
        missing = [word for word in name.words if not is_known(case, word)]
        if missing and (is_abbreviated(case, name) or all(is_short_form(case, word) for word in missing)):
            continue
        written, cues = case.written(name.start, name.end), (Cue(name.start, name.end),)
        if rival := _rival(case, name, all_missing=len(missing) == len(name.words)):
            other, passage = rival
            theirs = quoted(passage.sentence[other.start : other.end])
            reason = f"The answer names {written} where the source names {theirs}."
            kind: Kind = "name_missing" if missing else "name_differs"
            # A name that the sources have elsewhere may only be the wider one, as a country is to a town.
            abbreviates = sum(map(str.isupper, written)) > len(name.words)
            strict = not abbreviates if missing else case.content - name.terms <= passage.context
            yield Finding(kind, reason, cues, strict, passage.evidence)
        elif missing and name not in unknown and not _is_common_word(case, name):
            reason = f"The name {written} was not found in the sources."
            yield Finding("name_missing", reason, cues, _is_surely_new(case, name, missing))


def proper_names(statement: Statement) -> Iterator[Name]:
    """Without the ordinary words that have a capital only because they open a sentence or a heading."""
    for name in statement.names:
        if not name.opens or not is_ordinary(name.words[0].term):
            yield name
        elif not all(is_ordinary(word.term) for word in name.words):
            yield Name(name.words[1:], opens=_is_label(statement, name))


def _is_label(statement: Statement, name: Name) -> bool:
    return name.opens and _ENDS_A_LABEL.match(statement.text, name.end) is not None


def _is_common_word(case: Case, name: Name) -> bool:
    if not name.opens or len(name.words) > 1:
        return False
    return bool(_COMMON_ENDING.search(name.words[0].form) or _OBJECT.match(case.claim.text, name.end))


def _is_surely_new(case: Case, name: Name, missing: list[Word]) -> bool:
    """One word may be a rare one that opens a sentence, a button's label or a familiar abbreviation."""
    claim = case.claim
    if _is_label(claim, name):
        return len(missing) > 1 and not any(is_ordinary(word.term) for word in name.words)
    if len(claim.words) == len(name.words):
        return not case.setting and (len(missing) > 1 or bool(case.question.text))
    # In a long claim a new name is often common knowledge, given as an aside.
    if len(case.content) > _SIMPLE or all(is_ordinary(word.term) for word in missing):
        return False
    lone = len(name.words) == 1 and not name.opens and not is_acronym(claim.text[name.start : name.end])
    return len(missing) > 1 or (lone and any(not word.term for word in claim.words))


def _is_namesake(case: Case, name: Name, other: Name) -> bool:
    """Such as "Anna Nair" for "Priya Nair", but not "Apple Company" for "Apple Computer Inc"."""
    alike = len(name.words) == len(other.words) and name.words[-1].term == other.words[-1].term
    return alike and not is_known(case, name.words[0])


def _rival(case: Case, name: Name, all_missing: bool) -> tuple[Name, Passage] | None:
    """The other name in a passage that says the same as the claim, without this name."""
    rest = case.content - name.terms
    if len(rest) + len(case.claim.quantities) < 2 - all_missing or _is_label(case.claim, name):
        return None
    alike = [passage for passage in case.passages if share(rest, passage.context) >= _SAME_SENTENCE]
    if any(name.terms <= passage.context for passage in alike):
        return None
    sides = case.claim.beside(name.start, name.end)
    lone_opener = name.opens and len(name.words) == 1
    for passage in (each for each in alike if not each.structured):
        whole = rest <= passage.terms
        for other in proper_names(passage.statement):
            if other.terms <= case.topic or are_aliases(name, other):
                continue
            beside = passage.statement.beside(other.start, other.end)
            in_place = sides.alike(beside) == 2
            if lone_opener:
                # It opens the sentence as the one who acts, and a passive names that one after "by".
                acts = all_missing and beside.before == "by" and not _is_common_word(case, name)
                found = whole and (in_place or acts)
            else:
                found = in_place or (whole and (all_missing or _is_namesake(case, name, other)))
            if found:
                return other, passage
    return None
