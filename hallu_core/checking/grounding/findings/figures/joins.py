"""Records of two tables that share an id, as a customer in one tool's result and an invoice in the next."""

import re

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.mentions import label_terms
from hallu_core.checking.grounding.findings.finding import Case
from hallu_core.text.blocks import Cell

_ID_COLUMN = re.compile(r"(?:^|[\s_.])[Ii][Dd]$|[a-z]I[Dd]$")
_CODE = re.compile(r"[A-Za-z]+[-_]?\d[\w-]*")
_MOST_ROWS = 200


def joined_rows(case: Case, table: int) -> list[Passage]:
    """The rows of this table that have the id of the record, in another table, that the claim names."""
    rows = case.index.tables[table]
    named = [each for each in case.passages if each.row and each.row.table != table and is_named(case, each)]
    if len(named) != 1 or len(rows) > _MOST_ROWS:
        return []
    ids = {cell.text for cell in _telling(case, named[0]) if _is_id(cell)}
    return [each for each in rows if any(cell.text in ids and _is_id(cell) for cell in _cells(each))]


def is_named(case: Case, passage: Passage) -> bool:
    names = (label_terms(cell.text) for cell in _telling(case, passage) if cell.text[:1].isupper())
    return any(terms and terms <= case.topic for terms in names)


def _telling(case: Case, passage: Passage) -> list[Cell]:
    """Its cells whose value no other row of its table has."""
    rows = case.index.tables[passage.row.table] if passage.row else []
    if len(rows) > _MOST_ROWS:
        return []
    others = {(cell.column, cell.text) for each in rows if each is not passage for cell in _cells(each)}
    return [cell for cell in _cells(passage) if (cell.column, cell.text) not in others]


def _cells(passage: Passage) -> tuple[Cell, ...]:
    return passage.row.cells if passage.row else ()


def _is_id(cell: Cell) -> bool:
    """Two tables may both count their rows from 1, so a bare number has to be long."""
    return bool(_CODE.fullmatch(cell.text) or (len(cell.text) > 2 and _ID_COLUMN.search(cell.column)))
