"""Excel workbooks, through openpyxl: their sheets' rows, and one sheet as records.

A formula gives the value that was saved with it; nothing is calculated. Hidden sheets are not read.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_SHEET_CELLS
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.office import check_package, damaged, open_package
from hallu_core.readers.records.grid import HEADER_SEARCH_ROWS, find_header, grid_records, is_blank
from hallu_core.readers.records.record import UNREAD, Notes, Record, Request, check_row_count

#: Excel cuts a longer text off without a word.
_EXCEL_CELL_CHARS = 32_767
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)

# openpyxl warns of each feature that it would lose on saving, and we never save.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def sheet_records(file: BinaryIO, name: str, request: Request, notes: Notes) -> Iterator[Record]:
    """Of several sheets, the one asked for, or else the first with the most known column names."""
    wanted = set(request.chosen.values())
    with open_sheets(file, name, notes) as sheets:
        heads = [
            [_values(row) for row in islice(sheet_rows(sheet, name), HEADER_SEARCH_ROWS)] for sheet in sheets
        ]
        filled = {
            clean_text(sheet.title): (sheet, head)
            for sheet, head in zip(sheets, heads, strict=True)
            if any(head)
        }
        if not filled:
            return
        best = max(filled, key=lambda title: find_header(filled[title][1], wanted).known)
        request.sheets = tuple(filled)
        request.sheet = _named(request.sheet, request.sheets, name) if request.sheet else best
        sheet, head = filled[request.sheet]
        if others := [f"“{title}”" for title in filled if title != request.sheet]:
            notes[UNREAD + "sheets"] = (
                f"Only the sheet “{request.sheet}” was read. Not read: {', '.join(others)}. "
                "Choose a sheet to measure it."
            )
        index = find_header(head, wanted).position
        if any(head[:index]):
            notes["title"] = f"The header was found at row {index + 1}. What stands above it was not read."
        # A column may have cells and no name.
        header = head[index] + [None] * (max(map(len, head[index:])) - len(head[index]))
        rows = islice(enumerate(sheet_rows(sheet, name), 1), index + 1, None)
        yield from grid_records(header, (_fitted(*row, len(header), notes) for row in rows), name, notes)


def _named(wanted: str, titles: tuple[str, ...], name: str) -> str:
    """As in Excel, the case of a sheet's name does not count."""
    for title in titles:
        if title.strip().casefold() == wanted.strip().casefold():
            return title
    choices = ", ".join(f"“{title}”" for title in titles)
    raise HalluError(f"{name} has no visible sheet “{wanted}” with rows. Choose one of {choices}.", "sheet")


def _fitted(number: int, row: list[Any], width: int, notes: Notes) -> tuple[str, list[Any], None]:
    cells = ["" if value is None else value for value in _values(row)[:width]]
    if any(isinstance(cell, str) and len(cell) == _EXCEL_CELL_CHARS for cell in cells):
        notes.setdefault(
            "cut",
            f"Excel has cut long text at {_EXCEL_CELL_CHARS:,} characters (first in row {number}). "
            "Export as CSV or JSON to keep it whole.",
        )
    return f"row {number}", cells + [""] * (width - len(cells)) if cells else [], None


def _values(row: list[Any]) -> list[Any]:
    return [unescape(cell.value) if isinstance(cell.value, str) else cell.value for cell in row]


def sheet_rows(sheet: Any, name: str) -> Iterator[list[Any]]:
    """Each row without the empty cells at its end."""
    # Some writers state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    total = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        check_row_count(number, name)
        total += len(cells)
        if total > MAX_SHEET_CELLS:
            raise HalluError(f"{name} has more than the limit of {MAX_SHEET_CELLS:,} cells. Save it as CSV.")
        row = list(cells)
        while row and is_blank(row[-1].value):
            row.pop()
        yield row


@contextmanager
def open_sheets(file: BinaryIO, name: str, notes: Notes) -> Iterator[list[Any]]:
    with open_package(file, name) as package:
        check_package(package, name)
        if cell := _uncalculated_cell(package):
            notes["formula"] = (
                f"Some formulas in {name} have no saved value (first in cell {cell}), and count as empty. "
                "Open the file in Excel and save it again."
            )
    try:
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            if hidden := [f"“{sheet.title}”" for sheet in book.worksheets if sheet.sheet_state != "visible"]:
                notes[UNREAD + "hidden sheets"] = clean_text(
                    f"Hidden sheets of {name} were not read: {', '.join(hidden)}."
                )
            yield [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except HalluError:
        raise
    except Exception:  # On a broken file openpyxl raises nearly every built-in error.
        raise damaged(name) from None


def _uncalculated_cell(package: zipfile.ZipFile) -> str | None:
    for path in package.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", path):
            with package.open(path) as stream:
                while chunk := stream.read(1 << 20):
                    if b"<f" in chunk and (match := _UNCALCULATED.search(chunk)):
                        return match[1].decode()
    return None
