"""Layout that carries meaning, kept in plain text: tables as Markdown, and raised digits."""

from collections.abc import Iterable, Sequence

#: The most columns that a merged cell, or padding, may add to a row.
MAX_SPAN = 64
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def superscript(text: str) -> str:
    """Keep raised digits raised, or 10³ and a note's mark after "40" would read as other numbers."""
    return text.translate(_RAISED)


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header. Empty rows are left out; a table of one column is only its lines."""
    filled = [cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row])]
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
