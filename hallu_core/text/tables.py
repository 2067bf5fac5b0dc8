"""Reads the Markdown tables of a text, and its comma-, semicolon- or tab-separated rows, as facts.

The first row is taken as the header, and the first cell of each later row as what that row is about.
"""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hallu_core.text.facts import Fact, key_words, row_fact
from hallu_core.text.markup import is_table_rule, table_cells

_LONGEST_ROW = 20_000
_HEADER_WORDS = 5


class Row(NamedTuple):
    start: int
    end: int
    #: None for the rule under a header.
    fact: Fact | None


def table_rows(text: str) -> Iterator[Row]:
    lines = text.split("\n")
    header: list[str] = []
    separator, start = "", 0
    for at, line in enumerate(lines):
        cells = _cells(line, separator) if header else []
        if header and is_table_rule(line):
            yield Row(start, start + len(line), None)
        elif len(cells) > 1 and (separator == "|" or len(cells) == len(header)):
            yield Row(start, start + len(line), table_fact(line.strip(), header, cells))
        else:
            separator = _separator(line, lines[at + 1 : at + 3])
            header = [key_words(cell) for cell in _cells(line, separator)]
        start += len(line) + 1


def table_fact(text: str, header: Sequence[str], cells: Sequence[str]) -> Fact:
    keys = [*header, *[""] * len(cells)]
    return row_fact(text, None, cells[0], [pair for pair in zip(keys, cells, strict=False) if pair[1]])


def _separator(line: str, following: list[str]) -> str:
    """What parts the cells if this line is a table's header; otherwise nothing."""
    if not following:
        return ""
    if "|" in line and is_table_rule(following[0]):
        return "|"
    for mark in "\t;,":
        if mark not in line or mark not in following[0] or line.rstrip()[-1:] in ".,;":
            continue
        header, *rows = (_cells(each, mark) for each in (line, *following) if each.strip())
        # In running text a comma has a space after it.
        tight = mark + " " not in line and all(len(cell.split()) <= _HEADER_WORDS for cell in header)
        if tight and rows and len(header) > 1 and all(len(row) == len(header) for row in rows):
            return mark
    return ""


def _cells(line: str, separator: str) -> list[str]:
    if not separator or len(line) > _LONGEST_ROW:
        return []
    if separator == "|":
        return table_cells(line)
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]
    except csv.Error:
        return []
