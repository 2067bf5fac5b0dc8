"""What the two models make of one claim."""

from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.premise import Premise, choose_premise
from hallu_core.checking.grounding.reading import Reading
from hallu_core.inference import Entailment, Job, cosine, embed, entail


@dataclass(frozen=True, slots=True)
class Opinion:
    premise: Premise
    nli: Entailment
    #: The passage of the premise that is nearest to the claim in meaning, and its cosine.
    nearest: Passage
    cosine: float


def form_opinion(reading: Reading, index: SourceIndex) -> Job[Opinion]:
    premise = yield from choose_premise(reading, index)
    nli = yield from read_against(premise, reading)
    rivals = [premise.passages[0]]
    claim, *vectors = yield from embed([reading.hypothesis, *(passage.sentence for passage in rivals)])
    cosines = [cosine(claim, vector) for vector in vectors]
    return Opinion(premise, nli, rivals[cosines.index(max(cosines))], max(cosines))


def read_against(premise: Premise, reading: Reading) -> Job[Entailment]:
    [nli] = yield from entail([(premise.text, reading.hypothesis)])
    return nli


def repeated_passage(reading: Reading) -> Passage | None:
    """The passage that the claim repeats whole and word for word. Such a claim needs no opinion."""
    if not reading.copied or reading.findings or reading.cited:
        return None
    said = [word.form for word in reading.statement.words]
    same = (each for each in reading.passages[:3] if [word.form for word in each.statement.words] == said)
    return next(same, None)
