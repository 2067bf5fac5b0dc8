"""One record as a Row. A cell that cannot be read is named, and never becomes a default.

It makes a bad row only if the row cannot be scored without it.
"""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_SAMPLES, MAX_TEXT_CHARS, TooDeep
from hallu_core.readers.column_names import is_container, squash
from hallu_core.readers.fields.cells import (
    answer_texts,
    as_list,
    as_text,
    is_missing,
    message_text,
    own_source_ids,
    source_texts,
)
from hallu_core.readers.fields.dates import DateOrder, read_timestamp
from hallu_core.readers.fields.mapping import ENOUGH
from hallu_core.readers.fields.survey import shortened
from hallu_core.readers.fields.values import Scale, read_label, read_probabilities, read_severity, read_share
from hallu_core.readers.records.record import TURN_COLUMNS, Record
from hallu_core.rows import BadCell, Row

#: As the name of a group, a longer text is cut to its start, and a list to its first items.
_GROUP_CHARS, _GROUP_START, _GROUP_ITEMS = 200, 60, 20
#: Without one of these, a row would be scored on less than it holds.
_ESSENTIAL = ("response", "sources", "question")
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
    #: Serve in a row that lacks the column.
    spares: tuple["Cell", ...] = ()

    def serving(self, values: dict[str, Any]) -> "Cell":
        """DeepEval's ideal `context` also serves where the column of retrieved passages is empty."""
        for spare in self.spares if _is_empty(values.get(self.column)) else ():
            is_ideal = (squash(self.column), squash(spare.column)) == ("retrievalcontext", "context")
            if (is_ideal or self.column not in values) and not _is_empty(values.get(spare.column)):
                return spare
        return self


def _is_empty(value: Any) -> bool:
    return not value if isinstance(value, list) else is_missing(value) or str(value)[:3] == "[]"


def cell_readers(
    mapping: Mapping[str, tuple[str, ...]], scale: Scale, order: DateOrder | None
) -> tuple[Cell, ...]:
    """`mapping` has each field's column, and then its spares."""
    typed: dict[str, Callable[[Any], Any]] = {
        "confidence": partial(read_share, scale=scale),
        "timestamp": partial(read_timestamp, order=order),
        "severity": read_severity,
        "option_probabilities": read_probabilities,
        **{key: partial(read_label, field=key) for key in ("correct", "hallucinated", "answerable")},
    }

    def cell(key: str, column: str, *spares: str) -> Cell:
        read = partial(_unless_missing, typed[key]) if key in typed else _text_reader(key, column)
        return Cell(key, column, read, tuple(cell(key, spare) for spare in spares))

    return tuple(cell(key, *columns) for key, columns in mapping.items())


def _unless_missing(read: Callable[[Any], Any], value: Any) -> Any:
    return None if is_missing(value) else read(value)


def _text_reader(key: str, column: str) -> Callable[[Any], Any]:
    leaf = squash(column.rpartition(".")[2])
    if key == "id":
        return _id
    if key == "conversation":
        return partial(_unless_missing, _id)
    if key == "source_ids":
        return _source_ids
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


def _source_ids(value: Any) -> tuple[str, ...]:
    """A blank one keeps its position. "[2]" among several is the id 2, as an answer writes it."""
    ids = _ids(value) if isinstance(value, str) and not value.startswith("[") else as_list(value, bars=True)
    return tuple(as_text(name).strip("[] ") for name in ids)


def read_row(record: Record, number: int, cells: tuple[Cell, ...], extra: Sequence[str]) -> Row:
    """`number` stands in for a missing id. `extra` names the columns that no field took."""
    values = record.values
    fields, bad = _fields(values, cells)
    if not fields.get("question", "?").strip():
        del fields["question"]
    fatal = next((cell.cause for cell in bad if cell.field in _ESSENTIAL), None)
    lack = _failed_call(values, fields) or _lack(fields, cells)
    error = record.error or fatal or (lack and (bad[0].cause if bad else lack))
    if TURN_COLUMNS["response"] in values and record.turn:
        name = fields.get("id") or fields.get("conversation") or str(number)
        fields |= {"id": f"{name}:{record.turn.number}", "conversation": fields.get("conversation", name)}
    fields.setdefault("id", str(number))
    return Row(
        place=record.place,
        columns=_group_names(values),
        error=error,
        bad_cells=tuple(bad),
        turn=record.turn,
        extra={name: _kept(values[name]) for name in extra if name in values},
        **fields,
    )


def _fields(values: dict[str, Any], cells: tuple[Cell, ...]) -> tuple[dict[str, Any], list[BadCell]]:
    fields: dict[str, Any] = {}
    bad = []
    for mapped in cells:
        cell = mapped.serving(values) if mapped.spares else mapped
        value = values.get(cell.column)
        try:
            if (read := cell.read(value)) not in (None, ()):
                fields[cell.field] = read
            if cell.field == "sources" and (ids := own_source_ids(value)):
                fields["source_ids"] = ids
        except HalluError as fault:
            named = (
                ""
                if isinstance(fault, TooDeep)
                else f"In the column “{cell.column}”, “{shortened(value, 40)}” "
            )
            bad.append(BadCell(cell.field, cell.column, shortened(value, MAX_TEXT_CHARS), f"{named}{fault}"))
    fields |= {key: values[name] for key, name in TURN_COLUMNS.items() if values.get(name) is not None}
    return fields, bad


def _failed_call(values: dict[str, Any], fields: dict[str, Any]) -> str | None:
    """Beside an error, an empty answer is no refusal, and a tool's placeholder is no answer."""
    answer, error = fields.get("response", "").strip(), values.get("error")
    if answer == "API_ERROR" or (not answer and "question" in fields and error and not is_missing(error)):
        if "hallu_format" in values and error:
            return as_text(error)
        if str(error).lower() not in ("false", "0"):
            return f"The run got no answer here ({shortened(error or answer, 200)}). Run it again."
    return None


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


def _kept(value: Any) -> str | float:
    """A number or a truth value as it is, and anything else as text that can be written out."""
    is_plain = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_plain else shortened(value, MAX_TEXT_CHARS)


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
