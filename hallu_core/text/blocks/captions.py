"""Reads a table's figure as its caption and labels say to: "in millions", "(%)", brackets for a minus."""

import re
from functools import lru_cache
from typing import NamedTuple

from hallu_core.text.quantities import find_quantities

_SIGN = r"(?:[A-Z]{0,2}\$|[€£¥₹])"
_CODE = r"(?-i:\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK)\b)"
_CURRENCY = re.compile(rf"{_SIGN}|{_CODE}|\b(?i:dollars|euros)\b")
_SIGN_OF = {"dollars": "$", "euros": "€"}
# After a figure, as in "$5 million", the word scales that figure and no table.
_SCALE = re.compile(
    r"(?:\bin |[(,] ?)(?:(?!per )\S{1,4} )?(?<![\d.] )(?P<word>thousand|million|billion)s?\b"
    rf"|(?:{_SIGN}|{_CODE}) ?(?P<short>['’]?000s?|(?:thousand|million|billion)s?|k|mm|mn|m|bn|b)\b"
    r"|\((?P<zeros>['’]?000s?)\)|^(?P<alone>thousand|million|billion)s\b",
    re.IGNORECASE,
)
_SCALES = {"t": "thousand", "k": "thousand", "0": "thousand", "m": "million", "b": "billion"}
_BRACKETED = re.compile(r"\((?:in )?([^()\d]{1,16})\)|(%)")
# A caption's scale is for amounts, and not for what has been divided by something.
_QUOTIENT = re.compile(r"\b(?:per|EPS|ratio|rate)\b|%", re.IGNORECASE)
_FIGURE = re.compile(
    rf"(?P<open>\()?(?P<minus>[-−–+])? ?(?P<sign>{_SIGN})? ?(?P<inner>[-−(])?"
    r"(?P<digits>\d(?:[\d,.]|[ \u00a0\u202f](?=\d{3}))*+) ?(?P<percent>%)?(?P<close>\))? ?(?P<late>%)?\*{0,3}"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Measure(NamedTuple):
    """What a caption or a label says of the figures under it. Each part may be empty."""

    currency: str = ""
    scale: str = ""
    unit: str = ""


def is_amount(cell: str) -> bool:
    """Whether the cell is a figure and nothing else. A year is a label."""
    return _FIGURE.fullmatch(cell) is not None and not _YEAR.fullmatch(cell)


@lru_cache(maxsize=4096)
def measure_of(label: str) -> Measure:
    if scale := _SCALE.search(label):
        word = scale[scale.lastgroup or 0].lstrip("'’")
        currency = _CURRENCY.search(label, max(scale.start() - 12, 0), scale.end() + 20)
        return Measure(_sign(currency[0]) if currency else "", _SCALES[word[0].lower()])
    for found in _BRACKETED.finditer(label):
        unit = found[1] or found[2]
        if _CURRENCY.fullmatch(unit):
            return Measure(_sign(unit))
        if (found[1] or not any(map(str.isdigit, label))) and _is_unit(unit):
            return Measure(unit=unit)
    return Measure()


def measure_in(cell: str) -> Measure:
    """What a cell in a column of units says, such as "mg/dL" or "$m"."""
    return measure_of(f"({cell})") if cell else Measure()


def value_of(cell: str, column: str, row: str, table: Measure) -> str:
    """A label's own measure comes before the table's."""
    figure = _FIGURE.fullmatch(cell)
    if figure is None:
        return cell
    measure = next(filter(any, map(measure_of, (column, row))), None)
    if measure is None:
        exempt = _YEAR.fullmatch(cell) or (table.scale and _QUOTIENT.search(f"{column} {row}"))
        measure = Measure() if exempt else table
    bracketed = figure["close"] and (figure["open"] or figure["inner"] == "(")
    minus = "-" if bracketed or figure["inner"] in ("-", "−") else figure["minus"] or ""
    if figure["percent"] or figure["late"] or (measure.unit == "%" and not figure["sign"]):
        return f"{minus}{figure['digits']}%"
    words = (f"{minus}{figure['sign'] or measure.currency}{figure['digits']}", measure.scale, measure.unit)
    return " ".join(filter(None, words))


def _sign(currency: str) -> str:
    return _SIGN_OF.get(currency.lower(), currency + " " * currency.isalpha())


def _is_unit(words: str) -> bool:
    probe = f"7 {words}"
    return any(each.unit and each.end == len(probe) for each in find_quantities(probe))
