"""Chooses the passages that the NLI model reads a claim against: by words, then by meaning where words fail.

A short premise is both faster and more accurate than a whole source, but a claim whose support is spread over
more than a premise holds will look unsupported. In a long source, the search by meaning starts from shared
words, so it misses a paraphrase that has none.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.inference import Job, cosine, embed
from hallu_core.text.thesaurus import alike

#: Sources of up to this many passages, about ten pages, can be searched by meaning from end to end.
SEARCHED_WHOLE = 400

# All of these are ours. Passages are added whole, so the first may exceed the budget by itself.
_BUDGET_CHARACTERS = 800
_CANDIDATES = 12
# The share of a claim's terms that words must fail to find, for a narrow and for a wide search by meaning.
_UNSURE, _LOST = 0.3, 0.6
_BY_MEANING = 3
_RELATED_COSINE = 0.3
# A passage that matches this nearly as well as the best one may be the one that the claim is about.
_RIVAL = 0.75


@dataclass(frozen=True, slots=True)
class Premise:
    #: The most telling first.
    passages: tuple[Passage, ...]
    #: Those of them that are nearest to the claim in meaning, where that was searched for.
    by_meaning: tuple[Passage, ...] = ()

    @property
    def text(self) -> str:
        """The passages in the sources' own order, each ending as a sentence does."""
        sentences = (passage.sentence for passage in sorted(self.passages, key=lambda passage: passage.id))
        return " ".join(each + "." if each[-1:].isalnum() else each for each in sentences)


def choose_premise(reading: Reading, index: SourceIndex, sources: Collection[int] = ()) -> Job[Premise]:
    """Only from the numbered `sources`, if any are given."""
    wanted = reading.statement.terms
    candidates = index.search(wanted, _CANDIDATES, sources)
    covering = _covering(wanted, candidates, index, sources)
    found = frozenset().union(*(passage.terms for passage in covering[:3]))
    unfound = len(wanted - found) / len(wanted) if wanted else 1.0
    nearest: list[Passage] = []
    if unfound >= _UNSURE:
        pool = _wide_pool(reading, index, sources) if unfound >= _LOST else candidates
        nearest = yield from _nearest(reading.hypothesis, [*pool, *_around(covering[:1], index)])
    leading = [*nearest[:1], *covering[:2]] if unfound >= _LOST else [*covering[:2], *nearest[:1]]
    context = [index.passages[each.id - 1] for each in leading if each.context != each.terms]
    allowed = [each for each in context if not sources or each.source in sources]
    chosen = _within_budget([*leading, *allowed, *covering, *nearest, *_rivals(wanted, candidates, index)])
    return Premise(chosen, tuple(passage for passage in nearest if passage in chosen))


def _covering(
    wanted: frozenset[str], candidates: Sequence[Passage], index: SourceIndex, sources: Collection[int]
) -> list[Passage]:
    """Greedy set cover: each passage in turn adds the most of the terms that are still unfound."""
    chosen: list[Passage] = []
    size = 0
    while size < _BUDGET_CHARACTERS and (pool := [*candidates, *index.search(wanted, 1, sources)]):
        best = max(pool, key=lambda passage: _match(wanted, passage, index))
        if wanted.isdisjoint(best.terms):
            break
        chosen.append(best)
        wanted -= best.terms
        size += len(best.sentence)
    return chosen


def _rivals(wanted: frozenset[str], candidates: Sequence[Passage], index: SourceIndex) -> list[Passage]:
    if not candidates or wanted <= candidates[0].terms:
        return []
    enough = _RIVAL * _match(wanted, candidates[0], index)
    return [passage for passage in candidates[1:3] if _match(wanted, passage, index) >= enough]


def _match(wanted: frozenset[str], passage: Passage, index: SourceIndex) -> float:
    return round(math.fsum(index.rarity(term) for term in wanted & passage.terms), 9)


def _wide_pool(reading: Reading, index: SourceIndex, sources: Collection[int]) -> list[Passage]:
    allowed = [passage for passage in index.passages if not sources or passage.source in sources]
    if len(allowed) <= SEARCHED_WHOLE:
        return allowed
    terms = reading.statement.terms
    found = index.search(terms.union(*(alike().get(term, ()) for term in terms)), 2 * _CANDIDATES, sources)
    # With no word to start from, passages from all through the sources at least show what they are about.
    return [*found, *_around(found[:4], index)] or allowed[:: len(allowed) // _CANDIDATES]


def _around(passages: Iterable[Passage], index: SourceIndex) -> list[Passage]:
    return [near for passage in passages for near in index.around(passage)]


def _nearest(claim: str, pool: Iterable[Passage]) -> Job[list[Passage]]:
    """The nearest passage, and the next few if they are related at all."""
    distinct = _distinct(pool)
    wanted, *vectors = yield from embed([claim, *(passage.sentence for passage in distinct)])
    ranked = sorted((-cosine(wanted, vector), at) for at, vector in enumerate(vectors))[:_BY_MEANING]
    return [distinct[at] for rank, (minus, at) in enumerate(ranked) if not rank or -minus >= _RELATED_COSINE]


def _within_budget(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    chosen: list[Passage] = []
    size = 0
    for passage in _distinct(passages):
        if not chosen or size + len(passage.sentence) <= _BUDGET_CHARACTERS:
            chosen.append(passage)
            size += len(passage.sentence)
    return tuple(chosen)


def _distinct(passages: Iterable[Passage]) -> list[Passage]:
    return list({passage.id: passage for passage in passages}.values())
