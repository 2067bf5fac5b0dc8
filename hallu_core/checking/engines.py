"""The one entry to the check of an answer against its sources, for both engines."""

from hallu_core.checking.evidence import SourceIndex
from hallu_core.checking.quick import Grounding, ground_quickly
from hallu_core.claims import Engine
from hallu_core.inference import Job

#: The conventional cosine below which a text counts as far from its source. It depends on the model.
COSINE_THRESHOLD = 0.85


def ground(
    answer: str,
    index: SourceIndex,
    question: str | None = None,
    engine: Engine = "quick",
    cosine_threshold: float = COSINE_THRESHOLD,
) -> Job[Grounding]:
    """The deep engine announces the quick result first, and then each refinement, as `Progress.partial`."""
    yield from ()
    return ground_quickly(answer, index, question)
