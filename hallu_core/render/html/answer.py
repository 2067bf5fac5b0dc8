"""An answer drawn as Markdown, with its claims marked in place.

Marks go round runs of text and not round elements, so a claim may hold or cut across any inline markup.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup

from hallu_core.claims import Claim
from hallu_core.conversations import Said
from hallu_core.render.html.conversation import message_html
from hallu_core.render.html.markup import Content, Medium, h, join
from hallu_core.render.html.runs import Cursor, Run, parser, runs_between
from hallu_core.render.wording import standing_of
from hallu_core.report import Report

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_BLOCK_MARKS = re.compile(r"^[ \t]*+(?:[#>|=_*+-]|```|~~~|\d++[.)]\s)|\||\r", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t]*+\n))*+")
_LINE_END = re.compile(r"\r\n?|\n")
#: The answer stands under a heading of the third level.
_FIRST_LEVEL = 4


def answer_html(report: Report, medium: Medium, hooks: bool = False) -> Markup:
    """With `hooks`, each claim has the page's test hook, once."""
    text = report.text or ""
    marks = _Marks(report, medium, hooks)

    def message(said: Said) -> Markup:
        words = h("p", text[said.start : said.end], dir="auto")
        drawn = _markdown(text, said.start, said.end, marks) if said.role == "assistant" else words
        opens = said.source if hooks and said.role != "user" else None
        return message_html(said.role, said.speaker, drawn, said.failed, opens)

    drawn = join(map(message, report.messages)) if report.messages else _markdown(text, 0, len(text), marks)
    return h("div", drawn, marks.left_over(), class_="marked")


def _markdown(text: str, start: int, end: int, marks: "_Marks") -> Markup:
    written = text[start:end]
    if _BLOCK_MARKS.search(written):
        from markdown_it.tree import SyntaxTreeNode

        return _Drawing(text, start, end, marks).children(SyntaxTreeNode(parser(inline=False).parse(written)))
    found = _PARAGRAPH.finditer(text, start, start + len(written.rstrip()))
    return join(h("p", marks.around(runs_between(text, *each.span())), dir="auto") for each in found)


def claim_words(claim: Claim) -> Markup:
    """The claim alone, with the words at fault marked."""
    runs = runs_between(claim.text, 0, len(claim.text))
    moved = (Run(run.start + claim.start, run.end + claim.start, run.text, run.tags) for run in runs)
    return _with_cues(moved, claim)


def _with_cues(runs: Iterable[Run], claim: Claim) -> Markup:
    cues = claim.cues if claim.flagged or claim.worth_a_look else ()
    edges = [edge for cue in cues for edge in (cue.start, cue.end)]
    return join(
        piece.styled(
            h("mark", piece.text)
            if any(cue.start < piece.end and piece.start < cue.end for cue in cues)
            else piece.text
        )
        for run in runs
        for piece in run.cut(edges)
    )


class _Marks:
    """Puts marks round the runs of each claim. One that spans blocks has its hooks on its first piece."""

    def __init__(self, report: Report, medium: Medium, hooks: bool) -> None:
        self._report, self._medium, self._hooks = report, medium, hooks
        self._order = sorted(range(len(report.claims)), key=lambda n: report.claims[n].start)
        self._starts = [report.claims[n].start for n in self._order]
        self._edges = sorted({edge for claim in report.claims for edge in (claim.start, claim.end)})
        self._placed: set[int] = set()

    def around(self, runs: Iterable[Run]) -> Markup:
        edges = self._edges
        pieces = (
            piece
            for run in runs
            for piece in run.cut(edges[bisect_right(edges, run.start) : bisect_right(edges, run.end)])
        )
        return join(
            (run.styled(run.text) for run in own) if n is None else self._mark(n, own)
            for n, own in groupby(pieces, self._owner)
        )

    def left_over(self) -> Iterator[Markup]:
        """Claims that share their words with another, or whose words Markdown does not show."""
        for n, claim in enumerate(self._report.claims):
            if n not in self._placed:
                mark = self._mark(n, [Run(claim.start, claim.end, claim.text)])
                yield h("p", mark, dir="auto", hidden=claim.verdict == "skipped")

    def _owner(self, run: Run) -> int | None:
        at = bisect_right(self._starts, run.start) - 1
        return self._order[at] if at >= 0 and run.start < self._report.claims[self._order[at]].end else None

    def _mark(self, n: int, runs: Iterable[Run]) -> Markup:
        claim = self._report.claims[n]
        standing = standing_of(claim, self._report)
        first = n not in self._placed
        self._placed.add(n)
        hooked, pressed = first and self._hooks, first and self._medium == "page"
        return h(
            "span",
            _with_cues(runs, claim),
            class_=f"claim {standing.name}",
            id=f"claim-{n}" if hooked else None,
            title=standing.words,
            data_claim=n,
            data_sign=standing.sign if claim.flagged or claim.worth_a_look or claim.ruled else None,
            data_verdict=claim.verdict if hooked else None,
            data_testid="claim" if hooked else None,
            role="button" if pressed else None,
            tabindex=0 if pressed else None,
        )


class _Drawing:
    """Walks Markdown's blocks, with a cursor that follows in the text as written."""

    def __init__(self, text: str, start: int, end: int, marks: _Marks) -> None:
        self._marks = marks
        self._lines = [start, *(found.end() for found in _LINE_END.finditer(text, start, end)), end]
        self._cursor = Cursor(text, start, end)
        self._headings: list[str] = []

    def children(self, node: "SyntaxTreeNode") -> Markup:
        return join([self._node(child) for child in node.children])

    def _node(self, node: "SyntaxTreeNode") -> Content:
        cursor = self._cursor
        if node.map:
            cursor.at, cursor.end = max(cursor.at, self._lines[node.map[0]]), self._lines[node.map[1]]
        match node.type:
            case "inline":
                return self._marks.around(cursor.inline(node.content))
            case "fence":
                cursor.take(node.markup + node.info)
                lines = cursor.verbatim(node.content.rstrip("\n"))
                return h("pre", h("code", self._marks.around(lines)))
            case "hr":
                return Markup("<hr>")
            case "heading":
                return h(self._level(node.tag), self.children(node), dir="auto") if _says(node) else None
            case "list_item":
                cursor.take(node.info + node.markup)
                return h("li", self.children(node))
            case "table":
                table = h("table", self.children(node))
                return h("div", table, class_="scrolls", tabindex=0, role="group", aria_label="A table")
            case "tr":
                return h("tr", self.children(node), self._extra_cells())
            case "th" | "td":
                return self._cell(node)
        return h(node.tag, self.children(node), start=node.attrs.get("start"), dir="auto")

    def _cell(self, node: "SyntaxTreeNode") -> Markup:
        right = "right" in str(node.attrs.get("style"))
        heads = node.tag == "th" and _says(node)
        scope, class_ = "col" if heads else None, "numeric" if right else None
        return h("th" if heads else "td", self.children(node), scope=scope, class_=class_)

    def _extra_cells(self) -> Iterator[Markup]:
        """Markdown drops the cells that a row has beyond its header's."""
        cursor = self._cursor
        for cell in cursor.text[cursor.at : cursor.end].split("|")[1:]:
            if cell.strip():
                yield h("td", self._marks.around(cursor.inline(cell.strip())))

    def _level(self, tag: str) -> str:
        """Levels follow on from the page's own, and skip none."""
        self._headings = [*(above for above in self._headings if above < tag), tag]
        return f"h{min(_FIRST_LEVEL + len(self._headings) - 1, 6)}"


def _says(node: "SyntaxTreeNode") -> bool:
    return any(child.content for child in node.children)
