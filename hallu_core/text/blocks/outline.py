"""What Markdown says of a text's lines: which are headings or code, and how deep each list item lies.

markdown-it gives lines only. It takes long to import in a browser, so text with nothing for it is spared it.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_NEEDS_PARSING = re.compile(
    r"^(?:[ >]*+(?:#{1,6} |```|~~~|(?:={3,}+|-{3,}+) *+\r?$)|[ \t]++(?:[-*+•‣◦▪●]|\d{1,3}[.)]) )",
    re.MULTILINE,
)
# Other bullets nest as Markdown's do. A lone carriage return would count as a line there, and not here.
_AS_MARKDOWN = str.maketrans("•‣◦▪●\r", "----- ")


@dataclass(frozen=True, slots=True)
class Outline:
    """Lines are counted from 0."""

    #: A heading's level, by its line.
    headings: dict[int, int] = field(default_factory=dict)
    #: A list item's depth, by its first line.
    depths: dict[int, int] = field(default_factory=dict)
    #: The first and the last line of each fenced block that is closed.
    fences: list[tuple[int, int]] = field(default_factory=list)


def read_outline(text: str) -> Outline:
    outline = Outline()
    if not _NEEDS_PARSING.search(text):
        return outline
    depth = 0
    for token in _parser().parse(text.translate(_AS_MARKDOWN)):
        first, after = token.map or (0, 0)
        if token.type == "list_item_close":
            depth -= 1
        elif token.type == "list_item_open":
            outline.depths[first] = depth
            depth += 1
        # Dashes under several lines are a rule, whatever Markdown makes of them.
        elif token.type == "heading_open" and after - first <= 2:
            outline.headings[first] = int(token.tag[1])
        elif token.type == "fence" and _is_closed(token.content, after - first):
            outline.fences.append((first, after - 1))
    return outline


def _is_closed(content: str, lines: int) -> bool:
    """A fence that is closed has a line of its own on either side of its content."""
    return content[-1:] in "\n" and lines == content.count("\n") + 2


@cache
def _parser() -> "MarkdownIt":
    """Indented text is seldom code in a document, and what is inside a line is read elsewhere."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["code", "reference", "inline", "text_join"])
