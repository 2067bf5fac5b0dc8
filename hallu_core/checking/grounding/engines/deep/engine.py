"""The deep engine: the quick engine's result, refined claim by claim with NLI and embeddings, riskiest first.

Each claim is read alone against a short premise, so the engine cannot follow an argument or check a sum.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from hallu_core.checking.grounding.decide import Grounding, assemble
from hallu_core.checking.grounding.engines.deep.citations import misplaced_citation
from hallu_core.checking.grounding.engines.deep.coherence import conflicting_pairs
from hallu_core.checking.grounding.engines.deep.opinion import Opinion, form_opinion, repeated_passage
from hallu_core.checking.grounding.engines.deep.verdict import SURE, judge_deeply, with_opinion
from hallu_core.checking.grounding.engines.deep.words import caveats, cosine_warnings
from hallu_core.checking.grounding.engines.quick.engine import mostly_new
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.weights import load_model
from hallu_core.claims import Claim
from hallu_core.inference import MODEL_HASH, Job, Progress, Vector, announce, cosine, embed, entail, unit
from hallu_core.report import Cell

MODEL_FILE = "engines/deep/weights.json"

_LABEL = "Reading each claim for meaning"
# A passage less like its claim than this cannot be a restatement of it, and is not worth a call.
_RESTATED_COSINE = 0.6


def refine(quick: Grounding, index: SourceIndex, cosine_threshold: float) -> Job[Grounding]:
    """Announces the result so far before each claim. It keeps the quick engine's name until the end."""
    settings: dict[str, Cell] = {"model_hash": MODEL_HASH, "cosine_threshold": cosine_threshold}
    if quick.status != "scored":
        return replace(quick, engine="deep", settings=settings)
    model = load_model(MODEL_FILE)
    claims = list(quick.claims)
    readings = {at: reading for at, reading in enumerate(quick.readings) if reading}
    new = mostly_new(quick.readings)
    opinions: dict[int, Opinion] = {}
    nearest: dict[int, Passage] = {}
    for done, at in enumerate(sorted(readings, key=lambda at: -(claims[at].risk or 0))):
        partial = replace(quick, claims=tuple(claims), flagged=any(claim.flagged for claim in claims))
        yield from announce(Progress(_LABEL, done, len(readings), partial))
        if repeated := repeated_passage(readings[at]):
            nearest[at] = repeated
            continue
        opinions[at] = opinion = yield from form_opinion(readings[at], index)
        citation = yield from misplaced_citation(readings[at], opinion, index)
        readings[at], nearest[at] = with_opinion(readings[at], opinion, citation), opinion.nearest
        claims[at] = judge_deeply(readings[at], opinion, model, new[at])

    said = yield from _vectors({at: reading.hypothesis for at, reading in readings.items()})
    stated = yield from _vectors({at: passage.sentence for at, passage in nearest.items()})
    for at in readings:
        claims[at] = replace(claims[at], cosine=cosine(said[at], stated[at]))
    whole = cosine(_centre(said.values()), _centre(stated.values()))
    pairs = yield from conflicting_pairs(claims, readings, said)
    in_order = [readings.get(at) for at in range(len(claims))]
    return replace(
        assemble(quick.answer, claims, in_order, model, "deep", pairs),
        entailed=(yield from _restated(claims, readings, opinions)),
        cosine=whole,
        warnings=cosine_warnings(whole, claims, cosine_threshold),
        caveats=caveats(index),
        settings=settings,
    )


def _vectors(texts: Mapping[int, str]) -> Job[dict[int, Vector]]:
    return dict(zip(texts, (yield from embed(texts.values())), strict=True))


def _centre(vectors: Iterable[Vector]) -> Vector:
    return unit([math.fsum(column) for column in zip(*vectors, strict=True)])


def _restated(
    claims: Sequence[Claim], readings: Mapping[int, Reading], opinions: Mapping[int, Opinion]
) -> Job[tuple[Passage, ...]]:
    """For coverage: the passages found by meaning that a supported claim says again in other words."""
    pairs = [
        (readings[at].hypothesis, opinion.nearest)
        for at, opinion in sorted(opinions.items())
        if not claims[at].flagged
        and opinion.cosine >= _RESTATED_COSINE
        and opinion.nearest != opinion.premise.passages[0]
    ]
    replies = yield from entail((claim, passage.sentence) for claim, passage in pairs)
    return tuple(passage for (_, passage), nli in zip(pairs, replies, strict=True) if nli.entailment >= SURE)
