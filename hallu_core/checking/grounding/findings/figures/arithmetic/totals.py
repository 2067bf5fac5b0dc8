"""The total of a column or a row in the answer's own table."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from hallu_core.checking.grounding.findings.figures.arithmetic.amounts import TOTAL
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum
from hallu_core.text.quantity import Quantity, agrees, converted
from hallu_core.text.statement import Statement

# A cell is read as "Row / Column is value".
_CELL = re.compile(r"([^/]+) / (.+?) is ")
_TOTAL = re.compile(r"\b(?:sub)?total\b", re.IGNORECASE)
_RATE = re.compile(r"\b(?:rate|unit|price|per|each)\b", re.IGNORECASE)
# Against about 1 for the likeliest of other sums (ours).
_OF_A_COLUMN, _OF_A_ROW = 2.5, 1.5


class Entry(NamedTuple):
    """A cell of the answer."""

    row: str
    column: str
    #: Its one figure, if that is borne out.
    figure: Operand | None


def entry_of(claim: Statement, borne_out: Sequence[Operand] = ()) -> Entry | None:
    cell = _CELL.match(claim.text) if " / " in claim.text else None
    if cell is None:
        return None
    figures = [each for each in claim.quantities if each.start >= cell.end()]
    known = (each for each in borne_out if len(figures) == 1 and agrees(figures[0], each.quantity))
    return Entry(cell[1], cell[2], next(known, None))


def table_total(claimed: Quantity, entry: Entry | None, before: Sequence[Entry | None]) -> Sum | None:
    """What a cell adds up, if its row or its column is called a total."""
    if entry is None:
        return None
    table = [each for each in takewhile(bool, reversed(before)) if each]
    if _TOTAL.search(entry.row):
        above = [each for each in table if each.column == entry.column]
        # A subtotal stands for the cells above it.
        last = next((at for at, each in enumerate(above) if _TOTAL.search(each.row)), len(above))
        return _total(claimed, [each.figure for each in above[: last + 1]], _OF_A_COLUMN)
    if _TOTAL.search(entry.column):
        beside = [each.figure for each in table if each.row == entry.row and not _RATE.search(each.column)]
        like = [each for each in beside if each is None or each.quantity.dimension == claimed.dimension]
        return _total(claimed, like, _OF_A_ROW)
    return None


def _total(claimed: Quantity, cells: Sequence[Operand | None], weight: float) -> Sum | None:
    """`cells` has the last first."""
    operands = tuple(each for each in reversed(cells) if each and each.is_number)
    values = [value for each in operands if (value := converted(each.quantity, claimed)) is not None]
    return Sum(math.fsum(values), weight, TOTAL, operands) if len(values) == len(cells) > 1 else None
