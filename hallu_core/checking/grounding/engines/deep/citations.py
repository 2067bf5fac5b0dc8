"""Checks by meaning that the cited source, and not only some other source, bears a claim out."""

from hallu_core.checking.grounding.engines.deep.pair import Pair, pair_for
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Cue
from hallu_core.inference import Entailment, Job, entail

# Both ours. The gap between them leaves a citation alone when the model is unsure.
_BORNE_OUT = 0.8
_NOT_BORNE_OUT = 0.1


def misplaced_citation(
    reading: Reading, pair: Pair, nli: Entailment, index: SourceIndex
) -> Job[Finding | None]:
    """A finding if the best passage is not a cited source's, and the cited ones do not entail the claim."""
    cited, best = reading.cited, pair.passages[0]
    if reading.hard or not cited or best.source in cited or nli.entailment < _BORNE_OUT:
        return None
    own = yield from pair_for(reading, index, cited)
    if own.passages:
        [by_cited] = yield from entail([(own.premise, own.hypothesis)])
        if by_cited.entailment > _NOT_BORNE_OUT:
            return None
    names = f"source{'s' * (len(cited) > 1)} {', '.join(map(str, cited))}"
    reason = f"Read for meaning, this rests on source {best.source}, not on the cited {names}."
    cues = tuple(Cue(citation.start, citation.end) for citation in reading.citations)
    return Finding("citation", reason, cues, True, best.evidence)
