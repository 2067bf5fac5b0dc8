"""What a tally keeps of a scored row for each method: a few numbers, led by the row's number from 1."""

from typing import NamedTuple, get_args

from hallu_core.claims import Severity
from hallu_core.measuring.rows.grading import Grade
from hallu_core.measuring.rows.scoring import ScoredRow, Status

STATUSES: tuple[Status, ...] = get_args(Status)
GRADES: tuple[Grade, ...] = get_args(Grade)
#: The worst first.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
#: The code of a label that the row does not have.
UNKNOWN = -1


class Checked(NamedTuple):
    """An answer that was checked against its sources."""

    number: int
    flagged: bool
    risk: float
    claims: int
    flagged_claims: int
    characters: int
    flagged_characters: int
    #: The place in SEVERITIES of its worst error, or UNKNOWN if it is not flagged.
    severity: int
    #: The file's label: 1 hallucinated, 0 not, or UNKNOWN.
    label: int


class Graded(NamedTuple):
    number: int
    #: A place in GRADES.
    grade: int
    #: The file's label: 1 correct, 0 not, or UNKNOWN.
    label: int


class Outcome(NamedTuple):
    """An answer that was given with a confidence, and whether it was right."""

    number: int
    confidence: float
    correct: bool


class Fault(NamedTuple):
    """An answer that is wrong or flagged, and whether its sources held the right information."""

    number: int
    contextual: bool


class Sampled(NamedTuple):
    number: int
    entropy: float
    groups: int
    #: 1 if the answer is right, 0 if not, or UNKNOWN.
    correct: int


class Choice(NamedTuple):
    """A row with option probabilities, which stand in `Tally.probabilities` from `start` to `end`."""

    number: int
    right: float
    start: int
    end: int


class Dated(NamedTuple):
    number: int
    #: Since 1970, in UTC.
    seconds: float


def code(label: bool | None) -> int:
    return UNKNOWN if label is None else int(label)


def correctness(scored: ScoredRow) -> bool | None:
    """Whether the answer that was given is right: by the file's label, or else by its grade."""
    if scored.row.correct is not None:
        return scored.row.correct
    rightly_declined = scored.grade == "correct" and scored.row.answerable is False
    if scored.grade in (None, "abstained") or rightly_declined:
        return None
    return scored.grade == "correct"


def checked(number: int, scored: ScoredRow) -> Checked:
    flagged = [claim for claim in scored.claims if claim.flagged]
    # The file's severity is a person's, so it goes before the checker's suggestion.
    severities = [SEVERITIES.index(scored.row.severity or claim.severity or "major") for claim in flagged]
    return Checked(
        number,
        bool(scored.flagged),
        scored.risk or 0.0,
        sum(claim.verdict != "skipped" for claim in scored.claims),
        len(flagged),
        len(scored.row.response or ""),
        sum(claim.end - claim.start for claim in flagged),
        min(severities, default=UNKNOWN),
        code(scored.row.hallucinated),
    )


def fault(number: int, scored: ScoredRow) -> Fault | None:
    wrong = scored.grade == "wrong"
    if not wrong and not scored.flagged:
        return None
    retrieval = scored.retrieval
    if wrong and retrieval and retrieval.gold_statements:
        return Fault(number, 2 * retrieval.gold_supported > retrieval.gold_statements)
    # A source can only contradict a claim on a point that it covers.
    return Fault(number, any(claim.verdict == "contradicted" for claim in scored.claims))
