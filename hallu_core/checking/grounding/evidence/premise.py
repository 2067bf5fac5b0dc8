"""Chooses the passages that the NLI model reads a claim against, by their words and by their meaning.

A short premise is both faster and more accurate than a whole source, but a claim whose support is spread over
more than a premise holds will look unsupported. In a long source, the search by meaning starts from shared
words, so it misses a paraphrase that has none. bench/premise.py measures how often the evidence is there.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.passages import CONTEXT_MARK, terms_of
from hallu_core.checking.grounding.reading import Reading
from hallu_core.inference import Job, cosine, embed
from hallu_core.text.referents import refers_back
from hallu_core.text.thesaurus import alike

#: Sources of up to this many passages, about ten pages, can be searched by meaning from end to end.
SEARCHED_WHOLE = 400

# All of these are ours, chosen on drills. Passages are added whole, so the first may exceed the budget.
_BUDGET_CHARACTERS = 900
_CANDIDATES = 30
# Up to this many passages are always searched whole; more only if words fail to find this share of a claim.
_FEW, _LOST = 80, 0.5
# What a passage's score gains from the best score beside it, and from the claim's context.
_BESIDE, _HINT = 0.25, 0.3
# A passage with less than this share of the best score is left out, though there is room for it.
_WORTH_READING = 0.3
_MOST_COVERING = 4
# Only the innermost parts of a passage's context are read with it.
_SETTING_PARTS = 2
_LONGEST_PASSAGE = 1200


@dataclass(frozen=True, slots=True)
class Premise:
    #: The most telling first.
    passages: tuple[Passage, ...]

    @property
    def text(self) -> str:
        """The passages in the sources' own order, each after what it stands under, where that changes."""
        pieces: list[str] = []
        stated: Sequence[str] = ()
        last = ""
        for passage in sorted(self.passages, key=lambda passage: passage.id):
            setting = passage.setting[-_SETTING_PARTS:]
            news = [part for part in setting if part not in stated and part not in last]
            if news:
                pieces.append(CONTEXT_MARK.join(news) + ":")
            stated, last = passage.setting, passage.sentence[:_LONGEST_PASSAGE]
            pieces.append(last + "." if last[-1:].isalnum() else last)
        return " ".join(pieces)


def choose_premise(reading: Reading, index: SourceIndex, sources: Collection[int] = ()) -> Job[Premise]:
    """Only from the numbered `sources`, if any are given."""
    wanted = reading.statement.terms | (reading.question.terms if reading.among == 1 else frozenset())
    hints = reading.under | terms_of((reading.segment.antecedent,))
    candidates = index.search(wanted, _CANDIDATES, sources, hints)
    covering = _covering(reading.statement.terms, candidates, index, sources)
    pool = _pool(reading, index, sources, [*covering, *candidates])
    scores = yield from _scores(reading, pool, index, wanted, hints)
    ranked = sorted(pool, key=lambda passage: (-scores[passage.id], passage.id))
    operands = [passage for worked in reading.worked for passage in worked.passages]
    leading = [*ranked[:1], *covering[:2], *operands, *ranked[1:2]]
    antecedents = [
        index.passages[each.id - 1] for each in leading[:2] if each.id and refers_back(each.sentence)
    ]
    least = _WORTH_READING * scores[ranked[0].id] if ranked and len(ranked) > _MOST_COVERING else -math.inf
    rest = [passage for passage in ranked if scores[passage.id] >= least]
    beside = index.around(ranked[0]) if ranked else []
    every = [*leading, *antecedents, *covering, *rest, *beside]
    return Premise(_within_budget(each for each in every if not sources or each.source in sources))


def _covering(
    wanted: frozenset[str], candidates: Sequence[Passage], index: SourceIndex, sources: Collection[int]
) -> list[Passage]:
    """Greedy set cover: each passage in turn adds the most of the terms that are still unfound."""
    chosen: list[Passage] = []
    pool = list(candidates[:1])
    while pool and len(chosen) < _MOST_COVERING:
        best = max(pool, key=lambda passage: _weight(wanted & passage.terms, index))
        if wanted.isdisjoint(best.terms):
            break
        chosen.append(best)
        wanted -= best.context
        pool = [*index.around(chosen[0]), *candidates, *index.search(wanted, 1, sources)]
    return chosen


def _pool(
    reading: Reading, index: SourceIndex, sources: Collection[int], found: Sequence[Passage]
) -> list[Passage]:
    """The passages to compare with the claim by meaning."""
    terms = reading.statement.terms
    unfound = terms.difference(*(passage.context for passage in found[:2]))
    lost = len(unfound) >= _LOST * len(terms)
    if len(index.passages) <= (SEARCHED_WHOLE if lost else _FEW):
        return [passage for passage in index.passages if not sources or passage.source in sources]
    like = (
        index.search(terms.union(*(alike().get(term, ()) for term in terms)), _CANDIDATES, sources)
        if lost
        else []
    )
    near = [each for passage in found[:3] for each in index.around(passage, 4 if lost else 2)]
    # With no word to start from, passages from all through the sources at least show what they are about.
    return _distinct([*found, *near, *like]) or list(index.passages[:: len(index.passages) // _CANDIDATES])


def _scores(
    reading: Reading,
    pool: Sequence[Passage],
    index: SourceIndex,
    wanted: frozenset[str],
    hints: frozenset[str],
) -> Job[Mapping[int, float]]:
    """Each passage's cosine with the claim, plus the share of the claim's terms that it has, by rarity."""
    said = " ".join((*reading.segment.context[-1:], reading.hypothesis))
    claim, *vectors = yield from embed([said, *(passage.sentence for passage in pool)])
    known = frozenset(index.postings.keys() & wanted)
    whole = _weight(known, index) + len(wanted - known) or 1.0
    own = {
        passage.id: max(cosine(claim, vector), 0)
        + (
            _weight(known & passage.context, index)
            + _HINT * _weight((hints & passage.context) - wanted, index)
        )
        / whole
        for passage, vector in zip(pool, vectors, strict=True)
    }
    return {
        at: round(score + _BESIDE * max(own.get(at - 1, 0), own.get(at + 1, 0)), 3)
        for at, score in own.items()
    }


def _weight(terms: Iterable[str], index: SourceIndex) -> float:
    return sum(map(index.rarity, terms))


def _within_budget(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """A heading is read before the passages that stand under it, so it needs no room of its own."""
    chosen: list[Passage] = []
    settings: set[str] = set()
    size = 0
    for passage in _distinct(passages):
        news = set(passage.setting[-_SETTING_PARTS:]) - settings
        length = len(passage.sentence) + sum(map(len, news))
        if not chosen or (size + length <= _BUDGET_CHARACTERS and passage.sentence not in settings):
            chosen.append(passage)
            settings |= news
            size += length
    return tuple(chosen)


def _distinct(passages: Iterable[Passage]) -> list[Passage]:
    return list({passage.id: passage for passage in passages}.values())
