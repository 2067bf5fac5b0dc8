"""A Word file (ECMA-376) as headings, paragraphs, tables, text boxes, notes, headers and footers.

It reads the text as it would stand with all tracked changes accepted, and with the numbers that Word gives
to clauses. Hidden text, struck-out text and comments are left out.
"""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field

from hallu_core.documents import Part
from hallu_core.limits import check_text_length
from hallu_core.readers.documents.boxes import EMPTY, TICKED, dingbat, spell_boxes
from hallu_core.readers.documents.markdown import (
    INDENT,
    MAX_SPAN,
    heading,
    printed_table,
    struck_out,
    superscript,
)
from hallu_core.readers.documents.symbols import symbol
from hallu_core.readers.documents.word_styles import SETTINGS, Settings, Styles, is_on
from hallu_core.readers.office import attribute, check_package, parse_member, xml_parser

# A drawing is stored twice, and `Fallback` is the copy for old programs. `*Change` holds former formatting.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange", "trPrChange", "tcPrChange"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_STRUCK_TEXT = "struck-out text"
_BODY_TEXT_LEVEL = 9
#: In words. Contracts set whole clauses in heading styles, for their numbers.
_LONGEST_HEADING = 12
#: In half-points. Less only evens out a line.
_LEAST_RISE = 6
_MEMBER = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_ORDER = ("document", "footnotes", "endnotes", "header", "footer")


@dataclass(slots=True)
class _Paragraph:
    pieces: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)
    #: Whether its end is a tracked deletion, so that it takes no number.
    deleted: bool = False


@dataclass(slots=True)
class _Cell:
    lines: list[str] = field(default_factory=list)
    span: int = 1
    continues_above: bool = False


class _Reader:
    """Follows the XML as it is parsed, since a tree of a long document takes gigabytes."""

    def __init__(self, name: str, styles: Styles) -> None:
        self.name, self._styles = name, styles
        #: (what it is, the id of the note that it stands in, its text)
        self.blocks: list[tuple[str, str, str]] = []
        #: For "footnote" and "endnote": each note's number by its id, in the order of their marks.
        self.note_numbers: dict[str, dict[str, int]] = {"footnote": {}, "endnote": {}}
        self.seen: set[str] = set()
        self._path: list[str] = []
        self._skip_below: int | None = None
        self._paragraphs: list[_Paragraph] = []
        self._tables: list[list[list[_Cell]]] = []
        self._run: Settings = {}
        #: The elements of the old-style form field that is open, with their values.
        self._field: list[tuple[str, str]] = []
        self._note = ""
        self._length = self._height = 0

    def read(self, package: zipfile.ZipFile, member: str) -> list[tuple[str, str, str]]:
        parser = xml_parser(self.name)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        self.blocks = []
        parse_member(parser, package, member)
        return self.blocks

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        tag = qualified.rpartition(" ")[2]
        parent = self._path[-1] if self._path else ""
        self._path.append(tag)
        if self._skip_below is not None:
            return
        self.seen.add(tag)
        if tag in _LEFT_OUT:
            # In a row's properties, the mark deletes the whole row.
            self._skip_below = len(self._path) - (2 if tag == "del" and parent == "trPr" else 0)
            if self._path[-3:] in (["pPr", "rPr", "del"], ["pPr", "rPr", "moveFrom"]):
                self._paragraphs[-1].deleted = True
        elif tag == "p":
            self._paragraphs.append(_Paragraph())
        elif tag == "r":
            self._run = dict(self._paragraphs[-1].settings) if self._paragraphs else {}
        elif tag in ("footnote", "endnote"):
            self._note = attribute(attributes, "id")
        elif tag in ("tbl", "tr", "tc", "gridSpan", "gridBefore", "vMerge"):
            self._shape_table(tag, attribute(attributes, "val"))
        else:
            self._mark_text(tag, parent, attributes)

    def _mark_text(self, tag: str, parent: str, attributes: dict[str, str]) -> None:
        value = attribute(attributes, "val")
        if parent == "r" and tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag in SETTINGS or tag in ("pStyle", "rStyle"):
            self._set(tag, value)
        elif tag == "sym":
            font, code = attribute(attributes, "font"), int(attribute(attributes, "char") or "20", 16)
            self._write(dingbat(font, code) or symbol(font, code) or "")
        elif parent == "f" and tag in ("num", "den"):
            # A fraction in an equation. A whole number may stand before it.
            self._write(" " if tag == "num" else "/")
        elif parent in ("checkBox", "ddList"):
            self._field.append((tag, value))
        elif tag in ("footnoteReference", "endnoteReference"):
            numbers = self.note_numbers[tag.removesuffix("Reference")]
            numbers.setdefault(attribute(attributes, "id"), len(numbers) + 1)

    def _set(self, tag: str, value: str) -> None:
        """A style is named before the settings that override it."""
        settings = self._styles.settings(value) if tag.endswith("Style") else {tag: value}
        if self._path[-3:-1] == ["r", "rPr"]:
            self._run |= settings
        elif self._paragraphs and self._path[-2] in ("pPr", "numPr"):
            self._paragraphs[-1].settings |= settings

    def _shape_table(self, tag: str, value: str) -> None:
        if tag == "tbl":
            self._tables.append([])
        elif tag == "tr":
            self._tables[-1].append([])
        elif tag == "tc":
            self._tables[-1][-1].append(_Cell())
        elif tag == "gridBefore":
            self._tables[-1][-1].extend(_Cell() for _ in range(min(int(value), MAX_SPAN)))
        elif tag == "gridSpan":
            self._tables[-1][-1][-1].span = min(max(int(value), 1), MAX_SPAN)
        else:
            self._tables[-1][-1][-1].continues_above = value != "restart"

    def _characters(self, text: str) -> None:
        if self._skip_below is None and self._path[-1] == "t":
            self._write(superscript(text) if self._is_raised(text) else text)

    def _is_raised(self, text: str) -> bool:
        """By its font, as an equation's power, or by hand above the text before it."""
        position = self._run.get("position", "")
        before, self._height = self._height, int(position) if position.isdecimal() else 0
        follows = bool(self._paragraphs and self._paragraphs[-1].pieces)
        by_hand = follows and len(text.strip()) <= 2 and self._height - before >= _LEAST_RISE
        return by_hand or self._run.get("vertAlign") == "superscript" or "sup" in self._path

    def _write(self, text: str) -> None:
        if not self._paragraphs or is_on(self._run, "vanish"):
            return
        if is_on(self._run, "strike") or is_on(self._run, "dstrike"):
            self.seen.add(_STRUCK_TEXT)
        else:
            self._count(len(text))
            self._paragraphs[-1].pieces.append(text)

    def _count(self, length: int) -> None:
        self._length += length
        check_text_length(self._length, self.name)

    def _end(self, _: str) -> None:
        tag = self._path.pop()
        if self._skip_below is not None:
            if len(self._path) < self._skip_below:
                self._skip_below = None
        elif tag == "p":
            text = self._written(self._paragraphs.pop())
            self._add("text box" if self._paragraphs else "paragraph", text)
        elif tag == "tbl":
            self._add("table", printed_table(self._grid(self._tables.pop())))
        elif tag in ("checkBox", "ddList"):
            self._write(_field_text(tag, self._field))
            self._field = []

    def _written(self, paragraph: _Paragraph) -> str:
        text = re.sub("  +", " ", "".join(paragraph.pieces)).strip()
        label, depth = ("", 0) if paragraph.deleted else self._styles.number(paragraph.settings)
        if not text:
            return ""
        self._count(len(label))
        labelled = f"{label} {text}".lstrip()
        if self._tables:
            return labelled
        rank = int(paragraph.settings.get("outlineLvl") or _BODY_TEXT_LEVEL)
        if (
            rank < _BODY_TEXT_LEVEL
            and len(text.split()) <= _LONGEST_HEADING
            and not text.endswith((".", ";"))
        ):
            return heading(labelled, rank + 1)
        return spell_boxes(INDENT * min(depth, _BODY_TEXT_LEVEL) * bool(label) + labelled)

    def _add(self, kind: str, text: str) -> None:
        if text and self._tables:
            self._tables[-1][-1][-1].lines.append(text)
        elif text:
            self.blocks.append((kind, self._note, text))

    def _grid(self, rows: list[list[_Cell]]) -> list[list[str]]:
        """A merged cell is repeated down its rows, so that each row stands as a fact by itself."""
        grid: list[list[str]] = [[]]
        for row in rows:
            above, texts = grid[-1], list[str]()
            for cell in row:
                merged = cell.continues_above and len(texts) < len(above)
                text = above[len(texts)] if merged else " ".join(cell.lines)
                copies = [text if len(row) > 1 else ""] * (cell.span - 1)
                self._count(len(text) * (merged + len(copies)) + cell.span)
                texts += [text, *copies]
            grid.append(texts)
        return grid


def _field_text(kind: str, elements: list[tuple[str, str]]) -> str:
    """What a check box or a drop-down list shows."""
    values = dict(elements)
    if kind == "checkBox":
        return TICKED if is_on(values, "checked" if "checked" in values else "default") else EMPTY
    entries = [value for tag, value in elements if tag == "listEntry"]
    return "".join(entries[int(values.get("result") or values.get("default") or 0) :][:1])


def read_word(package: zipfile.ZipFile, name: str) -> tuple[list[Part], list[str]]:
    """The parts, and warnings about what was not read. Paragraphs with no text are not counted."""
    check_package(package, name)
    reader = _Reader(name, Styles(package, name))
    members = [(match[1], match[0]) for path in package.namelist() if (match := _MEMBER.fullmatch(path))]
    parts: list[Part] = []
    counts = Counter[str]()
    for story, member in sorted(members, key=lambda pair: (_ORDER.index(pair[0]), pair[1])):
        for kind, note, text in reader.read(package, member):
            if story == "document":
                counts[kind] += 1
                parts.append(Part(text, f"{kind} {counts[kind]}"))
            elif story in ("header", "footer"):
                parts.append(Part(text, f"page {story}"))
            # A note whose mark was deleted is deleted with it.
            elif number := reader.note_numbers[story[:-1]].get(note):
                parts.append(Part(text, f"{story[:-1]} {number}"))
    return list(dict.fromkeys(parts)), _warnings(reader.seen, name)


def _warnings(seen: set[str], name: str) -> list[str]:
    warnings = [struck_out(name)] if _STRUCK_TEXT in seen else []
    if seen & {"blip", "imagedata", "chart", "relIds"}:
        warnings.append(f"{name} has pictures or charts. Any text or figures in them were not read.")
    if seen & {"altChunk", "OLEObject"}:
        warnings.append(
            f"{name} has other files embedded in it, which were not read. Save it as PDF to include them."
        )
    return warnings
