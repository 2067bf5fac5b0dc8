"""The pieces that a text is read as. Offsets count code points of the text as given."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["heading", "paragraph", "item", "turn", "header", "row", "record", "code"]
#: Headings that are only bold, or known by their shape, have levels below these.
MARKDOWN_LEVELS = 6


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    #: Without Markdown or HTML marks.
    text: str
    #: Its column's label, which may be empty.
    column: str = ""
    #: As it reads with its caption and labels: "(1,234)" under "$ in thousands" is "-$1,234 thousand".
    value: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    #: Which table it belongs to, counted from 0.
    table: int
    #: What it is about: its first cell or, where that is empty, the one above.
    label: str
    #: One for each column, the first and the empty ones too.
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    #: Without the mark that opens a heading or a list item.
    start: int
    end: int
    #: Its headings, lead-ins, caption and speaker, the outermost first.
    context: tuple[str, ...] = ()
    #: For a table's header or row.
    row: Row | None = None
    #: The words before a colon that open it, such as a speaker. They hold for all of its sentences.
    label: str = ""
    #: A heading's level from 1, or a list item's depth from 0.
    level: int = 0
    #: A heading that has no mark of one, and is known only by its shape.
    unmarked: bool = False
