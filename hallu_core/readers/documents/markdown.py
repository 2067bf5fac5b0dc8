"""Layout that carries meaning, written as Markdown for `text.blocks`: headings, list numbers and tables."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hallu_core.readers.documents.boxes import answered_rows, spell_boxes

#: The most columns that a merged cell, or padding, may add to a row.
MAX_SPAN = 64
#: What each level of a list is indented by.
INDENT = "    "

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_RAISED_LETTERS = {letter: f"⁽{raised}⁾" for letter, raised in zip("abcd", "ᵃᵇᶜᵈ", strict=True)}
_AMOUNT = re.compile(r"[-−–+(]{0,2} ?(?:[A-Z]{0,3} ?[$€£¥₹]?) ?[-−(]?\.?\d[\d,.' ]*+\D{0,12}")
_YEAR = re.compile(r"(?:[A-Z]{0,3} ?)(?:19|20)\d\d\D{0,12}|[A-Z]{1,2}\d{1,2}")
_NUMERALS = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_ROMAN = dict(zip(_NUMERALS, "m cm d cd c xc l xl x ix v iv i".split(), strict=True))  # noqa: SIM905


def superscript(text: str) -> str:
    """Keep raised digits raised, or 10³ and a note's mark after "40" would read as other numbers."""
    return _RAISED_LETTERS.get(text) or text.translate(_RAISED)


def struck_out(name: str) -> str:
    return f"{name} has struck-out text, which does not count as evidence."


def heading(text: str, level: int) -> str:
    return f"{'#' * min(max(level, 1), 6)} {' '.join(text.split())}"


def list_number(number: int, style: str) -> str:
    """`style` is the list's first number: "1", "01", "a", "A", "i" or "I"."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number).zfill(len(style))
    if style in "aA":
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    letters = ""
    for value, numeral in _ROMAN.items():
        times, number = divmod(number, value)
        letters += numeral * times
    return letters.upper() if style == "I" else letters


def is_amount(cell: str) -> bool:
    """Whether a cell is a figure, with at most a sign and a unit. A year or a quarter is a label."""
    return len(cell) < 40 and _AMOUNT.fullmatch(cell) is not None and not _YEAR.fullmatch(cell)


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header. Empty rows are left out; a table of one column is only its lines."""
    return _table(_filled(rows))


def printed_table(rows: Iterable[Sequence[str]]) -> str:
    """A table that was laid out for the eye. Its first row may be no header, as in a form."""
    printed = [row for row in rows if any(map(str.strip, row))]
    if answered := answered_rows(printed):
        return "\n\n".join(" ".join(line.split()) for line in answered)
    filled = _filled([spell_boxes(cell, "; ") for cell in row] for row in printed)
    used = sorted({at for cells in filled for at, cell in enumerate(cells) if cell})
    filled = [[cells[at] for at in used[: len(cells)] if at < len(cells)] for cells in filled]
    pairs = [cells for cells in filled if _used(cells) > 1]
    if len(used) == 2 and pairs and _are_fields(pairs):
        return "\n\n".join(": ".join(filter(None, (cells[0].rstrip(":"), *cells[1:]))) for cells in filled)
    return _table(filled)


def _are_fields(pairs: list[list[str]]) -> bool:
    """Whether two columns are names and their values, from the first row on."""
    (name, value), *rest = pairs
    if not name or name.endswith(":") or is_amount(value) or value.lower() in ("yes", "no"):
        return bool(name)
    # A header tops values of one kind. A form's are a name here, a date or an amount there.
    shapes = Counter(
        re.sub(r"[^\W\d]+(?:\W+[^\W\d]+)*", "a", re.sub(r"\d[\d,.]*", "9", cell)) for _, cell in rest
    )
    mixed = len(shapes) > 1 and 2 * max(shapes.values()) <= len(rest) and "9" in "".join(shapes)
    return mixed and not all(is_amount(cell) for _, cell in rest)


def _filled(rows: Iterable[Sequence[str]]) -> list[list[str]]:
    return [cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row])]


def _table(filled: list[list[str]]) -> str:
    width = max((_used(cells) for cells in filled), default=0)
    if width < 2:
        return "\n".join(cells[0] for cells in filled)
    # A title across the top is not the header.
    first = next(index for index, cells in enumerate(filled) if _used(cells) > 1)
    titles = [cells[0] + "\n" for cells in filled[:first]]
    header, *body = filled[first:]
    padded = header + [""] * (width - len(header))
    lines = [_line(padded[:width]), _line(["---"] * width)]
    # Short rows are padded only to the header's own width, so that one wide row cannot multiply the text.
    lines += [_line((cells + [""] * (min(len(header), MAX_SPAN) - len(cells)))[:width]) for cells in body]
    return "\n".join(titles + lines)


def _used(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell)


def _line(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
