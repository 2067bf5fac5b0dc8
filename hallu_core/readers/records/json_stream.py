"""The rows of a JSON file, one at a time, so that a large export never stands whole in memory.

Rows may be the items of a list, values one after another, or a list under one of the keys that
tools wrap their results in. After a syntax error no later row can be found, so it stops the file.
"""

import json
from collections.abc import Generator, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_JSON_VALUE_CHARS, MAX_ROWS
from hallu_core.readers.json_values import (
    DECODER,
    check_shape,
    is_last_comma,
    not_json,
    skip_filler,
    without_last_commas,
)
from hallu_core.readers.records.json_tables import WRAPPERS, listed_rows, looks_like_row, rows_in
from hallu_core.readers.records.record import Notes, check_row_count

_CHUNK = 1 << 20
#: A value cut off by the end of the buffer fails within this many characters of it, as "-Infinit" does.
_TAIL = 16


class _Cursor:
    def __init__(self, text: TextIO, name: str) -> None:
        self._text, self.name = text, name
        self._buffer, self._position = "", 0
        #: Where the buffer starts in the file.
        self._line, self._column = 1, 0

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._position
        if pending > MAX_JSON_VALUE_CHARS:
            raise HalluError(
                f"One value in {self.name} is longer than the limit of {MAX_JSON_VALUE_CHARS:,} characters. "
                "Save the rows as JSON Lines, one on each line."
            )
        more = self._text.read(max(_CHUNK, min(3 * pending, MAX_JSON_VALUE_CHARS + 1 - pending)))
        if more:
            self._line, self._column = self._place(self._position)
            self._buffer, self._position = self._buffer[self._position :] + more, 0
            check_shape(self._buffer[skip_filler(self._buffer) :], self.name)
        return bool(more)

    def _place(self, position: int) -> tuple[int, int]:
        breaks = self._buffer.count("\n", 0, position)
        column = position - self._buffer.rfind("\n", 0, position) - 1
        return self._line + breaks, column if breaks else self._column + column

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            self._position = skip_filler(self._buffer, self._position)
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._position += found
        return found

    def expect(self, character: str) -> None:
        if not self.take(character):
            cause = f"Expecting '{character}'" if self.peek() else "The file ends early"
            raise self._error(json.JSONDecodeError(cause, self._buffer, self._position))

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                cut_off = error.pos > len(self._buffer) - _TAIL or error.msg.startswith("Unterminated")
                if not (cut_off and self._read_more()) and not (is_last_comma(error) and self._mend_commas()):
                    raise self._error(error) from None
            except ValueError:
                raise HalluError(
                    f"{self.name} holds a number with thousands of digits. Put it in quotes."
                ) from None
            else:
                # A number at the very end of the buffer may go on.
                if end < len(self._buffer) - _TAIL or not self._read_more():
                    self._position = end
                    return value

    def _mend_commas(self) -> bool:
        before = self._buffer
        self._buffer = before[: self._position] + without_last_commas(before[self._position :])
        return self._buffer != before

    def _error(self, error: json.JSONDecodeError) -> HalluError:
        line, column = self._place(error.pos)
        return not_json(self.name, error, f"line {line}, character {column + 1}")


def json_items(text: TextIO, name: str, notes: Notes) -> Iterator[Any]:
    cursor = _Cursor(text, name)
    if cursor.peek() == "{":
        yield from _unwrapped(cursor, notes)
        cursor.take(",")
    while first := cursor.peek():
        if first == "[":
            yield from _items(cursor)
        else:
            yield cursor.value()
        cursor.take(",")


def _items(cursor: _Cursor) -> Iterator[Any]:
    cursor.expect("[")
    while not cursor.take("]"):
        yield cursor.value()
        if not cursor.take(","):
            cursor.expect("]" if cursor.peek() in ("]", "") else ",")
            return


def _unwrapped(cursor: _Cursor, notes: Notes) -> Iterator[Any]:
    """The rows that an object wraps or, if it wraps none, the object itself."""
    rest: dict[str, Any] = {}
    if (yield from _wrapped_rows(cursor, rest, depth=3)):
        yield from listed_rows(rest, notes, beside_rows=True)
    else:
        rows = None if cursor.peek() else rows_in(rest, notes)
        yield from [rest] if rows is None else rows


def _wrapped_rows(cursor: _Cursor, rest: dict[str, Any], depth: int) -> Generator[Any, None, bool]:
    """Yields the rows, puts all else into `rest`, and returns whether there were rows."""
    found = False
    cursor.expect("{")
    while not cursor.take("}"):
        if cursor.peek() != '"':
            cursor.expect('"')
        check_row_count(len(rest), cursor.name)
        key = cursor.value()
        cursor.expect(":")
        opening = cursor.peek() if key in WRAPPERS and depth and not looks_like_row(rest) else ""
        if opening == "{":
            rest[key] = {}
            found |= yield from _wrapped_rows(cursor, rest[key], depth - 1)
        elif opening == "[":
            items = _items(cursor)
            rest[key] = list(islice(items, 1))
            if rest[key] and looks_like_row(rest[key][0]):
                found = True
                yield from chain(rest.pop(key), items)
            else:
                rest[key].extend(islice(items, MAX_ROWS))
                check_row_count(len(rest[key]), cursor.name)
        else:
            rest[key] = cursor.value()
        if not cursor.take(","):
            cursor.expect("}" if cursor.peek() in ("}", "") else ",")
            break
    return found
