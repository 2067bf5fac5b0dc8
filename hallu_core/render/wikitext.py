"""A result as MediaWiki markup, in which no text becomes a tag, a link, a template or a signature."""

import re

from hallu_core.render.controls import one_line
from hallu_core.render.outline import Block, Grid, Heading, Items, Paragraph, outline
from hallu_core.report import Result

# Character references, unlike <nowiki>, cannot be closed from inside and also hold in tables and headings.
_MARKUP = re.compile(
    r"""[&<>\[\]{}|=!~']
      | _(?=_) | (?<=_)_                    # __NOTOC__ and its kin
      | :(?=\S)                             # https://, mailto: and the other schemes that link by themselves
      | ^[*\#:;-]                           # lists and rules
      | (?:(?<=ISBN)|(?<=PMID)|(?<=RFC))\   # magic links
    """,
    re.VERBOSE,
)


def to_wikitext(result: Result) -> str:
    """The whole record, with Prove it."""
    return "\n\n".join(map(_draw, outline(result, prove=True))) + "\n"


def _draw(block: Block) -> str:
    match block:
        case Heading(text, level):
            marks = "=" * (level + 1)
            return f"{marks} {_escape(text)} {marks}"
        case Paragraph(text, lead):
            return f"'''{_escape(lead)}''' {_escape(text)}" if lead else _escape(text)
        case Items(lines):
            return "\n".join(f"* {_escape(line)}" for line in lines)
        case Grid():
            return _table(block)


def _table(grid: Grid) -> str:
    styles = ['style="text-align: right" | ' if right else "" for right in grid.numeric]
    lines = ['{| class="wikitable"', "! " + " !! ".join(map(_escape, grid.header))]
    for row in grid.rows:
        cells = (style + _escape(cell) for style, cell in zip(styles, row, strict=True))
        lines += ["|-", "| " + " || ".join(cells)]
    return "\n".join([*lines, "|}"])


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", one_line(text))
