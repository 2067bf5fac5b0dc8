"""One row of an evaluation file, under Hallu's own field names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from hallu_core.claims import Severity
from hallu_core.conversations import Turn

#: The fields that a column can be mapped to, with the words that a form shows for each.
FIELDS = {
    "id": "Row id",
    "question": "Question",
    "response": "Model’s answer",
    "sources": "Sources",
    "gold": "Gold answer",
    "samples": "Other samples",
    "confidence": "Confidence",
    "correct": "Correct (label)",
    "hallucinated": "Hallucinated (label)",
    "answerable": "Answerable",
    "severity": "Severity",
    "timestamp": "Time",
    "retrieved_ids": "Retrieved ids",
    "relevant_ids": "Relevant ids",
    "option_probabilities": "Option probabilities",
    "source_ids": "Ids that cite the sources",
    "conversation": "Conversation id",
}
#: What Hallu writes beside the fields in a CSV file of scored rows.
RESULT_COLUMNS = ("status", "risk", "flagged", "flagged_claims", "grade", "entropy", "error")


@dataclass(frozen=True, slots=True)
class BadCell:
    """A cell that could not be read, in a row that can be scored without it."""

    field: str
    column: str
    #: As the file has it.
    text: str
    #: A sentence that names the column, the value and the fix.
    cause: str


@dataclass(frozen=True, slots=True)
class Row:
    """Every field is optional: a method runs where its fields are there."""

    #: The file's own id, or else the row's number counted from 1.
    id: str
    #: Where the row stands, for messages: "line 12" or "item 3".
    place: str
    question: str | None = None
    response: str | None = None
    sources: tuple[str, ...] = ()
    #: Right answers; any one of them will do.
    gold: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()
    confidence: float | None = None
    correct: bool | None = None
    hallucinated: bool | None = None
    answerable: bool | None = None
    severity: Severity | None = None
    #: In UTC.
    timestamp: datetime | None = None
    retrieved_ids: tuple[str, ...] = ()
    relevant_ids: tuple[str, ...] = ()
    #: For conformal sets: the probability of each option.
    option_probabilities: Mapping[str, float] = field(default_factory=dict)
    #: For grouping: a short name for the value in each column of the file, mapped or not.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: Why the row could not be read. Such a row is counted and listed, and not scored.
    error: str | None = None
    #: Their fields are left empty.
    bad_cells: tuple[BadCell, ...] = ()
    #: What the answer cites each source by, where that is not its position.
    source_ids: tuple[str, ...] = ()
    #: Rows with the same value are turns of one conversation, and so are not independent.
    conversation: str | None = None
    #: The messages that came before the answer. It is checked against them as well as against `sources`.
    turn: Turn | None = field(default=None, compare=False, repr=False)
    #: The cells of the columns that no field took. A list or an object is JSON text.
    extra: Mapping[str, str | float] = field(default_factory=dict, compare=False, repr=False)
