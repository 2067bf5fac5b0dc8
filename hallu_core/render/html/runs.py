"""A line of Markdown as runs of styled text, each knowing where it stands in the text as written.

markdown-it gives no offsets within a line, so each of its tokens is looked for just after the one before.
Raw HTML stays text, a link is not followed and an image is only named.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from hallu_core.render.html.markup import Content, h, join

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_INLINE_MARKS = re.compile(r"[*`\\]|~~|\]\(|(?<![^\W_])_|&#?\w+;")
# As emphasis, "2*3*4" would read as 234.
_PRODUCT = re.compile(r"\d\*\d")
_ADDRESS = re.compile(r"\]\((?:[^()]|\([^()]*+\))*+\)")
_STYLES = {"strong": "strong", "em": "em", "s": "s", "link": "u"}


@dataclass(frozen=True, slots=True)
class Run:
    start: int
    end: int
    #: What is shown. Its length is not `end - start` for an entity, an escape or words of ours.
    text: str
    #: The elements around it, the outermost first.
    tags: tuple[str, ...] = ()

    def cut(self, at: Iterable[int]) -> list["Run"]:
        """Its pieces between these offsets."""
        inside = sorted({offset for offset in at if self.start < offset < self.end})
        if not inside or len(self.text) != self.end - self.start:
            return [self]
        edges = zip([self.start, *inside], [*inside, self.end], strict=True)
        return [Run(a, b, self.text[a - self.start : b - self.start], self.tags) for a, b in edges]

    def styled(self, content: Content) -> Markup:
        for tag in reversed(self.tags):
            content = h(tag, content)
        return join(content)


class Cursor:
    """Moves forward through a stretch of the text as written."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.at, self.end = text, start, end

    def take(self, written: str) -> tuple[int, int]:
        """Where `written` next stands. If nowhere, the cursor stays and the stretch is empty."""
        found = self.text.find(written, self.at, self.end)
        if found < 0:
            return self.at, self.at
        self.at = found + len(written)
        return found, self.at

    def verbatim(self, content: str, tags: tuple[str, ...] = ()) -> Iterator[Run]:
        # The parser has taken the indents off the lines, and the backslashes off a table's bars.
        for piece in re.findall(r"[^\n|]+|.", content, re.DOTALL):
            yield Run(*self.take(piece), piece, tags)

    def inline(self, content: str) -> list[Run]:
        """The runs of Markdown that stands here."""
        if not _INLINE_MARKS.search(content) or _PRODUCT.search(content):
            return list(self.verbatim(content))
        return list(self._runs(parser(inline=True).parseInline(content)[0].children or (), ()))

    def _runs(self, tokens: Iterable["Token"], tags: tuple[str, ...]) -> Iterator[Run]:
        # Counted, because emphasis may nest to any depth.
        depths = Counter(tags)
        for token in tokens:
            if token.nesting:
                self.take(token.markup)
                depths[_STYLES[token.type.rpartition("_")[0]]] += token.nesting
                tags = tuple(+depths)
                if token.type == "link_close":
                    yield from self._address(tags)
            elif token.type == "image":
                yield Run(*self.take("!["), "Image, not loaded: ", (*tags, "small"))
                yield from self._runs(token.children or (), tags)
                yield from self._address(tags)
            elif token.type == "text_special":
                yield Run(*self.take(token.markup), token.content, tags)
            elif token.type.endswith("break"):
                yield from self.verbatim("\n")
            else:
                yield from self.verbatim(token.content, (*tags, "code") if token.tag == "code" else tags)

    def _address(self, tags: tuple[str, ...]) -> Iterator[Run]:
        """It is shown, since an invented address is a fault like any other."""
        if found := _ADDRESS.search(self.text, self.at, self.end):
            self.at = found.end()
            yield Run(*found.span(), f" {found[0][1:]}", (*tags, "small"))


def runs_between(text: str, start: int, end: int) -> list[Run]:
    return Cursor(text, start, end).inline(text[start:end])


@cache
def parser(inline: bool) -> "MarkdownIt":
    """For blocks or, with `inline`, for what is in one.

    It takes long to import in a browser, so text without marks is spared it.
    """
    from markdown_it import MarkdownIt

    # The checker reads indented text and link definitions as prose, so they are drawn as prose.
    off = ["code", "reference", "autolink", "text_join", *([] if inline else ["inline"])]
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(off)
