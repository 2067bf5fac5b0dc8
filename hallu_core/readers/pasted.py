"""Small structured text as it is pasted from a chatbot, a notebook or a spreadsheet.

It is held whole in memory; evaluation files are streamed by `readers.tables` instead.
"""

import re
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.readers.fields.values import read_number
from hallu_core.readers.json_values import DECODER, check_shape, without_last_commas
from hallu_core.text.delimited import Dialect, RowError, usual_width
from hallu_core.text.literals import python_literal

_FENCED = re.compile(r"^[ \t]*```[\w-]*[ \t]*\n(.*?)\n[ \t]*```", re.DOTALL | re.MULTILINE)
_TABLE_RULE = re.compile(r"[\s|:-]*")
_OPENING = re.compile(r"^[ \t]*(?=[\[{])", re.MULTILINE)
_NEXT = re.compile(r"[\s,]*(?=[\[{])")


def unfence(text: str) -> str:
    """The inside of its Markdown code blocks, or else the whole text; with plain line ends."""
    lines = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return ("\n".join(_FENCED.findall(lines)) or lines).strip("\n ")


def json_values(text: str, field: str) -> list[Any] | None:
    """The values of JSON, JSON Lines or a Python literal, or None if the text is none of these.

    Prose may stand before and after the values, but a broken value is never passed over. `field`
    names the input in an error.
    """
    opening = _OPENING.search(text)
    if opening is None:
        return None
    rest = text[opening.end() :]
    try:
        check_shape(rest, "The text")
    except HalluError as error:
        raise HalluError(str(error), field) from None
    if values := _decoded(rest) or _decoded(without_last_commas(rest)):
        return values
    literal = python_literal(rest)
    return None if literal is None else [literal]


def table_cells(text: str) -> list[list[str]]:
    """The non-blank rows of a Markdown table, or of text separated by tabs, semicolons or commas."""
    lines = text.split("\n")
    barred = [line.strip() for line in lines if line.lstrip().startswith("|")]
    if barred:
        rows = [line.strip("|").split("|") for line in barred if not _TABLE_RULE.fullmatch(line)]
    else:
        # Of two that fit as many rows the first wins, however wide: a comma may be a decimal one.
        rows = max((_split(lines, mark) for mark in "\t;,"), key=lambda rows: usual_width(rows)[0])
    cells = ([cell.strip() for cell in row] for row in rows)
    return [row for row in cells if any(row)]


def pasted_number(cell: str) -> float | None:
    """The value of `0.85`, `0,85`, `8.5e-1` or `85%`, or None if the cell is not a number."""
    try:
        number, percent = read_number(cell)
    except HalluError:
        return None
    return float(number / 100 if percent else number)


def _decoded(text: str) -> list[Any] | None:
    values, position = [], 0
    try:
        while True:
            value, end = DECODER.raw_decode(text, position)
            values.append(value)
            following = _NEXT.match(text, end) or _OPENING.search(text, end)
            if following is None:
                return values
            position = following.end()
    except ValueError:
        return None


def _split(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(Dialect(separator, padded=True).reader(line + "\n" for line in lines))
    except RowError:
        return []
