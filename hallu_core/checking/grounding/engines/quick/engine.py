"""The quick engine: rules and word overlap, combined by a small fitted model. It needs no download.

It compares words and values, and does not understand them. It is not NLI: parties that change places, and a
falsehood put together from the sources' own words, mostly pass.
"""

import math
from collections.abc import Sequence

from hallu_core.checking.grounding.decide import Grounding, assemble, floor, judge, lifted, skipped
from hallu_core.checking.grounding.engines.quick.signals import LABELS
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.checking.grounding.weights import Model, load_model, weighted
from hallu_core.claims import Claim
from hallu_core.text.claims import split_claims

MODEL_FILE = "engines/quick/weights.json"
#: The least risk of an answer's only claim if it is mostly new (ours).
LONE_NEW = 0.45

# Shares of a claim's content words that no source has (ours).
_HALF_NEW = 0.5
_MOSTLY_NEW = 0.6
_STANDS_OUT = 0.45
_SHORT_ANSWER = 3
#: Below this value of the signal `new_share`, the new words are mostly padding such as "note" and "various".
TELLING = 0.3


def ground_quickly(answer: str, index: SourceIndex, question: str | None = None) -> Grounding:
    """An answer that asserts nothing is `abstained`, with or without sources."""
    segments = split_claims(answer)
    if not index.passages and any(segment.skip is None for segment in segments):
        claims = tuple(skipped(segment, "There is no source to check it against.") for segment in segments)
        return Grounding(answer, "no_source", claims, None, None, readings=(None,) * len(claims))
    model = load_model(MODEL_FILE)
    readings = read_claims(segments, index, question)
    judged = [
        _judged(reading, model, new) if reading else skipped(segment)
        for segment, reading, new in zip(segments, readings, mostly_new(readings), strict=True)
    ]
    return assemble(answer, judged, readings, model)


def mostly_new(readings: Sequence[Reading | None]) -> list[bool]:
    """Which claims have too little in the sources to be called supported, whatever the model says.

    A writer who rewords everything has many new words in every claim. One claim of new words among claims
    that keep to the sources is another matter.
    """
    total = math.fsum(_new_share(reading) for reading in readings if reading)
    return [reading is not None and _is_new(reading, total) for reading in readings]


def _new_share(reading: Reading) -> float:
    return len(reading.missing) / max(len(reading.statement.content) + len(reading.statement.quantities), 1)


def _is_new(reading: Reading, total: float) -> bool:
    statement, own = reading.statement, _new_share(reading)
    if reading.signals["lead_in"]:
        return False
    if len(reading.missing) == len(statement.content):
        return not (
            statement.quantities or reading.references or (reading.citations and not statement.content)
        )
    if own < _HALF_NEW or reading.signals["new_share"] < TELLING:
        return False
    others = (total - own) / max(reading.among - 1, 1)
    return own - others >= _STANDS_OUT or (own >= _MOSTLY_NEW and reading.among <= _SHORT_ANSWER)


def _judged(reading: Reading, model: Model, new: bool) -> Claim:
    terms = weighted(reading.signals, model.weights, LABELS)
    if new and not reading.hard:
        terms = lifted(
            terms,
            floor(model.threshold, reading.among, LONE_NEW),
            "Rule: a claim that is mostly new is not called supported",
        )
    return judge(reading, terms, model.threshold)
