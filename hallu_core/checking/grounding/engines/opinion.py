"""What an engine makes of one claim, before any verdict."""

from collections.abc import Mapping
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.claims import Cue
from hallu_core.inference import Entailment


@dataclass(frozen=True, slots=True)
class Opinion:
    #: The numbers that the engine's fitted weights apply to, and what each is called in Prove it.
    signals: Mapping[str, float]
    labels: Mapping[str, str]
    #: The reading's findings and any of the engine's own, the strict ones first.
    findings: tuple[Finding, ...]
    #: The passages that a model read the claim against, the most telling first.
    passages: tuple[Passage, ...] = ()
    #: None where no model read the claim.
    nli: Entailment | None = None
    #: The words that the model doubts, as offsets into the answer.
    doubted: tuple[Cue, ...] = ()
