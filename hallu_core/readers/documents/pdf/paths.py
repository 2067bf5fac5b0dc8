"""Sorts the shapes that a page paints into rules, small squares and ticks, and passes over the rest."""

from itertools import pairwise
from typing import Any

from hallu_core.readers.documents.pdf.marks import Box, Drawing, Matrix

_STROKES = frozenset({b"S", b"s", b"B", b"B*", b"b", b"b*"})
_FILLS = frozenset({b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*"})
_ENDS = _STROKES | _FILLS | {b"n"}
#: In points.
_THICKEST_RULE = 2.5
_SMALLEST_SQUARE, _LARGEST_SQUARE = 6.5, 20
#: A page with more shapes of one kind is a chart or a map.
_MOST_SHAPES = 4_000

#: A point, and whether a curve leads to it.
_Point = tuple[float, float, bool]


class Paths:
    def __init__(self) -> None:
        self.drawing = Drawing()
        self._open: list[list[_Point]] = []

    def follow(self, operator: bytes, operands: list[Any], matrix: Matrix, fills_white: bool) -> None:
        if operator in (b"m", b"re"):
            self._open.append([])
        if operator == b"re":
            x, y, width, height = (operands[at] for at in range(4))
            for corner in ((x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)):
                self._open[-1].append(_placed(*corner, matrix, curved=False))
        elif operator in (b"m", b"l", b"c", b"v", b"y"):
            self._open[-1].append(_placed(operands[-2], operands[-1], matrix, len(operands) > 2))
        elif operator in (b"h", b"s", b"b", b"b*") and self._open:
            self._open[-1].append((*self._open[-1][0][:2], False))
        if operator in _ENDS:
            shapes, self._open = self._open, []
            stroked, filled = operator in _STROKES, operator in _FILLS and not fills_white
            for points in shapes if stroked or filled else ():
                self._paint(points, stroked, filled)

    def _paint(self, points: list[_Point], stroked: bool, filled: bool) -> None:
        xs, ys = [point[0] for point in points], [point[1] for point in points]
        if len(points) < 2:
            return
        box = Box(min(xs), min(ys), max(xs), max(ys))
        short, long = sorted((box.right - box.left, box.bottom - box.top))
        sides = [_straight(start, end) for start, end in pairwise(points)]
        drawing = self.drawing
        if short <= _THICKEST_RULE < long:
            _keep(drawing.rules, _thinned(box))
        elif long > _LARGEST_SQUARE:
            for side in filter(None, sides) if stroked else ():
                _keep(drawing.rules, side)
        elif short >= max(_SMALLEST_SQUARE, 0.8 * long) and sum(map(bool, sides)) >= 3:
            _keep(drawing.squares, (box, not filled))
        else:
            _keep(drawing.scribbles, box)


def _placed(x: float, y: float, matrix: Matrix, curved: bool) -> _Point:
    a, b, c, d, e, f = matrix
    return x * a + y * c + e, x * b + y * d + f, curved


def _straight(start: _Point, end: _Point) -> Box | None:
    """The line between two points, if it is level or upright."""
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    is_rule = not end[2] and min(right - left, bottom - top) < 0.5 < max(right - left, bottom - top)
    return _thinned(Box(left, top, right, bottom)) if is_rule else None


def _thinned(box: Box) -> Box:
    x, y = box.middle
    return (
        Box(box.left, y, box.right, y)
        if box.right - box.left > box.bottom - box.top
        else Box(x, box.top, x, box.bottom)
    )


def _keep(shapes: list[Any], shape: object) -> None:
    if len(shapes) < _MOST_SHAPES:
        shapes.append(shape)
