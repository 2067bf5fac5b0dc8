"""A sum that could stand behind a figure, and how it is written out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.arithmetic.cues import Cue
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.text.lexicon import MONTHS
from hallu_core.text.quantity import Quantity
from hallu_core.text.units import name_of

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MOST_SHOWN = 8


class Form(NamedTuple):
    """An operation. Its templates take the operands in order, and the rest as `sum` or `all`."""

    #: The left side of its working.
    working: str
    #: The subject of a sentence that ends in "is" and the result.
    subject: str
    #: Any of these calls for it. With none, the claimed figure's unit alone does.
    cues: tuple[Cue, ...]
    #: How likely it is when it is called for, and when it is not (ours).
    weight: float = 1.0
    uncued: float = 0.0

    def is_called_for(self, cues: frozenset[Cue]) -> bool:
        return not self.cues or not cues.isdisjoint(self.cues)


class Sum(NamedTuple):
    #: In the claimed figure's unit. A date is packed as `Quantity.amount` is.
    value: float
    weight: float
    form: Form
    operands: tuple[Operand, ...]

    @property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys(passage for operand in self.operands for passage in operand.passages))

    @property
    def is_unsure(self) -> bool:
        return any(each.unsure for each in self.operands)

    def written(self, template: str) -> str:
        texts = [" ".join(each.text.split()) for each in self.operands]
        texts = [f"({text})" if text[0] in "-−" else text for text in texts]
        listed = texts[1:] if "{0}" in template and len(texts) > 1 else texts
        shown = listed if len(listed) <= _MOST_SHOWN else [*listed[: _MOST_SHOWN - 2], "…", listed[-1]]
        joined = " + ".join(shown)
        every = " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
        return template.format(*texts, sum=joined, all=every, count=len(texts))


def as_claimed(value: float, claimed: Quantity, text: str) -> str:
    """The value in the manner of the claimed figure, with up to two more places where it needs them."""
    if claimed.kind == "date":
        year, month, day = int(value) // 10_000, int(value) // 100 % 100, int(value) % 100
        return " ".join(str(part) for part in (day, MONTHS[month - 1].title(), year) if part)
    if claimed.kind == "time":
        return f"{int(value) // 60:02}:{int(value) % 60:02}"
    if claimed.year:
        return f"{value:.0f}"
    numbers = list(_NUMBER.finditer(text))
    scale = _scale_of(claimed, numbers)
    if scale is None:
        unit = name_of(claimed.unit) if claimed.unit else ""
        return f"{_digits(value, 1)}{' ' * (len(unit) > 1)}{unit}"
    places = len(numbers[0][0].partition(".")[2])
    before, after = text[: numbers[0].start()].lstrip("-−"), text[numbers[0].end() :]
    digits = _digits(abs(value) / scale, places + 1, places)
    return f"{'−' * (value < 0)}{before}{digits}{after.replace('-', ' ')}"


def _scale_of(claimed: Quantity, numbers: Sequence[re.Match[str]]) -> float | None:
    """What its digits are multiplied by; None if it is not written as one plain number."""
    if len(numbers) != 1 or not claimed.amount or numbers[0][0].count(".") > 1:
        return None
    written = float(numbers[0][0].replace(",", ""))
    scale = round(abs(claimed.amount) / written, 6) if written else 0
    return scale if scale >= 1 and f"{scale:.0f}".rstrip("0") == "1" else None


def _digits(value: float, most: int, least: int = 0) -> str:
    exact = (places for places in range(least, most + 2) if abs(round(value, places) - value) < 1e-9)
    return f"{value:,.{next(exact, most + (abs(value) < 1))}f}"
