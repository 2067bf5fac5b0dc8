"""Lines through words, and boxes that are drawn or typed on the page with their ticks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hallu_core.readers.documents.boxes import EMPTY, TICKED
from hallu_core.readers.documents.pdf.marks import Box, Drawing, Word
from hallu_core.readers.documents.pdf.rows import WordIndex

_TICKS = frozenset("Xx✓✔✕✖✗✘×√■●")
#: Also used as bullets, so they are boxes only on a page that has a tick.
_MAYBE_BOXES = frozenset("□❏❐❑❒◻")
_TYPED_TICK = re.compile(r"\[[Xx✓✔]\]")
_MOST_BOXES = 500


def crossed_words(words: list[Word], lines: list[Box]) -> Iterator[tuple[Box, list[Word]]]:
    """Each level line that runs through the letters of some words, with those words."""
    level = [line for line in lines if line.top == line.bottom]
    index = WordIndex(words if level else [])
    for line in level:
        near = index.between(line.top, line.top + 12)
        height = (word for word in near if 0.14 * word.size < word.y - line.top < 0.5 * word.size)
        if crossed := [word for word in height if word.left < line.right and line.left < word.right]:
            yield line, crossed


def without_struck(words: list[Word], lines: list[Box]) -> list[Word]:
    """A line that goes on far past the words that it crosses belongs to a chart or a table."""
    struck = set[int]()
    for line, crossed in crossed_words(words, lines):
        under = [
            word
            for word in crossed
            if min(word.right, line.right) - max(word.left, line.left) > 0.6 * (word.right - word.left)
        ]
        covered = sum(word.right - word.left + 0.6 * word.size for word in under)
        if covered > 0.85 * (line.right - line.left) and any(word.text.strip("-–—_") for word in under):
            struck.update(map(id, under))
    kept: list[Word] = []
    for word in words:
        if id(word) not in struck:
            kept.append(word)
        elif kept and word.left - max(kept[-1].right, kept[-1].reach) < 0.6 * word.size:
            # The gap that it leaves in a sentence is not one between columns.
            kept[-1].reach = word.right + 0.6 * word.size
    return kept


def with_boxes(words: list[Word], drawing: Drawing) -> list[Word]:
    """Each box that has text in its line becomes the sign for a ticked or an empty one."""
    signs = [word for word in words if word.text == EMPTY or word.text in _MAYBE_BOXES]
    typed = [(Box(word.left, word.y - 0.8 * word.size, word.right, word.y), True) for word in signs]
    index, taken = WordIndex(words), set[int]()
    boxes: dict[tuple[int, int], Word] = {}
    for box, outline in (drawing.squares + typed)[:_MOST_BOXES]:
        line = index.beside(box)
        inside = [word for word in line if box.left < (word.left + word.right) / 2 < box.right]
        labels = [word for word in line if word not in inside]
        ticks = [word for word in inside if word.text in _TICKS]
        own = [word for word in inside if word in signs]
        ticked = bool(ticks) or _is_marked(box, drawing)
        if labels and len(inside) == len(ticks) + len(own) and (ticked or (outline and not own)):
            taken.update(map(id, inside))
            boxes[round(box.left / 3), round(box.top / 3)] = word_by(labels, box, TICKED if ticked else EMPTY)
    return _with_typed_boxes([word for word in words if id(word) not in taken] + list(boxes.values()))


def word_by(neighbours: list[Word], box: Box, text: str) -> Word:
    """A word in the place of `box`, on the baseline of the nearest of its neighbours."""
    nearest = min(neighbours, key=lambda word: max(word.left - box.right, box.left - word.right))
    return Word(box.left, box.right, nearest.y, nearest.size, text)


def _is_marked(box: Box, drawing: Drawing) -> bool:
    """By a tick, a cross, a blot or a smaller square that is filled. Its own fill is none of them."""
    width = box.right - box.left
    blots = (
        square
        for square, outline in drawing.squares
        if not outline and square.right - square.left < width - 2
    )
    return any(box.holds(*mark.middle) for mark in (*drawing.scribbles, *blots))


def _with_typed_boxes(words: list[Word]) -> list[Word]:
    """Beside a ticked box or "[x]", "□" and "[ ]" are empty ones. Alone they may be a bullet or a formula."""
    blanks = [(word, after) for word, after in pairwise(words) if (word.text, after.text) == ("[", "]")]
    for word in words if blanks else ():
        word.text = TICKED if _TYPED_TICK.fullmatch(word.text) else word.text
    # A tick that stands in line with empty boxes takes the place of one.
    lefts = {round(word.left) for word in words if word.text in _MAYBE_BOXES or word.text == EMPTY}
    for word in words if lefts else ():
        word.text = TICKED if word.text in ("✓", "✔") and round(word.left) in lefts else word.text
    if not any(word.text[0] in "☑☒" for word in words):
        return words
    for word, after in blanks:
        word.text, word.right, after.text = EMPTY, after.right, ""
    for word in words:
        word.text = EMPTY if word.text in _MAYBE_BOXES else word.text
    return [word for word in words if word.text]
