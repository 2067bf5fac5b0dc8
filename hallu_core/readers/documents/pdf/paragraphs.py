"""A column's lines as headings, paragraphs and items. A PDF does not say where any of them ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Literal

from hallu_core.readers.documents.pdf.hyphens import joined_lines
from hallu_core.readers.documents.pdf.prose import (
    RAISED,
    after_bullet,
    ends_sentence,
    is_item,
    must_go_on,
    word_count,
)
from hallu_core.readers.documents.pdf.rows import Phrase

_LONGEST_HEADING = 16
#: In ems: the pitch of double-spaced lines.
_WIDEST_PITCH = 2.6
#: In characters. A shorter line that is the longest of its column need not have been wrapped.
_NARROWEST_COLUMN = 35
_FIELD = re.compile(r"[A-Z][\w /'’-]{0,30}: ")
_NOTE = re.compile(rf"[{RAISED}†‡]|\*+\S")
_BOXES = re.compile("[☐☑☒]")


@dataclass(slots=True)
class Block:
    kind: Literal["heading", "paragraph", "item", "code", "table", "note"]
    text: str
    first: Phrase
    #: Whether it breaks off in a sentence at the end of a full line.
    unfinished: bool = False
    #: How many items it lies inside.
    depth: int = 0
    grid: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Body:
    """The type that most of a document is set in."""

    size: float
    bold: bool
    fixed_width: bool


@dataclass(frozen=True, slots=True)
class _Column:
    left: float
    right: float
    pitch: float
    #: Whether many of its lines go on from the line above.
    wraps: bool

    def is_full(self, line: Phrase, after: str) -> bool:
        """Whether the next word would hardly have fitted."""
        word = min(len(after.partition(" ")[0]), 20) + 1
        return line.right + 0.55 * word * line.size > self.right - 0.15 * (self.right - self.left)

    def is_half_full(self, line: Phrase) -> bool:
        return 2 * line.right > self.left + self.right


def blocks_of(lines: list[Phrase], body: Body) -> list[Block]:
    column = _measure([line for line in lines if not line.grid] or lines)
    blocks = [_block(own, column, body) for own in _runs(lines, column, body)]
    _nest(blocks)
    _mark_notes(blocks, body)
    return blocks


def _measure(lines: list[Phrase]) -> _Column:
    pitches = [(line.y - above.y) / line.size for above, line in pairwise(lines)]
    rights = sorted(line.right for line in lines)
    wraps = 10 * sum(line.text[:1].islower() for line in lines) >= 3 * len(lines)
    # Not the longest line, which may stick out.
    return _Column(
        min(line.left for line in lines), rights[len(lines) * 19 // 20], median(pitches or [1.2]), wraps
    )


def _runs(lines: list[Phrase], column: _Column, body: Body) -> Iterator[list[Phrase]]:
    run: list[Phrase] = []
    for line in lines:
        if run and not _goes_on(run[-1], line, column, body):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _is_code(line: Phrase, body: Body) -> bool:
    return line.fixed_width and not body.fixed_width


def _stands_out(line: Phrase, body: Body) -> bool:
    return line.size > 1.14 * body.size or (line.bold and not body.bold and line.size > 0.95 * body.size)


def _goes_on(above: Phrase, line: Phrase, column: _Column, body: Body) -> bool:
    pitch = (line.y - above.y) / line.size
    if above.grid or line.grid or not 0.3 < pitch < _WIDEST_PITCH or _NOTE.match(line.text):
        return False
    close = pitch < max(1.5, 1.15 * column.pitch)
    full = column.is_full(above, line.text)
    if _is_code(above, body) or _is_code(line, body):
        in_sentence = (
            full and not ends_sentence(above.text) and not _is_code(above, body) & _is_code(line, body)
        )
        return close and (in_sentence or _is_code(above, body) == _is_code(line, body))
    if abs(line.size - above.size) > 0.12 * line.size or _BOXES.search(line.text):
        return False
    if _stands_out(above, body) != _stands_out(line, body) and not (full and line.text[0].islower()):
        return close and full and word_count(above.text) > 7 and not ends_sentence(above.text)
    if min(above.size, line.size) > 1.14 * body.size and not is_item(line.text):
        return close and not ends_sentence(above.text) and (full or line.left > above.left + line.size)
    return _text_goes_on(above, line, column, close, full)


def _text_goes_on(above: Phrase, line: Phrase, column: _Column, close: bool, full: bool) -> bool:
    text, open_end = line.text, must_go_on(above.text)
    if is_item(text):
        return (
            close
            and full
            and open_end
            and after_bullet(text) is None
            and not above.text.endswith((",", "and", "or"))
        )
    if ends_sentence(above.text):
        opens = line.left > above.left + 0.5 * line.size or _FIELD.match(text) or above.text[-1] == ":"
        return close and full and (text[0].islower() or not opens)
    if text[0].isalpha() and not text[0].isupper():
        return full or open_end or (close and (ends_sentence(text) or column.is_half_full(above)))
    if not close or (_FIELD.match(text) and not open_end):
        return False
    return open_end or _was_wrapped(above, text, column, full)


def _was_wrapped(above: Phrase, text: str, column: _Column, full: bool) -> bool:
    """Before a name or a figure. A row of a table or an address has few plain words."""
    words = above.text.split()
    wordy = 2 * sum(word[0].islower() for word in words) >= len(words) or len(words) >= 8
    if not wordy or (above.text[-1] in "0123456789%" and text[-1] in "0123456789%"):
        return False
    if text[0] in "0123456789$€£" and words[-1].islower() and column.is_half_full(above):
        return True
    return full and (len(above.text) >= _NARROWEST_COLUMN or column.wraps)


def _block(lines: list[Phrase], column: _Column, body: Body) -> Block:
    first = lines[0]
    if first.grid:
        return Block("table", "", first, grid=first.grid)
    if all(_is_code(line, body) for line in lines):
        return Block("code", "\n".join(line.text for line in lines), first)
    text = joined_lines(line.text for line in lines)
    short = word_count(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1
    is_sentence = text.endswith((".", ",", ";")) or _FIELD.match(text) or _BOXES.search(text)
    if (
        short
        and not is_sentence
        and after_bullet(text) is None
        and all(_stands_out(line, body) for line in lines)
    ):
        return Block("heading", text, first)
    unfinished = not ends_sentence(text) and word_count(text) >= 3
    breaks_off = must_go_on(text) or (column.is_full(lines[-1], "word") and word_count(text) >= 5)
    return Block("item" if is_item(text) else "paragraph", text, first, unfinished and breaks_off)


def _nest(blocks: list[Block]) -> None:
    """An item that is set further in than the one before lies inside it."""
    indents: list[float] = []
    for block in blocks:
        if block.kind != "item":
            indents = []
            continue
        indents = [left for left in indents if left < block.first.left - block.first.size]
        block.depth = len(indents)
        indents.append(block.first.left)


def _mark_notes(blocks: list[Block], body: Body) -> None:
    """Footnotes: what stands at the foot of a column in small type, or opens with a mark."""
    for block in reversed(blocks):
        is_small = block.first.size < 0.93 * body.size and block is not blocks[0]
        if block.kind not in ("paragraph", "item") or not (is_small or _NOTE.match(block.text)):
            return
        block.kind = "note"
