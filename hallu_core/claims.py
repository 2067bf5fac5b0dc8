"""A claim of an answer, with its verdict and the reasons for it. Offsets count code points."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["supported", "contradicted", "not_found", "skipped"]
ErrorType = Literal["factual", "unfaithful", "incoherent", "fabricated_entity"]
Severity = Literal["critical", "major", "minor"]
Engine = Literal["quick", "deep"]

FLAGGED: tuple[Verdict, ...] = ("contradicted", "not_found")


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage of a source. `source` counts from 1, as citations do; `place` is "page 3" or the like."""

    source: int
    name: str
    place: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Cue:
    """Words of the answer that caused a flag."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Term:
    """One term of a fitted model. A claim's risk is the logistic function of its terms' weight × value."""

    label: str
    value: float
    weight: float


@dataclass(frozen=True, slots=True)
class Claim:
    """A stretch of the answer and what the checker made of it."""

    start: int
    end: int
    text: str
    verdict: Verdict
    #: From 0 to 1; None for a skipped claim.
    risk: float | None
    #: Plain sentences that say why, the main one first.
    reasons: tuple[str, ...] = ()
    #: The best passage first.
    evidence: tuple[Evidence, ...] = ()
    cues: tuple[Cue, ...] = ()
    terms: tuple[Term, ...] = ()
    error_type: ErrorType | None = None
    severity: Severity | None = None
    engine: Engine = "quick"
    #: The deep engine's readings; None where it did not run.
    entailment: float | None = None
    contradiction: float | None = None
    neutral: float | None = None
    cosine: float | None = None
    #: The checker's own verdict, where the user has put theirs in `verdict`.
    overruled_from: Verdict | None = None

    @property
    def flagged(self) -> bool:
        return self.verdict in FLAGGED
