"""The sources as passages, indexed by term, and the search for those that bear on a claim.

A passage is a sentence, a field of a record or a row of a table. Ranking is by inverse document frequency
(Spärck Jones 1972), so a passage that shares no word with a claim is never found.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

from hallu_core.claims import Evidence
from hallu_core.documents import Document
from hallu_core.text.facts import Fact, Switch
from hallu_core.text.markup import blanked, without_marks
from hallu_core.text.records import record_facts
from hallu_core.text.sentences import split_sentences
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.tables import table_rows
from hallu_core.text.words import compounds, normalise, terms, unwrap

# A term in more passages than this tells little, and following it up for every claim would be slow.
_COMMON = 400
# About six pages.
_LONG = 150
# A pronoun opens the sentence, and no name follows it as in "Her brother Carl".
_REFERS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|This|These|That|There)\b(?! \w+ [A-Z])")


@dataclass(frozen=True, eq=False)
class Passage:
    #: Its position in the index, so that `id - 1` is the passage before it.
    id: int
    evidence: Evidence
    #: What it says, as a sentence without layout.
    sentence: str
    terms: frozenset[str]
    #: The record or table row that it was read from, if any.
    fact: Fact | None = None
    #: What it is about: a record's name, a row's first cell or, after a pronoun, the sentence before.
    subject: frozenset[str] = frozenset()

    @property
    def source(self) -> int:
        return self.evidence.source

    @property
    def structured(self) -> bool:
        return self.fact is not None and not self.fact.prose

    @cached_property
    def context(self) -> frozenset[str]:
        return self.terms | self.subject

    @cached_property
    def statement(self) -> Statement:
        return read_statement(self.sentence)


@dataclass(frozen=True, eq=False)
class SourceIndex:
    """Built once, and good for any number of answers. Blank documents keep their number."""

    documents: tuple[Document, ...]
    passages: Sequence[Passage] = field(repr=False)
    postings: dict[str, list[int]] = field(repr=False)

    def rarity(self, term: str) -> float:
        return _rarity(len(self.postings.get(term, ())), len(self.passages))

    def search(self, wanted: Iterable[str], limit: int, sources: Collection[int] = ()) -> list[Passage]:
        """The passages that share the most telling terms, best first; only from `sources`, if given."""
        holders = {term: self._holders(term, sources) for term in wanted if term in self.postings}
        order = sorted((len(found), term) for term, found in holders.items() if found)
        scores: dict[int, float] = defaultdict(float)
        if order and order[0][0] > _COMMON:
            scores.update(dict.fromkeys(_with_most([holders[term] for _, term in order]), 0.0))
        passages = self.passages
        for count, term in order:
            weight = _rarity(count, len(passages))
            for at in (
                holders[term] if count <= _COMMON else [at for at in scores if term in passages[at].terms]
            ):
                scores[at] += weight
        # Of two passages with the same terms, the shorter says less that the claim leaves out.
        ranked = sorted([(-score, len(passages[at].terms), at) for at, score in scores.items()])
        return [passages[at] for _, _, at in ranked[:limit]]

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

    def terms_around(self, passage: Passage) -> frozenset[str]:
        return passage.terms.union(*[each.terms for each in self.around(passage)])

    @cached_property
    def structured_share(self) -> float:
        return sum(passage.structured for passage in self.passages) / max(len(self.passages), 1)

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
    postings = defaultdict(list)
    for source, document in enumerate(documents, 1):
        for part in document.parts:
            for text, fact in _statements(part.text):
                sentence = fact.sentence if fact else unwrap(without_marks(text))
                held = frozenset(terms(sentence) + compounds(sentence) + _halves(text))
                if not held and not any(map(str.isalnum, sentence)):
                    continue
                place = ", ".join(filter(None, (part.place, fact.path if fact else None))) or None
                for term in held:
                    postings[term].append(len(passages))
                evidence = Evidence(source, document.name, place, text)
                passages.append(
                    Passage(len(passages), evidence, sentence, held, fact, _subject(sentence, fact, passages))
                )
    return SourceIndex(tuple(documents), passages, dict(postings))


@lru_cache(maxsize=4096)
def _rarity(holders: int, passages: int) -> float:
    """In 1,024ths, which add up exactly, so that ties fall alike on every platform."""
    return int(1024 * math.log(1 + (passages + 1) / (holders + 0.5))) / 1024


def _with_most(holders: list[list[int]]) -> list[int]:
    """Where every term is common: some of the passages that hold as many of them as can be had together."""
    found = set(holders[0])
    for more in holders[1:]:
        found = found.intersection(more) or found
    return sorted(found)[:_COMMON]


def _subject(sentence: str, fact: Fact | None, earlier: list[Passage]) -> frozenset[str]:
    if fact and not fact.prose:
        return _terms_of(fact.subject)
    return earlier[-1].terms if earlier and _REFERS_BACK.match(sentence) else frozenset()


@lru_cache(maxsize=16)
def _terms_of(name: str) -> frozenset[str]:
    return frozenset(terms(name))


def _halves(text: str) -> list[str]:
    """A hyphen at the end of a line may be the word's own, so the halves count as well as the whole."""
    return terms(text) if "-\n" in text or "-\r" in text else []


def _statements(text: str) -> Iterator[tuple[str, Fact | None]]:
    """Each passage as the source has it, with the fact that it was read as."""
    if facts := record_facts(text):
        yield from ((fact.text, fact) for fact in facts)
        return
    rows = list(table_rows(text))
    found: list[tuple[int, str, Fact | None]] = [
        (row.start, row.fact.text, row.fact) for row in rows if row.fact
    ]
    prose = blanked(text, [(row.start, row.end) for row in rows])
    found += [(start, text[start:end], None) for start, end in split_sentences(prose, paged=True)]
    yield from ((written, fact) for _, written, fact in sorted(found, key=lambda entry: entry[0]))
