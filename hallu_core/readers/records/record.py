"""One row as its file has it, before any column is given a meaning."""

from dataclasses import dataclass, field
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_ROWS


@dataclass(frozen=True, slots=True)
class Record:
    #: "line 12", "row 12" or "item 3".
    place: str
    values: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


#: Readers leave here what the user should know, by topic, so that a second pass adds nothing twice.
Notes = dict[str, str]


def check_row_count(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise HalluError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it into smaller files.")
