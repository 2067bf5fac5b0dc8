"""The check of an answer against its sources, as one line: claims, readings, opinions, verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from hallu_core.checking.grounding.decide import Grounding, assemble, judge, skipped
from hallu_core.checking.grounding.engines import ENGINES, QUICK, Engine
from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.checking.grounding.weights import load_model
from hallu_core.claims import Claim, EngineName
from hallu_core.errors import HalluError
from hallu_core.inference import Job, Progress, announce, finish
from hallu_core.text.asides import CHAT
from hallu_core.text.claims import Segment, split_claims

#: The conventional cosine below which a text counts as far from its source. It depends on the model.
COSINE_THRESHOLD = 0.85

_LABEL = "Reading each claim for meaning"


def ground(
    answer: str,
    index: SourceIndex,
    question: str | None = None,
    engine: EngineName = "quick",
    cosine_threshold: float = COSINE_THRESHOLD,
) -> Job[Grounding]:
    """An answer that asserts nothing is `abstained`, with or without sources.

    An engine with models is slow, so the quick result is announced first, as `Progress.partial`, and again
    as each of its claims is replaced.
    """
    if not -1 <= cosine_threshold <= 1:
        raise HalluError("The cosine threshold must be from −1 to 1, such as 0.85.", "cosine_threshold")
    chosen, segments = ENGINES[engine], split_claims(answer)
    if not index.passages and any(segment.skip is None for segment in segments):
        claims = tuple(skipped(segment, "There is no source to check it against.") for segment in segments)
        found = Grounding(answer, "no_source", claims, None, None, engine, (None,) * len(claims))
    else:
        readings = read_claims(segments, index, question)
        preview = None
        if chosen.reads_meaning:
            preview = yield from _judged(answer, segments, readings, index, QUICK, None)
        found = yield from _judged(answer, segments, readings, index, chosen, preview)
    return (yield from chosen.method.review(found, index, cosine_threshold))


def ground_quickly(answer: str, index: SourceIndex, question: str | None = None) -> Grounding:
    return finish(ground(answer, index, question))


def _judged(
    answer: str,
    segments: Sequence[Segment],
    readings: Sequence[Reading | None],
    index: SourceIndex,
    engine: Engine,
    preview: Grounding | None,
) -> Job[Grounding]:
    """With a `preview`, its riskiest claims are read first."""
    model, method = load_model(engine.weights_file), engine.method
    claims: list[Claim] = list(preview.claims) if preview else list(map(skipped, segments))
    due = [(at, reading) for at, reading in enumerate(readings) if reading]
    opinions: list[Opinion | None] = [None] * len(claims)
    for done, (at, reading) in enumerate(sorted(due, key=lambda each: -(claims[each[0]].risk or 0))):
        if preview:
            partial = replace(preview, claims=tuple(claims), flagged=any(claim.flagged for claim in claims))
            yield from announce(Progress(_LABEL, done, len(due), partial))
        opinions[at] = opinion = yield from method.opine(reading, index)
        claims[at] = (
            judge(reading, opinion, model, engine.name) if opinion else skipped(reading.segment, CHAT)
        )
    read = [reading if opinion else None for reading, opinion in zip(readings, opinions, strict=True)]
    return assemble(answer, claims, read, opinions, model, engine.name)
