"""Where a JSON object keeps its rows: under a wrapping key, by id, or by column as RAGAS and pandas do."""

from typing import Any

from hallu_core.readers.column_names import meaning_of

#: Keys under which tools put their list of rows.
WRAPPERS = (
    *("testCases", "test_cases", "testRunData", "goldens", "results"),
    *("data", "rows", "records", "items", "examples", "runs", "traces"),
)


def looks_like_row(value: object) -> bool:
    fields = (
        {meaning.field for key in value if (meaning := meaning_of(key))} if isinstance(value, dict) else set()
    )
    return not fields.isdisjoint(("response", "question", "confidence", "gold"))


def rows_in(value: Any, depth: int = 3) -> list[Any] | None:
    """The rows that a whole JSON value holds as a table; None if it is itself one row."""
    if not isinstance(value, dict) or not value or not depth or "resourceSpans" in value:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]
        ]
    if (by_column := _transposed(value)) is not None:
        return by_column
    if looks_like_row(value) or "trace" in value:
        return None
    if all(map(looks_like_row, value.values())) and value.keys().isdisjoint(WRAPPERS):
        return [{"id": key} | row for key, row in value.items()]
    return _wrapped(value, depth)


def _wrapped(value: dict[str, Any], depth: int) -> list[Any] | None:
    lists = [
        inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)
    ]
    if lists:
        return max(lists, key=lambda rows: (looks_like_row(rows[0]), len(rows)))
    inners = [value[key] for key in WRAPPERS if key in value]
    return next(
        (
            rows
            for inner in inners
            if (rows := inner if inner == [] else rows_in(inner, depth - 1)) is not None
        ),
        None,
    )


def _transposed(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """A list for each column (RAGAS), or an object by row number for each column (pandas)."""
    columns = list(value.values())
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        named = looks_like_row(value) or (len(columns) > 1 and value.keys().isdisjoint(WRAPPERS))
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)] if named else None
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns) and (
        looks_like_row(value) and not looks_like_row(columns[0])
    ):
        return [{name: column[key] for name, column in value.items()} for key in columns[0]]
    return None
