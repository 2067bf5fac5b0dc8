"""What a Word file's styles and list definitions add to a paragraph: its rank, its number, a strike-through.

Word stores no list number. It counts them as it lays the document out (ECMA-376, 17.9), and so does this.
"""

import re
import zipfile
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from hallu_core.readers.documents.boxes import EMPTY, TICKED, dingbat
from hallu_core.readers.documents.markdown import list_number
from hallu_core.readers.office import attribute, member_tree

#: A paragraph's or run's settings, by the names of their elements.
Settings = dict[str, str]

SETTINGS = frozenset({"numId", "ilvl", "outlineLvl", "strike", "dstrike", "vanish", "vertAlign", "position"})
_OFF = ("0", "false", "off")
_LEVELS = 9
_LONGEST_CHAIN = 20
_LONGEST_LABEL = 100
_NUMBER_STYLES = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
}


def is_on(settings: Settings, name: str) -> bool:
    return settings.get(name, "0") not in _OFF


@dataclass(frozen=True, slots=True)
class _Level:
    #: Such as "%1.%2", where %1 is the count of the top level.
    pattern: str = ""
    form: str = "none"
    start: int = 0
    #: Whether every level is written in digits, as in "4.1" under "Article IV".
    legal: bool = False
    #: The count starts again after a paragraph of a level above this one.
    restarts_below: int = _LEVELS
    style: str = ""


@dataclass(slots=True)
class _List:
    levels: dict[int, _Level]
    #: By level. Lists that share a definition share these, and so count on from each other.
    counts: dict[int, int]
    #: The levels that start again where this list is first used.
    restarts: dict[int, int]


class Styles:
    def __init__(self, package: zipfile.ZipFile, name: str) -> None:
        styles = member_tree(package, "word/styles.xml", name).iterfind("{*}style")
        self._styles = {attribute(style.attrib, "styleId"): style for style in styles}
        self._settings: dict[str, Settings] = {}
        self._lists = self._read_lists(member_tree(package, "word/numbering.xml", name))

    def settings(self, style_id: str) -> Settings:
        """With those of the styles that it is based on."""
        if style_id not in self._settings:
            found: Settings = {}
            style = self._styles.get(style_id)
            for _ in range(_LONGEST_CHAIN):
                if style is None:
                    break
                found = _own_settings(style) | found
                style = self._styles.get(_value(style, "basedOn"))
            self._settings[style_id] = found
        return self._settings[style_id]

    def number(self, settings: Settings) -> tuple[str, int]:
        """Counts a paragraph in its list. Gives its label as printed ("-" for a bullet), and its depth."""
        if (items := self._lists.get(settings.get("numId", ""))) is None:
            return "", 0
        linked = (
            at for at, level in items.levels.items() if level.style and level.style == settings.get("style")
        )
        depth = int(settings.get("ilvl") or next(linked, 0))
        level = items.levels.get(depth, _Level())
        items.counts[depth] = items.restarts.pop(depth, items.counts.get(depth, level.start - 1) + 1)
        for deeper in [at for at in items.counts if at > depth]:
            if depth < items.levels.get(deeper, level).restarts_below:
                del items.counts[deeper]

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            of = items.levels.get(at, _Level())
            style = "1" if level.legal else _NUMBER_STYLES.get(of.form, "1")
            return "" if of.form == "none" else list_number(items.counts.setdefault(at, of.start), style)

        return re.sub(r"%(\d)", written, level.pattern).strip(), depth

    def _read_lists(self, numbering: Element) -> dict[str, _List]:
        abstract = {
            attribute(each.attrib, "abstractNumId"): each for each in numbering.iterfind("{*}abstractNum")
        }
        used = {attribute(each.attrib, "numId"): each for each in numbering.iterfind("{*}num")}
        counts: dict[str, dict[int, int]] = {key: {} for key in abstract}
        levels = {key: _levels(each.findall("{*}lvl")) for key, each in abstract.items()}
        linked = {
            key: self.settings(_value(each, "numStyleLink")).get("numId") for key, each in abstract.items()
        }
        lists = {}
        for key, own in used.items():
            definition = _value(
                used.get(linked.get(_value(own, "abstractNumId")) or "", own), "abstractNumId"
            )
            if definition in abstract:
                starts = {
                    _depth(each): _value(each, "startOverride") for each in own.iterfind("{*}lvlOverride")
                }
                lists[key] = _List(
                    levels[definition] | _levels(own.findall("{*}lvlOverride/{*}lvl")),
                    counts[definition],
                    {depth: int(start) for depth, start in starts.items() if start},
                )
        return lists


def _own_settings(style: Element) -> Settings:
    paths = ("{*}pPr/*", "{*}pPr/{*}numPr/*", "{*}rPr/*")
    found = {each.tag.rpartition("}")[2]: each for path in paths for each in style.iterfind(path)}
    settings = {tag: attribute(each.attrib, "val") for tag, each in found.items() if tag in SETTINGS}
    # Built-in styles keep their English names in the file, whatever the language of the program.
    if rank := re.fullmatch(r"heading (\d)|title", _value(style, "name").lower()):
        settings.setdefault("outlineLvl", str(int(rank[1] or 1) - 1))
    if "numId" in settings:
        settings["style"] = attribute(style.attrib, "styleId")
    return settings


def _levels(elements: list[Element]) -> dict[int, _Level]:
    return {_depth(each): _level(each) for each in elements[:_LEVELS]}


def _level(element: Element) -> _Level:
    pattern, form = _value(element, "lvlText")[:_LONGEST_LABEL], _value(element, "numFmt") or "decimal"
    if form == "bullet":
        fonts = element.find("{*}rPr/{*}rFonts")
        font = "" if fonts is None else attribute(fonts.attrib, "ascii")
        sign = (pattern and dingbat(font, ord(pattern[0]))) or pattern
        pattern = sign if sign in (EMPTY, TICKED) else "-"
    start, restart = _value(element, "start"), _value(element, "lvlRestart")
    legal = element.find("{*}isLgl") is not None
    return _Level(pattern, form, int(start or 0), legal, int(restart or _LEVELS), _value(element, "pStyle"))


def _depth(element: Element) -> int:
    return int(attribute(element.attrib, "ilvl") or 0)


def _value(element: Element, child: str) -> str:
    found = element.find("{*}" + child)
    return "" if found is None else attribute(found.attrib, "val")
