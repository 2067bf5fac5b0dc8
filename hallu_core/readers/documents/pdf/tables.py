"""Finds the tables among a column's rows by how their phrases line up, with or without a few rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from hallu_core.readers.documents.boxes import EMPTY, TICKED
from hallu_core.readers.documents.markdown import MAX_SPAN, is_amount
from hallu_core.readers.documents.pdf.cells import cells_of
from hallu_core.readers.documents.pdf.marks import Box
from hallu_core.readers.documents.pdf.prose import word_count
from hallu_core.readers.documents.pdf.rows import Phrase, Row

#: In ems, from one baseline to the next.
_WIDEST_PITCH, _LINE_PITCH = 4.0, 1.45
_DEEPEST_INDENT = 3
_MOST_NARROW_ROWS = 12
_CAPTION = re.compile(r"(?:Table|Figure|Exhibit) \d", re.IGNORECASE)
_NUMBER = re.compile(r"[\[(]?[A-Z]?\d{1,3}(?:\.\d{1,2})*[.)\]]?|[⁰¹²³⁴⁵⁶⁷⁸⁹*†‡]+")
_FILLED_IN = re.compile(r"[^:]{1,40}: \S")
_BOXES = (EMPTY, TICKED, "☑")


def with_tables(rows: list[Row], rules: list[Box]) -> Iterator[Phrase]:
    """Each row as one line of text, and each table as one phrase with a grid."""
    rows = [each for row in rows for each in _form_lines(row)]
    start = 0
    while start < len(rows):
        end = _table_end(rows, start) if len(rows[start]) > 1 else start + 1
        own, start = rows[start:end], end
        if _line_up(own) and (grid := cells_of(own, rules)):
            right = max(row[-1].right for row in own)
            yield replace(own[0][0], right=right, text="", grid=grid)
        else:
            yield from (reduce(Phrase.joined, row) for row in own)


def _form_lines(row: Row) -> list[Row]:
    """Boxes with their labels are one line. "Name: Ada" and "Town: Holm" side by side are two."""
    if len(row) == 1:
        return [row]
    if any(phrase.grid for phrase in row):
        return [[phrase] for phrase in row]
    if row[0].text in _BOXES or any(
        box in each.text and len(each.text) > 1 for each in row for box in _BOXES
    ):
        return [[reduce(Phrase.joined, row)]]
    if any(
        box.text in _BOXES and label.text[0].isalpha() and label.left - box.right < 2 * label.size
        for box, label in pairwise(row)
    ):
        return [[reduce(Phrase.joined, row)]]
    fields = row[:1]
    for phrase in row[1:]:
        if fields[-1].text.endswith(":") and not phrase.text.endswith(":"):
            fields[-1] = fields[-1].joined(phrase)
        else:
            fields.append(phrase)
    return [[each] for each in fields] if all(_FILLED_IN.match(each.text) for each in fields) else [row]


def _table_end(rows: list[Row], start: int) -> int:
    """A row of one phrase may be a group's name or a wrapped cell, if it keeps to one column."""
    wide, end, widest_pitch = rows[start], start + 1, 0.0
    left, has_figures = wide[0].left, _has_figures(wide)
    for at in range(start + 1, len(rows)):
        row, first = rows[at], rows[at][0]
        pitch = (first.y - rows[at - 1][0].y) / first.size
        too_far = pitch > _WIDEST_PITCH or at - end > _MOST_NARROW_ROWS
        if first.grid or too_far or first.size > 1.25 * wide[0].size:
            break
        # Until the first row of the body, the table's left edge and its columns are not known.
        begun = has_figures or end > start + 1
        if len(row) > 1:
            spaced = at > end or (begun and pitch > 1.5 * widest_pitch)
            if (spaced or begun) and _is_another(wide, rows[at : at + 3], spaced, has_figures, at > end):
                break
            wide, end = max(row, wide, key=len), at + 1
            left, has_figures = min(left, first.left), has_figures or _has_figures(row)
        elif sum(_overlap(first, phrase) for phrase in wide) > 1 or (
            begun and _is_caption(first, left, wide)
        ):
            break
        elif at == end and pitch < _LINE_PITCH and (first.left > wide[0].right or first.text[0].islower()):
            end = at + 1
        widest_pitch = max(widest_pitch, pitch)
    return end


def _is_caption(line: Phrase, left: float, wide: Row) -> bool:
    """Whether a line among a table's rows is none of its labels."""
    is_sentence = line.text[0].isupper() and line.text.endswith(".") and word_count(line.text) > 3
    outside = line.left < left - _DEEPEST_INDENT * line.size and line.right < left + line.size
    return outside or bool(_CAPTION.match(line.text)) or (is_sentence and line.left <= wide[0].left)


def _is_another(wide: Row, rows: list[Row], spaced: bool, has_figures: bool, after_label: bool) -> bool:
    """Whether the first of `rows` is no row of the table that `wide` is of."""
    row = rows[0]
    if any(sum(_overlap(phrase, each) for each in wide) > 1 and not phrase.gaps for phrase in row[:MAX_SPAN]):
        return spaced or word_count(max((phrase.text for phrase in row), key=len)) > 5
    if spaced and not _share_columns(wide, row):
        return True
    is_header = all(any(map(str.isalnum, phrase.text)) for phrase in row) and not _has_figures(row)
    if has_figures:
        return is_header and (spaced or row[-1].bold) and any(map(_has_figures, rows[1:]))
    return is_header and spaced and not after_label


def _overlap(one: Phrase, other: Phrase) -> bool:
    return one.left < other.right and other.left < one.right


def _has_figures(row: Row) -> bool:
    return any(is_amount(phrase.text) for phrase in row[1:])


def _share_columns(one: Row, other: Row) -> bool:
    """Whether no phrase of either lies across two of the other's."""
    few = len(one) + len(other) < 100
    return few and not any(
        sum(_overlap(phrase, each) for each in row) > 1
        for own, row in ((one, other), (other, one))
        for phrase in own[1:]
    )


def _line_up(rows: list[Row]) -> bool:
    """Not the wide spaces of justified text, nor numbered paragraphs."""
    wide = [row for row in rows if len(row) > 1]
    if len(wide) < 2 or all(len(row) == 2 and _NUMBER.fullmatch(row[0].text) for row in wide):
        return False
    gaps = [(after.left - before.right) / after.size for row in wide for before, after in pairwise(row)]
    wordy = sum(word_count(phrase.text) for row in wide for phrase in row) > 2.5 * sum(map(len, wide))
    starts = [round(phrase.left) for row in wide for phrase in row[1:]]
    return max(gaps) > 1.7 or not wordy or 2 * len(set(starts)) <= len(starts)
