"""The quick engine: exact findings and the overlap of words, for fitted weights. It needs no download.

It compares words and values, and does not understand them. It is not NLI: parties that change places, and a
falsehood put together from the sources' own words, mostly pass.
"""

from dataclasses import replace

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.engines.quick.signals import LABELS
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.inference import Job

_LIMITS = (
    "The quick engine compares words, figures, sums, names, negations, quotations and citations. It does not "
    "understand them. It cannot see parties that change places, a dropped condition, an invented cause or "
    "any other error made of the sources’ own words, and it can flag a free paraphrase.",
    "It was tuned on English. In other languages it still compares figures and wording, but less reliably.",
)


def opine(reading: Reading, index: SourceIndex) -> Job[Opinion]:
    yield from ()
    return Opinion(reading.signals, LABELS, reading.findings)


def review(found: Grounding, index: SourceIndex, cosine_threshold: float) -> Job[Grounding]:
    yield from ()
    return replace(found, caveats=_LIMITS)
