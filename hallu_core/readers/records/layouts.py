"""The shapes in which evaluation tools lay out their rows, brought to one flat record for each answer."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from hallu_core.limits import TooDeep
from hallu_core.readers.column_names import is_container, meaning_of, squash
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.json_values import parse_value
from hallu_core.readers.records.chats.genai import join_genai_spans
from hallu_core.readers.records.chats.turns import split_turns
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.langfuse import join_observations, langfuse_trace
from hallu_core.readers.records.open_rag_eval import join_passages
from hallu_core.readers.records.promptfoo import by_prompt
from hallu_core.readers.records.record import Notes, Record, Request
from hallu_core.readers.records.traces import join_spans

_DEPTH = 3
#: An object with more keys than this is data, not a group of columns.
_GROUP_KEYS = 60
#: The apostrophes with which Hallu's own CSV export keeps a spreadsheet from running text as a formula.
_GUARD = re.compile(
    r"""\A'(?='*(?:\s*[-=+@－＝＋＠]|[\t\n]))|(?<=[;\t])'(?='*[ "]*[-=+@])|(?<=\n)'(?='*(?:[=+@]|-\S))"""
)
#: How that export spells a character that would not show.
_SPELLED = re.compile(r"⟨U\+([0-9A-F]{4})⟩")


def arrange(records: Iterable[Record], request: Request, notes: Notes) -> Iterator[Record]:
    flat = (
        _flat(each, notes)
        for number, record in enumerate(join_observations(records))
        for each in by_prompt(record, number, notes)
    )
    return split_turns(join_passages(join_spans(join_genai_spans(flat, notes))), request, notes)


def _as_typed(cell: str) -> str:
    """A cell of Hallu's own CSV export, as it was before it was made safe for a spreadsheet."""

    def character(spelled: re.Match[str]) -> str:
        meant = chr(int(spelled[1], 16))
        return spelled[0] if meant.isprintable() else meant

    return _SPELLED.sub(character, _GUARD.sub("", cell))


def _flat(record: Record, notes: Notes) -> Record:
    values = record.values
    if "hallu_format" in values:
        values = {
            _as_typed(str(key)): _as_typed(cell) if isinstance(cell, str) else cell
            for key, cell in values.items()
        }
    try:
        values = _flatten(langfuse_trace(values), "", _DEPTH)
    except TooDeep as error:
        return Record(record.place, error=str(error))
    for field, names in _numbered_columns(tuple(values)).items():
        notes.setdefault(field, f"The columns “{names[0]}” to “{names[-1]}” were read together as {field}.")
        items = values[field] = [values[name] for name in names]
        while items and is_blank(items[-1]):
            items.pop()
    return Record(record.place, values, record.error)


@lru_cache(maxsize=64)
def _numbered_columns(names: tuple[str, ...]) -> dict[str, list[str]]:
    """In a spreadsheet, people give each passage or sample its own column: context_1, context_2."""
    taken = {meaning.field for name in names if (meaning := meaning_of(name))}
    numbered: dict[str, list[str]] = {}
    for name in names:
        match = re.fullmatch(r"([a-z]+)\d{1,3}", squash(name))
        meaning = match and (meaning_of(match[1] + "s") or meaning_of(match[1]))
        if meaning and meaning.field in {"sources", "samples"} - taken:
            numbered.setdefault(meaning.field, []).append(name)
    return numbered


def _flatten(values: dict[Any, Any], prefix: str, depth: int) -> dict[str, Any]:
    """An object stays under its own name, and its keys also become columns such as `inputs.question`."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name, container, whole = _column(prefix, key)
        inner = value
        if container and isinstance(value, str) and value.startswith("{"):
            inner = parse_value(value)
        # In `output`, JSON may be the answer itself; `outputs` is always a group.
        flat[name] = (
            inner if isinstance(inner, dict) and (name.endswith("s") or "inputs" in values) else value
        )
        if isinstance(inner, dict) and depth and not whole and (container or len(inner) <= _GROUP_KEYS):
            flat |= _flatten(inner, name + ".", depth - 1)
    return flat


@lru_cache(maxsize=4096)
def _column(prefix: str, key: object) -> tuple[str, bool, bool]:
    """Its name, whether its text may be a group of columns, and whether an object in it is one value."""
    name = prefix + clean_text(str(key)).strip()
    meaning = meaning_of(name)
    container = not prefix and is_container(name) and squash(name) != "response"
    return name, container, meaning is not None and meaning.field in ("sources", "option_probabilities")
