"""Blanks Markdown and HTML marks out of a text. Each becomes spaces, so every offset stays true."""

import re
from collections.abc import Sequence

_MARK = re.compile(
    r"(?=[*`~_|!\[\]<&])(?:[*`]++|~~|(?<!\w)_++|(?<!_)_++(?!\w)|\||!?\[(?=[^\[\]\n]{1,200}\]\()|\](?=\()"
    r"|</?(?:b|i|u|em|strong|mark|code|br|p|li|ul|ol|div|h[1-6]|span|sub|sup) ?/?>|&[a-z]{2,6};)"
)
# A search for one character of a set is several times quicker than the search for a mark.
_MAY_MARK = re.compile(r"[*`~_|\[\]<&]")
_RULE = re.compile(r"[ \t|:]*+-[-|: \t]*+")


def without_marks(text: str) -> str:
    return _MARK.sub(lambda mark: " " * len(mark[0]), text) if _MAY_MARK.search(text) else text


def plain(text: str) -> str:
    """The words alone, with one space between them. Offsets do not hold."""
    if _MAY_MARK.search(text):
        text = _MARK.sub(lambda mark: "" if mark[0][0] in "*_`~" else " ", text)
    return " ".join(text.split())


def blanked(text: str, spans: Sequence[tuple[int, int]], filler: str = " ") -> str:
    """The text with spaces in place of these stretches."""
    if not spans:
        return text
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start < end:
            pieces += [text[done:start], filler * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def cut_out(text: str, spans: Sequence[tuple[int, int]], edge: str) -> str:
    """As `blanked`, with a break at both ends of each stretch, so that no sentence runs through it."""
    ends = [(at, at + 1) for start, end in spans for at in (start, end - 1)]
    return blanked(blanked(text, spans), ends, edge)


def is_table_rule(line: str) -> bool:
    """Whether this is the line of dashes under a Markdown table's header."""
    return "|" in line and _RULE.fullmatch(line.rstrip()) is not None
