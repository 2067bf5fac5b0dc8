"""A report's tables."""

from collections.abc import Sequence

from markupsafe import Markup

from hallu_core.render.html.markup import Content, h
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Column, Table

#: A table of at most this many columns, with no long cell, can stand beside another.
_NARROW_COLUMNS = 4
_LONG_CELL = 28
#: A longer cell gets room, or a name such as a model's would break at every hyphen.
_SHORT_CELL = 12
#: On a screen, a table of more rows scrolls in place, so that what follows it stays within reach.
_ROWS_SHOWN = 15


def table_html(table: Table, last_cells: Sequence[Content] = (), drawn: str | None = None) -> Markup:
    """`last_cells` adds a column that is not data: a bar for the column named `drawn`, or else buttons."""
    head = [h("th", column.name, scope="col", class_=_alignment(column)) for column in table.columns]
    rows = [
        [_cell(cell, column) for cell, column in zip(row, table.columns, strict=True)] for row in table.rows
    ]
    if last_cells:
        name = f"{drawn}, drawn" if drawn else h("span", "Action", class_="unseen")
        head.append(h("th", name, scope="col"))
        for row, last in zip(rows, last_cells, strict=True):
            row.append(h("td", last, class_="drawn" if drawn else "action"))
    body = h("tbody", (h("tr", row) for row in rows))
    grid = h("table", h("caption", table.title), h("thead", h("tr", head)), body, data_table=table.id)
    # A table that scrolls sideways must be reachable by keyboard.
    frame = h("div", grid, class_="scrolls", tabindex=0, role="group", aria_label=table.title)
    note = h("p", table.note, class_="note") if table.note else None
    narrow = len(head) <= _NARROW_COLUMNS and not any(_is_long(cell) for row in table.rows for cell in row)
    tall = len(rows) > _ROWS_SHOWN and not table.proof
    return h("div", frame, note, class_="table" + " narrow" * narrow + " tall" * tall)


def _cell(cell: Cell, column: Column) -> Markup:
    text = show(cell, column.unit, column.exact)
    width = "long" if _is_long(cell) else "wordy" if len(text) > _SHORT_CELL else None
    return h("td", text, class_=_alignment(column) or width)


def _is_long(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) > _LONG_CELL


def _alignment(column: Column) -> str | None:
    return None if column.unit == "text" else "numeric"
