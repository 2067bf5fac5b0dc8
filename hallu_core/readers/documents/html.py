"""A web page as the text that a reader sees, with its headings, lists and tables as Markdown."""

import re
from collections import Counter
from dataclasses import dataclass
from html import unescape

from hallu_core.limits import MAX_NESTING, too_deep
from hallu_core.readers.documents.boxes import EMPTY, TICKED, spell_boxes
from hallu_core.readers.documents.html_counters import NUMBER_STYLES, Counters
from hallu_core.readers.documents.html_styles import StyleSheet, effect_of, names_of, numbering_of
from hallu_core.readers.documents.html_tables import DEPTH, RANK, Cell, TableWriter
from hallu_core.readers.documents.markdown import INDENT, list_number, struck_out, superscript

# The standard library's parser takes quadratic time on unclosed tags in the versions that we support,
# and its reading of broken markup differs between them. Here a tag that never closes ends the page.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"""
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_RAW = frozenset({"script", "style", "noscript", "iframe"})
_UNSEEN = frozenset({"template", "datalist", "rp", "rt", "desc", "xml"})
_STRUCK = frozenset({"del", "s", "strike"})
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS.union(
    """
    address article aside blockquote body caption details div dl fieldset figcaption figure footer form header
    hr legend main nav ol p pre section summary table title ul
    """.split()  # noqa: SIM905
)
_LIST_STYLES = NUMBER_STYLES | {"none": ""}
#: Each is a box of its own within the line.
_CONTROLS = frozenset({"button", "select", "textarea"})
_LINES = frozenset({"br", "li", "dt", "dd", "tr"})
#: Values of `display`: those that make a block, and those that make a box of each child.
_AS_BLOCK = ("block", "flow-root", "list-item", "flex", "grid", "table", "table-row", "table-caption")
_OF_BOXES = ("flex", "inline-flex", "grid", "inline-grid")
#: Two boxes in a line may still make one figure, as "$", "9" and ".99" do.
_ONE_FIGURE = re.compile(r"[$€£¥₹(]\d|\d[.,%)]|[.,]\d")
_UNTYPED = ("hidden", "password", "submit", "button", "reset", "image", "file")
_DEEPEST_LIST = 9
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
class _List:
    #: Its first number, as `list_number` takes it; empty for bullets.
    style: str
    count: int
    step: int


class _Page:
    def __init__(self, name: str, styles: StyleSheet) -> None:
        self._name, self._styles = name, styles
        #: Each open element's tag and `names_of`.
        self._open: list[tuple[str, set[str]]] = []
        self._open_names = Counter[str]()
        #: The `display` of open elements that a style sets it for, by their depth.
        self._displays: dict[int, str] = {}
        #: Whether the edge of a box has been passed since the last text, and that text's last character.
        self._at_edge, self._last = False, ""
        self._hidden_from: int | None = None
        #: Where text goes: the page, and above it each open cell.
        self._outputs: list[list[str]] = [[]]
        self._tables: list[list[list[Cell]]] = []
        self._table_writer = TableWriter(name)
        self._lists: list[_List] = []
        self._counters = Counters()
        #: A heading's or an item's marker, which waits for the first text in it.
        self._marker = ""
        self.has_struck_text = False

    def start(self, tag: str, attributes: dict[str, str], closed: bool) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._close()
        names = names_of(tag, attributes)
        seen = self._hidden_from is None and not self._hides(tag, attributes, names)
        if self._hidden_from is None:
            self._break(tag)
        display = self._styles.display(names, self._open_names, attributes.get("style", "")) if seen else ""
        if seen:
            self._edge(tag, display)
        if seen and tag == "input":
            self.write(_typed(attributes))
        if tag in _VOID or closed:
            return
        if seen:
            declared = self._styles.numbering(names, self._open_names) | numbering_of(
                attributes.get("style", "")
            )
            self._mark(tag, attributes, declared)
            tag = self._shape_table(tag, attributes)
        elif self._hidden_from is None:
            self._hidden_from = len(self._open)
        if display:
            self._displays[len(self._open)] = display
        self._open.append((tag, names | {tag}))
        self._open_names.update(self._open[-1][1])

    def _break(self, tag: str) -> None:
        if tag in _CONTROLS or (tag == "br" and not _HEADINGS.isdisjoint(self._open_names)):
            self._outputs[-1].append(" ")
        else:
            self._outputs[-1].append("\n\n" if tag in _BLOCKS else "\n" if tag in _LINES else "")

    def _edge(self, tag: str, display: str) -> None:
        """Sets apart an element that only a style makes a box of, at its start and at its end."""
        if tag in _BLOCKS or tag in _LINES:
            return
        if display in _AS_BLOCK:
            self._outputs[-1].append("\n\n" if _HEADINGS.isdisjoint(self._open_names) else " ")
        elif display == "table-cell" or self._displays.get(len(self._open) - 1) in _OF_BOXES:
            self._at_edge = True

    def _hides(self, tag: str, attributes: dict[str, str], names: set[str]) -> bool:
        # A page that hides its whole body shows it again with a script.
        if tag in ("html", "body"):
            return False
        own = effect_of(attributes["style"]) if "style" in attributes else None
        effects = self._styles.effects(names, self._open_names) | {own}
        if tag in _STRUCK or "struck" in effects:
            self.has_struck_text = True
            return True
        unchosen = tag == "option" and "selected" not in attributes
        unopened = tag == "dialog" and "open" not in attributes
        styled = own == "hidden" or ("hidden" in effects and "shown" not in effects)
        return tag in _UNSEEN or "hidden" in attributes or unchosen or unopened or styled

    def _mark(self, tag: str, attributes: dict[str, str], declared: dict[str, str]) -> None:
        counted = self._counters.count(tag, declared, len(self._open))
        if counted and tag != "li":
            self._marker = f"{counted} "
        if tag in _HEADINGS:
            self._marker = f"{RANK * int(tag[1])} {self._marker.lstrip(DEPTH + RANK + '- ')}"
        elif tag in ("ol", "ul"):
            self._lists.append(_new_list(tag, attributes, declared.get("list-style", "")))
        elif tag == "li":
            items = self._lists[-1] if self._lists else _List("", 0, 1)
            items.count = _integer(attributes.get("value", ""), items.count + items.step)
            label = counted or (f"{list_number(items.count, items.style)}." if items.style else "-")
            self._marker = f"{DEPTH * min(len(self._lists) - 1, _DEEPEST_LIST)}{label} "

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
            self._tables[-1][-1].append(Cell.of(attributes))
            self._outputs.append(self._tables[-1][-1][-1].pieces)
        return tag

    def end(self, tag: str) -> None:
        while tag in self._open_names and self._close() != tag:
            pass

    def _close(self) -> str:
        tag, names = self._open.pop()
        for name in names:
            self._open_names[name] -= 1
            if not self._open_names[name]:
                del self._open_names[name]
        if self._hidden_from is None:
            self._close_seen(tag)
            self._edge(tag, self._displays.pop(len(self._open), ""))
        elif len(self._open) == self._hidden_from:
            self._hidden_from = None
            # A cell that is struck out still holds its column.
            if tag in ("td", "th") and self._tables:
                self._tables[-1][-1].append(Cell(1, 1))
        return tag

    def _close_seen(self, tag: str) -> None:
        if tag == "li" or tag in _HEADINGS:
            self._marker = ""
        if tag in ("ol", "ul"):
            self._lists.pop()
        if tag in ("td", "th"):
            self._outputs.pop()
        elif tag == "table":
            self._outputs[-1] += [self._table_writer.text(self._tables.pop()), "\n\n"]
        elif tag in _BLOCKS or tag in _CONTROLS:
            self._outputs[-1].append("\n\n" if tag in _BLOCKS else " ")

    def write(self, source: str) -> None:
        if not source or self._hidden_from is not None:
            return
        text = unescape(re.sub(r"&#\d{9,}", "\ufffd", source))
        if "pre" not in self._open_names:
            text = re.sub(r"\s+", " ", text)
        if "sup" in self._open_names and "[" not in text:
            text = superscript(text)
        if self._at_edge and not _ONE_FIGURE.match(self._last + text[:1]):
            text = f" {text}"
        self._at_edge, self._last = False, text[-1:]
        if self._marker and text.strip():
            text, self._marker = self._marker + text, ""
        self._outputs[-1].append(text)

    def finish(self) -> str:
        while self._open:
            self._close()
        lines = (spell_boxes(" ".join(line.split())) for line in "".join(self._outputs[0]).split("\n"))
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
        return text.replace(RANK, "#").replace(DEPTH, INDENT)


def _new_list(tag: str, attributes: dict[str, str], list_style: str) -> _List:
    styled = (_LIST_STYLES[word] for word in list_style.split() if word in _LIST_STYLES)
    style = next(styled, attributes.get("type", "1")[:1] or "1")
    # A reversed list with no start counts down from its length, which is not yet known.
    numbered = tag == "ol" and ("reversed" not in attributes or "start" in attributes)
    step = -1 if "reversed" in attributes else 1
    return _List(style if numbered else "", _integer(attributes.get("start", ""), 1) - step, step)


def _integer(value: str, otherwise: int) -> int:
    return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else otherwise


def _typed(attributes: dict[str, str]) -> str:
    """What an <input> shows."""
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return f" {TICKED if 'checked' in attributes else EMPTY} "
    return "" if kind in _UNTYPED else f" {attributes.get('value', '')} "


def html_text(source: str, name: str) -> tuple[str, list[str]]:
    """The text, and a warning if some of it is struck out."""
    source = source.replace(RANK, "").replace(DEPTH, "")
    page = _Page(name, StyleSheet(source))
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
    return page.finish(), [struck_out(name)] if page.has_struck_text else []
