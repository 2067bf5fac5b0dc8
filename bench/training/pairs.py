"""Turns the claims of a labelled answer into the pairs that the deep engine would read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from hallu_core.checking.grounding.engines.deep.figures import respelled

from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.evidence.premise import choose_premise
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
    premise, hypothesis = _pair(claim)
    if sifted and _lacking(claim, premise) > _MOST_LACKING:
        return None
    return Example(tidy(premise), tidy(hypothesis), False, (False,) * len(tidy(hypothesis).split()))


def faulty(claim: Claim, spans: Sequence[tuple[int, int]], contradiction: float | None, kind: str) -> Example:
    """`spans` are the places of the fault in the answer."""
    premise, hypothesis = _pair(claim)
    start, end = claim.span
    texts = [
        claim.text[max(a, start) - start : b - start].strip(" *.,") for a, b in spans if a < end and b > start
    ]
    placed = [
        (hypothesis.find(t), hypothesis.find(t) + len(t)) for t in texts if t and hypothesis.count(t) == 1
    ]
    words = tuple(
        any(a < word.end() and word.start() < b for a, b in placed)
        for word in re.finditer(r"\S+", hypothesis)
    )
    return Example(tidy(premise), tidy(hypothesis), True, words if any(words) else None, contradiction, kind)


def _pair(claim: Claim):
    premise = run(choose_premise(claim.reading, claim.index), "deep", backend=_EMBEDDER)
    return premise.text, respelled(claim.reading.hypothesis, premise)


@lru_cache(maxsize=600)
def _index(sources: tuple[str, ...]) -> SourceIndex:
    return index_sources([Document.from_text(text, f"Source {n}") for n, text in enumerate(sources, 1)])


def _lacking(claim: Claim, premise: str) -> float:
    """Of the claim's terms that the sources have, the share that the premise has not, by rarity."""
    known = {term for term in claim.reading.statement.terms if term in claim.index.postings}
    lacking = known - set(terms(premise))
    return sum(map(claim.index.rarity, lacking)) / (sum(map(claim.index.rarity, known)) or 1)
