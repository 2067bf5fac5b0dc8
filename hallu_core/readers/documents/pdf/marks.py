"""What is printed on a page, placed so that its text reads from left to right and y grows downwards."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

Matrix = tuple[float, float, float, float, float, float]


class Box(NamedTuple):
    """A rectangle, or a rule if it has no height or no width."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


@dataclass(slots=True)
class Word:
    left: float
    right: float
    #: Of the baseline.
    y: float
    size: float
    text: str
    bold: bool = False
    fixed_width: bool = False
    #: How far the spaces typed after it reach. A word that starts there is in the same phrase.
    reach: float = -math.inf


@dataclass(slots=True)
class Drawing:
    """The shapes that bear on the text, in the page's own coordinates until `turned`."""

    rules: list[Box] = field(default_factory=list)
    #: Small squares, and whether each is an outline.
    squares: list[tuple[Box, bool]] = field(default_factory=list)
    #: Small strokes and blots, such as a tick.
    scribbles: list[Box] = field(default_factory=list)

    def turned(self, angle: int) -> "Drawing":
        return Drawing(
            [upright(rule, angle) for rule in self.rules],
            [(upright(square, angle), outline) for square, outline in self.squares],
            [upright(scribble, angle) for scribble in self.scribbles],
        )


def product(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def turn(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of the page, as seen by a reader of the text that runs at `angle` degrees."""
    if not angle:
        return x, -y
    cosine, sine = round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)
    return x * cosine + y * sine, x * sine - y * cosine


def upright(box: Box, angle: int) -> Box:
    (x, y), (other_x, other_y) = turn(box[0], box[1], angle), turn(box[2], box[3], angle)
    return Box(min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))
