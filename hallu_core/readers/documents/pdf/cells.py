"""Puts each phrase of a table under its column, and the lines of a wrapped cell back together."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from hallu_core.readers.documents.markdown import MAX_SPAN, is_amount
from hallu_core.readers.documents.pdf.hyphens import joined_lines
from hallu_core.readers.documents.pdf.marks import Box
from hallu_core.readers.documents.pdf.rows import Phrase, Row

_MOST_HEADER_ROWS = 4
#: In ems. Lines further apart than this are not of one cell.
_LINE_PITCH = 1.45


@dataclass(slots=True)
class _Column:
    left: float
    right: float
    #: By the number of the row.
    cells: dict[int, str] = field(default_factory=dict)

    def add(self, number: int, text: str) -> None:
        self.cells[number] = f"{self.cells[number]} {text}" if number in self.cells else text


def cells_of(rows: list[Row], rules: list[Box]) -> list[list[str]]:
    """The table's rows, the header first; none if the phrases fall into no columns."""
    header = _header_rows(rows)
    columns: list[_Column] = []
    # The fullest rows show where the columns are. A header may be centred or lie across several.
    order = sorted(range(len(rows)), key=lambda number: (number < header, -len(rows[number])))
    for number in order:
        for phrase in rows[number]:
            _place(phrase, number, columns, spreads=number < header - 1)
        if len(columns) > MAX_SPAN:
            return []
    _merge_strays(columns)
    if len(columns) < 2:
        return []
    lines = [[column.cells.get(number, "") for column in columns] for number in range(len(rows))]
    top = [_one_header(lines[:header])] if header else []
    return top + list(_records(lines[header:], rows[header:], rules))


def _header_rows(rows: list[Row]) -> int:
    """The rows above the first with a figure, less those that only name a group."""
    figures = (
        at
        for at, row in enumerate(rows[: _MOST_HEADER_ROWS + 2])
        if any(is_amount(each.text) for each in row[1:])
    )
    count = next(figures, 0)
    width = len(rows[count])
    while count > 1 and len(rows[count - 1]) == 1 and rows[count - 1][0].left < rows[count][0].right:
        count -= 1
    # Of two full rows of words, the second is a row of the table that happens to have no figure.
    labelled = [at for at in range(count) if len(rows[at]) >= width]
    if len(labelled) > 1 and not _is_wrapped(rows[labelled[1]], rows[labelled[1] - 1]):
        return labelled[1]
    return count


def _is_wrapped(row: Row, above: Row) -> bool:
    return row[0].text[0] == "(" or row[0].text[0].islower() or (row[0].bold and above[0].bold)


def _place(phrase: Phrase, number: int, columns: list[_Column], spreads: bool) -> None:
    under = [column for column in columns if column.left < phrase.right and phrase.left < column.right]
    if len(under) > 1 and (halves := _parted(phrase, under[0], under[1])):
        for half in halves:
            _place(half, number, columns, spreads)
    elif len(under) > 1:
        for column in under if spreads else under[:1]:
            column.add(number, phrase.text)
    elif under:
        under[0].left, under[0].right = min(under[0].left, phrase.left), max(under[0].right, phrase.right)
        under[0].add(number, phrase.text)
    elif spreads and (pair := _centred_over(phrase, columns)):
        for column in pair:
            column.add(number, phrase.text)
    else:
        columns.append(_Column(phrase.left, phrase.right, {number: phrase.text}))
        columns.sort(key=lambda column: column.left)


def _parted(phrase: Phrase, first: _Column, second: _Column) -> tuple[Phrase, Phrase] | None:
    """Two cells that stand so close that they were taken for one phrase."""
    gaps = [gap for gap in phrase.gaps if gap[2] > first.right and gap[1] < second.left + phrase.size]
    if not gaps:
        return None
    at, left, right = max(gaps, key=lambda gap: gap[2] - gap[1])
    before, after = phrase.text[:at], phrase.text[at:].lstrip()
    shift = len(phrase.text) - len(after)
    later = [(place - shift, start, end) for place, start, end in phrase.gaps if place > at]
    return replace(phrase, text=before, right=left, gaps=[]), replace(
        phrase, text=after, left=right, gaps=later
    )


def _centred_over(phrase: Phrase, columns: list[_Column]) -> list[_Column]:
    pairs = (
        pair
        for pair in pairwise(columns[1:])
        if pair[0].right <= phrase.left and phrase.right <= pair[1].left
    )
    return list(next(pairs, ()))


def _merge_strays(columns: list[_Column]) -> None:
    """A header set to the left over figures set to the right makes two columns that share no row."""
    while strays := [pair for pair in pairwise(columns) if pair[0].cells.keys().isdisjoint(pair[1].cells)]:
        first, second = min(strays, key=lambda pair: pair[1].left - pair[0].right)
        first.right, first.cells = second.right, first.cells | second.cells
        columns[:] = [column for column in columns if column is not second]


def _one_header(lines: list[list[str]]) -> list[str]:
    """Where the lowest labels repeat, those above them are shared out evenly over the columns of figures."""
    lowest = list(filter(None, lines[-1][1:]))
    for upper in lines[:-1] if len(set(lowest)) < len(lowest) else ():
        groups = list(dict.fromkeys(filter(None, upper[1:])))
        if len(groups) > 1 and (len(upper) - 1) % len(groups) == 0:
            upper[1:] = [group for group in groups for _ in range((len(upper) - 1) // len(groups))]
    return [joined_lines(labels) for labels in zip(*lines, strict=True)]


def _records(lines: list[list[str]], rows: list[Row], rules: list[Box]) -> Iterator[list[str]]:
    middle = (min(row[0].left for row in rows) + max(row[-1].right for row in rows)) / 2
    across = [rule.top for rule in rules if rule.top == rule.bottom and rule.left < middle < rule.right]
    parted = [
        row.y - above.y > _LINE_PITCH * row.size or any(above.y < y < row.y for y in across)
        for above, row in pairwise(row[0] for row in rows)
    ]
    # Where a space or a rule comes before most rows with figures, a line without either is no new row.
    with_figures = [
        apart for apart, cells in zip(parted, lines[1:], strict=True) if any(map(is_amount, cells))
    ]
    spaced = any(parted) and 2 * sum(with_figures or parted) > len(with_figures or parted)
    record = [[text] for text in lines[0]]
    for cells, apart in zip(lines[1:], parted, strict=True):
        if not apart and _goes_on(record, cells, spaced):
            for texts, text in zip(record, cells, strict=True):
                texts += [text] * bool(text)
        else:
            yield [joined_lines(texts) for texts in record]
            record = [[text] for text in cells]
    yield [joined_lines(texts) for texts in record]


def _goes_on(record: list[list[str]], cells: list[str], spaced: bool) -> bool:
    """Whether a line holds the next lines of the record's cells."""
    so_far = [texts[-1] for texts in record]
    if any(is_amount(text) and is_amount(before) for before, text in zip(so_far, cells, strict=True)):
        return False
    label, first = cells[0], record[0][0] or so_far[0]
    if spaced or not label or not first:
        return True
    runs_on = label[0].islower() or label[0] == "(" or so_far[0].endswith((",", "-", " and", " of", " to"))
    return runs_on and (not first[0].islower() or not any(cells[1:]) or not any(so_far[1:]))
