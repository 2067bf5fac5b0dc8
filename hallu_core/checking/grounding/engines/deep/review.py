"""What the deep engine adds about a whole answer: cosines, self-contradiction, coverage and its limits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from hallu_core.checking.grounding.decide import Grounding, with_contradictions
from hallu_core.checking.grounding.engines import DEEP
from hallu_core.checking.grounding.engines.deep.coherence import conflicting_pairs
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.evidence.premise import SEARCHED_WHOLE
from hallu_core.claims import Claim
from hallu_core.inference import Job, Vector, cosine, embed, unit

_LIMITS = (
    "The deep engine reads each claim against a few passages, with a model trained for that. It can miss a "
    "small change of meaning, and can flag a conclusion drawn from many passages. "
    "Its models know English only.",
    "Cosine compares the claims with their nearest passages. It measures likeness of topic and wording, "
    "and cannot see a reversed meaning: “rose” and “fell” are very alike by it.",
)
_LONG_SOURCES = (
    "In sources this long, the search by meaning starts from passages that share a word or a synonym with "
    "the claim. A paraphrase that shares none may not be found."
)
# A supported claim this like its nearest passage, or this surely entailed, says that passage again (ours).
_RESTATED_COSINE, _RESTATED_ENTAILMENT = 0.6, 0.95


def review(found: Grounding, index: SourceIndex, cosine_threshold: float) -> Job[Grounding]:
    long = [_LONG_SOURCES] if len(index.passages) > SEARCHED_WHOLE else []
    found = replace(
        found, caveats=(*_LIMITS, *long), settings={**DEEP.models, "cosine_threshold": cosine_threshold}
    )
    if found.status != "scored":
        return found
    readings = {at: reading for at, reading in enumerate(found.readings) if reading}
    nearest = {at: opinion.passages[0] for at, opinion in enumerate(found.opinions) if opinion}
    said = yield from _vectors({at: reading.hypothesis for at, reading in readings.items()})
    stated = yield from _vectors({at: passage.sentence for at, passage in nearest.items()})
    cosines = {at: cosine(said[at], stated[at]) for at in readings}
    claims = tuple(replace(claim, cosine=cosines.get(at)) for at, claim in enumerate(found.claims))
    whole = cosine(_centre(said.values()), _centre(stated.values()))
    restated = (nearest[at] for at in readings if _restates(claims[at]))
    found = replace(found, claims=claims, entailed=tuple(restated), cosine=whole)
    # Most sound answers have claims below the threshold, so those alone raise no warning above the result.
    low = _low_cosines(whole, claims, cosine_threshold)
    found = (
        replace(found, warnings=low)
        if whole < cosine_threshold
        else replace(found, caveats=(*found.caveats, *low))
    )
    return with_contradictions(found, (yield from conflicting_pairs(claims, readings, said)))


def _restates(claim: Claim) -> bool:
    near = (claim.cosine or 0) >= _RESTATED_COSINE or (claim.entailment or 0) >= _RESTATED_ENTAILMENT
    return near and not claim.flagged


def _vectors(texts: Mapping[int, str]) -> Job[dict[int, Vector]]:
    return dict(zip(texts, (yield from embed(texts.values())), strict=True))


def _centre(vectors: Iterable[Vector]) -> Vector:
    return unit([math.fsum(column) for column in zip(*vectors, strict=True)])


def _low_cosines(whole: float, claims: Sequence[Claim], threshold: float) -> tuple[str, ...]:
    cosines = [claim.cosine for claim in claims if claim.cosine is not None]
    low = sum(value < threshold for value in cosines)
    subjects = [f"the whole answer ({whole:.2f})"] if whole < threshold else []
    if low and len(cosines) > 1:
        subjects.append(f"{low} of the {len(cosines)} claims")
    if not subjects:
        return ()
    return (
        f"Cosine with the nearest passages is below the threshold of {threshold:g} for "
        f"{' and '.join(subjects)}. That means different wording or topic, which need not be an error.",
    )
