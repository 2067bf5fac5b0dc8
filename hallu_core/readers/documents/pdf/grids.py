"""Tables whose cells are boxed in by rules. The rules say where a cell ends, however many lines it has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from hallu_core.readers.documents.markdown import MAX_SPAN, is_amount
from hallu_core.readers.documents.pdf.hyphens import joined_lines
from hallu_core.readers.documents.pdf.marks import Box, Word
from hallu_core.readers.documents.pdf.rows import Phrase, Row, rows_of

#: In points: rules nearer than this are one, or touch.
_NEAR = 2.5
_MOST_RULES = 400

_Place = tuple[int, int]


def joined_rules(rules: list[Box]) -> list[Box]:
    """Many programs draw each side of each cell on its own."""
    level = _runs([(rule.top, rule.left, rule.right) for rule in rules if rule.top == rule.bottom])
    upright = _runs([(rule.left, rule.top, rule.bottom) for rule in rules if rule.top != rule.bottom])
    return [Box(start, at, end, at) for at, start, end in level] + [
        Box(at, start, at, end) for at, start, end in upright
    ]


def _runs(pieces: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    lines: dict[float, list[tuple[float, float]]] = defaultdict(list)
    line = None
    for at, start, end in sorted(pieces):
        line = at if line is None or at - line > _NEAR else line
        lines[line].append((start, end))
    runs: list[tuple[float, float, float]] = []
    for at, stretches in lines.items():
        for start, end in sorted(stretches):
            if runs and runs[-1][0] == at and start - runs[-1][2] <= _NEAR:
                runs[-1] = (at, runs[-1][1], max(end, runs[-1][2]))
            else:
                runs.append((at, start, end))
    return runs if len(runs) <= _MOST_RULES else []


def take_grids(words: list[Word], rules: list[Box]) -> tuple[list[Word], list[Phrase]]:
    """The words outside ruled tables, and those tables."""
    tables = []
    for level, upright in _lattices(rules):
        xs = _lines(
            [
                *(rule.left for rule in upright),
                min(rule.left for rule in level),
                max(rule.right for rule in level),
            ]
        )
        ys = _lines(
            [
                *(rule.top for rule in level),
                min(rule.top for rule in upright),
                max(rule.bottom for rule in upright),
            ]
        )
        if not 3 <= len(xs) <= MAX_SPAN or len(ys) < 3:
            continue
        box = Box(xs[0], ys[0], xs[-1], ys[-1])
        inside = [word for word in words if box.holds(*_middle(word))]
        if grid := _grid(inside, _owners(xs, ys, level, upright), xs, ys):
            words = [word for word in words if not box.holds(*_middle(word))]
            tables.append(
                Phrase(box.left, box.right, box.top + inside[0].size, inside[0].size, "", grid=grid)
            )
    return words, tables


def _lattices(rules: list[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """The level and the upright rules of each group that touch each other."""
    level = [rule for rule in rules if rule.top == rule.bottom]
    groups: list[tuple[set[Box], list[Box]]] = []
    for upright in (rule for rule in rules if rule.top != rule.bottom):
        crossed = {
            rule
            for rule in level
            if rule.left - _NEAR <= upright.left <= rule.right + _NEAR
            and upright.top - _NEAR <= rule.top <= upright.bottom + _NEAR
        }
        met = [group for group in groups if not crossed.isdisjoint(group[0])]
        if crossed:
            groups = [group for group in groups if crossed.isdisjoint(group[0])]
            groups.append(
                (
                    crossed.union(*(group[0] for group in met)),
                    [upright, *(each for group in met for each in group[1])],
                )
            )
    return ((sorted(crossed), uprights) for crossed, uprights in groups)


def _lines(places: list[float]) -> list[float]:
    lines: list[float] = []
    for place in sorted(places):
        if not lines or place - lines[-1] > 2 * _NEAR:
            lines.append(place)
    return lines


def _middle(word: Word) -> tuple[float, float]:
    return (word.left + word.right) / 2, word.y - 0.3 * word.size


def _owners(xs: list[float], ys: list[float], level: list[Box], upright: list[Box]) -> dict[_Place, _Place]:
    """For each row and column, the first of the merged cell that it is part of."""
    at_x = [[rule for rule in upright if 0 <= rule.left - x <= 2 * _NEAR] for x in xs]
    at_y = [[rule for rule in level if 0 <= rule.top - y <= 2 * _NEAR] for y in ys]
    owners: dict[_Place, _Place] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            x, y = (left + right) / 2, (top + bottom) / 2
            if column and not any(rule.top < y < rule.bottom for rule in at_x[column]):
                owners[row, column] = owners[row, column - 1]
            elif row and not any(rule.left < x < rule.right for rule in at_y[row]):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = (row, column)
    return owners


def _grid(
    words: list[Word], owners: dict[_Place, _Place], xs: list[float], ys: list[float]
) -> list[list[str]]:
    """Empty where the rules are a chart's or a frame's, or part only some of the rows and columns."""
    held: dict[_Place, list[Word]] = defaultdict(list)
    for word in words:
        x, y = _middle(word)
        place = min(bisect_right(ys, y), len(ys) - 1) - 1, min(bisect_right(xs, x), len(xs) - 1) - 1
        held[owners[place]].append(word)
    cells = {place: rows_of(own) for place, own in held.items()}
    rows, columns = ({place[axis] for place in cells} for axis in (0, 1))
    if min(len(rows), len(columns)) < 2 or len(cells) < 0.3 * len(rows) * len(columns):
        return []
    if _holds_several(list(cells.values()), len(rows)):
        return []
    texts = {
        place: joined_lines(" ".join(phrase.text for phrase in row) for row in own)
        for place, own in cells.items()
    }
    grid = []
    for row in range(len(ys) - 1):
        places = [owners[row, column] for column in range(len(xs) - 1)]
        # A cell across the whole row is a heading, and is not repeated.
        grid.append([texts.get(place, "") for place in (places[:1] if len(set(places)) == 1 else places)])
    return grid


def _holds_several(cells: list[list[Row]], rows: int) -> bool:
    """Whether the boxes each hold several rows or columns of the real table."""
    wide = sum(map(_has_columns, cells))
    listed = sum(sum(is_amount(row[0].text) for row in cell) > 1 for cell in cells)
    tall = sum(len(cell) > 3 for cell in cells)
    return 5 * wide > len(cells) or 8 * listed > len(cells) or (rows == 2 and tall > 1)


def _has_columns(cell: list[Row]) -> bool:
    """Justified text has wide gaps too, but they come before no figure and do not line up."""
    later = [row[1] for row in cell if len(row) > 1]
    starts = {round(phrase.left) for phrase in later}
    return any(is_amount(phrase.text) for phrase in later) or 2 * len(starts) <= len(later) > 2
