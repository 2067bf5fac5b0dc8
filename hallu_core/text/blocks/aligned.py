"""Finds tables whose columns are lined up with spaces, as in a plain-text report or a pasted PDF.

Two or more spaces part cells. Each cell goes to the column that it lies nearest to, so a row may leave some
empty. Columns that only one space parts are read as one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from hallu_core.text.blocks.block import Cell
from hallu_core.text.blocks.grids import Grid, Line, cell_at, is_form
from hallu_core.text.sentences import MARKER, Span

# A currency sign may stand well to the left of its figure.
_CELL = re.compile(r"(?:[$€£¥] ++(?=[\d(]))?\S++(?: \S++)*+")
_GAP = re.compile(r"\S  ++\S")
_RULE = re.compile(r"[-=_─━+ ]{3,}+\s*+")
_LONGEST_LINE = 400
_LONGEST_GROUP = 60
# In a table of two columns. Beside a time or a code, longer text is a list and reads better as one.
_LONGEST_VALUE = 30
# How far a column's edge or middle may wander from line to line.
_SLACK = 2
_WIDEST_PADDING = 4
_NARROWEST_PAGE = 55


def aligned_grids(text: str, lines: Sequence[Span]) -> Iterator[Grid]:
    if "  " not in text:
        return
    run: list[Line] = []
    for span in [*lines, Span(len(text), len(text))]:
        written = text[span.start : span.end]
        if run and _RULE.fullmatch(written):
            continue
        spaced = len(written) <= _LONGEST_LINE and _GAP.search(written)
        if spaced or (run and len(run[-1].cells) > 1 and _may_name_a_group(written)):
            run.append(_split(text, span))
        elif run:
            yield from _grid(text, run)
            run = []


def _split(text: str, span: Span) -> Line:
    return Line(*span, [cell_at(text, *cell.span()) for cell in _CELL.finditer(text, *span)])


def _may_name_a_group(written: str) -> bool:
    words = written.strip()
    return 0 < len(words) <= _LONGEST_GROUP and words[-1] not in ".!?"


def _grid(text: str, run: list[Line]) -> Iterator[Grid]:
    if len(run[-1].cells) < 2:
        run = run[:-1]
    width = max(len(line.cells) for line in run)
    full = [line for line in run if len(line.cells) == width]
    columns = [
        (
            median(line.cells[at].start - line.start for line in full),
            median(line.cells[at].end - line.start for line in full),
        )
        for at in range(width)
    ]
    placed = [line._replace(cells=_placed(line, columns)) for line in run]
    if len(run) > 1 and width > 1 and not _is_justified(run) and _is_table(text, placed, columns):
        yield Grid(run[0].start, run[-1].end, placed)


def _is_justified(lines: Sequence[Line]) -> bool:
    """Prose that is padded out to the margin, as in a manual page, has only narrow gaps."""
    gaps = (right.start - left.end for line in lines for left, right in pairwise(line.cells))
    if max(gaps) > _WIDEST_PADDING or max(line.end - line.start for line in lines) < _NARROWEST_PAGE:
        return False
    words = [word for line in lines for cell in line.cells for word in cell.text.split()]
    return 2 * sum(word[0].islower() for word in words) >= len(words)


def _is_table(text: str, lines: Sequence[Line], columns: Sequence[tuple[float, float]]) -> bool:
    """Prose has double spaces too, but they do not line up."""
    first = [line.cells[0] for line in lines if line.cells[0].text]
    values = [(line, at) for line in lines for at in range(1, len(columns)) if line.cells[at].text]
    if is_form(lines) or all(MARKER.fullmatch(text[cell.start : cell.end]) for cell in first):
        return False
    if len(columns) == 2 and median(len(line.cells[1].text) for line in lines) > _LONGEST_VALUE:
        return False
    lined_up = sum(_offset(line.cells[at], line, columns[at]) <= _SLACK for line, at in values)
    return lined_up > len(columns) - 1 and 3 * lined_up >= 2 * len(values)


def _offset(cell: Cell, line: Line, column: tuple[float, float]) -> float:
    """How far the cell is from being flush left, flush right or centred."""
    left, right = cell.start - line.start - column[0], cell.end - line.start - column[1]
    return min(abs(left), abs(right), abs(left + right) / 2)


def _placed(line: Line, columns: Sequence[tuple[float, float]]) -> list[Cell]:
    if len(line.cells) == len(columns):
        return line.cells
    cells = [Cell(line.start, line.start, "")] * len(columns)
    free = 0
    for number, cell in enumerate(line.cells):
        room = range(free, len(columns) - len(line.cells) + number + 1)
        at = min(room, key=lambda at: _offset(cell, line, columns[at]))
        cells[at], free = cell, at + 1
    return cells
