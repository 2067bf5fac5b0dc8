"""Puts a page's rows in reading order: down one column of text, and then down the next.

A table also has gaps that run down the page. What tells a column from it is running text on both sides, or
running text on one side that takes no notice of the rows on the other.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from hallu_core.readers.documents.markdown import is_amount
from hallu_core.readers.documents.pdf.marks import Box
from hallu_core.readers.documents.pdf.prose import ends_sentence, is_item, must_go_on, word_count
from hallu_core.readers.documents.pdf.rows import Row

_MOST_GUTTERS = 12
_DEEPEST = 6
#: In ems: a space across the page that may part two layouts.
_BREAK = 2.6


class _Region(NamedTuple):
    start: int
    end: int
    gutter: float


def in_columns(rows: list[Row], rules: list[Box], depth: int = 0) -> list[list[Row]]:
    """The rows of each column, and of each stretch across the page between them."""
    regions = (region for x in _gutters(rows) for region in _regions(rows, x, rules))
    best = (
        max(regions, key=lambda each: (each.end - each.start, -each.gutter), default=None)
        if depth < _DEEPEST
        else None
    )
    if best is None:
        return [rows] if rows else []
    left, right = _sides(rows[best.start : best.end], best.gutter)
    pieces = (rows[: best.start], left, right, rows[best.end :])
    return [column for piece in pieces for column in in_columns(piece, rules, depth + 1)]


def _gutters(rows: list[Row]) -> list[float]:
    """Just before the places where many phrases start, well inside the text."""
    wordy = (phrase for row in rows for phrase in row if len(phrase.text) > 10 or phrase.grid)
    if len(rows) < 2 or not any(wordy):
        return []
    leftmost = min(row[0].right for row in rows)
    starts = Counter[int]()
    for row in rows:
        for phrase in row:
            if phrase.left > leftmost:
                starts[int(phrase.left)] += 1 + min(len(phrase.text), 30) // 10
    return [x - 2.0 for x, _ in starts.most_common(_MOST_GUTTERS)]


def _regions(rows: list[Row], x: float, rules: list[Box]) -> Iterator[_Region]:
    """The runs of rows that are two columns with a gutter at `x`."""
    crossing = [any(phrase.left < x < phrase.right for phrase in row) for row in rows]
    for crosses, run in groupby(range(len(rows)), key=crossing.__getitem__):
        numbers = list(run)
        if crosses or rows[numbers[0]] is rows[numbers[-1]]:
            continue
        cuts = [at for at in numbers[1:] if rows[at][0].y - rows[at - 1][0].y > _BREAK * rows[at][0].size]
        pieces = list(pairwise([numbers[0], *cuts, numbers[-1] + 1]))
        kinds = [_are_columns(rows[start:end], x, rules) for start, end in pieces]
        if False not in kinds or True in kinds:
            yield from _joined(pieces, kinds, rows, x, rules)


def _joined(
    pieces: list[tuple[int, int]], kinds: list[bool | None], rows: list[Row], x: float, rules: list[Box]
) -> Iterator[_Region]:
    """Pieces that say nothing either way go with the columns around them, and with a longer right column."""
    for is_table, run in groupby(zip(pieces, kinds, strict=True), key=lambda pair: pair[1] is False):
        own = [piece for piece, _ in run]
        while own and all(row[-1].left < x for row in rows[slice(*own[-1])]):
            own.pop()
        if not is_table and own and (True in kinds or _are_columns(rows[own[0][0] : own[-1][1]], x, rules)):
            start, end = own[0][0], own[-1][1]
            if all(_sides(rows[start:end], x)):
                yield _Region(start, end, x)


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = ([phrase for phrase in row if phrase.left < x] for row in rows)
    right = ([phrase for phrase in row if phrase.left >= x] for row in rows)
    return list(filter(None, left)), list(filter(None, right))


def _are_columns(rows: list[Row], x: float, rules: list[Box]) -> bool | None:
    """False for a table; None where there is too little on one side to tell."""
    left, right = _sides(rows, x)
    if min(len(left), len(right)) < 2:
        return None
    top, bottom = rows[0][0].y, rows[-1][0].y
    if sum(rule.left < x - 10 and x + 10 < rule.right and top < rule.top < bottom for rule in rules) > 1:
        return False
    if (_is_text(right) and _is_text(left)) or all(map(_is_wrapped, (left, right))):
        shared = [row for row in rows if row[0].left < x <= row[-1].left]
        return 2 * sum(
            len(row) > 2 and any(is_amount(each.text) for each in row[1:]) for row in shared
        ) <= len(shared)
    return _runs_past(left, right) or _runs_past(right, left)


def _is_text(rows: list[Row]) -> bool:
    """Whether these are lines of sentences, or the items of a list."""
    texts = [phrase.text for row in rows for phrase in row]
    wordy = [text for text in texts if word_count(text) >= 3]
    if len(texts) == len(rows) and 2 * sum(map(is_item, texts)) >= len(rows):
        return True
    if sum(map(len, wordy)) < 0.65 * sum(map(len, texts)) or sum(map(word_count, wordy)) < 3.2 * len(wordy):
        return False
    goes_on = sum((text[0].isalpha() and not text[0].isupper()) or must_go_on(text) for text in wordy)
    return bool(wordy) and 4 * goes_on + 2 * sum(map(ends_sentence, wordy)) >= len(wordy)


def _is_wrapped(rows: list[Row]) -> bool:
    """Whether lines, however short, are sentences that run from one to the next and come to an end."""
    texts = [row[0].text for row in rows]
    goes_on = sum(
        word_count(above) >= 3 and not ends_sentence(above) and not below[0].isupper()
        for above, below in pairwise(texts)
    )
    return all(len(row) == 1 for row in rows) and ends_sentence(texts[-1]) and 3 * goes_on >= len(rows)


def _runs_past(text: list[Row], other: list[Row]) -> bool:
    """Whether paragraphs run down beside many more entries than they could be the cells of."""
    lines = [row[0] for row in text if len(row) == 1 and word_count(row[0].text) >= 4]
    goes_on = sum(line.text[0].islower() for line in lines)
    if goes_on < 2 or 2 * len(lines) < len(text):
        return False
    right = max(line.right for line in lines)
    paragraphs = 1 + sum(
        not row[0].text[0].islower()
        and (
            row[0].y - above[0].y > 1.45 * row[0].size
            or above[-1].right < right - 6 * row[0].size
            or ends_sentence(above[-1].text)
        )
        for above, row in pairwise(text)
    )
    entries = sum(not row[0].text[:1].islower() for row in other) + 8 * sum(
        bool(row[0].grid) for row in other
    )
    in_line = {round(row[0].y) for row in text}
    apart = sum(round(row[0].y) not in in_line for row in other)
    return (goes_on > 2 and entries > 2 * paragraphs) or 2 * apart > len(other) > 2
