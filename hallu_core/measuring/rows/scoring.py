"""Everything that can be said of one row by itself.

A row's result never depends on its id, on a person's label, or on any other row.
"""

import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from hallu_core.checking.conversation.given import keep_given, take_given
from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.unsourced.consistency import Consistency, check_consistency
from hallu_core.claims import Claim, EngineName
from hallu_core.documents import Document, Part
from hallu_core.errors import Cancelled, HalluError
from hallu_core.inference import Job, embed
from hallu_core.measuring.rows.grading import Grade, grade
from hallu_core.measuring.rows.passages import Retrieval, judge_retrieval
from hallu_core.report import SCHEMA, plain
from hallu_core.rows import Row
from hallu_core.stats.centroids import PackedVector, pack
from hallu_core.text.claims import is_refusal
from hallu_core.text.words import terms

Status = Literal["scored", "abstained", "no_source", "error"]

#: Without a model to embed with, term vectors are hashed down to this many dimensions.
TERM_DIMENSIONS = 256
_CLAIM_FIELDS = (
    *("start", "end", "verdict", "risk", "text", "reasons", "evidence", "error_type", "severity"),
    *("context", "working", "worth_a_look", "words_only", "judged_from", "error"),
)


@dataclass(frozen=True, slots=True)
class Options:
    """The probability of each option that a model weighed, and of the right one (0 if it is not there)."""

    probabilities: tuple[float, ...]
    right: float


@dataclass(frozen=True, slots=True)
class ScoredRow:
    """A row and its result. What does not apply is None."""

    row: Row
    status: Status
    risk: float | None = None
    flagged: bool | None = None
    claims: tuple[Claim, ...] = ()
    grade: Grade | None = None
    consistency: Consistency | None = None
    retrieval: Retrieval | None = None
    options: Options | None = None
    #: What the answer is about, for drift; only a dated row has one.
    vector: PackedVector | None = None
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The row's line in a file of scored rows."""
        claims = [{name: plain(getattr(claim, name)) for name in _CLAIM_FIELDS} for claim in self.claims]
        return {
            "schema": SCHEMA,
            "id": self.row.id,
            "status": self.status,
            "risk": self.risk,
            "flagged": self.flagged,
            "claims": None if self.flagged is None else claims,
            "grade": self.grade,
            "consistency": self.consistency.to_dict() if self.consistency else None,
            "place": self.row.place,
            "conversation": self.row.conversation,
            "turn": self.row.turn.number if self.row.turn else None,
            "bad_cells": [cell.cause for cell in self.row.bad_cells],
            "error": self.error,
        }


def score_row(row: Row, engine: EngineName = "quick") -> Job[ScoredRow]:
    """A row at fault, or one that trips the checker, gets the status "error" and so cannot end a run."""
    if row.error is not None:
        return ScoredRow(row, "error", error=row.error)
    try:
        return (yield from _score(row, engine))
    except Cancelled:
        raise
    except HalluError as fault:
        return ScoredRow(row, "error", error=str(fault))
    except Exception as fault:
        cause = f"{type(fault).__name__}: {fault}"
        return ScoredRow(
            row, "error", error=f"The checker failed on this row, by a fault of its own ({cause})."
        )


def _score(row: Row, engine: EngineName) -> Job[ScoredRow]:
    answer = row.response
    if answer is None and not _usable_without_answer(row):
        return ScoredRow(row, "error", error="The row has no answer to check.")
    own = _own_sources(row)
    index = _index(own) if any(source.strip() for source in row.sources) else None
    if row.turn and (index or row.turn.sourced):
        given = take_given(row.turn, own)
        scored = yield from _against_sources(row, answer, given.index, engine)
        keep_given(row.turn, given)
    else:
        scored = yield from _against_sources(row, answer, index, engine)
    graded, consistency = None, None
    if answer is not None and (row.gold or row.answerable is False):
        graded = yield from grade(answer, row.gold, row.question, row.answerable, engine)
    if answer and answer.strip() and any(sample.strip() for sample in row.samples):
        consistency = yield from check_consistency(answer, row.samples, row.question, engine)
    if graded is None and consistency is None and not (row.gold or row.relevant_ids or row.timestamp):
        return scored
    return replace(
        scored,
        grade=graded,
        consistency=consistency,
        retrieval=(yield from judge_retrieval(row, index, scored.claims, graded, engine)),
        options=(yield from _options(row, consistency, engine)),
        vector=(yield from _vector(answer or row.question, engine)) if row.timestamp else None,
    )


def _usable_without_answer(row: Row) -> bool:
    return (
        row.confidence is not None
        or row.correct is not None
        or bool(row.relevant_ids or row.option_probabilities or (row.samples and row.gold))
    )


def sources_of(row: Row) -> tuple[Document, ...]:
    """All that a row's answer is checked against, in the order of the numbers in its evidence."""
    if row.turn is None:
        return _own_sources(row)
    given = take_given(row.turn, _own_sources(row))
    documents = given.index.documents
    keep_given(row.turn, given)
    return documents


def _own_sources(row: Row) -> tuple[Document, ...]:
    """Retrieved ids that are numbers are a store's own, and an answer's "[1]" is then a position."""
    retrieved = () if any(name.isdecimal() for name in row.retrieved_ids) else row.retrieved_ids
    ids = next((ids for ids in (row.source_ids, retrieved) if len(ids) == len(row.sources)), ())
    return _documents(row.sources, ids)


# Neighbouring rows often share their sources: one question put to several models or prompts.
@lru_cache(maxsize=4)
def _documents(texts: tuple[str, ...], ids: tuple[str, ...]) -> tuple[Document, ...]:
    return tuple(
        Document(f"source {n}", (Part(text),), label=ids[n - 1] or None if ids else None)
        for n, text in enumerate(texts, 1)
    )


_index = lru_cache(maxsize=4)(index_sources)


def _against_sources(
    row: Row, answer: str | None, index: SourceIndex | None, engine: EngineName
) -> Job[ScoredRow]:
    if answer is None:
        return ScoredRow(row, "no_source")
    if index is None and answer.strip() and not is_refusal(answer):
        return ScoredRow(row, "no_source")
    found = yield from ground(answer, index or _index(()), row.question, engine)
    return ScoredRow(row, found.status, found.risk, found.flagged, found.claims)


def _options(row: Row, consistency: Consistency | None, engine: EngineName) -> Job[Options | None]:
    """The row's own option probabilities, or else how often each meaning was sampled."""
    if not row.gold:
        return None
    if row.option_probabilities:
        gold = {answer.strip().casefold() for answer in row.gold}
        right = [p for option, p in row.option_probabilities.items() if option.strip().casefold() in gold]
        return Options(tuple(row.option_probabilities.values()), max(right, default=0.0))
    texts, best = row.samples if row.response is None else (row.response, *row.samples), 0.0
    if row.response is None and len(texts) > 1:
        consistency = yield from check_consistency(texts[0], texts[1:], row.question, engine)
    if consistency is None:
        return None
    for meaning, share in zip(consistency.meanings, consistency.shares, strict=True):
        if share > best:
            verdict = yield from grade(texts[meaning[0]], row.gold, row.question, row.answerable, engine)
            best = share if verdict == "correct" else best
    return Options(tuple(consistency.shares), best)


def _vector(text: str | None, engine: EngineName) -> Job[PackedVector | None]:
    if not text:
        return None
    if ENGINES[engine].reads_meaning:
        return pack((yield from embed([text]))[0])
    vector = [0.0] * TERM_DIMENSIONS
    for term in dict.fromkeys(terms(text) or text.split()):
        # Signed hashing lets collisions cancel on average. Python's own hash differs between runs.
        code = zlib.crc32(term.encode("utf-8", "surrogatepass"))
        vector[code % TERM_DIMENSIONS] += 1 if code >> 31 else -1
    return pack(vector)
