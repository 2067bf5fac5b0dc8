"""An Excel workbook as a source: the tables of each visible sheet, with every cell as Excel shows it."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from hallu_core.documents import Part
from hallu_core.limits import check_text_length
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.documents.markdown import (
    MAX_SPAN,
    heading,
    is_amount,
    printed_table,
    struck_out,
    superscript,
)
from hallu_core.readers.documents.number_formats import shown_value
from hallu_core.readers.documents.sheet_runs import Run, cell_runs, shared_runs
from hallu_core.readers.office import parse_member, xml_parser
from hallu_core.readers.records.record import Notes
from hallu_core.readers.records.sheets import open_sheets, sheet_rows

_MOST_COLUMNS = 16_384
Grid = list[list[str]]


@dataclass(slots=True)
class _Layout:
    """What openpyxl does not tell of a sheet that it streams. Rows and columns are counted from 1."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    #: The last row and column of each merged range, by its first.
    merged: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    #: The cells whose text is in several fonts, by their names.
    runs: dict[str, list[Run]] = field(default_factory=dict)


def read_sheets(file: BinaryIO, package: zipfile.ZipFile, name: str) -> tuple[list[Part], list[str]]:
    notes: Notes = {}
    parts, length = [], 0
    with open_sheets(file, name, notes) as sheets:
        shared = shared_runs(package)
        for sheet in sheets:
            grid, layout = [], _layout(package, sheet._worksheet_path, shared, name, notes)
            for row in _shown_rows(sheet, layout, name, notes):
                grid.append(row)
                length += sum(map(len, row)) + len(row)
                check_text_length(length, name)
            if tables := list(filter(None, map(printed_table, _tables(grid)))):
                named = len(sheets) > 1 or not re.fullmatch(r"Sheet ?\d*", sheet.title)
                title = [heading(sheet.title, 1)] if named else []
                parts.append(
                    Part(clean_text("\n\n".join(title + tables)), f"sheet {clean_text(sheet.title)}")
                )
    return parts, list(notes.values())


def _layout(
    package: zipfile.ZipFile, path: str, shared: dict[str, list[Run]], name: str, notes: Notes
) -> _Layout:
    layout, seen = _Layout(), set[str]()

    def note(qualified: str, attributes: dict[str, str]) -> None:
        seen.add(qualified)
        if qualified.endswith(" mergeCell"):
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(attributes["ref"]))
            layout.merged[top, left] = (bottom, min(right, left + MAX_SPAN))
        elif attributes.get("hidden") in ("1", "true"):
            if qualified.endswith(" row"):
                layout.hidden_rows.add(int(attributes.get("r", 0)))
            elif qualified.endswith(" col") and len(layout.hidden_columns) < _MOST_COLUMNS:
                layout.hidden_columns.append(range(int(attributes["min"]), int(attributes["max"]) + 1))

    parser = xml_parser(name)
    parser.StartElementHandler = note
    parse_member(parser, package, path)
    tags = {qualified.rpartition(" ")[2] for qualified in seen}
    if shared or "rPr" in tags:
        layout.runs = cell_runs(package, path, shared)
    if "drawing" in tags:
        notes["drawing"] = f"{name} has text boxes, charts or pictures. Any text in them was not read."
    return layout


def _shown_rows(sheet: Any, layout: _Layout, name: str, notes: Notes) -> Iterator[list[str]]:
    """A merged cell is repeated, so that each row stands as a fact. One alone in its row is a title."""
    hidden: dict[int, bool] = {}
    #: By column: the text that a merged range carries down, and the row where it ends.
    carried: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(sheet_rows(sheet, name), 1):
        texts = {at: text for at, cell in enumerate(cells, 1) if (text := _shown(cell, layout, name, notes))}
        for at, text in texts.items():
            bottom, right = layout.merged.get((number, at), (0, 0))
            carried |= dict.fromkeys(range(at, (at if len(texts) == 1 == at else right) + 1), (text, bottom))
        carried = {at: entry for at, entry in carried.items() if entry[1] >= number}
        texts = {at: text for at, (text, _) in carried.items()} | texts
        for at in range(len(hidden) + 1, max(texts, default=0) + 1):
            hidden[at] = any(at in columns for columns in layout.hidden_columns)
        if any(number in layout.hidden_rows or hidden[at] for at in texts):
            notes["hidden"] = f"{name} has hidden or filtered rows or columns, which were not read."
        if number not in layout.hidden_rows:
            yield [texts.get(at, "") for at in range(1, max(texts, default=0) + 1) if not hidden[at]]


def _shown(cell: Any, layout: _Layout, name: str, notes: Notes) -> str:
    if cell.value is None:
        return ""
    if runs := layout.runs and layout.runs.get(cell.coordinate):
        kept = [run for run in runs if not (cell.font.strike if run.struck is None else run.struck)]
        if len(kept) < len(runs):
            notes["struck"] = struck_out(name)
        return "".join(superscript(unescape(run.text)) if run.raised else unescape(run.text) for run in kept)
    if cell.font.strike:
        notes["struck"] = struck_out(name)
        return ""
    return (
        unescape(cell.value) if isinstance(cell.value, str) else shown_value(cell.value, cell.number_format)
    )


def _tables(grid: Grid) -> Iterator[Grid]:
    """An empty row may only be a space within a table. It ends one where a new header follows."""
    start, has_figures = 0, False
    for at, row in enumerate(grid):
        if has_figures and any(row) and not any(grid[at - 1]) and _opens_table(grid[at : at + 5]):
            yield grid[start:at]
            start, has_figures = at, False
        has_figures = has_figures or any(map(is_amount, row))
    yield grid[start:]


def _opens_table(rows: Grid) -> bool:
    wide = [row for row in rows if sum(map(bool, row)) > 1]
    return len(wide) > 1 and not any(map(is_amount, wide[0])) and any(map(is_amount, wide[1]))
