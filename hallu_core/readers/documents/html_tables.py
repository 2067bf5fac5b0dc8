"""A web page's table as Markdown, with merged cells repeated so that each row stands as a fact."""

import re
from dataclasses import dataclass, field

from hallu_core.limits import check_text_length
from hallu_core.readers.documents.markdown import MAX_SPAN, printed_table

#: Stand in for a heading's "#" and a list's indentation until the page is whole. Neither belongs in a cell.
RANK, DEPTH = "\x01", "\x02"


@dataclass(slots=True)
class Cell:
    across: int
    down: int
    pieces: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, attributes: dict[str, str]) -> "Cell":
        return cls(_span(attributes.get("colspan", "")), _span(attributes.get("rowspan", "")))


class TableWriter:
    """One for a page, as the limit on copied text is for all its tables together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._copied = 0

    def text(self, rows: list[list[Cell]]) -> str:
        texts = [["".join(cell.pieces) for cell in row] for row in rows]
        # A table that holds a table, or has one column, only lays the page out.
        if max(map(len, texts)) < 2 or any("\n| --- |" in text for row in texts for text in row):
            return "\n\n".join(text for row in texts for text in row)
        above: dict[int, tuple[str, int]] = {}
        return printed_table(self._spread(row, above) for row in rows if row)

    def _spread(self, row: list[Cell], above: dict[int, tuple[str, int]]) -> list[str]:
        """`above` is (text, rows left) by column."""
        texts: list[str] = []

        def fill_from_above() -> None:
            while len(texts) in above:
                text, left = above.pop(len(texts))
                if left > 1:
                    above[len(texts)] = (text, left - 1)
                self._place(text, texts)

        # A lone cell across a row is a heading, and is not repeated.
        heading = len(row) == 1 and not above
        for cell in row:
            fill_from_above()
            own = "".join(cell.pieces).replace(RANK, "").replace(DEPTH, "").strip()
            for text in [own] * (1 if heading else cell.across):
                if cell.down > 1:
                    above[len(texts)] = (text, cell.down - 1)
                self._place(text, texts)
        fill_from_above()
        return texts

    def _place(self, text: str, texts: list[str]) -> None:
        self._copied += len(text) + len(" | ")
        check_text_length(self._copied, self._name)
        texts.append(text)


def _span(value: str) -> int:
    return min(max(int(value), 1), MAX_SPAN) if re.fullmatch(r"[0-9]{1,4}", value) else 1
