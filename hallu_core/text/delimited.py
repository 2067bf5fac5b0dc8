"""The one reader of cells parted by commas, semicolons, tabs or bars, in a file or in pasted text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from hallu_core.limits import MAX_ROW_CHARS

SEPARATORS = ",;\t|"
#: What reading raises at a stray quote (if strict) or a carriage return inside a line.
RowError = csv.Error

_SAMPLE_ROWS = 50
_SAMPLE_CHARS = 1 << 18
_EXCEL_HINT = re.compile(r'"?sep=([^\w"\r\n ])"?[,;\t]*\s*', re.IGNORECASE)

Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    #: Whether a space follows each separator, as when a table is typed by hand.
    padded: bool = False
    #: How many lines stand before the rows: one if the text opens with Excel's `sep=`.
    skipped: int = 0

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        """The cells of each row. Lines keep their ends, as a quoted cell may run over several."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, strict=strict)

    def cells(self, line: str) -> list[str]:
        """The cells of one line; none if it is no row."""
        try:
            return next(self.reader([line]), [])
        except RowError:
            return []


def usual_width(rows: Rows) -> tuple[int, int]:
    """The most rows that have the same number of cells (two or more), and that number."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def find_dialect(
    head: Sequence[str], separators: str = SEPARATORS, fit: Callable[[Rows], tuple[int, ...]] = usual_width
) -> Dialect:
    """The dialect under which the first lines `fit` best. Of equals, the earlier separator wins."""
    stated = _EXCEL_HINT.fullmatch(head[0]) if head else None
    skipped = int(bool(stated))
    sample = [line[:_SAMPLE_CHARS] for line in head[skipped:]]
    trials = {mark: _first_rows(Dialect(mark), sample) for mark in (stated[1] if stated else separators)}
    separator = max(trials, key=lambda mark: fit(trials[mark]))
    _, width = usual_width(trials[separator])
    header = next((row for row in trials[separator] if len(row) == width), [""])
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    return Dialect(separator, padded, skipped)


def read_rows(text: str, separators: str = SEPARATORS) -> Iterator[list[str]]:
    """Every row of a text that is held whole."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text.replace("\r\n", "\n").replace("\r", "\n"))
    dialect = find_dialect(lines[:1000], separators)
    return dialect.reader(islice(lines, dialect.skipped, None))


def _first_rows(dialect: Dialect, lines: list[str]) -> Rows:
    try:
        return list(islice(dialect.reader(lines), _SAMPLE_ROWS))
    except RowError:
        return []
