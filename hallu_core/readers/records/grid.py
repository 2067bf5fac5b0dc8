"""Rows of cells, from CSV or a spreadsheet, as records under their header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_COLUMNS
from hallu_core.readers.column_names import is_prompt_column, meaning_of, squash
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.records.record import Notes, Record, check_row_count

#: How far down a header may stand, under titles and notes.
HEADER_SEARCH_ROWS = 50
_CHAT_NAMES = ("role", "content", "turns", "history")
_LONGEST_NAME = 100
_TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "average", "mean")
_UNIT = re.compile(r"[-–:%$€£]+|\(.{2,18}\)")
_FIGURE = re.compile(r"[-\d.,% ]+")


class Header(NamedTuple):
    position: int
    #: How many of its names are known ones, and how many names it has.
    known: int
    width: int


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def find_header(rows: Sequence[Sequence[object]], wanted: Collection[str]) -> Header:
    """The first row with two known names; failing that, the first that is about as wide as the table.

    `wanted` holds the squashed names of columns that the user asked for.
    """
    headers = [
        Header(index, _known(row, wanted), sum(not is_blank(cell) for cell in row))
        for index, row in enumerate(rows)
    ]
    widths = Counter(header.width for header in headers if header.width)
    if not widths:
        return Header(0, 0, 0)
    usual = max(widths, key=lambda width: (widths[width] * width, width))
    wide = [header for header in headers if header.width * 2 > usual]
    # One long text with commas in it can make a file of a single column look wider.
    alone = [header for header in headers[:1] if header.known and widths[1] * 2 > widths.total()]
    named = [header for header in headers if header.known >= 2]
    return (named or alone or [header for header in wide if header.known and header.width >= usual] or wide)[
        0
    ]


def _known(row: Sequence[object], wanted: Collection[str]) -> int:
    names = {cell.strip() for cell in row if isinstance(cell, str)}
    return sum(
        is_prompt_column(name)
        or (
            len(name) < _LONGEST_NAME
            and bool(meaning_of(name) or squash(name) in wanted or squash(name) in _CHAT_NAMES)
        )
        for name in names
    )


def column_names(header: Sequence[object], name: str) -> list[str]:
    """A nameless column is called by its position, and a repeated name gets a number."""
    if len(header) > MAX_COLUMNS:
        raise HalluError(
            f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Remove those not needed."
        )
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        base = "" if cell is None else " ".join(clean_text(str(cell)).replace("\ufeff", "").split())
        unique, copy = base or f"column {position}", 1
        while unique in names:
            copy += 1
            unique = f"{base} ({copy})"
        names[unique] = None
    return list(names)


def grid_records(
    header: Sequence[object], rows: Iterable[tuple[str, Sequence[Any], str | None]], name: str, notes: Notes
) -> Iterator[Record]:
    """`rows` holds each row's place, its cells, and its fault if it has one."""
    names, header = column_names(header, name), list(header)
    first = True
    for count, (place, cells, fault) in enumerate(rows, 1):
        check_row_count(count, name)
        if not fault and all(map(is_blank, cells)):
            continue
        if not fault and (kind := _decoration(cells, header, first)):
            notes.setdefault(kind, f"The {kind} at {place} was not counted as a row.")
        elif fault or not all(map(is_blank, cells[len(names) :])):
            too_long = (
                f"The row has {len(cells)} cells where the header has {len(names)}. "
                "Put quotes around any text or number that holds the separator."
            )
            yield Record(place, error=fault or too_long)
        else:
            yield Record(place, dict(zip(names, cells, strict=False)))
        first = False


def _decoration(cells: Sequence[Any], header: list[object], first: bool) -> str | None:
    """What a row is, if it is part of the table's dressing and not data."""
    if _repeats(cells, header):
        return "repeated header"
    filled = (str(cell).strip() for cell in cells if not is_blank(cell))
    lead = next(filled)
    if len(header) < 2 or len(lead) > 20:
        return None
    if len(cells) == 1 and re.fullmatch(r"```\w*", lead):
        return "code fence"
    has_gaps = len(cells) < len(header) or any(map(is_blank, cells))
    if first and has_gaps and _UNIT.fullmatch(lead) and all(map(_UNIT.fullmatch, filled)):
        return "line of units"
    is_total = lead.lower().rstrip(":") in _TOTALS and has_gaps and all(map(_FIGURE.fullmatch, filled))
    return "line of totals" if is_total else None


def _repeats(cells: Sequence[Any], header: list[object]) -> bool:
    """As in files joined end to end, where the second may still carry its byte-order mark."""
    return (
        len(header) > 1 and list(cells[1:]) == header[1:] and str(cells[0]).strip('\ufeff"') == str(header[0])
    )
