"""Reads a JSON document, JSON Lines or a Python literal as facts. Anything else is read as text."""

import json
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from hallu_core.limits import MAX_NESTING, bracket_depth
from hallu_core.text.facts import Fact, Scalar, field_sentence, key_words, row_fact, switch_of
from hallu_core.text.sentences import split_sentences
from hallu_core.text.words import unwrap

_NAMING_KEYS = ("name", "title", "label", "product", "item", "category")
# Keys that only wrap their contents, and would read badly in a sentence.
_WRAPPERS = (
    "attributes",
    "properties",
    "data",
    "details",
    "fields",
    "info",
    "features",
    "list",
    "items",
    "main",
)
_PROSE_WORDS = 14
# Python's parser needs a hundred times a literal's size in memory.
_LONGEST_LITERAL = 1_000_000


def record_facts(text: str) -> list[Fact] | None:
    """None if the text is no record."""
    text = text.strip().removeprefix("\ufeff").removeprefix("```json").removesuffix("```").strip()
    if text[:1] not in ("{", "[") or text[-1:] not in ("}", "]"):
        return None
    # In the browser, parsing a deeper one would overflow the stack and kill the interpreter.
    if bracket_depth(text.replace("(", "[").replace(")", "]")) > MAX_NESTING:
        return None
    record = _parsed(text)
    if not isinstance(record, dict | list):
        return None
    try:
        return list(_facts(record, (), "", listed=False)) or None
    except ValueError:
        # An integer of thousands of digits, which Python will not print.
        return None


def _parsed(text: str) -> object:
    for parse in (json.loads, _lines, _literal):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _lines(text: str) -> object:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def _literal(text: str) -> object:
    import ast

    if len(text) > _LONGEST_LITERAL:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(text)


def _facts(value: Any, path: tuple[str, ...], subject: str, listed: bool) -> Iterator[Fact]:
    if isinstance(value, dict):
        yield from _object_facts({str(key): item for key, item in value.items()}, path, subject, listed)
    elif all(map(_is_cell, value)):
        if value:
            yield from _field_facts(path, subject, _group(path), ", ".join(map(str, value)), written=value)
    else:
        for number, item in enumerate(value, 1):
            if _is_nested(item):
                yield from _facts(item, (*path, f"#{number}"), subject, listed=len(value) > 1)
            else:
                yield from _field_facts(path, subject, _group(path), item)


def _object_facts(
    fields: dict[str, Any], path: tuple[str, ...], subject: str, listed: bool
) -> Iterator[Fact]:
    subject = _name(fields) or subject
    if listed:
        # An item of a list is read whole, like the row of a table, or nothing would tie its values together.
        cells = list(_cells(fields, ""))
        if cells:
            short = {key: value for key, value in fields.items() if _is_cell(value) or _is_flat(value)}
            yield row_fact(_written(short), _place(path), subject, cells)
        fields = {key: value for key, value in fields.items() if not (_is_cell(value) or _is_flat(value))}
    prefixes = Counter(words.split()[0] for words in map(key_words, fields) if " " in words)
    for key, value in fields.items():
        if _is_nested(value):
            yield from _facts(value, (*path, key), subject, listed=False)
            continue
        words = key_words(key)
        first, _, rest = words.partition(" ")
        # A word that opens several keys ("RoomHasSafe", "RoomHasView") tells none of them apart.
        shared = rest and prefixes[first] > 1 and switch_of(words, "", value) is not None
        yield from _field_facts((*path, key), subject, rest if shared else words, value)


def _field_facts(
    path: tuple[str, ...], subject: str, key: str, value: Any, written: Any = None
) -> Iterator[Fact]:
    if isinstance(value, str) and not _is_cell(value) and written is None:
        for start, end in split_sentences(value):
            yield Fact(value[start:end], unwrap(value[start:end]), _place(path), subject, prose=True)
        return
    scalar: Scalar = value if value is None or isinstance(value, str | int | float) else str(value)
    group = _group(path[:-1])
    switch = switch_of(key, group, scalar)
    shown = _written(written or scalar)
    text = f"{_written(path[-1])}: {shown}" if path else shown
    yield Fact(
        text, field_sentence(subject, group, key, scalar), _place(path), subject, (switch,) if switch else ()
    )


def _cells(fields: dict[Any, Any], group: str) -> Iterator[tuple[str, Scalar]]:
    for key, value in fields.items():
        words = key_words(str(key))
        if _is_cell(value):
            yield f"{group} {words}".strip(), value
        elif _is_flat(value):
            yield from _cells(value, "" if words in _WRAPPERS else words)


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict | list | tuple)


def _is_cell(value: Any) -> bool:
    if isinstance(value, str):
        return value.count(" ") < _PROSE_WORDS and "\n" not in value
    return value is None or isinstance(value, int | float)


def _is_flat(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_cell, value.values()))


def _name(fields: dict[str, Any]) -> str:
    names = {
        key.lower(): value for key, value in fields.items() if isinstance(value, str) and _is_cell(value)
    }
    return next((names[key].strip() for key in _NAMING_KEYS if key in names and len(names[key]) < 100), "")


def _group(path: tuple[str, ...]) -> str:
    words = next((key_words(key) for key in reversed(path) if not key.startswith("#")), "")
    return "" if words in _WRAPPERS else words[:100]


def _place(path: tuple[str, ...]) -> str | None:
    return " › ".join(key[:40] for key in path) or None


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
