"""open-rag-eval's row for each passage, with the answer on one row of its query, as one record a query."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hallu_core.readers.column_names import meaning_of, squash
from hallu_core.readers.fields.survey import shortened
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record


def join_passages(records: Iterable[Record]) -> Iterator[Record]:
    """Sorting the file scatters a query's rows, so they are held until it ends."""
    held: list[Record] = []
    queries: dict[tuple[str, ...], Record] = {}
    for record in records:
        keys = _passage_columns(tuple(record.values))
        if keys is None:
            if held:
                held.append(record)
            else:
                yield record
            continue
        values = record.values
        listed = [keys[key] for key in ("passage", "passageid") if key in keys]
        query = tuple(str(values[keys[key]]) for key in ("queryid", "queryrun") if key in keys)
        first = queries.get(query)
        if first and not _answers_differ(first.values, values):
            for name in listed:
                first.values.setdefault(name, []).append(values[name])
            first.values.update(
                {key: cell for key, cell in values.items() if is_blank(first.values.get(key))}
            )
        else:
            queries[query] = Record(record.place, values | {name: [values[name]] for name in listed})
            held.append(queries[query])
    yield from map(_without_placeholder, held)


@lru_cache(maxsize=64)
def _passage_columns(names: tuple[str, ...]) -> dict[str, str] | None:
    keys = {squash(name): name for name in names}
    return keys if {"queryid", "passage"} <= keys.keys() else None


def _answer_columns(values: dict[str, Any]) -> list[str]:
    return [name for name in values if (meaning := meaning_of(name)) and meaning.field == "response"]


def _answers_differ(first: dict[str, Any], second: dict[str, Any]) -> bool:
    pairs = ((first.get(name), second[name]) for name in _answer_columns(second))
    return any(one != other and not is_blank(one) and not is_blank(other) for one, other in pairs)


def _without_placeholder(record: Record) -> Record:
    """In place of an answer, the tool writes that the call failed or that the system gave none."""
    keys = _passage_columns(tuple(record.values))
    for name in _answer_columns(record.values) if keys else ():
        if keys and record.values[name] == "API_ERROR":
            cause = shortened(record.values[keys["passage"]][0], 200)
            return replace(record, error=f"open-rag-eval got no answer here ({cause}). Run the query again.")
        if record.values[name] == "NO_ANSWER":
            return replace(record, values=record.values | {name: ""})
    return record
