"""A whole source for the page, in sections. Each run of text has its offsets, for marking evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from markupsafe import Markup

from hallu_core.render.controls import visible
from hallu_core.render.html.markup import Content, h, join
from hallu_core.render.html.runs import Run, runs_between

Kind = Literal["heading", "text", "item", "verbatim", "header", "row"]

#: The browser lays out only the sections in sight, so none may be large.
_SECTION_PIECES = 120
_SECTION_CHARACTERS = 12_000
_STRETCH = re.compile(rf"(?s).{{1,{_SECTION_CHARACTERS}}}(?:\s|\Z)|.{{1,{_SECTION_CHARACTERS}}}")
_AMOUNT = re.compile(r"[^\w]{0,3}\d[\d.,\s]*+[^\w]{0,2}")


@dataclass(frozen=True, slots=True)
class Piece:
    """A block of a source, as the checker read it."""

    kind: Kind
    start: int
    end: int
    #: The page that it starts on, and what to call that.
    page: int | None = None
    place: str | None = None
    #: A list item's bullet or number.
    marker: str = ""
    #: Which table a header or a row belongs to, and its cells.
    table: int | None = None
    cells: tuple[Run, ...] = ()


def source_sections(text: str, pieces: Iterable[Piece]) -> Iterator[Markup]:
    """A table that runs on into another section has its header there again."""
    last_page, last_table = None, None
    header: list[Piece] = []
    for (page, table), alike in groupby(_shortened(text, pieces), lambda piece: (piece.page, piece.table)):
        for batch in _batches(alike):
            if table is None:
                body = join([_prose(text, piece), "\n"] for piece in batch)
            else:
                own = [piece for piece in batch if piece.kind == "header"]
                header = own or (header if table == last_table else [])
                body = _table(header, [piece for piece in batch if piece.kind == "row"])
            yield h(
                "section",
                body,
                data_from=batch[0].start,
                data_until=batch[-1].end,
                data_page=page,
                data_place=batch[0].place if page != last_page else None,
            )
            last_page, last_table = page, table


def _shortened(text: str, pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if piece.end - piece.start <= _SECTION_CHARACTERS or piece.cells:
            yield piece
        else:
            for found in _STRETCH.finditer(text, piece.start, piece.end):
                kind = piece.kind if piece.kind == "verbatim" else "text"
                yield Piece(kind, *found.span(), piece.page, piece.place)


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    for piece in pieces:
        if batch and (len(batch) == _SECTION_PIECES or piece.end - batch[0].start > _SECTION_CHARACTERS):
            yield batch
            batch = []
        batch.append(piece)
    yield batch


def _prose(text: str, piece: Piece) -> Markup:
    if piece.kind == "verbatim":
        return h("pre", _runs([Run(piece.start, piece.end, text[piece.start : piece.end])]))
    words = _runs(runs_between(text, piece.start, piece.end))
    if piece.kind == "item":
        marker = "•" if piece.marker in ("-", "*", "+") else piece.marker
        return h("p", h("span", marker, class_="marker"), " ", words, class_="item", dir="auto")
    marker = f"{piece.marker} " if piece.marker else ""
    return h("h4" if piece.kind == "heading" else "p", marker, words, dir="auto")


def _table(header: Sequence[Piece], rows: Sequence[Piece]) -> Markup:
    amounts = {
        column
        for row in rows
        for column, cell in enumerate(row.cells)
        if column and _AMOUNT.fullmatch(cell.text)
    }

    def line(piece: Piece) -> Iterator[Content]:
        for column, cell in enumerate(piece.cells):
            heads = piece.kind == "header" and bool(cell.text)
            scope, class_ = "col" if heads else None, "numeric" if column in amounts else None
            yield [h("th" if heads else "td", _runs([cell]), scope=scope, class_=class_), "\n"]

    head = h("thead", (h("tr", line(piece)) for piece in header)) if header else None
    return h("table", head, h("tbody", (h("tr", line(piece)) for piece in rows)))


def _runs(runs: Iterable[Run]) -> Markup:
    return join(
        piece.styled(h("span", piece.text, data_from=piece.start, data_until=piece.end))
        for run in runs
        for piece in run.cut(_spelled_out(run))
    )


def _spelled_out(run: Run) -> Iterator[int]:
    """The edges of each control character, which is shown at greater length than it is written."""
    if visible(run.text) != run.text:
        for at, character in enumerate(run.text, run.start):
            if visible(character) != character:
                yield from (at, at + 1)
