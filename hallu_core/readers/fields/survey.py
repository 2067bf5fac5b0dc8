"""A first pass over a whole file: its columns, and what decides how each column's values are read."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_COLUMNS
from hallu_core.readers.column_names import meaning_of, squash
from hallu_core.readers.fields.cells import as_text, is_missing
from hallu_core.readers.fields.dates import possible_timestamps
from hallu_core.readers.fields.values import read_number
from hallu_core.readers.records.record import Record, check_row_count

PREVIEW_ROWS = 5
_SAMPLE_VALUES = 20
_PREVIEW_CHARS = 200


@dataclass(slots=True)
class Column:
    #: The fields, of "confidence" and "timestamp", for which its values are counted into `kinds`.
    watched_as: tuple[str, ...]
    #: Its first values that are not missing.
    sample: list[Any] = field(default_factory=list)
    #: Whether every value is an object, whose keys are then columns too.
    grouping: bool = True
    kinds: Counter[str] = field(default_factory=Counter)
    #: For each kind, the place and the text of its first value.
    examples: dict[str, tuple[str, str]] = field(default_factory=dict)

    def add(self, value: Any, place: str) -> None:
        if is_missing(value) or (isinstance(value, list) and not value):
            return
        self.grouping = self.grouping and isinstance(value, dict)
        # A list or an object may be large, and one is enough to tell its kind.
        if len(self.sample) < _SAMPLE_VALUES and not (self.sample and isinstance(value, dict | list)):
            self.sample.append(value[: 50 * _PREVIEW_CHARS] if isinstance(value, str) else value)
        for watched in self.watched_as:
            kind = _number_kind(value) if watched == "confidence" else _date_kind(value)
            self.kinds[kind] += 1
            if kind not in self.examples:
                self.examples[kind] = (place, shortened(value, 40))


@dataclass(slots=True)
class Survey:
    columns: dict[str, Column] = field(default_factory=dict)
    preview: list[dict[str, str]] = field(default_factory=list)
    total: int = 0
    first_fault: Record | None = None
    #: The columns that were read as the history of an answer.
    histories: set[str] = field(default_factory=set)


def shortened(value: Any, length: int) -> str:
    try:
        text = as_text(value[: length + 1] if isinstance(value, str) else value)
    except HalluError:
        return "…"
    return text if len(text) <= length else text[: length - 1] + "…"


def survey(records: Iterable[Record], name: str, chosen: Collection[tuple[str, str]]) -> Survey:
    """`chosen` holds the user's own (field, squashed column) pairs."""
    found = Survey()
    columns = found.columns
    for record in records:
        found.total += 1
        check_row_count(found.total, name)
        if record.history:
            found.histories.add(record.history)
        if record.error:
            found.first_fault = found.first_fault or record
        elif len(found.preview) < PREVIEW_ROWS:
            found.preview.append(
                {key: shortened(value, _PREVIEW_CHARS) for key, value in record.values.items()}
            )
        for key, value in record.values.items():
            if key not in columns:
                if len(columns) >= MAX_COLUMNS:
                    raise HalluError(
                        f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Remove those not needed."
                    )
                columns[key] = Column(_watched_as(key, chosen))
            columns[key].add(value, record.place)
    return found


def _watched_as(column: str, chosen: Collection[tuple[str, str]]) -> tuple[str, ...]:
    meaning = meaning_of(column)
    return tuple(
        watched
        for watched in ("confidence", "timestamp")
        if (meaning and meaning.field == watched) or (watched, squash(column)) in chosen
    )


def _number_kind(value: Any) -> str:
    """Which scales a number could be on. 0 and 1 fit them all."""
    try:
        number, percent = read_number(value)
    except HalluError:
        return "other"
    if percent or not 0 < number <= 100:
        return "other"
    if number == 1:
        return "one"
    if float(number) < 1.000_001:
        return "fraction"
    return "to 10" if number <= 10 else "to 20" if number <= 20 else "to 100"


def _date_kind(value: Any) -> str:
    try:
        readings = possible_timestamps(value)
    except HalluError:
        return "other"
    if len(readings) == 1:
        return next(iter(readings))
    return "either order" if len(set(readings.values())) == 2 else "other"
