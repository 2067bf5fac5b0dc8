"""Where a JSON object keeps its rows: under a wrapping key, by id, or by column as RAGAS and pandas do."""

from collections.abc import Iterator
from typing import Any

from hallu_core.readers.column_names import meaning_of
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.records.chats.messages import holds_chat, is_chat
from hallu_core.readers.records.record import UNREAD, Notes

#: Keys under which tools put their list of rows.
WRAPPERS = (
    *("testCases", "test_cases", "conversationalTestCases", "testRunData", "goldens", "results", "samples"),
    *("data", "rows", "records", "items", "examples", "runs", "traces"),
)
#: Lists in which tools keep their settings and totals.
_BOOKKEEPING = ("metricsScores", "prompts", "providers", "tests", "scores", "steps", "reductions", "fields")
#: A list for each column may be named for all its items, as UQLM's are.
_SINGULAR = {"prompts": "prompt", "questions": "question", "responses": "response"}
_DEPTH = 3
_NAMED = 10


def looks_like_row(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    fields = {meaning.field for key in value if (meaning := meaning_of(key))}
    return not fields.isdisjoint(("response", "question", "confidence", "gold")) or holds_chat(value)


def rows_in(value: Any, notes: Notes, depth: int = _DEPTH) -> list[Any] | None:
    """The rows that a whole JSON value holds as a table; None if it is itself one row."""
    if not isinstance(value, dict) or not value or not depth or "resourceSpans" in value:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]
        ]
    if all(map(is_chat, value.values())) and not holds_chat(value):
        return [{"id": key, "messages": messages} for key, messages in value.items()]
    if (by_column := _transposed(value)) is not None:
        return by_column
    if (looks_like_row(value) and not _only_groups_rows(value)) or "trace" in value:
        return None
    if all(map(looks_like_row, value.values())) and value.keys().isdisjoint(WRAPPERS):
        return [{"id": key} | row for key, row in value.items()]
    for inner in (value[key] for key in WRAPPERS if isinstance(value.get(key), dict)):
        if (rows := rows_in(inner, notes, depth - 1)) is not None:
            beside = {key: other for key, other in value.items() if other is not inner}
            return rows + listed_rows(beside, notes, beside_rows=True)
    return listed_rows(value, notes) or ([] if any(value.get(key) == [] for key in WRAPPERS) else None)


def listed_rows(value: dict[str, Any], notes: Notes, beside_rows: bool = False) -> list[Any]:
    """The rows of every list of them in an object. Any other list of objects is named as not read.

    `beside_rows` says that the file's main list has been read already.
    """
    lists = dict(_lists(value, "", _DEPTH))
    read = {path: rows for path, rows in lists.items() if looks_like_row(rows[0])}
    if lists and not read and not beside_rows:
        # The columns have the user's own names, so a list is told by having those of the longest.
        names = max(lists.values(), key=len)[0].keys()
        read = {path: rows for path, rows in lists.items() if 2 * len(names & rows[0].keys()) >= len(names)}
    left = {
        path: rows
        for path, rows in lists.items()
        if path not in read and path.rpartition(".")[2] not in _BOOKKEEPING
    }
    if left:
        notes[UNREAD + "lists"] = f"Not read, as no column is known there: {_with_sizes(left)}."
    if len(read) + beside_rows < 2:
        return next(iter(read.values()), [])
    notes["lists"] = (
        f"Rows were {'also ' * beside_rows}read from {_with_sizes(read)}. Group by “list” to see each apart."
    )
    return [{"list": path} | row if isinstance(row, dict) else row for path in read for row in read[path]]


def _lists(value: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, inner in value.items():
        if _is_objects(inner):
            yield prefix + key, inner
        elif isinstance(inner, dict) and depth > 1 and key != "config":
            yield from _lists(inner, f"{prefix}{key}.", depth - 1)


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _only_groups_rows(value: dict[str, Any]) -> bool:
    """In {"answers": [rows]} or {"passed": [rows], "failed": [rows]}, the keys are no columns."""
    filled = [inner for inner in value.values() if inner != []]
    return all(_is_objects(inner) and _has_two_fields(inner[0]) for inner in filled)


def _has_two_fields(row: dict[str, Any]) -> bool:
    """One alone may be the inside of a column, as in "inputs": [{"question": …}]."""
    fields = {meaning.field for key in row if (meaning := meaning_of(key))}
    return holds_chat(row) or (looks_like_row(row) and len(fields) > 1)


def _with_sizes(lists: dict[str, list[Any]]) -> str:
    named = [f"“{clean_text(path)[:60]}” ({len(rows):,})" for path, rows in list(lists.items())[:_NAMED]]
    more = f" and {len(lists) - _NAMED:,} more" if len(lists) > _NAMED else ""
    return f"the list{'s' * (len(lists) > 1)} {', '.join(named)}{more}"


def _transposed(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """A list for each column (RAGAS), or an object by row number for each column (pandas)."""
    columns = list(value.values())
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        names = [key if _SINGULAR.get(key, key) in value else _SINGULAR[key] for key in value]
        known = looks_like_row(dict.fromkeys(names))
        alike = all(_is_objects(column) and column[0].keys() == columns[0][0].keys() for column in columns)
        named = known or (len(columns) > 1 and value.keys().isdisjoint(WRAPPERS) and not alike)
        if not known and any(_is_objects(column) and _has_two_fields(column[0]) for column in columns):
            return None
        if not named or holds_chat(value) or _only_groups_rows(value):
            return None
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns) and (
        looks_like_row(value) and not looks_like_row(columns[0])
    ):
        return [{name: column[key] for name, column in value.items()} for key in columns[0]]
    return None
