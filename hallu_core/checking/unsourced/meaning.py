"""Groups answers by meaning, for semantic entropy (Farquhar et al. 2024).

The deep engine asks whether two answers, each read after the question, entail each other. The quick engine
has only a rule of words and values, which knows no synonyms and so tends to find too many groups.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.matching.answer import opening_yes_or_no
from hallu_core.checking.matching.likeness import QUALIFIERS
from hallu_core.checking.matching.reply import Sentence, read_phrase
from hallu_core.checking.matching.stance import opposed
from hallu_core.checking.matching.values import has_rival, new_values
from hallu_core.claims import EngineName
from hallu_core.inference import Entailment, Job, Progress, announce, entail
from hallu_core.text.claims import is_refusal
from hallu_core.text.lexicon import listed
from hallu_core.text.quantities import Quantity, agrees
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites

#: Words that frame an answer and add nothing to it.
_FRAMING = listed("answer think believe guess say sure course yes correct actually definitely certainly")
#: Words that one answer cannot have, and the other lack, without a change of meaning.
_DECIDING = QUALIFIERS | listed(
    """half almost false wrong untrue incorrect unlikely before after above below over under more less most
    least up down all some or and"""
)
#: Answers of more terms than this go to NLI only if they have this share of them in common.
_LONG, _LONG_OVERLAP = 25, 0.4
_LINKS = listed("and or is was are were with")
_ASKS_FOR_A_NAME = re.compile(r"\bwhom?\b", re.IGNORECASE)
_ASKS_FOR_A_VALUE = re.compile(
    r"\b(?:when|how (?:many|much|old|long|far|tall|high)|wh\w+ (?:year|date))\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class _Answer:
    """What an answer adds to its question."""

    text: str
    statement: Statement
    refusal: bool
    yes: bool | None
    negated: bool
    values: tuple[Quantity, ...]
    terms: frozenset[str]
    names: frozenset[str]
    qualifiers: frozenset[str]
    forms: tuple[str, ...]


def group_by_meaning(texts: Sequence[str], question: str | None, engine: EngineName) -> Job[list[list[int]]]:
    """The positions of the texts in each group, in order. The groups do not depend on the texts' order."""
    asked = read_phrase(question or "")
    counts = Counter(text.strip() for text in texts)
    groups: list[list[_Answer]] = []
    for done, text in enumerate(sorted(counts, key=lambda text: (-counts[text], len(text), text))):
        yield from announce(Progress("Grouping the samples by meaning", done, len(counts)))
        answer = _read(text, asked)
        for group in groups:
            if (yield from _belongs(answer, group, question or "", engine)):
                group.append(answer)
                break
        else:
            groups.append([answer])
    members = ({answer.text for answer in group} for group in groups)
    return sorted([n for n, text in enumerate(texts) if text.strip() in group] for group in members)


def entailed(reading: Entailment) -> bool:
    return reading.entailment > max(reading.contradiction, reading.neutral)


def _belongs(answer: _Answer, group: Sequence[_Answer], question: str, engine: EngineName) -> Job[bool]:
    # "Smith" is like "John Smith" and like "Adam Smith", and must not bring those two together.
    by_rule = all(_alike(answer, member, question) for member in group)
    if not ENGINES[engine].reads_meaning or answer.refusal or group[0].refusal:
        return by_rule
    if by_rule and any(_is_bare(answer, member, question) for member in group):
        return True
    first = group[0]
    # An NLI model can read past a changed digit, or one "not" among several.
    if has_rival(answer.values, first.values) and has_rival(first.values, answer.values):
        return False
    if answer.terms == first.terms and opposed(answer.statement, first.statement):
        return False
    # Long texts are slow to read, and those that mean the same share many words.
    fewer = min(len(answer.terms), len(first.terms))
    if fewer > _LONG and len(answer.terms & first.terms) < _LONG_OVERLAP * fewer:
        return False
    one, other = (f"{question} {each.text}".strip() for each in (answer, first))
    for pair in ((one, other), (other, one)):
        (reading,) = yield from entail([pair])
        if not entailed(reading):
            return False
    return True


def _is_bare(first: _Answer, second: _Answer, question: str) -> bool:
    """Whether the rule alone can join them. NLI learns from sentences, and misreads a bare name or value."""
    short, long = sorted((first, second), key=lambda answer: len(answer.forms))
    if short.forms == long.forms or (len(short.forms) == 1 and short.yes is not None):
        return True
    if _name_one_person(first, second, question):
        return True
    if short.terms == long.terms:
        return len(short.terms) <= 1 or short.terms == short.names
    return short.terms == short.names and (long.terms == long.names or not question)


def _read(text: str, asked: Sentence) -> _Answer:
    phrase = read_phrase(text)
    known = asked.statement.terms
    words = [word for word in phrase.words if word.form not in _FRAMING] or phrase.words
    # To "tea or coffee?" every answer is made of the question's words.
    new = [word for word in words if word.term not in known] or words
    values = new_values(phrase.values, asked)
    forms = tuple(word.form for word in phrase.statement.words)
    return _Answer(
        text,
        phrase.statement,
        is_refusal(text),
        opening_yes_or_no(text),
        phrase.negated,
        tuple(values or (() if any(word.term not in known for word in words) else phrase.values)),
        frozenset(word.term for word in new),
        frozenset(word.term for word in new if phrase.capitalised(word)),
        _DECIDING.intersection(forms).difference(word.form for word in asked.statement.words),
        forms,
    )


def _alike(first: _Answer, second: _Answer, question: str) -> bool:
    """The quick rule: the same values and polarity, and the words of one among those of the other."""
    if first.refusal or second.refusal:
        return first.refusal == second.refusal
    if opposed(first.statement, second.statement):
        return False
    if first.yes is not None and second.yes is not None:
        return first.yes == second.yes and not has_rival(first.values, second.values)
    if (first.negated, first.qualifiers) != (second.negated, second.qualifiers) or _swapped(first, second):
        return False
    if not (_covers(first.values, second.values) and _covers(second.values, first.values)):
        return False
    ours, theirs = set(first.statement.keys), set(second.statement.keys)
    if any((theirs - ours) & opposites().get(key, frozenset()) for key in ours - theirs):
        return False
    if first.values and _ASKS_FOR_A_VALUE.search(question):
        return True
    if _name_one_person(first, second, question):
        return True
    if not (first.terms or first.values) or not (second.terms or second.values):
        return first.text.casefold().rstrip(".") == second.text.casefold().rstrip(".")
    return first.terms <= second.terms or second.terms <= first.terms


def _name_one_person(first: _Answer, second: _Answer, question: str) -> bool:
    """Whether both reply to "who" with one name, in full or in part, and little else."""
    fewer, more = sorted((first.names, second.names), key=len)
    brief = all(len(answer.terms - answer.names) <= 1 for answer in (first, second))
    return bool(fewer) and fewer <= more and brief and _ASKS_FOR_A_NAME.search(question) is not None


def _covers(values: Sequence[Quantity], others: Sequence[Quantity]) -> bool:
    written = {(other.amount, other.unit) for other in others}
    rest = (value for value in values if (value.amount, value.unit) not in written)
    return all(any(agrees(value, other) for other in others) for value in rest)


def _swapped(first: _Answer, second: _Answer) -> bool:
    """The same words with two of them exchanged, as in "Ann beat Bo" and "Bo beat Ann"."""
    if sorted(first.forms) != sorted(second.forms):
        return False
    moved = [n for n, (a, b) in enumerate(zip(first.forms, second.forms, strict=True)) if a != b]
    return len(moved) == 2 and not _LINKS.issuperset(first.forms[moved[0] + 1 : moved[1]])
