"""Reads what was typed into the page's fields."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hallu_core.errors import HalluError

Form = Mapping[str, Any]
Reply = dict[str, Any]

#: As typesetters, and Chinese and Japanese keyboards, write them.
_SIGNS = str.maketrans("−－＋．，％", "--+.,%")
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")


def parse_number(typed: str, field: str, percent: float | None = None) -> float:
    """A number as people type it: 1,200 or 0,5. `percent` is what 100% stands for, where a % sign fits."""
    text = typed.strip().lower().translate(_SIGNS)
    in_percent = percent is not None and text.endswith("%")
    text = text[:-1].strip() if in_percent else text
    text = text.replace(",", "" if _GROUPED.fullmatch(text) else ".")
    if len(text) > 40 or not _NUMBER.fullmatch(text):
        cause = f"“{typed.strip()}” is not a number" if typed.strip() else "this is empty"
        raise HalluError(f"{field.replace('_', ' ').capitalize()}: {cause}. Type it in digits.", field)
    value = float(text) / (100 / percent) if percent and in_percent else float(text)
    return int(value) if value.is_integer() else value


def number(form: Form, field: str, percent: float | None = None) -> Any:
    """The field's number. The method that takes it checks its range, and whether it must be whole."""
    return parse_number(form[field], field, percent)


def read_each(names: Iterable[str], read: Callable[[str], Any]) -> tuple[dict[str, Any], list[HalluError]]:
    """The fields' values and all their errors, so that mending one field does not bring up the next."""
    values, errors = {}, []
    for name in names:
        try:
            values[name] = read(name)
        except HalluError as error:
            errors.append(error)
    return values, errors


def optional_text(form: Form, field: str) -> str | None:
    text: str = form.get(field, "")
    return text if text.strip() else None


def lines(form: Form, field: str) -> list[str]:
    return [line.strip() for line in form.get(field, "").splitlines() if line.strip()]


def error_entry(error: HalluError, field: str | None = None) -> Reply:
    """An error that the page shows beside a result that it did not prevent."""
    return {"field": field or error.field, "message": str(error)}
