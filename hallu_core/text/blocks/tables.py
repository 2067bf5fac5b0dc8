"""Gives a grid's cells their labels: each column's header, and each row's group and first cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hallu_core.text.blocks.block import Block, Cell, Row
from hallu_core.text.blocks.captions import Measure, is_amount, measure_in, measure_of, value_of
from hallu_core.text.blocks.grids import Grid, Line

_PRICED = re.compile(r"\b(?:price|cost|rate|amount|total|qty|quantity)\b", re.IGNORECASE)
_MOST_HEADER_LINES = 3
_LONGEST_LABEL = 120


def table_blocks(grid: Grid, number: int, context: tuple[str, ...], above: Sequence[str]) -> Iterator[Block]:
    """`above` holds the text just before the table, the nearest first, where a caption may give a scale."""
    header = grid.lines[: _header_lines(grid)]
    width = max(len(line.cells) for line in grid.lines)
    columns = _columns(header, width)
    captions = [columns[0], grid.caption, *above]
    measure = next(filter(any, map(measure_of, captions)), Measure())
    context = (*context, grid.caption) if grid.caption else context
    for line in header:
        cells = tuple(replace(cell, value=cell.text) for cell in _padded(line, width))
        yield Block("header", line.start, line.end, context, Row(number, "", cells))
    units = _units_column(columns)
    label, group = "", ""
    for line in grid.lines[len(header) :]:
        first, *rest = _padded(line, width)
        label = first.text[:_LONGEST_LABEL] or label
        names_a_group = bool(rest) and all(cell.text in ("", first.text) for cell in rest)
        if names_a_group:
            group = label.rstrip(":")
            measure = measure_of(group) if measure_of(group).scale else measure
        # A group's own words, as in "Earnings per share", tell what its figures are.
        own = measure_in(rest[units - 1].text) if units else Measure()
        values = [
            value_of(cell.text, column, f"{label} {group}", own if any(own) else measure)
            for cell, column in zip(rest, columns[1:], strict=True)
        ]
        cells = tuple(
            Cell(cell.start, cell.end, cell.text, column, value)
            for cell, column, value in zip((first, *rest), columns, (first.text, *values), strict=True)
        )
        under = (*context, group) if group and not names_a_group else context
        yield Block("row", line.start, line.end, under, Row(number, label, cells))
        if label.lower().startswith("total"):
            group = ""


def _units_column(columns: Sequence[str]) -> int:
    """The column that gives the unit of its row's figures, or 0. Beside a price, it is a quantity's alone."""
    if any(_PRICED.search(column) for column in columns[1:]):
        return 0
    return next((at for at, column in enumerate(columns) if column.lower() in ("unit", "units")), 0)


def _header_lines(grid: Grid) -> int:
    lines = grid.lines
    if not grid.headed and not _looks_like_header(lines):
        return 0
    count = 1
    while count < min(_MOST_HEADER_LINES, len(lines) - 1) and _continues_header(lines, count):
        count += 1
    return count


def _looks_like_header(lines: Sequence[Line]) -> bool:
    """Two columns are often names and their values, with no header, unless figures start only below it."""
    first = lines[0].cells
    if not first[0].text:
        return True
    if len(lines) < 2 or _has_amount(lines[0]) or first[0].text.endswith(":"):
        return False
    # A sentence is no label, and nor is the first of a column of years or numbers.
    if (first[-1].text.endswith(".") and first[-1].text.count(" ") > 1) or first[0].text.isdigit():
        return False
    return len(first) > 2 or not any(map(str.isdigit, first[-1].text)) or is_amount(lines[1].cells[-1].text)


def _continues_header(lines: Sequence[Line], at: int) -> bool:
    """A header takes several lines where its upper one leaves gaps or spans columns."""
    upper = [cell.text for cell in lines[at - 1].cells]
    line = lines[at]
    if _has_amount(line) or not any(cell.text for cell in line.cells[1:]):
        return False
    spans = "" in upper[1:] or len(set(upper[1:])) < len(upper) - 1
    corner = line.cells[0].text
    return (not corner or spans or any(measure_of(corner))) and any(map(_has_amount, lines[at + 1 : at + 4]))


def _has_amount(line: Line) -> bool:
    return any(is_amount(cell.text) for cell in line.cells[1:])


def _columns(header: Sequence[Line], width: int) -> list[str]:
    """An upper line's label also holds for the empty cells to its right, where lower labels repeat."""
    labels = [[cell.text for cell in _padded(line, width)] for line in header]
    lowest = list(filter(None, labels[-1][1:])) if labels else []
    for upper in labels[:-1] if len(set(lowest)) < len(lowest) else ():
        given = list(dict.fromkeys(filter(None, upper[1:])))
        if given and (width - 1) % len(given) == 0:
            upper[1:] = [label for label in given for _ in range((width - 1) // len(given))]
        for at in range(2, width):
            upper[at] = upper[at] or upper[at - 1]
    joined = (" ".join(dict.fromkeys(filter(None, (line[at] for line in labels)))) for at in range(width))
    return [label[:_LONGEST_LABEL] for label in joined]


def _padded(line: Line, width: int) -> list[Cell]:
    return [*line.cells, *[Cell(line.end, line.end, "")] * (width - len(line.cells))]
