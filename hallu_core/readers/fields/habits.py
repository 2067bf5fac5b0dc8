"""The scale of the confidence column and the order of day and month, each decided for the whole column."""

from collections.abc import Mapping
from typing import get_args

from hallu_core.errors import HalluError
from hallu_core.readers.column_names import meaning_of
from hallu_core.readers.fields.dates import DateOrder
from hallu_core.readers.fields.mapping import Overrides, Question
from hallu_core.readers.fields.survey import Column
from hallu_core.readers.fields.values import Scale
from hallu_core.readers.records.record import Notes
from hallu_core.rows import FIELDS

#: Overrides that name no column, with the values that each takes.
SETTINGS: Mapping[str, tuple[str, ...]] = {
    "confidence_scale": ("1", "5", "10", "100"),
    "date_order": get_args(DateOrder),
}


def check_overrides(overrides: Overrides) -> None:
    for key, value in overrides.items():
        if key not in FIELDS and key not in SETTINGS and key != "sheet":
            hint = f"Did you mean “{meaning.field}”? " if (meaning := meaning_of(key)) else ""
            fields = ", ".join([*FIELDS, *SETTINGS])
            raise HalluError(f"“{key}” is not a field. {hint}The fields are {fields}.", "mapping")
        if key in SETTINGS and value and value not in SETTINGS[key]:
            raise HalluError(f"{key} cannot be “{value}”. Choose from {', '.join(SETTINGS[key])}.", "mapping")


def confidence_scale(name: str, column: Column, stated: str | None, notes: Notes) -> Scale | Question:
    """A few values that do not fit the rest become bad rows; they never change how the rest are read."""
    kinds = column.kinds
    large = kinds["to 10"] + kinds["to 20"] + kinds["to 100"]
    if stated:
        return Scale(int(stated))
    if large and any(mark in name.lower() for mark in ("%", "percent", "pct")):
        return Scale(100)
    if large <= kinds["fraction"]:
        return Scale()
    if large == kinds["to 10"]:
        place, value = column.examples["to 10"]
        return Question(
            "confidence_scale",
            f"The scale of the column “{name}” is ambiguous: {value} at {place} could be out of 5, 10 or "
            "100. Write shares such as 0.85 or 85%, or map confidence_scale to 5, 10 or 100.",
            tuple((f"Out of {top}", {"confidence_scale": top}) for top in ("5", "10", "100")),
        )
    notes["scale"] = f"The column “{name}” was read as percentages, from 0 to 100."
    # Percentages thin out towards 0, so those under 1 are far fewer than those from 1 to 10.
    return Scale(100, doubts_fractions=2 * kinds["fraction"] > kinds["to 10"])


def date_order(name: str, column: Column, stated: str | None, notes: Notes) -> DateOrder | Question | None:
    """None where no date in the column depends on the order."""
    orders: list[DateOrder] = [
        order for order in get_args(DateOrder) if order == stated or (not stated and column.kinds[order])
    ]
    if len(orders) == 1:
        if column.kinds["either order"] and not stated:
            place, value = column.examples[orders[0]]
            notes["dates"] = f"The dates in “{name}” were read {orders[0]}, as {value} at {place} must be."
        return orders[0]
    if not orders and not column.kinds["either order"]:
        return None
    if orders:
        cause = " but ".join(
            f"{column.examples[order][1]} at {column.examples[order][0]} is {order}" for order in orders
        )
    else:
        place, value = column.examples["either order"]
        cause = f"{value} at {place} could have the day or the month first"
    return Question(
        "date_order",
        f"The dates in the column “{name}” are ambiguous: {cause}. Write them as 2025-03-14, "
        "or map date_order to day-first or month-first.",
        (
            ("Day first", {"date_order": "day-first"}),
            ("Month first", {"date_order": "month-first"}),
            ("Leave the dates out", {"timestamp": None}),
        ),
    )
