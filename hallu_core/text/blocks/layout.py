"""Reads a text as blocks: first its code, records and tables, then the lines between them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from hallu_core.text.blocks.aligned import aligned_grids
from hallu_core.text.blocks.block import MARKDOWN_LEVELS, Block
from hallu_core.text.blocks.context import in_context
from hallu_core.text.blocks.grids import Grid, delimited_grids, html_grids, is_ragged, pipe_grids
from hallu_core.text.blocks.outline import Outline, read_outline
from hallu_core.text.lexicon import FUNCTION_WORDS
from hallu_core.text.markup import blanked, cut_out, plain
from hallu_core.text.records import find_records
from hallu_core.text.sentences import TIME_STAMP, Span, joined_lines, trimmed

_LINE = re.compile(r"^[^\n]*+", re.MULTILINE)
_MARKDOWN_FENCE = re.compile(
    r"^(```(?:markdown|md)[ \t\r]*+)((?:\n(?!```)[^\n]*+)*+\n)```(?=[ \t\r]*+$)", re.MULTILINE
)
_BREAK = re.compile(r"[\r\f\u2028\u2029]")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]{1,100}\1:?")
_HTML_HEADING = re.compile(r"<h([1-6])>[^\n]{1,200}</h\1>")
_LABEL = re.compile(
    rf"(?:{TIME_STAMP})?"
    r"(?:(?:\*\*|__)(?P<bold>[^*_\n]{1,60}?)(?:[:.](?:\*\*|__)|(?:\*\*|__)(?::| ?[—–-]))"
    r"|(?P<plain>[^\W\d_a-z][^:\n!?\[【]{0,48}):)\s"
)
_LONGEST_LABEL = 6
_LONGEST_TITLE = 80
_TITLE_WORDS = 10
_BOLD, _CAPITALS, _PLAIN = range(MARKDOWN_LEVELS + 1, MARKDOWN_LEVELS + 4)


def read_blocks(text: str, *, source: bool = True) -> list[Block]:
    """The blocks, in order.

    In a source, a line that fills the width of a page runs on, and what is fenced is read like the rest.
    In an answer, what is fenced is one block of code, unless the fence says that it is Markdown.
    """
    lines = [Span(*line.span()) for line in _LINE.finditer(text)]
    if not source:
        text = _MARKDOWN_FENCE.sub(_unfenced, text)
    outline = read_outline(text)
    found: list[Block | Grid] = []
    fenced = [Span(lines[first].start, lines[last].end) for first, last in outline.fences]
    if source:
        rest = blanked(text, [lines[at] for fence in outline.fences for at in fence])
        found += [Block("record", *span) for span in find_records(rest)]
    else:
        rest = text
        found += [Block("code", *trimmed(text, *span)) for span in fenced]
    rest = blanked(rest, [(each.start, each.end) for each in found])
    finders: Sequence[Callable[[str, Sequence[Span]], Iterator[Grid]]] = (
        lambda text, _: html_grids(text),
        pipe_grids,
        aligned_grids,
        delimited_grids,
    )
    for finder in finders if len(lines) > 1 else finders[:1]:
        grids = [grid for grid in finder(rest, lines) if not is_ragged(grid)]
        # A form feed ends a paragraph, and leaves the lines as they are counted.
        rest = cut_out(rest, [(grid.start, grid.end) for grid in grids], "\f")
        found += grids
    found += _prose(rest, [line.start for line in lines], outline, source)
    return list(in_context(text, sorted(found, key=lambda each: each.start)))


def _unfenced(fence: re.Match[str]) -> str:
    return " " * len(fence[1]) + fence[2] + "   "


def _prose(text: str, starts: Sequence[int], outline: Outline, source: bool) -> Iterator[Block]:
    for whole in joined_lines(text, paged=source):
        start, end = trimmed(text, *whole)
        if not any(map(str.isalnum, text[start:end])):
            continue
        line = bisect_right(starts, start) - 1
        opening = _BREAK.split(text[max(starts[line], whole.start - _LONGEST_TITLE) : whole.start])[-1]
        marker, written = opening.strip(" \t>")[-12:], text[start:end]
        if line in outline.headings:
            yield Block("heading", start, end, level=outline.headings[line])
        elif tagged := _HTML_HEADING.fullmatch(written):
            yield Block("heading", start, end, level=int(tagged[1]))
        elif _BOLD_LINE.fullmatch(written) and not marker:
            yield Block("heading", start, end, level=_BOLD)
        elif _is_title(written, marker) and _stands_apart(text, starts, line, marker):
            yield Block(
                "heading", start, end, level=_CAPITALS if written.isupper() else _PLAIN, unmarked=True
            )
        elif source and _is_section_title(written, marker) and _stands_alone(text, starts, line):
            yield Block("heading", start, end, level=_PLAIN, unmarked=True)
        elif marker:
            yield Block("item", start, end, label=_label(written), level=outline.depths.get(line, 0))
        else:
            label = _label(written)
            yield Block("turn" if label else "paragraph", start, end, label=label)


def _is_title(written: str, marker: str) -> bool:
    """A short line that does not end as a sentence does. It may be numbered, but has no bullet."""
    if len(written) > _LONGEST_TITLE or "\n" in written or written[-1] in ".!?,;:。" or written[0].islower():
        return False
    if written.count(" ") >= _TITLE_WORDS or (": " in written and not written.isupper()):
        return False
    return not marker or marker[0].isdigit()


def _is_section_title(written: str, marker: str) -> bool:
    """Such as "8. Limits of Liability.", which has a full stop but the capitals of a title."""
    words = written.split()
    titled = all(word[0].isupper() or word in FUNCTION_WORDS for word in words) and words[0][0].isupper()
    return marker[:1].isdigit() and written.endswith(".") and titled and _is_title(written[:-1], marker)


def _stands_alone(text: str, starts: Sequence[int], line: int) -> bool:
    """Whether a blank line parts it from text below that is not the next of a numbered list."""
    if line + 2 >= len(starts) or text[starts[line + 1] : starts[line + 2]].strip():
        return False
    following = text[starts[line + 2] : starts[line + 2] + 40].lstrip()
    return bool(following) and not re.match(r"\d+[.)] ", following)


def _stands_apart(text: str, starts: Sequence[int], line: int, marker: str) -> bool:
    """Whether it opens a stretch of text, and is not the first of a numbered list."""
    if line + 1 >= len(starts) or (line and text[starts[line - 1] : starts[line]].strip()):
        return False
    following = text[starts[line + 1] : starts[line + 1] + 40].lstrip()
    return not (marker and re.match(r"\d+[.)] ", following))


def _label(written: str) -> str:
    found = _LABEL.match(written)
    words = plain(found["bold"] or found["plain"]) if found else ""
    return words if words.count(" ") < _LONGEST_LABEL else ""
