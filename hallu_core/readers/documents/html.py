"""A web page as the text that a reader sees, with tables as Markdown."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html import unescape

from hallu_core.limits import MAX_NESTING, check_text_length, too_deep
from hallu_core.readers.documents.html_styles import hidden_selectors, hides
from hallu_core.readers.documents.markdown import MAX_SPAN, markdown_table, superscript

# The standard library's parser takes quadratic time on unclosed tags in the versions that we support,
# and its reading of broken markup differs between them. Here a tag that never closes ends the page.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"""
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_RAW = frozenset({"script", "style", "noscript", "iframe"})
_UNSEEN = frozenset({"template", "datalist", "del", "rp", "rt", "desc", "xml"})
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "details",
        "div",
        "dl",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "title",
        "ul",
    ]
)
_LINES = frozenset({"br", "li", "dt", "dd", "option", "tr"})
#: Elements whose end tag may be left out, with the start tags that then end them.
_ENDED_BY = {
    "p": _BLOCKS | {"li", "dt", "dd", "td", "th", "tr"},
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "option": {"option"},
    "td": {"td", "th", "tr", "tbody", "tfoot"},
    "th": {"td", "th", "tr", "tbody", "tfoot"},
    "tr": {"tr", "tbody", "tfoot"},
}


@dataclass(slots=True)
class _Cell:
    across: int
    down: int
    pieces: list[str] = field(default_factory=list)


class _Page:
    def __init__(self, name: str, hidden: set[str]) -> None:
        self._name = name
        self._hidden_selectors = hidden
        self._open: list[str] = []
        self._open_counts = Counter[str]()
        self._hidden_from: int | None = None
        #: Where text goes: the page, and above it each open cell.
        self._outputs: list[list[str]] = [[]]
        self._tables: list[list[list[_Cell]]] = []
        self._copied = 0

    def start(self, tag: str, attributes: dict[str, str], closed: bool) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1], ()):
            self._close()
        if self._hidden_from is None:
            self._outputs[-1].append("\n\n" if tag in _BLOCKS else "\n" if tag in _LINES else "")
        if tag in _VOID or closed:
            return
        if self._hidden_from is None and self._hides(tag, attributes):
            self._hidden_from = len(self._open)
        if self._hidden_from is None:
            tag = self._shape_table(tag, attributes)
        self._open.append(tag)
        self._open_counts[tag] += 1

    def _hides(self, tag: str, attributes: dict[str, str]) -> bool:
        # A page that hides its whole body shows it again with a script.
        if tag in ("html", "body"):
            return False
        selectors = [f".{name}" for name in attributes.get("class", "").split()] + [
            f"#{attributes.get('id')}"
        ]
        return (
            tag in _UNSEEN
            or "hidden" in attributes
            or hides(attributes.get("style", ""))
            or not self._hidden_selectors.isdisjoint(selectors)
        )

    def _shape_table(self, tag: str, attributes: dict[str, str]) -> str:
        """Returns the tag to keep open: a cell that has no table counts as a plain block."""
        if tag == "table":
            if len(self._tables) >= MAX_NESTING:
                raise too_deep(self._name)
            self._tables.append([[]])
        elif tag in ("tr", "td", "th") and not self._tables:
            return "div"
        elif tag == "tr":
            self._tables[-1].append([])
        elif tag in ("td", "th"):
            cell = _Cell(_span(attributes.get("colspan", "")), _span(attributes.get("rowspan", "")))
            self._tables[-1][-1].append(cell)
            self._outputs.append(cell.pieces)
        return tag

    def end(self, tag: str) -> None:
        if self._open_counts[tag]:
            while self._close() != tag:
                pass

    def _close(self) -> str:
        tag = self._open.pop()
        self._open_counts[tag] -= 1
        if self._hidden_from is not None:
            if len(self._open) == self._hidden_from:
                self._hidden_from = None
        elif tag in ("td", "th"):
            self._outputs.pop()
        elif tag == "table":
            self._outputs[-1] += [self._table_text(self._tables.pop()), "\n\n"]
        elif tag in _BLOCKS:
            self._outputs[-1].append("\n\n")
        return tag

    def _table_text(self, rows: list[list[_Cell]]) -> str:
        texts = [["".join(cell.pieces) for cell in row] for row in rows]
        # A table that holds a table, or has one column, only lays the page out.
        if max(map(len, texts)) < 2 or any("\n| --- |" in text for row in texts for text in row):
            return "\n\n".join(text for row in texts for text in row)
        above: dict[int, tuple[str, int]] = {}
        return markdown_table(self._spread(row, above) for row in rows if row)

    def _spread(self, row: list[_Cell], above: dict[int, tuple[str, int]]) -> list[str]:
        """Repeat merged cells, so each row stands as a fact. `above` is (text, rows left) by column."""
        texts: list[str] = []

        def fill_from_above() -> None:
            while len(texts) in above:
                text, left = above.pop(len(texts))
                if left > 1:
                    above[len(texts)] = (text, left - 1)
                self._place(text, texts)

        # A lone cell across a row is a heading, and is not repeated.
        heading = len(row) == 1 and not above
        for cell in row:
            fill_from_above()
            for text in ["".join(cell.pieces)] * (1 if heading else cell.across):
                if cell.down > 1:
                    above[len(texts)] = (text, cell.down - 1)
                self._place(text, texts)
        fill_from_above()
        return texts

    def _place(self, text: str, texts: list[str]) -> None:
        self._copied += len(text) + len(" | ")
        check_text_length(self._copied, self._name)
        texts.append(text)

    def write(self, source: str) -> None:
        if not source or self._hidden_from is not None:
            return
        text = unescape(re.sub(r"&#\d{9,}", "\ufffd", source))
        if not self._open_counts["pre"]:
            text = re.sub(r"\s+", " ", text)
        self._outputs[-1].append(superscript(text) if self._open_counts["sup"] and "[" not in text else text)

    def finish(self) -> str:
        while self._open:
            self._close()
        lines = (" ".join(line.split()) for line in "".join(self._outputs[0]).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _span(value: str) -> int:
    return min(max(int(value), 1), MAX_SPAN) if re.fullmatch(r"[0-9]{1,4}", value) else 1


def html_text(source: str, name: str) -> str:
    page = _Page(name, hidden_selectors(source))
    position = 0
    while markup := _MARKUP.search(source, position):
        page.write(source[position : markup.start()])
        position = markup.end()
        closing, tag, rest = markup[1], (markup[2] or "").lower(), markup[3]
        if closing:
            page.end(tag)
        elif tag in _RAW and not rest.endswith("/"):
            end = re.compile(f"</{tag}", re.IGNORECASE).search(source, position)
            position = end.start() if end else len(source)
        elif tag:
            attributes = {key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(rest)}
            page.start(tag, attributes, closed=rest.endswith("/"))
    page.write(source[position:])
    return page.finish()
