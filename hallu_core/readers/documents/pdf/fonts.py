"""A PDF font as the letters and widths of its codes, which pypdf reads.

pypdf's public visitors give where a line of text starts, but not where a word ends, and columns and cells
are found from that. So this uses its font class, which is not public: `pyproject.toml` bounds the version.
"""

import math
import re
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

from pypdf.generic import DictionaryObject, NameObject
from pypdf.generic._font import Font

from hallu_core.readers.documents.boxes import dingbat

#: Its text, its width in ems, and whether word spacing applies to it.
Glyph = tuple[str, float, bool]

#: Stands in for a font that the page uses and does not define.
PLAIN_FONT = DictionaryObject(
    {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Helvetica")}
)

_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|cm\w*bx|sf\w?bx|\bcmb\d", re.IGNORECASE)
_FIXED_WIDTH = re.compile(r"courier|mono(?!type)|monl|consol|cm\w*tt\d|sftt|typewriter", re.IGNORECASE)
_LETTERS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\uf0b7": "•"}
# The Windows encoding of PDF draws a bullet for each code that it leaves unused.
_LETTERS["\x7f"] = "•"
#: Fonts that TeX draws as pictures name no letters, and keep their ligatures and quotes at these codes.
_TEX_CODES = {
    16: "“",
    17: "”",
    21: "–",
    22: "—",
    27: "ff",
    28: "fi",
    29: "fl",
    30: "ffi",
    31: "ffl",
    136: "•",
}


class Typeface:
    def __init__(self, resource: Any) -> None:
        self._font = Font.from_font_resource(resource)
        self._name = str(resource.get("/BaseFont", ""))
        self._glyphs = cache(self._glyph)
        self._widths = {key: width / 1000 for key, width in self._font.character_widths.items()}
        self.bold = _BOLD.search(self._name) is not None
        self.fixed_width = _FIXED_WIDTH.search(self._name) is not None
        self.vertical = str(resource.get("/Encoding")).endswith("-V")
        #: The height of its letters at size 1. Only a Type 3 font may be drawn at another scale.
        self.height = 1.0
        self._drawn = resource.get("/Subtype") == "/Type3"
        if self._drawn:
            self._measure_drawn(resource)

    def _measure_drawn(self, resource: Any) -> None:
        scale, first = abs(float(resource["/FontMatrix"][0])), int(resource["/FirstChar"])
        widths = [float(width.get_object()) * scale for width in resource["/Widths"][:256]]
        self._widths = {chr(first + at): width for at, width in enumerate(widths)} | {"default": 0.0}
        used = sorted(filter(None, widths)) or [0.5]
        typical = used[len(used) // 2]
        self.height = 1.0 if 0.2 < typical < 1.2 else typical / 0.53

    def glyphs(self, shown: bytes) -> list[Glyph]:
        encoding = self._font.encoding
        # A composite font's codes are several bytes long, and come back as one character each.
        codes = shown if isinstance(encoding, dict) else map(ord, shown.decode(encoding, "replace"))
        return list(map(self._glyphs, codes))

    def whole(self, shown: bytes) -> tuple[str, float, int, int]:
        """The string's text and width, how many letters it has, and to how many word spacing applies."""
        if isinstance(self._font.encoding, dict):
            texts, widths = self._by_byte
            return (
                shown.decode("latin-1").translate(texts),
                math.fsum(itemgetter(*shown)(widths)),
                len(shown),
                shown.count(32),
            )
        letters, sizes, spaces = zip(*self.glyphs(shown), strict=True)
        return "".join(letters), math.fsum(sizes), len(letters), sum(spaces)

    @cached_property
    def _by_byte(self) -> tuple[list[str], list[float]]:
        glyphs = self.glyphs(bytes(range(256)))
        return [glyph[0] for glyph in glyphs], [glyph[1] for glyph in glyphs]

    def _width(self, key: str, text: str) -> float:
        """The widths of the fourteen fonts that every viewer has may be listed by letter and not by code."""
        widths = self._widths
        return widths.get(key, widths.get(text, min(widths["default"], 1.0)))

    def _glyph(self, code: int) -> Glyph:
        encoding, key = self._font.encoding, chr(code)
        text = self._font.character_map.get(key)
        if not isinstance(text, str):
            text = encoding.get(code, key) if isinstance(encoding, dict) else key
            if self._drawn and (len(text) != 1 or code in _TEX_CODES):
                text = _TEX_CODES.get(code, key)
        if text.startswith("/") and len(text) > 1:
            # The name of a glyph that stands for no known letter. Its digits must not join a figure.
            named = re.fullmatch(r"/uni([0-9A-F]{4})", text)
            text = chr(int(named[1], 16)) if named else "\ufffd"
        elif len(text) == 1:
            text = dingbat(self._name, ord(text) if text >= "\uf000" or text < "\u0100" else code) or text
        width = 1.0 if self.vertical else self._width(key, text)
        single_byte = code == 32 and (isinstance(encoding, dict) or not encoding.startswith("utf-16"))
        return " " if text.isspace() else _LETTERS.get(text, text), width, single_byte
