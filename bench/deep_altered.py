"""Unsupported claims made from supported ones, to train the doubt head.

People's labels pass over many small additions, and a head trained on them alone does too. These are labelled
by construction, so a few are in fact still supported.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hallu_core.checking.deep.opinion import Opinion
from hallu_core.checking.reading import Reading

MOST = 2400

_JOINS = (" and ", ", and ", " with ", ", which ", " because ")


class Altered(NamedTuple):
    #: The position of the claim that it was made from.
    original: int
    premise: str
    hypothesis: str


def altered_claims(claims: Sequence[tuple[Reading, Opinion]], supported: Sequence[int]) -> Iterator[Altered]:
    """Each is seeded by its own text, so a change to some claims leaves the others' cached states in use."""
    for at in sorted(supported, key=lambda at: random.Random(claims[at][0].hypothesis).random())[:MOST]:
        reading, opinion = claims[at]
        chance = random.Random(f"{reading.hypothesis} altered")
        # The next answers are mostly on the same subject.
        other = claims[(at + chance.randrange(5, 60)) % len(claims)][0]
        change = chance.choice((_with_a_tail, _with_a_word_replaced, _without_its_evidence))
        if pair := change(reading, opinion, other, chance):
            yield Altered(at, *pair)


def _new_words(other: Reading, reading: Reading, opinion: Opinion) -> list[tuple[int, str]]:
    known = reading.statement.terms.union(*(passage.terms for passage in opinion.premise.passages))
    text = other.statement.text
    return [(w.start, text[w.start : w.end]) for w in other.statement.content if w.term not in known]


def _with_a_tail(
    reading: Reading, opinion: Opinion, other: Reading, chance: random.Random
) -> tuple[str, str] | None:
    new = _new_words(other, reading, opinion)
    if len(new) < 2:
        return None
    tail = " ".join(other.statement.text[chance.choice(new[-4:])[0] :].split()[:8]).rstrip(".:,")
    return opinion.premise.text, f"{reading.hypothesis.rstrip('.!')}{chance.choice(_JOINS)}{tail}."


def _with_a_word_replaced(
    reading: Reading, opinion: Opinion, other: Reading, chance: random.Random
) -> tuple[str, str] | None:
    text, evidence = reading.statement.text, opinion.premise.passages[0]
    copied = [text[w.start : w.end] for w in reading.statement.content if w.term in evidence.terms]
    if not copied:
        return None
    old = chance.choice(copied)
    # The same capital and the same last letter make it likelier that the sentence stays grammatical.
    alike = [w for _, w in _new_words(other, reading, opinion) if w[0].isupper() == old[0].isupper()]
    if not alike or old not in reading.hypothesis:
        return None
    new = max(alike, key=lambda word: (word[-2:] == old[-2:], word[-1] == old[-1]))
    return opinion.premise.text, reading.hypothesis.replace(old, new, 1)


def _without_its_evidence(
    reading: Reading, opinion: Opinion, other: Reading, chance: random.Random
) -> tuple[str, str] | None:
    passages = list(opinion.premise.passages)
    dropped = passages.pop(chance.randrange(min(2, len(passages))))
    lost = (reading.statement.terms & dropped.terms).difference(*(passage.terms for passage in passages))
    if not passages or len(lost) < 2:
        return None
    return replace(opinion.premise, passages=tuple(passages)).text, reading.hypothesis
