"""Finds tables whose cells are parted by a mark: pipes, commas, semicolons, tabs or HTML tags."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from hallu_core.text.blocks.block import Cell
from hallu_core.text.delimited import Dialect
from hallu_core.text.markup import is_table_rule, plain
from hallu_core.text.sentences import Span, trimmed

_PIPE = re.compile(r"(?<!\\)\|")
_HTML_TABLE = re.compile(r"<table\b[^<>]*+>(?:[^<]++|<(?!/?table\b))*+</table>", re.IGNORECASE)
_HTML_ROW = re.compile(r"<tr\b[^<>]*+>(?:[^<]++|<(?!/?(?:tr|table)\b))*+", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t([dh])\b([^<>]*+)>((?:[^<]++|<(?!/?t[dh]\b))*+)", re.IGNORECASE)
_HTML_CAPTION = re.compile(r"<caption\b[^<>]*+>([^<]*+)", re.IGNORECASE)
_COLUMN_SPAN = re.compile(r"colspan=\W?(\d{1,2})", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")
_GROUPED = re.compile(r"\d,\d{3}\b")
_LONGEST_ROW = 20_000
_HEADER_WORDS = 5
_MOST_FILLING = 10


class Line(NamedTuple):
    start: int
    end: int
    cells: list[Cell]


class Grid(NamedTuple):
    """A table before its labels are known. Its span takes in its rules and tags."""

    start: int
    end: int
    lines: list[Line]
    #: Its markup says that the first line is a header. Otherwise that is judged from the cells.
    headed: bool = False
    caption: str = ""


def cell_at(text: str, start: int, end: int) -> Cell:
    start, end = trimmed(text, start, end)
    return Cell(start, end, plain(text[start:end].replace("\\|", "/")))


def is_form(lines: Sequence[Line]) -> bool:
    """Whether the cells bring their own labels, as in "Date: 4 May | Ref: 12"."""
    cells = [cell.text for line in lines for cell in line.cells if cell.text]
    return 2 * sum(": " in cell for cell in cells) >= len(cells)


def is_ragged(grid: Grid) -> bool:
    """Whether filling its rows out to the widest would take far more cells than it has."""
    widths = [len(line.cells) for line in grid.lines]
    return max(widths) * len(widths) > _MOST_FILLING * sum(widths)


def pipe_grids(text: str, lines: Sequence[Span]) -> Iterator[Grid]:
    if "|" not in text:
        return
    for piped, run in groupby(lines, key=lambda line: text.find("|", *line) >= 0):
        spans = list(run) if piped else []
        rules = {at for at, span in enumerate(spans) if is_table_rule(text[span.start : span.end])}
        rows = [_piped(text, span) for at, span in enumerate(spans) if at not in rules]
        widths = {len(row.cells) for row in rows}
        if len(rows) > 1 and (rules or (len(widths) == 1 and widths != {1} and not is_form(rows))):
            yield Grid(spans[0].start, spans[-1].end, rows, headed=1 in rules)


def _piped(text: str, line: Span) -> Line:
    start, end = trimmed(text, *line)
    bars = [bar.start() for bar in _PIPE.finditer(text, start, end)]
    edges = [start - 1] * (start not in bars[:1]) + bars + [end] * (end - 1 not in bars[-1:])
    return Line(start, end, [cell_at(text, left + 1, right) for left, right in pairwise(edges)])


def delimited_grids(text: str, lines: Sequence[Span]) -> Iterator[Grid]:
    at = 0
    while at < len(lines) - 1:
        rows = _delimited_from(text, lines, at)
        # Lines that all open with the mark are only indented, or are a spreadsheet's empty rows.
        if any(line.cells[0].text for line in rows):
            yield Grid(rows[0].start, rows[-1].end, rows)
        at += len(rows) or 1


def _delimited_from(text: str, lines: Sequence[Span], first: int) -> list[Line]:
    """The table whose header is this line, if there is one."""
    opening = text[lines[first].start : lines[first].end].rstrip()
    for mark in "\t;,":
        # In running text a comma has a space after it.
        if (
            mark not in opening
            or mark + " " in opening
            or opening[-1] in ".;"
            or opening.find(mark) == len(opening) - 1
        ):
            continue
        rows = [_delimited(text, lines[first], mark)]
        width = len(rows[0].cells)
        if width < 2 or any(len(cell.text.split()) > _HEADER_WORDS for cell in rows[0].cells):
            continue
        # "Raised 1,200" over "Spent 3,400" is no table.
        if width == 2 and _GROUPED.search(opening):
            continue
        for at in range(first + 1, len(lines)):
            row = _delimited(text, lines[at], mark)
            if len(row.cells) != width and not (len(rows) > 1 and _ends_early(text, row, width, mark)):
                break
            rows.append(row)
        if len(rows) > 1:
            return rows
    return []


def _ends_early(text: str, row: Line, width: int, mark: str) -> bool:
    """A row such as a total may leave out the empty cells at its end."""
    written = text[row.start : row.end]
    return 1 < len(row.cells) < width and (
        mark == "\t" or not (mark + " " in written or _GROUPED.search(written))
    )


def _delimited(text: str, line: Span, mark: str) -> Line:
    written = text[line.start : line.end].rstrip("\r")
    if len(written) > _LONGEST_ROW or "\r" in written:
        return Line(*line, [])
    cells, start = [], line.start
    for value in Dialect(mark).cells(written):
        length = len(value) + (value.count('"') + 2 if text.startswith('"', start) else 0)
        cells.append(Cell(*trimmed(text, start, min(start + length, line.end)), " ".join(value.split())))
        start += length + 1
    return Line(*trimmed(text, *line), cells)


def html_grids(text: str) -> Iterator[Grid]:
    for table in _HTML_TABLE.finditer(text) if "</" in text else ():
        rows = [_html_row(row) for row in _HTML_ROW.finditer(text, *table.span())]
        rows = [row for row in rows if row.cells]
        caption = _HTML_CAPTION.search(text, *table.span())
        if rows:
            headed = "<td" not in text[rows[0].start : rows[0].end].lower()
            yield Grid(*table.span(), rows, headed, plain(html.unescape(caption[1])) if caption else "")


def _html_row(row: re.Match[str]) -> Line:
    cells: list[Cell] = []
    for found in _HTML_CELL.finditer(row.string, *row.span()):
        words = " ".join(html.unescape(_TAG.sub(" ", found[3])).split())
        cell = Cell(*trimmed(row.string, *found.span(3)), words)
        spanned = _COLUMN_SPAN.search(found[2])
        # A heading holds for each column that it spans, and a value is stated once.
        filler = cell if found[1] in "hH" else Cell(cell.end, cell.end, "")
        cells += [cell, *[filler] * (int(spanned[1]) - 1 if spanned else 0)]
    return Line(*row.span(), cells)
