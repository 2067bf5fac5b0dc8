"""How well one row's retrieved passages served its question.

Source: the retrieval measures of RAGAS and RAGChecker, with Hallu's checker in place of a language model as
judge. Without passage ids, a passage counts as relevant when it supports the gold answer.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.claims import Claim, EngineName
from hallu_core.documents import Document
from hallu_core.inference import Job
from hallu_core.measuring.rows.grading import Grade
from hallu_core.rows import Row
from hallu_core.text.words import terms

#: A gold answer is a statement to check if it has this many content words, or the second if it ends as a
#: sentence does. A shorter one is a name or a number, which is looked up.
_STATEMENT_WORDS, _SENTENCE_WORDS = 6, 3


class Retrieval(NamedTuple):
    """Each pair is a part and its whole; a whole of 0 means that the row cannot tell."""

    fetched: int
    relevant: int
    precision: float
    ranked: int
    gold_supported: int
    gold_statements: int
    misled: int
    claims_with_gold: int
    supported: int
    claims: int


class _Support(NamedTuple):
    """How much of a gold answer the passages hold, and which of them (from 1) do."""

    supported: int
    statements: int
    passages: frozenset[int]
    short: bool


def average_precision(relevant: Sequence[bool]) -> float:
    """The mean precision at the rank of each relevant passage; 0 if none is."""
    ranks = [rank for rank, hit in enumerate(relevant, 1) if hit]
    return math.fsum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(ranks) if ranks else 0.0


def judge_retrieval(
    row: Row, index: SourceIndex | None, claims: Sequence[Claim], graded: Grade | None, engine: EngineName
) -> Job[Retrieval | None]:
    wanted = set(row.relevant_ids)
    ranking = [name in wanted for name in dict.fromkeys(row.retrieved_ids)] if wanted else []
    support, misled = _Support(0, 0, frozenset(), False), 0
    checked = sum(claim.verdict != "skipped" for claim in claims)
    if index is not None and row.gold and row.answerable is not False:
        support = yield from _gold_support(row, index, engine)
    if support.statements:
        useful = support.passages
        if wanted and len(row.retrieved_ids) == len(row.sources):
            useful = frozenset(n for n, name in enumerate(row.retrieved_ids, 1) if name in wanted)
        ranking = ranking or [n in useful for n in range(1, len(row.sources) + 1)]
        from_noise = [
            c
            for c in claims
            if c.verdict == "supported" and c.evidence and c.evidence[0].source not in useful
        ]
        if from_noise and support.short:
            misled = len(from_noise) if graded == "wrong" else 0
        elif from_noise:
            misled = yield from _not_in_gold(row, from_noise, engine)
    if not wanted and not support.statements:
        return None
    return Retrieval(
        len(wanted.intersection(row.retrieved_ids)),
        len(wanted),
        average_precision(ranking),
        int(bool(ranking)),
        support.supported,
        support.statements,
        misled,
        checked if support.statements else 0,
        sum(claim.verdict == "supported" for claim in claims),
        checked,
    )


def _gold_support(row: Row, index: SourceIndex, engine: EngineName) -> Job[_Support]:
    """Of the gold answer that is best supported, since any one of them will do."""
    found: list[_Support] = []
    passages: list[set[str]] = []
    for gold in row.gold:
        words = set(terms(gold))
        if len(words) >= (_SENTENCE_WORDS if gold.rstrip().endswith((".", "!", "。")) else _STATEMENT_WORDS):
            claims = (yield from ground(gold, index, row.question, engine)).claims
            held = [claim for claim in claims if claim.verdict == "supported"]
            sources = frozenset(claim.evidence[0].source for claim in held if claim.evidence)
            found.append(
                _Support(len(held), len(held) + sum(claim.flagged for claim in claims), sources, False)
            )
        elif words and gold.strip(" .").casefold() not in ("yes", "no", "true", "false"):
            passages = passages or [set(terms(source)) for source in row.sources]
            sources = frozenset(n for n, passage in enumerate(passages, 1) if words <= passage)
            found.append(_Support(int(bool(sources)), 1, sources, True))
    best = max(found, key=lambda one: (one.supported / (one.statements or 1), one.statements), default=None)
    if best is None:
        return _Support(0, 0, frozenset(), False)
    return best._replace(passages=frozenset().union(*(one.passages for one in found)))


def _not_in_gold(row: Row, claims: Sequence[Claim], engine: EngineName) -> Job[int]:
    gold = index_sources([Document.from_text(text, "gold answer") for text in row.gold])
    wrong = 0
    for claim in claims:
        wrong += bool((yield from ground(claim.text, gold, row.question, engine)).flagged)
    return wrong
