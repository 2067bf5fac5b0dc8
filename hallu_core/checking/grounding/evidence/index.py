"""The sources as passages, indexed by term, and the search for those that bear on a claim.

Ranking is by inverse document frequency (Spärck Jones 1972), so a passage that shares no word with a claim is
never found.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice, takewhile

from hallu_core.checking.grounding.evidence.passages import Passage, read_passages
from hallu_core.documents import Document
from hallu_core.text.facts import Switch
from hallu_core.text.lazy import cached_property
from hallu_core.text.words import normalise

__all__ = ["Passage", "SourceIndex", "index_sources"]

# A term in more passages than this tells little, and following it up for every claim would be slow.
_COMMON = 400
# In a conversation, a term is followed to so many of its latest passages.
_LATEST = 24
# About six pages.
_LONG = 150
# What a term counts for when it is only in a passage's context, or only in the claim's (ours).
_UNDER, _HINT = 0.75, 0.5
# So many times the passages asked for are ranked again with their context.
_RERANKED = 5


@dataclass(frozen=True, eq=False)
class SourceIndex:
    """Built once, and good for any number of answers. Blank documents keep their number."""

    documents: tuple[Document, ...]
    passages: list[Passage] = field(repr=False)
    postings: dict[str, list[int]] = field(repr=False)
    #: The rows of each table, and the items of each list in a record, by `Row.table`.
    tables: list[list[Passage]] = field(repr=False)
    #: In a conversation, the only sources that an answer can cite, each with its label, by their numbers.
    citable: Mapping[int, str] | None = field(default=None, repr=False)

    def grown(self, documents: Sequence[Document], citable: Mapping[int, str]) -> "SourceIndex":
        """The index with more sources, at the cost of reading those alone. This one is spent by it."""
        index = replace(self, documents=(*self.documents, *documents), citable=citable)
        first, known = len(self.passages), len(self.postings)
        # What is worked out from the whole index is carried over, or each turn would pay for it again.
        carried = {
            name: getattr(self, name) for name in ("_structured", "switches", "plain_texts", "by_prefix")
        }
        for source, document in enumerate(documents, len(self.documents) + 1):
            _add_document(document, source, self.passages, self.postings, self.tables)
        new_terms = list(islice(reversed(self.postings), len(self.postings) - known))[::-1]
        added = SourceIndex(tuple(documents), self.passages[first:], {term: [] for term in new_terms}, [])
        carried["_structured"] += added._structured
        carried["plain_texts"] += added.plain_texts
        for name in ("switches", "by_prefix"):
            for key, more in getattr(added, name).items():
                carried[name].setdefault(key, []).extend(more)
        for key in added.switches:
            # A field that a tool reports again and again has the value of its latest reports.
            entries = carried["switches"][key]
            del entries[
                bisect_left(entries, self._standing, key=_passage_id) : -max(
                    _LATEST, len(added.switches[key])
                )
            ]
        vars(index).update(carried, calls=_calls(documents, len(self.documents) + 1, self.calls))
        return index

    def rarity(self, term: str) -> float:
        return _rarity(len(self.postings.get(term, ())), len(self.passages))

    def search(
        self,
        wanted: Iterable[str],
        limit: int,
        sources: Collection[int] = (),
        hints: frozenset[str] = frozenset(),
    ) -> list[Passage]:
        """The passages that share the most telling terms, best first; only from `sources`, if given.

        `hints` are the terms of the claim's context. They rank passages, and find none.
        """
        holders = {term: self._holders(term, sources) for term in wanted if term in self.postings}
        passages = self.passages
        scores = self._scores(holders) if self.citable is None else self._scores_in_conversation(holders)
        # Of two passages with the same terms, the shorter says less that the claim leaves out.
        ranked = sorted([(-score, len(passages[at].terms), at) for at, score in scores.items()])
        own = frozenset(holders)
        again = [
            (score - self._context_score(passages[at], own, hints), size, at)
            for score, size, at in ranked[: _RERANKED * limit]
        ]
        return [passages[at] for _, _, at in sorted(again)[:limit]]

    def _scores(self, holders: Mapping[str, list[int]]) -> dict[int, float]:
        order = sorted((len(found), term) for term, found in holders.items() if found)
        scores: dict[int, float] = defaultdict(float)
        if order and order[0][0] > _COMMON:
            scores.update(dict.fromkeys(_with_most([holders[term] for _, term in order])[:_COMMON], 0.0))
        passages = self.passages
        for count, term in order:
            weight = _rarity(count, len(passages))
            for at in (
                holders[term] if count <= _COMMON else [at for at in scores if term in passages[at].terms]
            ):
                scores[at] += weight
        return scores

    def _scores_in_conversation(self, holders: Mapping[str, list[int]]) -> dict[int, float]:
        """A term that keeps coming back is followed to the prompt and to its latest uses, and no further.

        Otherwise each turn would cost more than the last. An older passage is found by a rarer term or,
        if that finds nothing good, by having the common ones together.
        """
        passages, candidates = self.passages, set[int]()
        weights = {term: _rarity(len(found), len(passages)) for term, found in holders.items() if found}
        for found in holders.values():
            standing = min(bisect_left(found, self._standing), _COMMON)
            candidates.update(found[:standing], found[-_LATEST:])
        shared = {at: weights.keys() & passages[at].terms for at in candidates}
        common = sorted((found for found in holders.values() if len(found) > _LATEST), key=len)
        if len(common) > 1 and all(len(terms) < len(common) for terms in shared.values()):
            shared |= {at: weights.keys() & passages[at].terms for at in _with_most(common)[-_LATEST:]}
        return {at: sum(map(weights.__getitem__, terms)) for at, terms in shared.items()}

    @cached_property
    def _standing(self) -> int:
        """How many passages come from the sources and the system prompt that a conversation opens with."""
        roles = (document.message and document.message.role for document in self.documents)
        opening = sum(1 for _ in takewhile(lambda role: role in (None, "system"), roles))
        return bisect_right(self.passages, opening, key=lambda passage: passage.source)

    def citable_passages(self) -> list[Passage]:
        """All of them or, in a conversation, those that it opens with and of its latest retrieval."""
        if self.citable is None:
            return self.passages
        place = partial(bisect_left, self.passages, key=lambda passage: passage.source)
        spans = ((max(place(source), self._standing), place(source + 1)) for source in sorted(self.citable))
        return self.passages[: self._standing] + [
            each for start, end in spans for each in self.passages[start:end]
        ]

    def _context_score(self, passage: Passage, own: frozenset[str], hints: frozenset[str]) -> float:
        score = 0.0
        if passage.under:
            score += _UNDER * sum(map(self.rarity, (own & passage.under) - passage.terms))
        if hints:
            score += _HINT * sum(map(self.rarity, (hints & passage.context) - own))
        return score

    def _holders(self, term: str, sources: Collection[int]) -> list[int]:
        found = self.postings[term]
        if not sources:
            return found
        place = partial(bisect_left, found, key=lambda at: self.passages[at].source)
        return [at for source in sorted(sources) for at in found[place(source) : place(source + 1)]]

    def around(self, passage: Passage, reach: int = 1) -> list[Passage]:
        """The passage with its neighbours in the same source."""
        near = self.passages[max(passage.id - reach, 0) : passage.id + reach + 1]
        return [other for other in near if other.source == passage.source]

    def held_around(self, passage: Passage, wanted: frozenset[str]) -> frozenset[str]:
        """Those of the terms that the passage, its context or its neighbours have."""
        return (wanted & passage.context).union(*[wanted & each.terms for each in self.around(passage)])

    @cached_property
    def _structured(self) -> int:
        return sum(passage.structured for passage in self.passages)

    @property
    def structured_share(self) -> float:
        return self._structured / max(len(self.passages), 1)

    @property
    def long_prose(self) -> bool:
        return len(self.passages) * (1 - self.structured_share) > _LONG

    @cached_property
    def switches(self) -> dict[str, list[tuple[Switch, Passage]]]:
        """The yes-or-no fields of records and tables, by key."""
        found = defaultdict(list)
        for passage in self.passages:
            for switch in passage.fact.switches if passage.fact else ():
                found[switch.key].append((switch, passage))
        return dict(found)

    @cached_property
    def calls(self) -> dict[str, list[int]]:
        """For each tool, the numbers of the sources that are its results."""
        return _calls(self.documents, 1, {})

    @cached_property
    def plain_texts(self) -> list[str]:
        """Each source whole, normalised."""
        return [normalise(document.text) for document in self.documents]

    @cached_property
    def by_prefix(self) -> dict[str, list[str]]:
        """The terms under their first four letters."""
        found = defaultdict(list)
        for term in self.postings:
            found[term[:4]].append(term)
        return dict(found)


def index_sources(documents: Sequence[Document]) -> SourceIndex:
    passages: list[Passage] = []
    postings: dict[str, list[int]] = {}
    tables: list[list[Passage]] = []
    for source, document in enumerate(documents, 1):
        _add_document(document, source, passages, postings, tables)
    return SourceIndex(tuple(documents), passages, postings, tables)


def _add_document(
    document: Document,
    source: int,
    passages: list[Passage],
    postings: dict[str, list[int]],
    tables: list[list[Passage]],
) -> None:
    for passage in read_passages(document, source, len(passages), len(tables)):
        passages.append(passage)
        for term in passage.terms:
            postings.setdefault(term, []).append(passage.id)
        if passage.row:
            tables += [[] for _ in range(passage.row.table + 1 - len(tables))]
            tables[passage.row.table].append(passage)


def _passage_id(entry: tuple[Switch, Passage]) -> int:
    return entry[1].id


def _calls(documents: Sequence[Document], first: int, found: dict[str, list[int]]) -> dict[str, list[int]]:
    for source, document in enumerate(documents, first):
        if document.message and document.message.call:
            found.setdefault(document.message.call.name, []).append(source)
    return found


@lru_cache(maxsize=4096)
def _rarity(holders: int, passages: int) -> float:
    """In 1,024ths, which add up exactly, so that ties fall alike on every platform."""
    return int(1024 * math.log(1 + (passages + 1) / (holders + 0.5))) / 1024


def _with_most(holders: list[list[int]]) -> list[int]:
    """Where every term is common: the passages that hold as many of them as can be had together."""
    found = set(holders[0])
    for more in holders[1:]:
        found = found.intersection(more) or found
    return sorted(found)
