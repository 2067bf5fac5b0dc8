"""A Word file (ECMA-376) as paragraphs, tables, text boxes, notes, headers and footers.

It reads the text as it would stand with all tracked changes accepted. Hidden text and comments are
left out, as are the numbers that Word generates for lists.
"""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field

from hallu_core.documents import Part
from hallu_core.limits import check_text_length
from hallu_core.readers.documents.markdown import MAX_SPAN, markdown_table, superscript
from hallu_core.readers.office import check_package, parse_member, xml_parser

# A drawing is stored twice, and `Fallback` is the copy for old programs. `*Change` holds former formatting.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange", "trPrChange", "tcPrChange"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_MEMBER = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_ORDER = ("document", "footnotes", "endnotes", "header", "footer")


@dataclass(slots=True)
class _Cell:
    lines: list[str] = field(default_factory=list)
    span: int = 1
    continues_above: bool = False


class _Reader:
    """Follows the XML as it is parsed, since a tree of a long document takes gigabytes."""

    def __init__(self, name: str) -> None:
        self.name = name
        #: (what it is, the id of the note that it stands in, its text)
        self.blocks: list[tuple[str, str, str]] = []
        #: For "footnote" and "endnote": each note's number by its id, in the order of their marks.
        self.note_numbers: dict[str, dict[str, int]] = {"footnote": {}, "endnote": {}}
        self.seen: set[str] = set()
        self._path: list[str] = []
        self._skip_below: int | None = None
        self._paragraphs: list[list[str]] = []
        self._tables: list[list[list[_Cell]]] = []
        self._run: set[str] = set()
        self._note = ""
        self._length = 0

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
        elif tag == "p":
            self._paragraphs.append([])
        elif tag == "r":
            self._run.clear()
        elif tag in ("footnote", "endnote"):
            self._note = _attribute(attributes, "id")
        elif tag in ("tbl", "tr", "tc", "gridSpan", "gridBefore", "vMerge"):
            self._shape_table(tag, _attribute(attributes, "val"))
        else:
            self._mark_text(tag, parent, attributes)

    def _mark_text(self, tag: str, parent: str, attributes: dict[str, str]) -> None:
        if parent == "r" and tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag == "vanish" and _attribute(attributes, "val") not in _OFF:
            self._run.add("hidden")
        elif tag == "vertAlign":
            self._run.add(_attribute(attributes, "val"))
        elif tag in ("footnoteReference", "endnoteReference"):
            numbers = self.note_numbers[tag.removesuffix("Reference")]
            numbers.setdefault(_attribute(attributes, "id"), len(numbers) + 1)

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
            self._write(superscript(text) if "superscript" in self._run else text)

    def _write(self, text: str) -> None:
        if self._paragraphs and "hidden" not in self._run:
            self._count(len(text))
            self._paragraphs[-1].append(text)

    def _count(self, length: int) -> None:
        self._length += length
        check_text_length(self._length, self.name)

    def _end(self, _: str) -> None:
        tag = self._path.pop()
        if self._skip_below is not None:
            if len(self._path) < self._skip_below:
                self._skip_below = None
        elif tag == "p":
            text = "".join(self._paragraphs.pop()).strip()
            self._add("text box" if self._paragraphs else "paragraph", text)
        elif tag == "tbl":
            self._add("table", markdown_table(self._grid(self._tables.pop())))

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


def _attribute(attributes: dict[str, str], wanted: str) -> str:
    return next((value for key, value in attributes.items() if key.rpartition(" ")[2] == wanted), "")


def read_word(package: zipfile.ZipFile, name: str) -> tuple[list[Part], list[str]]:
    """The parts, and warnings about what was not read. Paragraphs with no text are not counted."""
    check_package(package, name)
    reader = _Reader(name)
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
    warnings = []
    if seen & {"blip", "imagedata", "chart", "relIds"}:
        warnings.append(f"{name} has pictures or charts. Any text or figures in them were not read.")
    if seen & {"altChunk", "OLEObject"}:
        warnings.append(
            f"{name} has other files embedded in it, which were not read. Save it as PDF to include them."
        )
    return warnings
