"""Checks by NLI that the cited source, and not only some other source, bears a claim out."""

from hallu_core.checking.grounding.engines.deep.opinion import Opinion, read_against
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.evidence.premise import choose_premise
from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Cue
from hallu_core.inference import Job

# Both ours. The gap between them leaves a citation alone when the model is unsure.
_BORNE_OUT = 0.8
_NOT_BORNE_OUT = 0.05


def misplaced_citation(reading: Reading, opinion: Opinion, index: SourceIndex) -> Job[Finding | None]:
    """A finding if uncited sources entail the claim and the cited ones do not."""
    cited = reading.cited
    others = [passage for passage in opinion.premise.passages if passage.source not in cited]
    if reading.hard or not cited or not others or opinion.nli.entailment < _BORNE_OUT:
        return None
    own = yield from choose_premise(reading, index, cited)
    if own.passages:
        nli = yield from read_against(own, reading)
        if nli.entailment > _NOT_BORNE_OUT:
            return None
    names = f"source{'s' * (len(cited) > 1)} {', '.join(map(str, cited))}"
    reason = f"Read for meaning, this rests on source {others[0].source}, not on the cited {names}."
    cues = tuple(Cue(citation.start, citation.end) for citation in reading.citations)
    return Finding("citation", reason, cues, True, others[0].evidence)
