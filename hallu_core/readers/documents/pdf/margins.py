"""Finds running headers, footers and page numbers, which stand between the halves of a sentence.

A row is one if it lies in the margin, apart from the text, and a page nearby has the same row in the same
place, or has the number that comes before or after the row's.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hallu_core.readers.documents.markdown import list_number
from hallu_core.readers.documents.pdf.marks import Box
from hallu_core.readers.documents.pdf.prose import ends_sentence, word_count
from hallu_core.readers.documents.pdf.rows import Row

#: Of the page's height.
_MARGIN, _WIDE_MARGIN = 0.12, 0.2
_MOST_ROWS = 4
#: In ems, from a margin's baseline to that of the text.
_APART = 1.75
_NEARBY = (-2, -1, 1, 2)
_ROMAN = {list_number(number, "i"): number for number in range(1, 100)}
_NUMBER = r"(\d{1,4}|[ivxl]{1,7})"
_ALONE = re.compile(rf"[-–—(\[]? ?(?:page |p\. ?)?{_NUMBER}(?: ?(?:of|/) ?\d+)? ?[-–—)\]]?", re.IGNORECASE)
_NAMED = re.compile(rf"\b(?:page|p\.) ?{_NUMBER}\b", re.IGNORECASE)
_AT_AN_END = re.compile(r"^(\d{1,4})\s|\s(\d{1,4})(?: ?(?:of|/) ?\d+)?$")


@dataclass(slots=True)
class Page:
    number: int
    edges: Box
    rows: list[Row]
    rules: list[Box]
    #: Text that has no place in the flow: fields with no label on the page, and what is printed sideways.
    asides: list[str] = field(default_factory=list)
    has_struck_text: bool = False
    printed: str | None = None

    @property
    def text(self) -> str:
        """In no particular order."""
        phrases = [phrase for row in self.rows for phrase in row]
        cells = (cell for phrase in phrases for row in phrase.grid or () for cell in row)
        return "".join([*(phrase.text for phrase in phrases), *cells, *self.asides])


class _Candidate(NamedTuple):
    row: Row
    text: str
    #: From the nearer edge of the page, and negative at the foot.
    offset: float
    #: What may be the page's number, and whether it can be nothing else.
    numbers: dict[str, bool]
    #: Large type is a heading where it first stands, and a running header only after that.
    is_large: bool


def take_margins(pages: Sequence[Page], body_size: float) -> dict[str, int]:
    """Removes the rows and sets `printed`. Returns each text that is no bare number, with its first page."""
    candidates = {page.number: list(_candidates(page, body_size)) for page in pages}
    kept: dict[str, tuple[str, int]] = {}
    for page in pages:
        taken, numbers = [], dict[bool, str]()
        for own in candidates[page.number]:
            others = [(step, each) for step in _NEARBY for each in candidates.get(page.number + step, ())]
            number = _page_number(own, others)
            alike = (
                step for step, each in others if each.text == own.text and abs(each.offset - own.offset) < 4
            )
            repeats = any(step < 0 or not own.is_large for step in alike)
            if number or repeats:
                taken.append(own.row)
                if number:
                    numbers.setdefault(_stands_out(own), number)
                if not (own.is_large or _ALONE.fullmatch(own.text)):
                    key = re.sub(rf"\b{number}\b", "", own.text).strip() if number else own.text
                    kept.setdefault(key, (own.text, page.number))
        page.printed = page.printed or numbers.get(True) or numbers.get(False)
        if len(taken) < len(page.rows) or page.printed:
            page.rows = [row for row in page.rows if not any(row is each for each in taken)]
    _count_on(pages)
    return dict(kept.values())


def _stands_out(own: _Candidate) -> bool:
    """Whether its number is by itself or called a page's. That of "Terms, section 4" may count up too."""
    return bool(_NAMED.search(own.text)) or any(_ALONE.fullmatch(phrase.text) for phrase in own.row)


def in_margin(page: Page, y: float) -> bool:
    return min(y - page.edges.top, page.edges.bottom - y) < _MARGIN * (page.edges.bottom - page.edges.top)


def _candidates(page: Page, body_size: float) -> Iterator[_Candidate]:
    height = page.edges.bottom - page.edges.top
    for rows, edge in ((page.rows, page.edges.top), (page.rows[::-1], page.edges.bottom)):
        outer: list[_Candidate] = []
        for row, inner in zip(rows[:_MOST_ROWS], [*rows[1 : _MOST_ROWS + 1], None], strict=False):
            first, text = row[0], " ".join(phrase.text for phrase in row)
            if first.grid or abs(first.y - edge) > _WIDE_MARGIN * height:
                break
            is_large = first.size > 1.25 * body_size
            # "1 The tenant pays." is followed by "2 The landlord repairs." on the next page.
            counts = not is_large and not (ends_sentence(text) and len(row) == 1 and not _NAMED.search(text))
            if in_margin(page, first.y) or not (outer or ends_sentence(text)):
                outer.append(
                    _Candidate(row, text, first.y - edge, _numbers(row, text) if counts else {}, is_large)
                )
            if inner and abs(inner[0].y - first.y) > _APART * first.size and not _heads(row, inner):
                yield from outer
                outer = []
                if not in_margin(page, inner[0].y):
                    break


def _heads(row: Row, inner: Row) -> bool:
    """Whether these are two rows of a table, whose header is repeated on each page."""
    return len(row) > 1 and len(inner) >= len(row) and abs(inner[0].y - row[0].y) < 2.6 * row[0].size


def _numbers(row: Row, text: str) -> dict[str, bool]:
    found = {number: False for match in _AT_AN_END.finditer(text) for number in match.groups() if number}
    if word_count(text) > 12 or (len(row) == 1 and word_count(text) == 1):
        # "Chapter 2" and "Clause 3" also count up from page to page.
        found = {}
    for phrase in (row[0], row[-1]):
        if alone := _ALONE.fullmatch(phrase.text):
            found[alone[1]] = len(row) == 1 and len(alone[1]) < 4
    if (named := _NAMED.search(text)) and not ends_sentence(text):
        found[named[1]] = word_count(text) < 12
    return {number: sure for number, sure in found.items() if _value(number)}


def _value(number: str) -> int:
    return int(number) if number.isdecimal() else _ROMAN.get(number.lower(), 0)


def _page_number(own: _Candidate, others: list[tuple[int, _Candidate]]) -> str | None:
    for number in own.numbers:
        near = ((step, each) for step, each in others if abs(each.offset - own.offset) < 4)
        if any(_value(other) == _value(number) + step for step, each in near for other in each.numbers):
            return number
    return next((number for number, sure in own.numbers.items() if sure), None)


def _count_on(pages: Sequence[Page]) -> None:
    """A chapter's first page often shows no number, and has the one between those of its neighbours."""
    printed = {page.number: int(page.printed) for page in pages if page.printed and page.printed.isdecimal()}
    for page in pages:
        after = printed.get(page.number + 1, 0)
        if not page.printed and after > 1 and printed.get(page.number + 2, after + 1) == after + 1:
            page.printed = str(after - 1)
