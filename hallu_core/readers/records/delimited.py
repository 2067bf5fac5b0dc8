"""CSV and TSV, with the separator and the header found from the first lines.

A quote that never closes makes Python's reader swallow the rows after it. Here it costs one row:
the lines after the faulty one are read again.
"""

import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, islice

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_ROW_CHARS
from hallu_core.readers.records.grid import HEADER_SEARCH_ROWS, Header, find_header, grid_records
from hallu_core.readers.records.record import Notes, Record, check_row_count
from hallu_core.text.delimited import Dialect, RowError, find_dialect

_SAMPLE_CHARS = 1 << 18
_BAD_QUOTE = (
    'A quotation mark in this row is not closed, or stands inside a quoted cell. Close it, or double it ("").'
)


class _Lines:
    """Feeds the reader, and keeps the lines of the row in hand so that they can be read again."""

    def __init__(self, lines: Iterator[str], number: int, name: str) -> None:
        self._lines, self._name = lines, name
        self._again: deque[str] = deque()
        self._held_chars = self._reread = 0
        self.held: list[str] = []
        #: The number of the first line held.
        self.number = number

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._held_chars > MAX_ROW_CHARS:
            raise RowError("no end to the row")
        line = self._again.popleft() if self._again else next(self._lines)
        self.held.append(line)
        self._held_chars += len(line)
        check_row_count(len(self.held), self._name)
        return line

    def begin_row(self) -> None:
        self.number += len(self.held)
        self.held, self._held_chars = [], 0

    def keep_first_line_only(self) -> None:
        self._reread += len(self.held)
        if self._reread > 20 * self.number + 5 * len(self.held) + 100_000:
            raise HalluError(
                f"The quotation marks in {self._name} do not pair up, at line {self.number} and many others. "
                "Export it again."
            )
        self._again.extendleft(reversed(self.held[1:]))
        del self.held[1:]


def delimited_records(
    lines: Iterator[str], name: str, wanted: Collection[str], notes: Notes
) -> Iterator[Record]:
    head = _head(lines)
    dialect, header = _layout(head, wanted)
    skipped = dialect.skipped
    feed = _Lines(chain(head[skipped:], lines), skipped + 1, name)
    reader = dialect.reader(feed, strict=False)
    try:
        cells = next(islice(reader, header.position, None), [])
    except RowError:
        cells = []
    if not cells or sum(map(len, cells)) > _SAMPLE_CHARS or sum(cell.count("\n") for cell in cells) > 200:
        raise HalluError(f"{name} has no header that can be read. Put the column names in its first line.")
    if header.position:
        line = skipped + len(feed.held)
        notes["title"] = f"The header was found at line {line}. What stands above it was not read."
    yield from grid_records(cells, _rows(feed, dialect, len(cells), notes), name, notes)


def all_cells(text: str) -> Iterator[list[str]]:
    """Every row of a table that serves as a source, where there is no row to refuse."""
    head = _head(io.StringIO(text))
    dialect, _ = _layout(head, ())
    skipped = dialect.skipped
    return dialect.reader(islice(io.StringIO(text), skipped, None), strict=False)


def _head(lines: Iterator[str]) -> list[str]:
    head, length = [], 0
    for line in lines:
        head.append(line)
        length += len(line)
        if length > _SAMPLE_CHARS or len(head) > 1000:
            break
    return head


def _layout(head: list[str], wanted: Collection[str]) -> tuple[Dialect, Header]:
    """The separator under which most names are known, and then most rows are as wide as the header."""

    def fit(rows: list[list[str]]) -> tuple[int, int, int]:
        header = find_header(rows, wanted)
        below = rows[header.position :]
        fitting = sum(len(row) == len(below[0]) for row in below) if header.width > 1 else 0
        return header.known, fitting, header.width

    dialect = find_dialect(head, fit=fit)
    sample = (line[:_SAMPLE_CHARS] for line in head[dialect.skipped :])
    return dialect, find_header(list(islice(dialect.reader(sample), HEADER_SEARCH_ROWS)), wanted)


def _rows(
    feed: _Lines, dialect: Dialect, width: int, notes: Notes
) -> Iterator[tuple[str, list[str], str | None]]:
    reader = dialect.reader(feed, strict=True)
    in_broken_row = False
    while True:
        feed.begin_row()
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except RowError:
            cells = None
        place = f"line {feed.number}"
        if cells is None or _swallowed_rows(feed.held, cells, dialect, width):
            # The rest of a broken row's text may look like more rows, but not like whole ones.
            starts_row = not in_broken_row or len(feed.held[0].split(dialect.separator)) == width
            feed.keep_first_line_only()
            cells = _with_literal_quotes(feed.held[0], dialect, width)
            in_broken_row = cells is None
            if cells or starts_row:
                yield place, cells or [], None if cells else _BAD_QUOTE
        elif in_broken_row and len(cells) != width and any(cells):
            notes.setdefault("broken", f"The text at {place} was taken as part of the broken row above it.")
        else:
            in_broken_row = in_broken_row and not any(cells)
            if 1 < len(cells) < width and any(map(str.strip, cells)):
                notes.setdefault(
                    "short",
                    f"Some rows have fewer cells than the header (first at {place}). "
                    "Their last cells count as empty.",
                )
            yield place, cells, None


def _swallowed_rows(lines: list[str], cells: list[str], dialect: Dialect, width: int) -> bool:
    """Whether a row of several lines is really several rows, joined by two stray quotes."""
    if len(lines) < 2:
        return False
    if len(cells) != width:
        return any(len(dialect.cells(line)) == width for line in lines[1:])
    # In prose, a comma is followed by a space or stands inside a number.
    prose = re.compile(re.escape(dialect.separator) + r"(?: |\d{3}\b)")
    whole = (line.count(dialect.separator) == width - 1 and not prose.search(line) for line in lines)
    return width > 2 and len(lines) > 2 and all(whole)


def _with_literal_quotes(line: str, dialect: Dialect, width: int) -> list[str] | None:
    """A file written without quoting may have a cell such as: "Dune" came out in 1965."""
    cells = line.rstrip("\r\n").split(dialect.separator)
    if len(cells) != width or any(cell.count('"') % 2 for cell in cells):
        return None
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]
