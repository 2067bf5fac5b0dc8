"""A slide's boxes in the order in which they are seen: from the top, and side by side as columns or rows."""

from collections.abc import Callable, Iterator, Sequence

from hallu_core.readers.documents.markdown import is_amount, printed_table
from hallu_core.readers.documents.slide_cards import Box, Card, cards_of, is_label
from hallu_core.readers.documents.slide_frames import Frame

#: A slide with more is a map or a drawing, and has no order of reading.
_MOST_BOXES = 500
_DEEPEST = 4
#: The share of a frame, on each side, that a neighbour may overlap. Frames are larger than their text.
_SLACK = 0.2

Span = Callable[[Frame], tuple[float, float]]


def arranged(boxes: Sequence[Box]) -> list[Card]:
    if len(boxes) > _MOST_BOXES:
        return [Card("", box.lines) for box in boxes]
    return list(_read(boxes, 0))


def _read(boxes: Sequence[Box], depth: int) -> Iterator[Card]:
    for section in _sections(boxes):
        columns = _split(section, _across)
        if len(columns) == 1 or depth == _DEEPEST:
            yield from cards_of(sorted(section, key=lambda box: box.frame.top), beside=depth > 0)
        elif rows := _by_rows(_split(section, _down), columns):
            yield from rows
        else:
            for column in columns:
                yield from _read(column, depth + 1)


def _across(frame: Frame) -> tuple[float, float]:
    return frame.left, frame.width


def _down(frame: Frame) -> tuple[float, float]:
    return frame.top, frame.height


def _split(boxes: Sequence[Box], span: Span) -> list[list[Box]]:
    """The groups that a straight cut can part, in order."""
    groups: list[list[Box]] = []
    reached = float("-inf")
    for box in sorted(boxes, key=lambda box: span(box.frame)[0] + _SLACK * span(box.frame)[1]):
        start, size = span(box.frame)
        if not groups or start + _SLACK * size > reached:
            groups.append([])
        groups[-1].append(box)
        reached = max(reached, start + (1 - _SLACK) * size)
    return groups


def _sections(boxes: Sequence[Box]) -> list[list[Box]]:
    """From the top: each run of boxes that keep to the same columns, and each run of single ones."""
    sections: list[list[Box]] = []
    for band in _split(boxes, _down):
        if sections and _continues(sections[-1], band):
            sections[-1] += band
        else:
            sections.append(band)
    return sections


def _continues(section: list[Box], band: list[Box]) -> bool:
    above, own = len(_split(section, _across)), len(_split(band, _across))
    if above == 1:
        return own == 1 and len(_split(section + band, _across)) == 1
    if len(_split(section + band, _across)) < max(above, own):
        return False
    # A box by itself is the end of a longer column if it is in line with one, and else a note under all.
    frame = band[0].frame
    return own > 1 or any(
        abs(box.frame.left - frame.left) + abs(box.frame.width - frame.width) < _SLACK * frame.width
        and frame.top - box.frame.top - box.frame.height < frame.height
        for box in section
    )


def _by_rows(bands: list[list[Box]], columns: list[list[Box]]) -> list[Card]:
    """Nothing, unless the boxes make a table whose labels stand on the left."""
    place = {id(box): at for at, column in enumerate(columns) for box in column}
    grid = [{place[id(box)]: box for box in band} for band in bands]
    if sum(map(len, grid)) < len(place) or not all(_is_cell(box) for band in bands for box in band):
        return []
    if not all(len(box.lines) == 1 and is_label(box.lines[0]) for box in columns[0]):
        return []
    rows = [[" ".join(row[at].lines) if at in row else "" for at in range(len(columns))] for row in grid]
    if len(columns) == 2 and _are_names(columns[0], columns[1], rows):
        pairs = ((name.rstrip(":"), value) for name, value in rows)
        return [
            Card(name, (), value) if is_amount(value) else Card("", (f"{name}: {value}",))
            for name, value in pairs
        ]
    under_header = len(rows) > 1 and all(row[0] for row in rows[1:])
    figures = len(rows) > 2 and all(is_amount(cell) for row in rows[1:] for cell in row[1:] if cell)
    # Short words in one type may be meant across or down, and a table says neither.
    alike = len({box.style for band in bands for box in band}) == 1 and all(
        is_label(cell) for row in rows for cell in row
    )
    is_table = under_header and (figures or alike or (len(columns) > 2 and not rows[0][0]))
    return [Card("", (printed_table(rows),))] if is_table else []


def _is_cell(box: Box) -> bool:
    return not any(line.lstrip().startswith(("| ", "- ")) for line in box.lines)


def _are_names(left: list[Box], right: list[Box], rows: list[list[str]]) -> bool:
    """Two cards have a label on top of each. Names differ from their values in wording or in type."""
    name, value = rows[0]
    styled = {box.style for box in left}.isdisjoint(box.style for box in right)
    narrower = max(box.frame.width for box in left) < (1 - _SLACK) * min(box.frame.width for box in right)
    told = name.endswith(":") != value.endswith(":") or not is_label(value) or styled
    return all(all(row) for row in rows) and (told or (narrower and len(rows) > 1))
