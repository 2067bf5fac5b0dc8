"""The quick engine: rules and word overlap, combined by a small fitted model. It needs no download.

It compares words and values, and does not understand them. It is not NLI: parties that change places, and a
falsehood put together from the sources' own words, mostly pass.
"""

from hallu_core.checking.evidence import SourceIndex
from hallu_core.checking.model import load_model, weighted
from hallu_core.checking.reading import read_claims
from hallu_core.checking.signals import LABELS
from hallu_core.checking.verdicts import Grounding, assemble, judge, skipped
from hallu_core.text.claims import split_claims

MODEL_FILE = "quick_model.json"


def ground_quickly(answer: str, index: SourceIndex, question: str | None = None) -> Grounding:
    """An answer that asserts nothing is `abstained`, with or without sources."""
    segments = split_claims(answer)
    if not index.passages and any(segment.skip is None for segment in segments):
        claims = tuple(skipped(segment, "There is no source to check it against.") for segment in segments)
        return Grounding(answer, "no_source", claims, None, None, readings=(None,) * len(claims))
    model = load_model(MODEL_FILE)
    readings = read_claims(segments, index, question)
    judged = [
        judge(reading, weighted(reading.signals, model.weights, LABELS), model.threshold)
        if reading
        else skipped(segment)
        for segment, reading in zip(segments, readings, strict=True)
    ]
    return assemble(answer, judged, readings, model)
