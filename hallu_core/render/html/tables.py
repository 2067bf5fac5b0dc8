"""A report's tables."""

from collections.abc import Sequence

from markupsafe import Markup

from hallu_core.render.html.markup import Content, h
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Column, Table

#: A table of at most this many columns, with no long cell, can stand beside another.
_NARROW_COLUMNS = 4
_LONG_CELL = 28


def table_html(table: Table, last_cells: Sequence[Content] = (), last_name: str = "Drawn") -> Markup:
    """`last_cells` adds a column that is not data, such as a bar or a button for each row."""
    head = [h("th", column.name, scope="col", class_=_alignment(column)) for column in table.columns]
    rows = [
        [_cell(cell, column) for cell, column in zip(row, table.columns, strict=True)] for row in table.rows
    ]
    if last_cells:
        head.append(h("th", h("span", last_name, class_="unseen"), scope="col"))
        for row, last in zip(rows, last_cells, strict=True):
            row.append(h("td", last, class_=last_name.lower()))
    body = h("tbody", (h("tr", row) for row in rows))
    grid = h("table", h("caption", table.title), h("thead", h("tr", head)), body, data_table=table.id)
    # A table that scrolls sideways must be reachable by keyboard.
    frame = h("div", grid, class_="scrolls", tabindex=0, role="group", aria_label=table.title)
    note = h("p", table.note, class_="note") if table.note else None
    narrow = len(head) <= _NARROW_COLUMNS and not any(_is_long(cell) for row in table.rows for cell in row)
    return h("div", frame, note, class_="table narrow" if narrow else "table")


def _cell(cell: Cell, column: Column) -> Markup:
    return h("td", show(cell, column.unit), class_=_alignment(column) or ("long" if _is_long(cell) else None))


def _is_long(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) > _LONG_CELL


def _alignment(column: Column) -> str | None:
    return None if column.unit == "text" else "numeric"
