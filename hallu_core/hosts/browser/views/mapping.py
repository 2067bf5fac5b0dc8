"""The form that shows how a file's columns were read, and lets the user change it."""

import json

from markupsafe import Markup

from hallu_core.readers.tables import RowFile
from hallu_core.render.html.markup import bullets, folded, h, join
from hallu_core.render.html.tables import table_html
from hallu_core.report import Column, Table
from hallu_core.rows import FIELDS


def mapping_html(table: RowFile, key: str) -> Markup:
    """`key` keeps the controls' ids apart when two files are shown."""
    read_as = ", ".join(f"{FIELDS[field].lower()} from “{column}”" for field, column in table.mapping.items())
    mapped_first = sorted(FIELDS, key=lambda field: field not in table.mapping)
    menus = h("div", (_menu(table, field, key) for field in mapped_first), class_="mapping")
    rows = tuple(tuple(record.get(name, "") for name in table.columns) for record in table.preview)
    preview = table_html(Table("preview", "The first rows", tuple(map(Column, table.columns)), rows))
    stuck = table.question is not None
    return join(
        [
            _sheets(table, key),
            _question(table),
            h("p", f"{table.total:,} rows. Read: {read_as}.", class_="note") if read_as else None,
            bullets(table.notices, "warnings"),
            folded("Preview, or change the columns", [menus, preview], class_="extra", open=stuck),
        ]
    )


def _sheets(table: RowFile, key: str) -> Markup | None:
    if len(table.sheets) < 2:
        return None
    options = [h("option", name, value=name, selected=name == table.sheet) for name in table.sheets]
    menu = h("select", options, id=f"{key}-sheet", data_map="sheet")
    return h(
        "div", h("div", h("label", "Sheet", for_=f"{key}-sheet"), menu, class_="field"), class_="inline whole"
    )


def _question(table: RowFile) -> Markup | None:
    if table.question is None:
        return None
    choices = (
        h("button", label, type="button", data_choice=json.dumps(overrides))
        for label, overrides in table.question.choices
    )
    return h("div", h("p", table.question.message), h("div", choices, class_="actions"), class_="banner")


def _menu(table: RowFile, field: str, key: str) -> Markup:
    chosen = table.mapping.get(field)
    options = [h("option", name, value=name, selected=name == chosen) for name in table.columns]
    menu = h("select", h("option", "None", value=""), options, id=f"{key}-{field}", data_map=field)
    return h("label", FIELDS[field], menu, class_="field")
