"""Turns the claims of a labelled answer into the pairs that the deep engine would read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from hallu_core.checking.grounding.engines.deep.pair import Pair, pair_for
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.documents import Document
from hallu_core.hosts.drivers import Backend, Replies, run
from hallu_core.hosts.models.native import infer
from hallu_core.hosts.windows import tidy
from hallu_core.text.claims import split_claims
from hallu_core.text.words import terms

# A faithful claim is left out if its premise lacks this share of what the sources have of it (ours).
_MOST_LACKING = 0.25
_EMBEDDER = Backend(infer, Replies(100_000))


@dataclass(frozen=True, slots=True)
class Example:
    premise: str
    hypothesis: str
    faulty: bool
    #: For each word of the hypothesis, whether it is at fault. None where nobody said which.
    words: tuple[bool, ...] | None = None
    #: How far the fault is a contradiction and not a mere addition, from 0 to 1. None where nobody said.
    contradiction: float | None = None
    kind: str = ""


@dataclass(frozen=True, slots=True)
class Claim:
    reading: Reading
    index: SourceIndex

    @property
    def span(self) -> tuple[int, int]:
        return self.reading.segment.start, self.reading.segment.end

    @property
    def text(self) -> str:
        return self.reading.segment.text


@lru_cache(maxsize=1500)
def claims_of(answer: str, sources: tuple[str, ...], question: str | None) -> list[Claim]:
    index = _index(sources)
    readings = read_claims(split_claims(answer), index, question) if index.passages else []
    return [Claim(reading, index) for reading in readings if reading]


def faithful(claim: Claim, sifted: bool = True) -> Example | None:
    """None if the premise lacks the claim's evidence, since such a pair teaches guessing."""
    pair = _pair(claim)
    if sifted and _lacking(claim, pair.premise) > _MOST_LACKING:
        return None
    hypothesis = tidy(pair.hypothesis)
    return Example(tidy(pair.premise), hypothesis, False, (False,) * len(hypothesis.split()))


def faulty(claim: Claim, spans: Sequence[tuple[int, int]], contradiction: float | None, kind: str) -> Example:
    """`spans` are the places of the fault in the answer."""
    pair = _pair(claim)
    placed = [place for span in spans if (place := pair.place(*span))]
    words = tuple(
        any(start < word.end() and word.start() < end for start, end in placed)
        for word in re.finditer(r"\S+", pair.hypothesis)
    )
    marked = words if any(words) else None
    return Example(tidy(pair.premise), tidy(pair.hypothesis), True, marked, contradiction, kind)


def _pair(claim: Claim) -> Pair:
    return run(pair_for(claim.reading, claim.index), "deep", backend=_EMBEDDER)


@lru_cache(maxsize=600)
def _index(sources: tuple[str, ...]) -> SourceIndex:
    return index_sources([Document.from_text(text, f"Source {n}") for n, text in enumerate(sources, 1)])


def _lacking(claim: Claim, premise: str) -> float:
    """Of the claim's terms that the sources have, the share that the premise has not, by rarity."""
    known = {term for term in claim.reading.statement.terms if term in claim.index.postings}
    lacking = known - set(terms(premise))
    return sum(map(claim.index.rarity, lacking)) / (sum(map(claim.index.rarity, known)) or 1)
