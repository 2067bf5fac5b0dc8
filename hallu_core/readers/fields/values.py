"""Numbers, shares and yes-or-no labels as people and spreadsheets write them.

An error's message is the end of a sentence that begins with the column and the value.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, cast, get_args

from hallu_core.claims import Severity
from hallu_core.errors import HalluError
from hallu_core.readers.fields.cells import as_list, as_text, is_missing
from hallu_core.readers.json_values import parse_value

# No share reaches a thousand, so a comma is always a decimal comma.
_NUMBER = re.compile(
    r"([+-]?(?:\d{1,30}(?:[.,]\d{0,400})?|[.,]\d{1,400})(?:e[+-]?\d{1,3})?)\s*(%?)", re.I | re.ASCII
)
_YES = "true yes y t 1 1.0 1,0 1.00 1,00 ✓ ✔ wahr ja vrai oui verdadero sí si vero sì verdadeiro sim waar"
_NO = "false no n f 0 0.0 0,0 0.00 0,00 ✗ ✘ falsch nein faux non falso não onwaar nee"
_LABELS = {
    field: dict.fromkeys(f"{_YES} {yes}".split(), True) | dict.fromkeys(f"{_NO} {no}".split(), False)
    for field, yes, no in (
        ("correct", "correct right pass", "incorrect wrong fail"),
        ("hallucinated", "hallucinated hallucination unfaithful", "factual faithful grounded"),
        ("answerable", "answerable", "unanswerable"),
    )
}
#: Sums of rounded probabilities, and percentages divided by 100, land a hair outside their range.
_ROUNDING = 1e-9
#: No number, label or date is this long.
_LONGEST = 500


def bare(value: object) -> str:
    """A short cell without the padding and the marks with which spreadsheets keep it as text."""
    text = " ".join(unicodedata.normalize("NFKC", as_text(value)[:_LONGEST]).split())
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def read_label(value: object, field: str) -> bool:
    label = value if isinstance(value, bool) else _LABELS[field].get(bare(value).lower())
    if label is None:
        raise HalluError("is neither yes nor no. Write true or false.")
    return label


def read_severity(value: object) -> Severity:
    word = bare(value).lower()
    if word not in get_args(Severity):
        raise HalluError("is not a severity. Write critical, major or minor.")
    return cast(Severity, word)


def read_number(value: object) -> tuple[Decimal, bool]:
    """The number, and whether it has a percent sign. Decimal, so that 57.7% is exactly what 0.577 is."""
    if type(value) is float and math.isfinite(value):
        return Decimal(repr(value)), False
    match = _NUMBER.fullmatch(bare(value).replace("−", "-"))
    if match is None:
        raise HalluError("is not a number. Write a share such as 0.85 or 85%.")
    return Decimal(match[1].replace(",", ".")), bool(match[2])


@dataclass(frozen=True, slots=True)
class Scale:
    """How a column's numbers are read when they have no percent sign."""

    top: int = 1
    #: In a column that mixes the two scales, 0.85 may mean 85% and 1 may mean 100%.
    doubts_fractions: bool = False


def read_share(value: object, scale: Scale) -> float:
    number, percent = read_number(value)
    if scale.doubts_fractions and not percent and 0 < number <= 1:
        raise HalluError(
            f"could be {number}% or {float(number * 100):g}%, as the column runs to 100. Add a percent sign."
        )
    top = 100 if percent else scale.top
    share = float(number / top)
    if not 0 <= share <= 1 + _ROUNDING:
        raise HalluError(f"is outside the column’s range of 0 to {top}. Write a share such as 0.85 or 85%.")
    return abs(min(share, 1.0))


def read_probabilities(value: Any) -> dict[str, float]:
    """An object of options and their probabilities, or a list, whose options are then A, B, C and so on."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = parse_value(value)
    if not isinstance(value, dict):
        items = as_list(value, bars=True)
        value = {chr(ord("A") + index): item for index, item in enumerate(items)} if len(items) <= 26 else {}
    try:
        shares = {
            as_text(key): read_share(share, Scale()) for key, share in value.items() if not is_missing(share)
        }
    except HalluError:
        shares = {}
    if not 0 < math.fsum(shares.values()) < 1.05:
        raise HalluError(
            'is not a set of probabilities that add up to 1 or less. Write it as {"A": 0.7, "B": 0.3}.'
        )
    return shares
