"""Follows a page's drawing instructions (ISO 32000, clauses 8 and 9) to its words and rules."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any

from pypdf.generic import ContentStream, NullObject

from hallu_core.limits import MAX_PDF_STREAM_BYTES
from hallu_core.readers.documents.pdf.fonts import PLAIN_FONT, Typeface
from hallu_core.readers.documents.pdf.marks import Box, Matrix, Word, product, turn
from hallu_core.readers.documents.pdf.paths import Paths
from hallu_core.readers.documents.pdf.pen import Pen, Steps

#: About what one drawing step takes in a page's description.
STEP_BYTES = 16
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_DOWNWARDS: Matrix = (0, -1, 1, 0, 0, 0)
_ANY_PAPER = Box(0, 0, 842, 842)
_DEEPEST_FORM = 12
_SETTINGS = {
    b"Tc": "letter_spacing",
    b"Tw": "word_spacing",
    b"Tz": "stretch",
    b"TL": "leading",
    b"Ts": "rise",
}

Operands = list[Any]


class TooMuchDrawing(Exception):
    """A small page can draw one large figure thousands of times."""


@dataclass(slots=True)
class _State:
    matrix: Matrix = _IDENTITY
    face: Typeface | None = None
    size: float = 1
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    fills_white: bool = False


class PageContent:
    """`faces` holds the file's fonts by the identity of their dictionaries, so that each is read once."""

    def __init__(self, page: Any, faces: dict[int, Typeface], word_by_word: bool = False) -> None:
        #: By the angle at which they run, in degrees.
        self.words: dict[int, list[Word]] = defaultdict(list)
        self.paths = Paths()
        self.has_picture = False
        self.steps = 0
        self.edges = _ANY_PAPER
        self._page, self._faces = page, faces
        self._state = _State()
        self._saved: list[_State] = []
        self._resources: list[Any] = []
        self._forms: dict[int, Any] = {}
        self._line = _IDENTITY
        #: How far along the line the next letter goes.
        self._advance = 0.0
        self._pen = Pen(word_by_word)
        self._handlers: dict[bytes, Callable[[Operands], None]] = {
            b"q": lambda _: self._saved.append(copy(self._state)),
            b"Q": self._restore,
            b"cm": self._transform,
            b"BT": lambda _: self._place(_IDENTITY),
            b"Tm": lambda numbers: self._place(_matrix(numbers)),
            b"Td": lambda numbers: self._move(*numbers),
            b"TD": self._move_and_lead,
            b"T*": lambda _: self._move(0, -self._state.leading),
            b"Tf": self._choose_font,
            b"Tj": self._show,
            b"TJ": lambda operands: self._show(operands[0]),
            b"'": self._show_below,
            b'"': self._show_below,
            b"Do": self._include,
            **dict.fromkeys((b"g", b"rg", b"k", b"sc", b"scn"), self._choose_fill),
        }

    @property
    def main_angle(self) -> int:
        """At which most of the text runs. A slanted stamp does not count."""
        lengths = {angle: sum(len(word.text) for word in words) for angle, words in self.words.items()}
        return max(lengths, key=lambda angle: (angle % 90 == 0, lengths[angle]), default=0)

    def read(self) -> None:
        with suppress(TypeError, ValueError):
            x, y, other_x, other_y = map(float, self._page.cropbox)
            self.edges = Box(min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))
        if (contents := self._page.get_contents()) is not None:
            self._follow(self._operations(contents), self._page)

    def _operations(self, stream: Any) -> list[tuple[Operands, bytes]]:
        return ContentStream(stream, self._page.pdf, "bytes").operations

    def _follow(self, operations: list[tuple[Operands, bytes]], owner: Any) -> None:
        self.steps += len(operations)
        if self.steps * STEP_BYTES > MAX_PDF_STREAM_BYTES:
            raise TooMuchDrawing
        self._resources.append(resolved(owner, "/Resources") or (self._resources or [{}])[-1])
        for operands, operator in operations:
            try:
                if handler := self._handlers.get(operator):
                    handler(operands)
                elif operator in _SETTINGS:
                    setattr(self._state, _SETTINGS[operator], float(operands[0]))
                else:
                    self.paths.follow(operator, operands, self._state.matrix, self._state.fills_white)
            except (TypeError, IndexError):
                # Viewers pass over a step with the wrong operands.
                continue
        self._resources.pop()

    def _restore(self, _: Operands) -> None:
        self._state = self._saved.pop()

    def _transform(self, numbers: Operands) -> None:
        self._state.matrix = product(_matrix(numbers), self._state.matrix)

    def _choose_fill(self, levels: Operands) -> None:
        self._state.fills_white = all(level == (0 if len(levels) == 4 else 1) for level in levels)

    def _place(self, line: Matrix) -> None:
        self._line, self._advance = line, 0.0

    def _move(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self._line
        self._place((a, b, c, d, x * a + y * c + e, x * b + y * d + f))

    def _move_and_lead(self, numbers: Operands) -> None:
        self._state.leading = -numbers[1]
        self._move(*numbers)

    def _choose_font(self, operands: Operands) -> None:
        font = resolved(resolved(self._resources[-1], "/Font"), operands[0]) or PLAIN_FONT
        if id(font) not in self._faces:
            self._faces[id(font)] = Typeface(font)
        self._state.face, self._state.size = self._faces[id(font)], float(operands[1])

    def _include(self, operands: Operands) -> None:
        form = resolved(resolved(self._resources[-1], "/XObject"), operands[0])
        if resolved(form, "/Subtype") != "/Form":
            self.has_picture = True
            return
        if id(form) not in self._forms:
            data = form.get_data()
            # A figure with no text in it need not be parsed.
            figure = len(data) > 2000 and b"BT" not in data and b"Do" not in data
            self.has_picture |= figure
            self._forms[id(form)] = ([], 0) if figure else (self._operations(form), len(data))
        operations, size = self._forms[id(form)]
        # A step may be a long string, which costs by its length each time that it is drawn.
        self.steps += max(size // STEP_BYTES - len(operations), 0)
        if len(self._resources) <= _DEEPEST_FORM:
            before, saved = copy(self._state), self._saved
            self._saved = []
            self._transform(resolved(form, "/Matrix") or [*_IDENTITY])
            self._follow(operations, form)
            self._state, self._saved = before, saved

    def _show_below(self, operands: Operands) -> None:
        if len(operands) == 3:
            self._state.word_spacing, self._state.letter_spacing = operands[:2]
        self._move(0, -self._state.leading)
        self._show(operands[-1:])

    def _show(self, pieces: Operands) -> None:
        """`pieces` are strings, and numbers that shift the pen."""
        state = self._state
        face = state.face = state.face or Typeface(PLAIN_FONT)
        line = product(_DOWNWARDS, self._line) if face.vertical else self._line
        a, b, c, d, x, y = product(line, state.matrix)
        x, y, across = x + c * state.rise, y + d * state.rise, math.hypot(a, b)
        size = abs(state.size * (a * d - b * c)) * face.height / across if across else 0
        if not 0 < size < math.inf:
            return
        angle = _angle(a * state.size, b * state.size) if b or a * state.size < 0 else 0
        start, baseline = turn(x, y, angle)
        start += self._advance * across
        # Text off the page, such as a printer's slug, is seen by nobody.
        on_page = angle or self.edges.holds(max(start, self.edges.left), y)
        unit = across * abs(state.stretch) / 100 or 1
        steps = Steps(abs(state.size) * unit, state.letter_spacing * unit, state.word_spacing * unit)
        blank = Word(start, start, baseline, size, "", face.bold, face.fixed_width)
        end = self._pen.write(pieces, face, blank, steps, self.words[angle] if on_page else [])
        self._advance += (end - start) / across


def resolved(dictionary: Any, key: str) -> Any:
    """The entry itself where it is given by reference; None if there is none."""
    found = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None
    return None if isinstance(found, NullObject) else found


def _matrix(numbers: Any) -> Matrix:
    a, b, c, d, e, f = (float(numbers[at]) for at in range(6))
    return a, b, c, d, e, f


def _angle(x: float, y: float) -> int:
    """A line of a scan may lie a little askew."""
    degrees = math.degrees(math.atan2(y, x))
    square = round(degrees / 90) * 90
    return (square if abs(degrees - square) < 4 else round(degrees)) % 360
