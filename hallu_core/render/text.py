"""A result for the terminal: wrapped to a width, with colour as a second signal and never the only one.

Widths follow Unicode's East Asian Width, which terminals apply only roughly to emoji.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from hallu_core.render.controls import one_line
from hallu_core.render.outline import Block, Grid, Heading, Items, Paragraph, outline
from hallu_core.report import Result, Tone

_BOLD = "1"
_STYLES: dict[Tone, str] = {
    "good": "1;32",
    "caution": "1;33",
    "bad": "1;31",
    "severe": "1;35",
    "neutral": _BOLD,
}
_GAP = "  "
#: Squeezed below this, a column is harder to read than the same rows written as a list.
_NARROWEST_COLUMN = 12


def to_text(result: Result, prove: bool = False, colour: bool = False, width: int = 100) -> str:
    """`prove` adds every claim and every step."""
    lines: list[str] = []
    previous: Block | None = None
    for block in outline(result, prove):
        attached = isinstance(previous, Heading) or isinstance(block, Items)
        if previous and not attached:
            lines.extend([""] * (2 if isinstance(block, Heading) and block.level == 1 else 1))
        lines.extend(_draw(block, width, colour))
        previous = block
    return "\n".join(lines) + "\n"


def _draw(block: Block, width: int, colour: bool) -> Iterator[str]:
    match block:
        case Heading(text, level):
            title = _wrap(text, width)
            yield from (_styled(line, _BOLD, colour) for line in title)
            yield ("=" if level == 1 else "-") * min(max(map(_width, title)), width)
        case Paragraph():
            yield from _paragraph(block, width, colour)
        case Items(lines):
            for line in lines:
                yield from _item(line, width)
        case Grid():
            yield from _grid(block, width, colour)


def _paragraph(paragraph: Paragraph, width: int, colour: bool) -> Iterator[str]:
    # Styles go on after wrapping, since their escape codes take no room.
    left = len(one_line(paragraph.lead))
    for line in _wrap(f"{paragraph.lead} {paragraph.text}", width):
        yield _styled(line[:left], _STYLES[paragraph.tone], colour) + line[left:]
        left = max(0, left - len(line) - 1)


def _item(text: str, width: int, marker: str = "  - ") -> Iterator[str]:
    for line in _wrap(text, width - len(marker)):
        yield marker + line
        marker = " " * len(marker)


def _grid(grid: Grid, width: int, colour: bool) -> Iterator[str]:
    widths = _column_widths(grid, width)
    if widths is None:
        for row in grid.rows:
            cells = (f"{name}: {cell}" for name, cell in zip(grid.header, row, strict=True) if cell)
            yield from _item("; ".join(cells), width)
        return
    yield from (_styled(line, _BOLD, colour) for line in _row(grid.header, widths, grid.numeric))
    for row in grid.rows:
        yield from _row(row, widths, grid.numeric)


def _column_widths(grid: Grid, width: int) -> list[int] | None:
    """Wraps the headings and then narrows the widest columns until the table fits; None if it cannot."""
    columns = list(zip(grid.header, *grid.rows, strict=True))
    room = width - len(_GAP) * len(columns)
    wanted = list(map(_widest, columns))
    if sum(wanted) > room:
        wanted = [_widest([*_wrap(heading, _NARROWEST_COLUMN), *cells]) for heading, *cells in columns]
    for cap in range(width, _NARROWEST_COLUMN - 1, -1):
        widths = [min(size, cap) for size in wanted]
        if sum(widths) <= room:
            return widths
    return None


def _widest(cells: Sequence[str]) -> int:
    return max(_width(one_line(cell)) for cell in cells)


def _row(cells: Sequence[str], widths: Sequence[int], numeric: Sequence[bool]) -> Iterator[str]:
    wrapped = (_wrap(cell, size, split_words=True) for cell, size in zip(cells, widths, strict=True))
    for parts in zip_longest(*wrapped, fillvalue=""):
        yield "".join(_GAP + _pad(*cell) for cell in zip(parts, widths, numeric, strict=True)).rstrip()


def _pad(text: str, width: int, right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


def _wrap(text: str, width: int, split_words: bool = False) -> list[str]:
    """Outside tables a long word stays whole, so that a link or a hash can be copied."""
    lines, used = [""], 0
    for word in one_line(text).split():
        for piece in _pieces(word, width) if split_words else (word,):
            size = _width(piece)
            if not lines[-1]:
                lines[-1], used = piece, size
            elif used + 1 + size <= width:
                lines[-1], used = f"{lines[-1]} {piece}", used + 1 + size
            else:
                lines.append(piece)
                used = size
    return lines


def _pieces(word: str, width: int) -> Iterator[str]:
    start = used = 0
    for at, size in enumerate(map(_width, word)):
        if used + size > width:
            yield word[start:at]
            start, used = at, 0
        used += size
    yield word[start:]


def _width(text: str) -> int:
    """The terminal cells that a text takes."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def _styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text
