"""The sources as passages, indexed by term, and the search for those that bear on a claim.

A passage is a sentence, a field of a record or a row of a table. Ranking is by inverse document frequency
(Spärck Jones 1972), so a passage that shares no word with a claim is never found.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from hallu_core.claims import Evidence
from hallu_core.documents import Document
from hallu_core.text.facts import Fact, Switch
from hallu_core.text.markup import blanked, without_marks
from hallu_core.text.records import record_facts
from hallu_core.text.sentences import split_sentences
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.tables import table_rows
from hallu_core.text.words import compounds, normalise, terms, unwrap

# Text without full stops, such as a transcript, is read in pieces of this many characters.
_LONGEST_PASSAGE = 900
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_PASSAGE - 300}}}\S{{0,299}}", re.DOTALL)
# A term in more passages than this tells little, and following it up for every claim would be slow.
_COMMON = 400
_REFERS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|This|These|That|There)\b")


@dataclass(frozen=True)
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
        return math.log(1 + (len(self.passages) + 1) / (len(self.postings.get(term, ())) + 0.5))

    def search(self, wanted: Iterable[str], limit: int, sources: Collection[int] = ()) -> list[Passage]:
        """The passages that share the most telling terms, best first; only from `sources`, if given."""
        scores: dict[int, float] = defaultdict(float)
        for _, term in sorted(
            (len(self.postings[term]), term) for term in set(wanted) if term in self.postings
        ):
            weight, holders = self.rarity(term), self.postings[term]
            if len(holders) > _COMMON and scores and not sources:
                holders = [at for at in scores if term in self.passages[at].terms]
            for at in holders:
                scores[at] += weight
        passages = self.passages
        # Of two passages with the same terms, the shorter says less that the claim leaves out.
        ranked = [(-round(score, 9), len(passages[at].terms), at) for at, score in scores.items()]
        if sources:
            ranked = [entry for entry in ranked if passages[entry[2]].source in sources]
        return [passages[at] for _, _, at in heapq.nsmallest(limit, ranked)]

    def around(self, passage: Passage, reach: int = 1) -> list[Passage]:
        """The passage with its neighbours in the same source."""
        near = self.passages[max(passage.id - reach, 0) : passage.id + reach + 1]
        return [other for other in near if other.source == passage.source]

    @cached_property
    def structured_share(self) -> float:
        return sum(passage.structured for passage in self.passages) / max(len(self.passages), 1)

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
    if facts := record_facts(text):
        for fact in facts:
            if len(fact.text) > _LONGEST_PASSAGE and fact.prose:
                yield from (
                    (piece, Fact(piece, unwrap(piece), fact.path, prose=True))
                    for piece in _PIECE.findall(fact.text)
                )
            else:
                yield fact.text, fact
        return
    rows = list(table_rows(text))
    found: list[tuple[int, str, Fact | None]] = [
        (row.start, row.fact.text, row.fact) for row in rows if row.fact
    ]
    for start, end in split_sentences(blanked(text, [(row.start, row.end) for row in rows]), paged=True):
        if end - start <= _LONGEST_PASSAGE:
            found.append((start, text[start:end], None))
        else:
            found += [(piece.start(), piece[0].rstrip(), None) for piece in _PIECE.finditer(text, start, end)]
    yield from ((written, fact) for _, written, fact in sorted(found, key=lambda entry: entry[0]))
