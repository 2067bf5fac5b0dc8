"""One record as a Row. A cell that cannot be read makes a bad row; it never becomes a default."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_SAMPLES, TooDeep
from hallu_core.readers.column_names import is_container, squash
from hallu_core.readers.fields.cells import answer_texts, as_text, is_missing, message_text, source_texts
from hallu_core.readers.fields.dates import DateOrder, read_timestamp
from hallu_core.readers.fields.mapping import ENOUGH
from hallu_core.readers.fields.survey import shortened
from hallu_core.readers.fields.values import Scale, read_label, read_probabilities, read_severity, read_share
from hallu_core.readers.records.record import Record
from hallu_core.rows import Row

#: As the name of a group, a longer text is cut to its start, and a list to its first items.
_GROUP_CHARS, _GROUP_START, _GROUP_ITEMS = 200, 60, 20
#: Columns that hold one text, in which a vertical bar is only a character.
_SINGLE = frozenset(
    ("passage", "source", "sourcetext", "document", "article", "knowledge", "reference", "answer")
)


@dataclass(frozen=True, slots=True)
class Cell:
    """How one field is read."""

    field: str
    column: str
    read: Callable[[Any], Any]


def cell_readers(mapping: Mapping[str, str], scale: Scale, order: DateOrder | None) -> tuple[Cell, ...]:
    typed: dict[str, Callable[[Any], Any]] = {
        "confidence": partial(read_share, scale=scale),
        "timestamp": partial(read_timestamp, order=order),
        "severity": read_severity,
        "option_probabilities": read_probabilities,
        **{key: partial(read_label, field=key) for key in ("correct", "hallucinated", "answerable")},
    }
    return tuple(
        Cell(key, column, partial(_unless_missing, typed[key]) if key in typed else _text_reader(key, column))
        for key, column in mapping.items()
    )


def _unless_missing(read: Callable[[Any], Any], value: Any) -> Any:
    return None if is_missing(value) else read(value)


def _text_reader(key: str, column: str) -> Callable[[Any], Any]:
    leaf = squash(column.rpartition(".")[2])
    if key == "id":
        return _id
    if key in ("question", "response"):
        return partial(message_text, field=key, may_be_json=is_container(column) and leaf != "response")
    if key == "sources":
        return partial(source_texts, bars=leaf not in _SINGLE)
    if key == "gold":
        # A gold answer such as `ls | wc` must not make `ls` a right answer.
        return partial(answer_texts, bars=leaf == "gold" or leaf.endswith("s"))
    return _samples if key == "samples" else _ids


def _id(value: Any) -> str | None:
    """pandas writes 7 as 7.0 once a column has a gap, and the two must pair between runs."""
    text = as_text(value).strip()
    return (text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text) or None


def _samples(value: Any) -> tuple[str, ...]:
    samples = () if is_missing(value) else answer_texts(value, bars=True)
    if len(samples) > MAX_SAMPLES:
        raise HalluError(f"has more than the limit of {MAX_SAMPLES} samples. Twenty are usually enough.")
    return samples


def _ids(value: Any) -> tuple[str, ...]:
    ids = () if is_missing(value) else answer_texts(value, bars=True)
    if isinstance(value, str) and ids == (value,):
        ids = tuple(value.strip("[] ").replace(";", ",").split(","))
    return tuple(name.strip() for name in ids if name.strip())


def read_row(record: Record, number: int, cells: tuple[Cell, ...]) -> Row:
    """`number` counts rows from 1, and stands in for a missing id."""
    fields: dict[str, Any] = {"id": str(number)}
    error = record.error
    for cell in cells:
        value = record.values.get(cell.column)
        try:
            if (read := cell.read(value)) is not None:
                fields[cell.field] = read
        except TooDeep as fault:
            error = error or str(fault)
        except HalluError as fault:
            error = error or f"In the column “{cell.column}”, “{shortened(value, 40)}” {fault}"
    if not fields.get("question", "?").strip():
        del fields["question"]
    error = error or _lack(fields, cells)
    return Row(place=record.place, columns=_group_names(record.values), error=error, **fields)


def _lack(fields: dict[str, Any], cells: tuple[Cell, ...]) -> str | None:
    """An empty answer to a question is an answer; a row with neither, as a note under a table, is not."""
    given = {key for key, value in fields.items() if value not in ("", ())}
    if "response" in fields and not given.isdisjoint(("question", "sources", "gold", "samples")):
        return None
    columns = {cell.field: cell.column for cell in cells}
    unanswered = "response" in columns and "sources" in given
    if not unanswered and any(map(given.issuperset, ENOUGH)):
        return None
    needed = next(keys for keys in ENOUGH if all(key in columns for key in keys))
    column = next(columns[key] for key in needed if key not in given)
    return f"The row has nothing in the column “{column}”. Fill it in, or remove the row."


def _group_names(values: dict[str, Any]) -> dict[str, str]:
    return {column: name for column, value in values.items() if (name := _group_name(value)) is not None}


def _group_name(value: Any) -> str | None:
    """None for an object or a list of them. A checksum keeps apart two long prompts that start alike."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        items = value[:_GROUP_ITEMS]
        if any(isinstance(item, dict | list | tuple) for item in items):
            return None
        value = ", ".join(item if isinstance(item, str) else as_text(item) for item in items)
    if isinstance(value, dict):
        return None
    if isinstance(value, str) and len(value) > _GROUP_CHARS:
        checksum = zlib.crc32(value.strip().encode("utf-8", "surrogatepass"))
        return f"{shortened(value.strip(), _GROUP_START)} ({checksum:08x})"
    return as_text(value).strip()
