"""A claim of an answer, with its verdict and the reasons for it. Offsets count code points."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["supported", "contradicted", "not_found", "skipped"]
ErrorType = Literal["factual", "unfaithful", "incoherent", "fabricated_entity"]
Severity = Literal["critical", "major", "minor"]
EngineName = Literal["quick", "deep"]

FLAGGED: tuple[Verdict, ...] = ("contradicted", "not_found")


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage of a source. `source` counts from 1, as citations do; `place` is "page 3" or the like."""

    source: int
    name: str
    place: str | None
    #: As the source has it. A table's cell or a record's field comes with its labels.
    text: str
    #: What it stands under: its headings, caption, lead-in or speaker.
    context: str | None = None
    #: Where it stands in the source's text as Hallu read it.
    start: int | None = None
    end: int | None = None
    #: The page of a PDF, or the slide, counted from 1.
    page: int | None = None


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
    engine: EngineName = "quick"
    #: The deep engine's readings; None where it did not run.
    entailment: float | None = None
    contradiction: float | None = None
    neutral: float | None = None
    cosine: float | None = None
    #: The checker's own verdict, where the user has put theirs in `verdict`.
    overruled_from: Verdict | None = None
    #: What it was read under: its headings, lead-in, row and column labels, or a pronoun's referent.
    context: str | None = None
    #: The sums behind its figures, such as "14 + 22 = 36".
    working: tuple[str, ...] = ()
    #: Its risk is near the threshold, on either side, so the verdict could well be wrong.
    worth_a_look: bool = False
    #: The engine's own verdict, where the claim was put to the user's model as a judge.
    judged_from: Verdict | None = None
    #: Why that judge gave no verdict. The claim is then flagged.
    error: str | None = None
    #: Its words were compared, and nothing read it for meaning.
    words_only: bool = False
    #: The user has looked at it and agrees with the checker.
    confirmed: bool = False
    #: The user's own note on it.
    note: str | None = None

    @property
    def flagged(self) -> bool:
        return self.verdict in FLAGGED

    @property
    def ruled(self) -> bool:
        """Whether its verdict is the user's own, with or against the checker."""
        return self.confirmed or self.overruled_from is not None

    @property
    def noteworthy(self) -> bool:
        """Whether it belongs in a short account of the answer."""
        return self.flagged or self.worth_a_look or self.ruled or self.note is not None

    @property
    def unconfirmed(self) -> bool:
        """Supported, but only by its words or by a narrow margin. Such a claim is never shown in green."""
        return self.verdict == "supported" and (self.words_only or self.worth_a_look) and not self.ruled
