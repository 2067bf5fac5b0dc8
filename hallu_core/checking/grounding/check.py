"""The one entry to the check of an answer against its sources, for both engines."""

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines.quick.engine import ground_quickly
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.inference import Job

#: The conventional cosine below which a text counts as far from its source. It depends on the model.
COSINE_THRESHOLD = 0.85


def ground(
    answer: str,
    index: SourceIndex,
    question: str | None = None,
    engine: EngineName = "quick",
    cosine_threshold: float = COSINE_THRESHOLD,
) -> Job[Grounding]:
    """The deep engine announces the quick result first, and then each refinement, as `Progress.partial`."""
    if not -1 <= cosine_threshold <= 1:
        raise HalluError("The cosine threshold must be from −1 to 1, such as 0.85.", "cosine_threshold")
    quick = ground_quickly(answer, index, question)
    if engine == "quick":
        return quick
    # Imported here to keep it out of the page's start-up.
    from hallu_core.checking.grounding.engines.deep.engine import refine

    return (yield from refine(quick, index, cosine_threshold))
