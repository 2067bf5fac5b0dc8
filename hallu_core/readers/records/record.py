"""One row as its file has it, before any column is given a meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hallu_core.conversations import Turn
from hallu_core.errors import HalluError
from hallu_core.limits import MAX_ROWS

#: Where a turn's own texts stand in its record. They go before any column that the file has for them.
TURN_COLUMNS = {"question": "turn.question", "response": "turn.response"}


@dataclass(frozen=True, slots=True)
class Record:
    #: "line 12", "row 12" or "item 3".
    place: str
    values: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    turn: Turn | None = None
    #: The column that `turn` was read from, where the answer is in another.
    history: str | None = None


@dataclass(slots=True)
class Request:
    """What the user said of a file, as far as it bears on finding the records, and the sheets that it has."""

    #: For each field that the user mapped, the squashed name of its column.
    chosen: Mapping[str, str] = field(default_factory=dict)
    #: The sheet that was asked for; once a workbook is open, the one that is read.
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


#: Readers leave here what the user should know, by topic, so that a second pass adds nothing twice.
Notes = dict[str, str]
#: A topic that starts so is about data that was left out.
UNREAD = "unread "


def check_row_count(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise HalluError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it into smaller files.")
