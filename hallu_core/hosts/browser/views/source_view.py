"""One whole source for the page to show, drawn from the blocks that the checker read it as."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from hallu_core.documents import Document
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply
from hallu_core.hosts.browser.views.sources import SOURCES
from hallu_core.render.html.markup import join
from hallu_core.render.html.runs import Run
from hallu_core.render.html.source import Kind, Piece, source_sections
from hallu_core.text.blocks import read_blocks

#: A long source is sent in parts of this many sections, so that neither Python nor the page is held up.
_SECTIONS_A_PART = 40
_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "item": "item",
    "header": "header",
    "row": "row",
    "record": "verbatim",
    "code": "verbatim",
}
_LONGEST_MARKER = 12


async def source(form: Form, host: Host) -> Reply:
    shelf = SOURCES.shown
    if form["id"] not in shelf.ids:
        raise HalluError("This source is no longer among those of the check.")
    document = shelf.documents[shelf.ids.index(form["id"])]
    text, sections = document.text, []
    for section in source_sections(text, _pieces(document, text)):
        sections.append(section)
        if len(sections) == _SECTIONS_A_PART:
            host.progress({"html": join(sections)})
            sections.clear()
        await host.pause()
    return {"html": join(sections)}


def _pieces(document: Document, text: str) -> Iterator[Piece]:
    starts = list(accumulate((len(part.text) + len("\n\n") for part in document.parts), initial=0))
    done = 0
    for block in read_blocks(text):
        part = document.parts[bisect_right(starts, block.start) - 1]
        page, place = part.page, part.place if part.page else None
        # Between blocks lie their marks and, now and then, words such as the caption of a table in HTML.
        line = max(text.rfind("\n", done, block.start) + 1, done)
        marker = "" if block.row else text[line : block.start].strip(" \t>#")
        if len(marker) > _LONGEST_MARKER:
            line, marker = block.start, ""
        if not block.row and any(map(str.isalnum, text[done:line])) and "<" not in text[done:line]:
            yield Piece("text", done, line, page, place)
        table = block.row.table if block.row else None
        cells = tuple(Run(cell.start, cell.end, cell.text) for cell in block.row.cells) if block.row else ()
        kind = _KINDS.get(block.kind, "text")
        yield Piece(kind, block.start, block.end, page, place, marker, table, cells)
        done = block.end
