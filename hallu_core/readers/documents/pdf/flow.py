"""Pages of rows as Markdown, with each sentence whole across columns, and side by side across pages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from hallu_core.documents import IN_MARGIN, Part
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.documents.boxes import spell_boxes
from hallu_core.readers.documents.markdown import INDENT, heading, is_amount, printed_table
from hallu_core.readers.documents.pdf.columns import in_columns
from hallu_core.readers.documents.pdf.hyphens import Hyphens, joined_lines
from hallu_core.readers.documents.pdf.margins import Page, in_margin, take_margins
from hallu_core.readers.documents.pdf.paragraphs import Block, Body, blocks_of
from hallu_core.readers.documents.pdf.prose import after_bullet, ends_sentence, word_count
from hallu_core.readers.documents.pdf.rows import Phrase
from hallu_core.readers.documents.pdf.tables import with_tables

#: How many blocks, such as a table and its caption, may stand before the rest of a sentence.
_MOST_BETWEEN = 4
_SENTENCE_END = re.compile(r".*[.!?][”\"')]* (?=[A-Z])", re.DOTALL)


def parts_of(pages: Sequence[Page], labels: Sequence[str]) -> list[Part]:
    """A part for each page with text, and then the running headers and footers, once each.

    `labels` are the file's own names for its pages, which count where no number is printed.
    """
    margins = take_margins(pages, _body(pages).size)
    # In a short file, the small type of the margins may have outweighed the text.
    body = _body(pages)
    flows = [_page_blocks(page, body) for page in pages]
    for (page, before), (following, after) in pairwise(zip(pages, flows, strict=True)):
        if following.number == page.number + 1:
            _repeat_header(before, after)
            _bring_together(before, after)
    blocks = [block for flow in flows for block in flow]
    cells = [cell for block in blocks for row in block.grid for cell in row]
    hyphens = Hyphens([*(block.text for block in blocks), *cells])
    sizes = sorted({round(block.first.size) for block in blocks if block.kind == "heading"}, reverse=True)
    texts = [
        "\n\n".join(filter(None, (_markdown(block, sizes, hyphens) for block in flow))) for flow in flows
    ]
    printed = {page.number: page.printed or (labels[page.number - 1] if labels else None) for page in pages}
    placed = [(text, f"page {page.number}", page.number) for page, text in zip(pages, texts, strict=True)]
    placed += [(text, f"page {number}{IN_MARGIN}", number) for text, number in margins.items()]
    return [Part(clean_text(text), place, number, printed[number]) for text, place, number in placed if text]


def _body(pages: Sequence[Page]) -> Body:
    phrases = [phrase for page in pages for row in page.rows for phrase in row]
    sizes: dict[float, int] = defaultdict(int)
    for phrase in phrases:
        # Long listings are often smaller than the text around them.
        sizes[round(phrase.size, 1)] += len(phrase.text) * (1 if phrase.fixed_width else 4)
    length = sum(len(phrase.text) for phrase in phrases)
    bold = sum(len(phrase.text) for phrase in phrases if phrase.bold)
    fixed_width = sum(len(phrase.text) for phrase in phrases if phrase.fixed_width)
    return Body(
        max(sizes, key=sizes.__getitem__, default=10.0), bold > 0.7 * length, fixed_width > 0.85 * length
    )


def _page_blocks(page: Page, body: Body) -> list[Block]:
    blocks: list[Block] = []
    for rows in in_columns(page.rows, page.rules):
        column = blocks_of(list(with_tables(rows, page.rules)), body)
        if (last := _last_in_flow(blocks)) and (rest := _rest_of(last, column)):
            last.text, last.unfinished = joined_lines((last.text, rest.text)), rest.unfinished
            column = [block for block in column if block is not rest]
        blocks += column
    # A line on its own in the margin, such as a footer that only this page has.
    if len(blocks) > 1 and (last := blocks[-1]).kind == "paragraph" and in_margin(page, last.first.y):
        is_apart = last.first.y - page.rows[-2][0].y > 3 * last.first.size if len(page.rows) > 1 else False
        last.kind = "note" if is_apart and last.first.y > page.edges.middle[1] else last.kind
    if len(blocks) > 1 and _is_lone_header(page, blocks[0], blocks[1], body):
        blocks[0].kind = "note"
    return blocks + [Block("note", text, Phrase(0, 0, 0, body.size, text)) for text in page.asides]


def _is_lone_header(page: Page, first: Block, second: Block, body: Body) -> bool:
    """Whether a line that no page nearby repeats stands above the text, as on the second of two pages."""
    if first.kind not in ("paragraph", "heading") or second.kind != "paragraph" or len(page.rows) < 2:
        return False
    top = page.rows[0][0]
    is_apart = in_margin(page, top.y) and page.rows[1][0].y - top.y > 1.75 * top.size
    is_alone = first.first.y == top.y and second.first.y == page.rows[1][0].y
    is_aside = second.text[0].islower() or (first.kind == "paragraph" and top.size < 0.95 * body.size)
    return page.number > 1 and is_apart and is_alone and is_aside and not first.text[0].islower()


def _last_in_flow(blocks: list[Block]) -> Block | None:
    return next((block for block in reversed(blocks) if block.kind != "note"), None)


def _rest_of(last: Block, following: list[Block]) -> Block | None:
    """The paragraph in which the sentence that `last` breaks off goes on."""
    if last.kind not in ("paragraph", "item") or ends_sentence(last.text) or word_count(last.text) < 2:
        return None
    alike = [
        block
        for block in following[: _MOST_BETWEEN + 1]
        if block.kind == "paragraph" and abs(block.first.size - last.first.size) < 0.05 * last.first.size
    ]
    opening = next((block for block in following if block.kind != "note"), None)
    for block in alike:
        if block.text[0].islower() and (last.unfinished or block is opening):
            return block
    return alike[0] if alike and last.unfinished and alike[0] is opening else None


def _bring_together(before: list[Block], after: list[Block]) -> None:
    """Makes the halves of a sentence the last block of one page and the first of the next."""
    last = _last_in_flow(before)
    if last is None or (rest := _rest_of(last, after)) is None:
        return
    after[:] = [rest, *(block for block in after if block is not rest)]
    if last.text.endswith(("-", "\u00ad")):
        word, _, rest.text = rest.text.partition(" ")
        last.text = joined_lines((last.text, word))
    others = [block for block in before if block is not last]
    if last is before[0] and others and (whole := _SENTENCE_END.match(last.text)):
        # The block also ends a sentence from the page before, and that part must stay first.
        others.insert(0, replace(last, text=whole[0].rstrip()))
        last.kind, last.text = "paragraph", last.text[whole.end() :]
    before[:] = [*others, last]


def _repeat_header(before: list[Block], after: list[Block]) -> None:
    """A table that goes on from the page before has that page's header, printed again or not."""
    last = _last_in_flow(before)
    if not (last and last.grid and after and after[0].grid):
        return
    header, first = last.grid[0], after[0].grid[0]
    has_figures = [any(map(is_amount, row[1:])) for row in (header, last.grid[-1], first)]
    if (
        len(header) == len(first)
        and header != first
        and not has_figures[0]
        and has_figures[1] <= has_figures[2]
    ):
        after[0].grid.insert(0, header)


def _markdown(block: Block, heading_sizes: list[int], hyphens: Hyphens) -> str:
    if block.kind == "table":
        return printed_table([hyphens.mend(cell) for cell in row] for row in block.grid)
    if block.kind == "code":
        # A comment in a program would otherwise read as a heading.
        return (
            f"```\n{block.text}\n```" if re.search(r"^(#|---|===)", block.text, re.MULTILINE) else block.text
        )
    text = hyphens.mend(block.text)
    if block.kind == "heading":
        return heading(text, heading_sizes.index(round(block.first.size)) + 1)
    if block.kind == "item" and (item := after_bullet(text)) is not None:
        text = f"- {item}"
    return spell_boxes(INDENT * min(block.depth, 8) + text)
