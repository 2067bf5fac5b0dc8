"""A result as classless HTML, which the editors of Confluence, SharePoint and mail keep when pasted."""

from hallu_core.render.html.markup import Content, h, join
from hallu_core.render.outline import Block, Grid, Heading, Items, Paragraph, outline
from hallu_core.report import Result


def to_rich_text(result: Result) -> str:
    return str(join(_block(block) for block in outline(result, prove=True)))


def _block(block: Block) -> Content:
    match block:
        case Heading(text, level):
            return h(f"h{level + 1}", text)
        case Paragraph(text, lead):
            return h("p", [h("strong", lead), " "] if lead else None, text)
        case Items(lines):
            return h("ul", (h("li", line) for line in lines))
        case Grid(header, rows):
            head = h("thead", h("tr", (h("th", name) for name in header)))
            return h(
                "table", head, h("tbody", (h("tr", (h("td", c) for c in row)) for row in rows)), border=1
            )
