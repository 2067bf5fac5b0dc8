"""Reads which days of the week a sentence speaks of, and the times that it gives for them."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from hallu_core.text.lexicon import WEEKDAYS
from hallu_core.text.quantities import Quantity
from hallu_core.text.statement import Statement

_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun))\b"
_DAYS = re.compile(
    rf"\b(?:(?P<first>{_DAY})(?:\.? ?(?:[-–]|to|through|thru|until|till) ?(?P<last>{_DAY}))?"
    r"|(?P<weekdays>weekdays?\b)|(?P<weekend>weekends?\b)"
    r"|(?P<all>daily|every ?day|(?:seven|7) days (?:a|per|of the) week|all week))",
    re.IGNORECASE,
)
_MAYBE_DAYS = re.compile(r"day|DAY|[Dd]aily|DAILY|[Ww]eek|WEEK|Mon|Tue|Wed|Thu|Fri|Sat|Sun")
_NUMBERS = {name[:3]: number for number, name in enumerate(WEEKDAYS)}
_NAMED = {"weekdays": range(5), "weekend": range(5, 7), "all": range(7)}
_EXCEPTION = re.compile(
    r"\b(?:closed|except|not|excluding)\b(?: \w+){0,2} $|\b(?:every|any) \w+ but $", re.IGNORECASE
)
_CLOSED = re.compile(r"[\s:(–-]{1,4}(?:is |are )?closed", re.IGNORECASE)


class Days(NamedTuple):
    start: int
    end: int
    #: Monday is 0.
    days: frozenset[int]
    #: Named as an exception: "closed on Sundays", "except Monday".
    excluded: bool


class Slot(NamedTuple):
    days: tuple[Days, ...]
    times: tuple[Quantity, ...]
    #: All the days that it speaks of.
    covered: frozenset[int]


def find_days(text: str) -> list[Days]:
    found: list[Days] = []
    for match in _DAYS.finditer(text) if _MAYBE_DAYS.search(text) else ():
        start, end = match.span()
        listed = bool(found) and found[-1].excluded and start - found[-1].end <= len(", and ")
        excluded = listed or _EXCEPTION.search(text, max(start - 30, 0), start) or _CLOSED.match(text, end)
        found.append(Days(start, end, _days(match), bool(excluded)))
    return found


def _days(match: re.Match[str]) -> frozenset[int]:
    if not match["first"]:
        return frozenset(_NAMED[match.lastgroup or "all"])
    first, last = (_NUMBERS[name[:3].lower()] for name in (match["first"], match["last"] or match["first"]))
    return frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))


def find_slots(statement: Statement) -> Iterator[Slot]:
    """Each group of days with the times beside it. The first group shows which of the two leads."""
    days = [each for each in find_days(statement.text) if not each.excluded]
    times = [quantity for quantity in statement.quantities if quantity.kind == "time"] if days else []
    mixed: list[Days | Quantity] = sorted([*days, *times], key=lambda item: item.start)
    groups = [list(group) for _, group in groupby(mixed, key=type)]
    for at in range(0, len(groups), 2):
        items = [item for group in groups[at : at + 2] for item in group]
        slot_days = tuple(item for item in items if isinstance(item, Days))
        slot_times = tuple(item for item in items if isinstance(item, Quantity))
        if slot_days:
            yield Slot(slot_days, slot_times, frozenset(day for each in slot_days for day in each.days))
