"""A result as CommonMark with GitHub's tables, in which no text becomes markup, a link or a template."""

import re
from collections.abc import Iterable

from hallu_core.render.controls import one_line
from hallu_core.render.outline import Block, Grid, Heading, Items, Paragraph, outline
from hallu_core.report import Result

# Entities rather than backslashes, because site generators read tags and templates before they read Markdown.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "{": "&#123;", "}": "&#125;", "`": "&#96;"}
_TOKENS = re.compile(r"(?P<word>[^\s&<>{}`\\|\[\]()“”]+)|\]\(|\S")
_MARKUP = re.compile(r"[\\|\[\]*_~#$]")
_ADDRESS = re.compile(r"://|www\.|@\w", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|^[-+=:])")


def to_markdown(result: Result) -> str:
    """The whole record, with Prove it."""
    return "\n\n".join(map(_draw, outline(result, prove=True))) + "\n"


def _draw(block: Block) -> str:
    match block:
        case Heading(text, level):
            # The page that it is pasted into has its own title.
            return f"{'#' * (level + 1)} {_escape(text)}"
        case Paragraph(text, lead):
            return f"**{_escape(lead)}** {_escape(text)}" if lead else _escape(text)
        case Items(lines):
            return "\n".join(f"- {_escape(line)}" for line in lines)
        case Grid(header, rows, numeric):
            rule = _row("---:" if right else "---" for right in numeric)
            return "\n".join([_row(map(_escape, header)), rule, *(_row(map(_escape, row)) for row in rows)])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escape(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _TOKENS.sub(_escape_token, one_line(text)))


def _escape_token(token: re.Match[str]) -> str:
    text = token[0]
    if token["word"] and _ADDRESS.search(text):
        # GitHub links addresses and notifies @names even when they are escaped, but not inside code.
        address = text.rstrip(".,;:!?")
        return f"`{address}`{text[len(address) :]}"
    if text == "](":
        return r"\]\("
    return _ENTITIES.get(text) or _MARKUP.sub(r"\\\g<0>", text)
