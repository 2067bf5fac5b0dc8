"""Reads what a claim cites: a source by number, id or file name, a page, or nothing that can be checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.evidence.provisions import CITED, provisions
from hallu_core.checking.grounding.findings.legend import Legend
from hallu_core.text import marks
from hallu_core.text.markup import blanked

_MAYBE = re.compile(r"[\d\[(【<\ue200⁰¹²³⁴-⁹]|\.[A-Za-z]{2}|age [ivx]|(?:cle|ion) [IVX]")
_MAYBE_FILE = re.compile(r"\.[A-Za-z]{2}")
_MAYBE_PAGES = re.compile(r"[Pp](?:age|AGE|g|\.| ?\d)|lide")
_BRACKETED = re.compile(r"\[[^\[\]\n]{1,200}\](?!\()|\([^()\n]{1,200}\)|【[^【】\n]{1,200}】")
_FILLER = r"(?i:[\W_]|sources?|docs?|document|file|id|see|and|from|per)"
_BEFORE_A_SOURCE = re.compile(
    r"(?:[\[(]|sources?:|according to|based on|stated in|see|per)\W*$", re.IGNORECASE
)
# One source may have been cut into many of these.
_PIECE = re.compile(r"chunk|snippet|excerpt", re.IGNORECASE)
_LONGEST_RANGE = 50


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    written: str
    #: It names sources, pages or a clause, or a source that was not given. One that is "passed over" counts
    #: in the chatbot's own way, or names a page where the sources have none.
    kind: Literal["source", "page", "clause", "unknown", "passed over"]
    #: Counted from 1.
    sources: tuple[int, ...] = ()
    #: As they are written: "12", "iv".
    pages: tuple[str, ...] = ()
    #: Such as "4.2(a)".
    clause: str = ""

    @property
    def numbered(self) -> bool:
        """Whether it cites by number, and not by a name."""
        return re.fullmatch(marks.NUMBERED, self.written) is not None or not self.written.isascii()


def find_citations(text: str, index: SourceIndex, legend: Legend) -> list[Citation]:
    """In order. Each reader sees only what those before it have left."""
    if not _MAYBE.search(text):
        return []
    found = list(_own_marks(text, legend))
    for reader in (_names, _pages, _clauses, _numbers, _unknown_names):
        found += reader(blanked(text, [(each.start, each.end) for each in found]), index, legend)
    return sorted(found, key=lambda citation: citation.start)


def _own_marks(text: str, legend: Legend) -> Iterator[Citation]:
    """Some name a file beside their own count: 【4:0†report.pdf】."""
    for mark in marks.own_marks(text):
        named = [each for (start, end), each in legend.named_in(mark[0]) if "." in mark[0][start:end]]
        sources = named[0] if named else ()
        yield Citation(*mark.span(), mark[0], "source" if sources else "passed over", sources)


def _names(text: str, index: SourceIndex, legend: Legend) -> Iterator[Citation]:
    """A file's name cites it anywhere. An id may be an ordinary word, and cites only alone in brackets."""
    named = list(legend.named_in(text))
    rest = blanked(text, [span for span, _ in named])
    alone = rf"(?:{marks.PAGES}|{marks.PLACE}|{marks.ID}|{_FILLER})*+"
    brackets = [each.span() for each in _BRACKETED.finditer(rest) if named and re.fullmatch(alone, each[0])]
    for (start, end), sources in named:
        written = text[start:end]
        is_file = re.search(rf"{marks.FILE}$", written.replace(" ", "_")) is not None
        if sources and (is_file or any(first < start < last for first, last in brackets)):
            place = re.compile(rf"{marks.PLACE}*+").match(text, end)
            yield Citation(start, place.end() if place else end, written, "source", sources)


def _pages(text: str, index: SourceIndex, legend: Legend) -> Iterator[Citation]:
    for mark in re.finditer(marks.PAGES, marks.without_code(text)) if _MAYBE_PAGES.search(text) else ():
        written = mark["pages"]
        pages = (*map(str, marks.numbers_in(written)), *re.findall(r"\b[ivx]+\b", written))
        # A source may point to a page itself ("see the map on page 12"), and the answer may repeat that.
        is_content = not _is_in_brackets(text, mark.start()) and _has_own(index, f" {mark[0].lower()}")
        paged = any(part.page for document in index.documents for part in document.parts[:1])
        if paged and len(pages) <= _LONGEST_RANGE:
            yield Citation(*mark.span(), mark[0], "page", pages=pages)
        elif not is_content:
            yield Citation(*mark.span(), mark[0], "passed over")


def _clauses(text: str, index: SourceIndex, legend: Legend) -> Iterator[Citation]:
    """Only one that a source has. Any other number is part of what the claim says."""
    for mark in CITED.finditer(text):
        if (number := mark["number"].replace(" ", "")) in provisions(index):
            yield Citation(*mark.span(), mark[0], "clause", clause=number)


def _numbers(text: str, index: SourceIndex, legend: Legend) -> Iterator[Citation]:
    for mark in marks.numbered_marks(marks.without_code(text)):
        numbers = list(marks.numbers_in(mark[mark.lastgroup or 0]))
        meant = [legend.numbered(number) for number in numbers]
        sources = tuple(sorted({source for each in meant for source in each or ()}))
        written = re.sub(r"[,;]? +(?=\W*$)", "", mark[0])
        # A source may number its own parts or references, and the answer may repeat that.
        if (
            None in meant
            or (() in meant and _PIECE.search(written))
            or (
                () in meant
                and (_has_own(index, written.lower()) or _has_own(index, f"passage {numbers[-1]}"))
            )
        ):
            yield Citation(*mark.span(), written, "passed over")
        else:
            yield Citation(*mark.span(), written, "unknown" if () in meant else "source", sources)


def _unknown_names(text: str, index: SourceIndex, legend: Legend) -> Iterator[Citation]:
    """A file or an id that stands where a citation would, and is none of the sources."""
    prose = marks.without_code(text)
    for file in re.finditer(rf"(?<![\w./-]){marks.FILE}", prose) if _MAYBE_FILE.search(prose) else ():
        if _BEFORE_A_SOURCE.search(prose, max(file.start() - 20, 0), file.start()):
            yield Citation(
                *file.span(), file[0], "passed over" if _has_own(index, file[0].lower()) else "unknown"
            )
    ids = rf"\[(?:(?i:source|id): ?)?(?P<id>{marks.ID})(?:[,;] ?{marks.ID})*+[ ,;]*+\](?!\()"
    for mark in re.finditer(ids, prose) if "[" in prose else ():
        if not re.search(marks.FILE, mark[0]) and not _has_own(index, mark["id"].lower()):
            yield Citation(
                *mark.span(), mark[0], "unknown" if legend.has_ids_like(mark["id"]) else "passed over"
            )


def _is_in_brackets(text: str, at: int) -> bool:
    return any(each.start() < at < each.end() for each in _BRACKETED.finditer(text))


def _has_own(index: SourceIndex, written: str) -> bool:
    return any(written in text for text in index.plain_texts)
