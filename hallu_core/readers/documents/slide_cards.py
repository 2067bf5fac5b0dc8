"""Boxes that stand one above another on a slide, as cards: a label with the figure or the text under it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from hallu_core.readers.documents.markdown import heading, is_amount, markdown_table
from hallu_core.readers.documents.slide_frames import Frame

_LABEL_WORDS = 6
_LONGEST_LABEL = 60
#: A list's item or a table.
_MARKED = re.compile(r"[-|] |\s|\(?\w{1,3}[.)] ")
#: A sum, a share, a field with its value, or a sentence.
_NO_LABEL = re.compile(r"[$€£¥₹] ?\d|\d ?%|: \S|[.!]$")
#: How much wider the gap between two cards is than the one inside a card.
_WIDER = 1.5


class Box(NamedTuple):
    frame: Frame
    #: Its paragraphs, as Markdown.
    lines: tuple[str, ...]
    #: The size and weight of its first words, as far as the slide itself sets them.
    style: tuple[str, ...]


class Card(NamedTuple):
    #: Empty for text that stands under the slide's title alone.
    label: str
    lines: tuple[str, ...]
    #: The figure that the label names, on a tile.
    figure: str = ""


def card_blocks(cards: Sequence[Card], title: str) -> Iterator[str]:
    """As Markdown. Neighbouring tiles make one table, in which each figure is tied to its label."""
    under_label = False
    for are_tiles, group in groupby(cards, key=lambda card: bool(card.figure)):
        run = list(group)
        if are_tiles:
            table = markdown_table([("Item", "Value"), *((card.label, card.figure) for card in run)])
            run.insert(0, Card("", (table,)))
        for label, lines, _ in (card for card in run if card.lines):
            if label:
                yield heading(label, 2)
            elif under_label:
                # Only another heading ends the card before.
                yield title
            yield from (_labelled(label, line) for line in lines)
            under_label = bool(label)


def _labelled(label: str, line: str) -> str:
    """Cards are alike in all but their labels, so each line takes its label, as a merged cell's rows do."""
    bullet, text = ("- ", line[2:]) if line.startswith("- ") else ("", line)
    return f"{bullet}{label}: {text}" if label and not _MARKED.match(text) else line


def is_label(line: str) -> bool:
    is_short = len(line) <= _LONGEST_LABEL and len(line.split()) <= _LABEL_WORDS
    return is_short and not (is_amount(line) or _MARKED.match(line) or _NO_LABEL.search(line))


def cards_of(stack: Sequence[Box], beside: bool) -> Iterator[Card]:
    """`beside` says that other boxes stand beside these. A lone box is no card, and is left as it is."""
    groups = _groups(stack)
    for group in groups:
        lines = tuple(line for box in group for line in box.lines)
        # A list of short items in one box has no label.
        is_list = len(group) == 1 and all(map(is_label, lines))
        is_tile = len(lines) == 2 and any(map(is_amount, lines))
        yield _card(lines) if (beside or len(groups) > 1 or is_tile) and not is_list else Card("", lines)


def _groups(stack: Sequence[Box]) -> list[list[Box]]:
    """A card begins where a box is like the one that began the card before."""
    groups = [[stack[0]]]
    for above, box in pairwise(stack):
        group = groups[-1]
        first, line = group[0], box.lines[0]
        alike = box.style == first.style and _kind(line) == _kind(first.lines[0]) != "text"
        if len(group) == 1:
            begins = len(first.lines) > 1 and len(box.lines) > 1 and alike
        else:
            apart = _gap(above, box) > _WIDER * max(_gap(first, group[1]), 0)
            is_tile = len(group) == 2 and {_kind(each.lines[0]) for each in group} == {"label", "figure"}
            begins = alike and (apart or above.style != box.style or (is_tile and box is not stack[-1]))
        if begins or (_kind(first.lines[0]) == "text" and _kind(line) == "label" and box is not stack[-1]):
            groups.append([])
        groups[-1].append(box)
    return groups


def _kind(line: str) -> str:
    return "figure" if is_amount(line) else "label" if is_label(line) else "text"


def _gap(above: Box, below: Box) -> float:
    return below.frame.top - above.frame.top - above.frame.height


def _card(lines: tuple[str, ...]) -> Card:
    if len(lines) < 2:
        return Card("", lines)
    first, second, *rest = lines
    if is_amount(first) and second[0].islower():
        return Card("", (f"{first} {second}", *rest))
    if is_amount(first) and is_label(second):
        # Above a label and its text, a single digit numbers a step.
        if rest and re.fullmatch(r"0?\d\.?", first):
            return Card(f"{first} {second}", tuple(rest))
        first, second = second, first
    if not is_label(first):
        return Card("", lines)
    label = first.rstrip(":")
    if is_amount(second):
        return Card(label, tuple(rest), second)
    return Card(label, (second, *rest))
