"""A PowerPoint file by slide: its title, text, tables, the figures behind its charts, and its notes."""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hallu_core.documents import Part
from hallu_core.limits import check_page_count, check_text_length
from hallu_core.readers.documents.boxes import spell_boxes
from hallu_core.readers.documents.markdown import (
    INDENT,
    MAX_SPAN,
    heading,
    list_number,
    printed_table,
    struck_out,
    superscript,
)
from hallu_core.readers.documents.number_formats import shown_value
from hallu_core.readers.documents.slide_cards import Box, Card, card_blocks
from hallu_core.readers.documents.slide_frames import (
    Frame,
    out_of_group,
    own_frame,
    placeholder_frames,
    placeholder_of,
)
from hallu_core.readers.documents.slide_layout import arranged
from hallu_core.readers.office import check_package, member_tree

_TITLES = ("title", "ctrTitle")
_IN_THE_MARGIN = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_NUMBER_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
#: Of a merged cell. A longer text would let a small file multiply itself.
_LONGEST_COPY = 200
_BRACKETS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read_slides(package: zipfile.ZipFile, name: str) -> tuple[list[Part], list[str]]:
    """The parts, and warnings about what was not read. A hidden slide keeps its number."""
    check_package(package, name)
    deck = _Member(package, "ppt/presentation.xml", name)
    listed = deck.root.findall("{*}sldIdLst/{*}sldId")
    check_page_count(len(listed), name)
    first = int(deck.root.get("firstSlideNum", 1))
    parts, length = [], 0
    warnings: dict[str, None] = {}
    layouts: dict[str, _Layout] = {}
    for number, path in enumerate(dict.fromkeys(deck.target(entry, "id") for entry in listed), 1):
        slide = _Member(package, path, name)
        if slide.root.get("show") in ("0", "false"):
            warnings[f"{name} has hidden slides, which were not read."] = None
            continue
        warnings |= dict.fromkeys(_unread(slide.root, name))
        texts = {f"slide {number}": _slide_text(slide, _layout_of(slide, layouts))}
        for notes in slide.related("notesSlide"):
            texts[f"slide {number}, notes"] = "\n\n".join(_blocks(notes.root, notes, listed=False))
        length += sum(map(len, texts.values()))
        check_text_length(length, name)
        parts += [Part(text, place, number, str(number + first - 1)) for place, text in texts.items() if text]
    return parts, list(warnings)


class _Member:
    """One XML file of the package, and the files that it points to."""

    def __init__(self, package: zipfile.ZipFile, path: str, name: str) -> None:
        self._package, self._name = package, name
        self._folder, file = posixpath.split(path)
        self.root = member_tree(package, package.getinfo(path).filename, name)
        links = member_tree(package, f"{self._folder}/_rels/{file}.rels", name)
        self._links = {link.get("Id"): link for link in links}
        self._opened: set[str] = set()

    def target(self, element: Element, key: str) -> str:
        """The path that the element's `r:key` points to."""
        ids = [value for qualified, value in element.items() if qualified.endswith("}" + key)]
        return self._path(self._links[ids[0]])

    def opened_once(self, element: Element, key: str) -> Element:
        """The file that the element points to. It is empty a second time, so a slide cannot multiply it."""
        path = self.target(element, key)
        tree = Element("again") if path in self._opened else member_tree(self._package, path, self._name)
        self._opened.add(path)
        return tree

    def related(self, kind: str) -> list["_Member"]:
        return [_Member(self._package, path, self._name) for path in [self.path_of(kind)] if path]

    def path_of(self, kind: str) -> str:
        """Of the first related file of this kind. It is empty if there is none."""
        links = (link for link in self._links.values() if link.get("Type", "").endswith("/" + kind))
        return next(map(self._path, links), "")

    def _path(self, link: Element) -> str:
        return posixpath.normpath(posixpath.join(self._folder, link.get("Target", ""))).lstrip("/")


class _Layout(NamedTuple):
    """What a slide's placeholders inherit, by their index."""

    frames: dict[str, Frame]
    unbulleted: set[str]


def _layout_of(slide: _Member, known: dict[str, _Layout]) -> _Layout:
    path = slide.path_of("slideLayout")
    if path not in known:
        known[path] = _Layout({}, set())
        for layout in slide.related("slideLayout"):
            masters = (master.root for master in layout.related("slideMaster"))
            plain = layout.root.iterfind(".//{*}lvl1pPr/{*}buNone/../../../..")
            marks = (mark.get("idx", "0") for mark in map(placeholder_of, plain) if mark is not None)
            known[path] = _Layout(placeholder_frames(layout.root, masters), set(marks))
    return known[path]


def _unread(slide: Element, name: str) -> Iterator[str]:
    if slide.find(".//{*}pic") is not None or slide.find(".//{*}oleObj") is not None:
        yield f"{name} has pictures or embedded files. Any text or figures in them were not read."
    if any(_is_struck(run) for run in slide.iterfind(".//{*}r")):
        yield struck_out(name)


def _slide_text(slide: _Member, layout: _Layout) -> str:
    titles = (shape for shape in slide.root.iterfind(".//{*}sp") if _role(shape) in _TITLES)
    title = " ".join(_plain(shape) for shape in titles).strip()
    shapes = list(_shapes(slide.root, slide, layout))
    cards = arranged([Box(frame, lines, style) for frame, lines, style in shapes if frame])
    cards += [Card("", lines) for frame, lines, _ in shapes if not frame]
    # Without a heading of its own, a slide would stand under the title of the one before.
    top = heading(title or "Untitled", 1)
    return "\n\n".join([top, *card_blocks(cards, top)]) if title or cards else ""


def _shapes(
    parent: Element, slide: _Member, layout: _Layout
) -> Iterator[tuple[Frame | None, tuple[str, ...], tuple[str, ...]]]:
    """Each shape that has text, as the fields of a `Box`."""
    for child in parent:
        tag = child.tag.rpartition("}")[2]
        if tag in ("sp", "graphicFrame", "tbl", "chart", "relIds"):
            mark = placeholder_of(child)
            index = "" if mark is None else mark.get("idx", "0")
            if text := "\n\n".join(_blocks([child], slide, listed=index not in layout.unbulleted)):
                run = next(child.iterfind(".//{*}r"), child)
                style = _setting(run, "sz"), _setting(run, "b")
                lines = tuple(re.split(r"\n{2,}", text.strip("\n")))
                yield own_frame(child) or layout.frames.get(index), lines, style
        elif tag != "Fallback":
            for frame, lines, own in _shapes(child, slide, layout):
                yield frame and out_of_group(frame, child), lines, own


def _blocks(parent: Iterable[Element], member: _Member, listed: bool) -> Iterator[str]:
    """`listed` says whether text in the main placeholder has bullets unless it says otherwise."""
    for child in parent:
        tag, text = child.tag.rpartition("}")[2], ""
        if tag == "sp":
            role = _role(child)
            text = (
                "" if role in _TITLES + _IN_THE_MARGIN else _body(child, listed and role in ("body", "obj"))
            )
        elif tag == "tbl":
            text = printed_table(_grid(child))
        elif tag == "chart":
            text = _chart(member.opened_once(child, "id"))
        elif tag == "relIds":
            text = _body(member.opened_once(child, "dm"), bulleted=True)
        elif tag != "Fallback":
            yield from _blocks(child, member, listed)
        if text:
            yield text


def _role(shape: Element) -> str | None:
    placeholder = placeholder_of(shape)
    return None if placeholder is None else placeholder.get("type", "obj")


def _body(shape: Element, bulleted: bool) -> str:
    lines = []
    counts: dict[int, int] = {}
    for paragraph in shape.iterfind(".//{*}p"):
        if not (text := _text(paragraph)):
            continue
        settings = next(paragraph.iterfind("{*}pPr"), Element("pPr"))
        depth = min(int(settings.get("lvl", 0)), 8)
        numbered = settings.find("{*}buAutoNum")
        counts = {at: count for at, count in counts.items() if at < depth + (numbered is not None)}
        if numbered is not None:
            counts[depth] = counts.get(depth, int(numbered.get("startAt", 1)) - 1) + 1
            text = f"{INDENT * depth}{_label(counts[depth], numbered.get('type', ''))} {text}"
        elif settings.find("{*}buChar") is not None or (bulleted and settings.find("{*}buNone") is None):
            text = f"{INDENT * depth}- {text}"
        lines.append(spell_boxes(text))
    return "\n\n".join(lines)


def _label(number: int, scheme: str) -> str:
    """`scheme` is such as "alphaLcParenR"."""
    brackets = next((form for ending, form in _BRACKETS.items() if scheme.endswith(ending)), "{}.")
    return brackets.format(list_number(number, _NUMBER_STYLES.get(scheme[:7], "1")))


def _text(paragraph: Element) -> str:
    pieces = []
    for run in paragraph:
        text = " " if run.tag.endswith("}br") else run.findtext("{*}t", "")
        raised = re.match("[1-9]", _setting(run, "baseline"))
        pieces.append("" if _is_struck(run) else superscript(text) if raised else text)
    return " ".join("".join(pieces).split())


def _is_struck(run: Element) -> bool:
    return _setting(run, "strike") not in ("", "noStrike")


def _setting(run: Element, key: str) -> str:
    return next((settings.get(key, "") for settings in run.iterfind("{*}rPr")), "")


def _plain(element: Element) -> str:
    return " ".join(map(_text, element.iterfind(".//{*}p")))


def _grid(table: Element) -> list[list[str]]:
    """A merged cell is repeated, so that each row stands as a fact by itself."""
    grid: list[list[str]] = [[]]
    for row in table.iterfind("{*}tr"):
        above, cells = grid[-1], list[str]()
        for cell in row.iterfind("{*}tc"):
            if cell.get("vMerge") in ("1", "true") and len(cells) < len(above):
                cells.append(above[len(cells)][:_LONGEST_COPY])
            else:
                across = cell.get("hMerge") in ("1", "true") and cells
                cells.append(cells[-1][:_LONGEST_COPY] if across else _plain(cell))
        grid.append(cells)
    return grid


def _chart(chart: Element) -> str:
    """The figures saved with a chart, as a table with a column for each series."""
    series = chart.findall(".//{*}ser")[:MAX_SPAN]
    columns = [_points(each, "val") or _points(each, "yVal") for each in series]
    labels = next(
        (points for each in series if (points := _points(each, "cat") or _points(each, "xVal"))), {}
    )
    header = ["", *(each.findtext("{*}tx//{*}v") or "Value" for each in series)]
    rows = [[label, *(column.get(at, "") for column in columns)] for at, label in labels.items()]
    title = " ".join(map(_plain, chart.iterfind("{*}chart/{*}title")))
    return "\n\n".join(filter(None, (title, printed_table([header, *rows]) if rows else "")))


def _points(series: Element, axis: str) -> dict[str, str]:
    """Each point as its number format shows it, by its index."""
    code = series.findtext(f"{{*}}{axis}//{{*}}formatCode")
    points: dict[str, str] = {}
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        text = point.findtext("{*}v", "")
        if code and re.fullmatch(r"-?\d+\.?\d*(?:E[-+]?\d+)?", text, re.IGNORECASE):
            text = shown_value(float(text), point.get("formatCode", code))
        points.setdefault(point.get("idx", ""), text)
    return points
