"""Finds the JSON, JSON Lines and Python literals of a text, and reads each as facts that know their place."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from hallu_core.limits import MAX_NESTING, bracket_depth
from hallu_core.text.facts import Fact, Scalar, field_sentence, key_words, row_fact, switch_of
from hallu_core.text.literals import python_literal
from hallu_core.text.sentences import Span, split_sentences
from hallu_core.text.words import unwrap

# A record opens a line, perhaps after a label such as "Result:".
_OPENING = re.compile(
    r"^(?:[^\n{\[]{0,80}?[:=>→])?[ \t\ufeff]*+(?=(?:\[\s*+)?\{\s*+[\"']|\[\s*+[\"'\[])", re.MULTILINE
)
_TOKEN = re.compile(r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')(?P<colon>\s*+:)?|(?P<bracket>[][{}])""")
_BRACKET = re.compile(r"[{\[]")
_NAMING_KEYS = ("name", "title", "label")
_PROSE_WORDS = 14
_LONGEST_NAME = 100


class Field(NamedTuple):
    """A fact of a record, and where it stands in the text."""

    span: Span
    fact: Fact
    #: For an item of a list, which is read like a table's row: each value with its key and its place.
    cells: tuple[tuple[str, Scalar, Span], ...] = ()


class _Where(NamedTuple):
    text: str
    #: From each key to the end of its value, by its object's identity and the key.
    spans: dict[tuple[int, object], Span]
    span: Span
    path: tuple[str, ...] = ()
    subject: str = ""

    def inside(self, fields: dict[Any, Any], key: object) -> "_Where":
        return self._replace(span=self.spans.get((id(fields), key), self.span), path=(*self.path, str(key)))


def find_records(text: str) -> Iterator[Span]:
    """Records with nothing but space between them, as in JSON Lines, count as one list."""
    found: Span | None = None
    at = 0
    while opening := _OPENING.search(text, at):
        span = Span(opening.end(), _closing(text, opening.end()))
        at = span.end
        if _parsed(text[span.start : span.end]) is None:
            continue
        if found and not text[found.end : span.start].strip(" \t\r\n,"):
            span = Span(found.start, span.end)
        elif found:
            yield found
        found = span
    if found:
        yield found


def record_fields(text: str, span: Span) -> list[Field]:
    """The facts of a record that `find_records` found."""
    values, at = [], span.start
    while opening := _BRACKET.search(text, at, span.end):
        at = _closing(text, opening.start())
        values.append(_parsed(text[opening.start() : at]))
    record = values[0] if len(values) == 1 else values
    return list(_fields(record, _Where(text, _key_spans(record, text, span), span), listed=False))


def _closing(text: str, start: int) -> int:
    """Where the bracket that opens here is closed, or else the end of the text."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token["bracket"]:
            depth += 1 if token[0] in "[{" else -1
            if not depth:
                return token.end()
    return len(text)


@lru_cache(maxsize=1)
def _parsed(text: str) -> object:
    # In the browser, parsing a deeper one would overflow the stack and kill the interpreter.
    if bracket_depth(text.replace("(", "[").replace(")", "]")) > MAX_NESTING:
        return None
    try:
        record = json.loads(text)
    except ValueError:
        record = python_literal(text)
    # Python will not print an integer of thousands of digits.
    return record if isinstance(record, dict | list) and not re.search(r"\b\w{3000}", text) else None


def _key_spans(record: object, text: str, span: Span) -> dict[tuple[int, object], Span]:
    """The keys stand in the text in the order of a walk, unless one is given twice or is no string."""
    keys = list(_keys(record))
    starts = [token.start() for token in _TOKEN.finditer(text, *span) if token["colon"]]
    if len(keys) != len(starts):
        return {}
    ends = (
        start + len(text[start:end].rstrip(" \t\r\n,{}[]"))
        for start, end in zip(starts, [*starts[1:], span.end], strict=False)
    )
    return dict(zip(keys, map(Span, starts, ends), strict=True))


def _keys(value: object) -> Iterator[tuple[int, object]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield id(value), key
            yield from _keys(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _keys(item)


def _fields(value: Any, where: _Where, listed: bool) -> Iterator[Field]:
    if isinstance(value, dict):
        yield from _object_fields(value, where, listed)
    elif all(map(_is_cell, value)):
        if value:
            yield from _field(where, _group(where.path), ", ".join(map(str, value)), written=value)
    else:
        for number, item in enumerate(value, 1):
            if _is_nested(item):
                yield from _fields(
                    item, where._replace(path=(*where.path, f"#{number}")), listed=len(value) > 1
                )
            else:
                yield from _field(where, _group(where.path), item)


def _object_fields(fields: dict[Any, Any], where: _Where, listed: bool) -> Iterator[Field]:
    where = where._replace(subject=_name(fields, listed) or where.subject)
    rest = list(fields)
    if listed:
        # An item of a list is read whole, like the row of a table, or nothing would tie its values together.
        short = {key: value for key, value in fields.items() if _is_cell(value) or _is_flat(value)}
        rest = [key for key in fields if key not in short]
        if cells := tuple(_cells(fields, "", where)):
            fact = row_fact(_written(short), _place(where.path), where.subject, [cell[:2] for cell in cells])
            yield Field(Span(cells[0][2].start, cells[-1][2].end), fact, cells)
    prefixes = Counter(words.split()[0] for words in (key_words(str(key)) for key in rest) if " " in words)
    for key in rest:
        value, inner = fields[key], where.inside(fields, key)
        if _is_nested(value):
            yield from _fields(value, inner, listed=False)
            continue
        words = key_words(str(key))
        first, _, others = words.partition(" ")
        # A word that opens several keys ("RoomHasSafe", "RoomHasView") tells none of them apart.
        shared = others and prefixes[first] > 1 and switch_of(words, "", value) is not None
        yield from _field(inner, others if shared else words, value)


def _field(where: _Where, key: str, value: Any, written: Any = None) -> Iterator[Field]:
    place = _place(where.path)
    if isinstance(value, str) and not _is_cell(value) and written is None:
        at = where.span.start
        for start, end in split_sentences(value):
            # A sentence with an escape in it is not found as it reads, and takes its whole field's place.
            found = where.text.find(value[start:end], at, min(where.span.end, at + 2 * (end - start) + 200))
            span = Span(found, found + end - start) if found >= 0 else where.span
            at = span.end if found >= 0 else at + end - start
            yield Field(
                span, Fact(value[start:end], unwrap(value[start:end]), place, where.subject, prose=True)
            )
        return
    scalar: Scalar = value if value is None or isinstance(value, str | int | float) else str(value)
    group = _group(where.path[:-1])
    switch = switch_of(key, group, scalar)
    shown = _written(written or scalar)
    text = f"{_written(where.path[-1])}: {shown}" if where.path else shown
    sentence = field_sentence(where.subject, group, key, scalar)
    fact = Fact(text, sentence, place, where.subject, (switch,) if switch else ())
    yield Field(where.span, fact)


def _cells(fields: dict[Any, Any], group: str, where: _Where) -> Iterator[tuple[str, Scalar, Span]]:
    for key, value in fields.items():
        words = key_words(str(key))
        if _is_cell(value):
            yield f"{group} {words}".strip(), value, where.inside(fields, key).span
        elif _is_flat(value):
            yield from _cells(value, words, where)


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict | list | tuple)


def _is_cell(value: Any) -> bool:
    if isinstance(value, str):
        return value.count(" ") < _PROSE_WORDS and "\n" not in value
    return value is None or isinstance(value, int | float)


def _is_flat(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_cell, value.values()))


def _name(fields: dict[Any, Any], listed: bool) -> str:
    """What an object is about: its name or, as with a table's row, an item's first value if that is words."""
    names = {
        str(key).lower(): value.strip()
        for key, value in fields.items()
        if isinstance(value, str) and _is_cell(value) and len(value) < _LONGEST_NAME
    }
    first = [names.get(str(key).lower(), "") for key in list(fields)[:1] if listed]
    return next((names[key] for key in _NAMING_KEYS if key in names), "".join(first))


def _group(path: tuple[str, ...]) -> str:
    return next((key_words(key) for key in reversed(path) if not key.startswith("#")), "")[:_LONGEST_NAME]


def _place(path: tuple[str, ...]) -> str | None:
    return " › ".join(key[:40] for key in path) or None


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
