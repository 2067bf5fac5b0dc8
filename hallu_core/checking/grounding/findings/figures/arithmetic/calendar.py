"""The time between two dates, years or times of day, and the date or time that lies so long after another.

A date without a year is taken to be in the year of the other date, or else in a year without 29 February.
Working days, holidays and time zones are not known.
"""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations

from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand, joint_weight
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Form, Sum
from hallu_core.text.quantity import Quantity
from hallu_core.text.thesaurus import key_of
from hallu_core.text.units import UNITS, Unit

_SPAN = Form("{0} to {1}", "The time from {0} to {1}", ())
_WHOLE_SPAN = Form("{0} to {1}, counting both", "The time from {0} to {1}, counting both,", (), 0.3)
_LATER = Form("{0} + {1}", "{1} after {0}", (), 0.8)
_EARLIER = Form("{0} − {1}", "{1} before {0}", (), 0.8)
_MINUTE, _DAY, _MONTH, _YEAR = (UNITS[name].size for name in ("minute", "day", "month", "year"))
_MINUTES_A_DAY = 1440
_PLAIN_YEAR = 2001
_BACKWARDS = frozenset(map(key_of, ("before", "prior", "ahead", "earlier", "ago", "notice")))
_FORWARDS = frozenset(map(key_of, ("within", "after", "from", "for", "later", "term", "lasts", "takes")))
_MOST = 8
_FURTHEST = 500 * _YEAR


def spans(unit: Unit, operands: Sequence[Operand]) -> Iterator[Sum]:
    """The time between each two moments, in this unit."""
    moments = [each for each in operands if each.quantity.kind != "number" or each.quantity.year][:_MOST]
    for pair in combinations(moments, 2):
        first, last = sorted(pair, key=lambda each: (each.quantity.year, each.quantity.amount))
        weight = joint_weight(first, last)
        if first.quantity.kind == last.quantity.kind == "time":
            minutes = last.quantity.amount - first.quantity.amount
            yield Sum(minutes * _MINUTE / unit.size, weight, _SPAN, (first, last))
            yield Sum((_MINUTES_A_DAY - minutes) * _MINUTE / unit.size, weight / 4, _SPAN, (last, first))
        elif unit.size >= _DAY:
            yield from _between_dates(first, last, unit, weight)


def _between_dates(first: Operand, last: Operand, unit: Unit, weight: float) -> Iterator[Sum]:
    one, other = first.quantity, last.quantity
    start, end = _date(one, other.year), _date(other, one.year)
    if start is None or end is None:
        if one.year and other.year and unit.size >= _YEAR:
            yield Sum((other.year - one.year) * _YEAR / unit.size, weight, _SPAN, (first, last))
        return
    if bool(one.year) != bool(other.year) and unit.size >= _MONTH:
        return
    if start > end:
        start, end, first, last = end, start, last, first
    months = 12 * (end.year - start.year) + end.month - start.month
    if unit.size >= _MONTH:
        # An age counts whole years, and a term mostly runs to the eve of its anniversary.
        exact = months + (end.day - start.day) / 30
        whole = exact // 12 if unit.size == _YEAR else round(exact)
        yield Sum(exact * _MONTH / unit.size, weight, _SPAN, (first, last))
        yield Sum(whole * (unit.size in (_MONTH, _YEAR)), weight, _SPAN, (first, last))
    elif one.amount % 100 and other.amount % 100:
        yield Sum((end - start).days * _DAY / unit.size, weight, _SPAN, (first, last))
        yield Sum(((end - start).days + 1) * _DAY / unit.size, weight, _WHOLE_SPAN, (first, last))


def moments(claimed: Quantity, operands: Sequence[Operand]) -> Iterator[Sum]:
    """Each moment of the claimed sort, moved by each length of time."""
    starts = [
        each
        for each in operands
        if each.quantity.kind == claimed.kind or (claimed.year and each.quantity.year)
    ]
    starts = [each for each in starts if each.quantity.kind != "number" or each.quantity.year]
    lengths = [each for each in operands if each.quantity.dimension == "duration" and not each.quantity.per]
    for start in starts[:_MOST]:
        for length in lengths[:_MOST]:
            for sign, form in ((1, _LATER), (-1, _EARLIER)):
                value = _moved(claimed, start.quantity, sign * length.quantity.value)
                if value and value != start.quantity.amount:
                    yield Sum(
                        value, joint_weight(start, length) * _pointed(length, sign), form, (start, length)
                    )


def _pointed(length: Operand, sign: int) -> float:
    """How far a length's own words say that it is counted from some moment, and in this direction."""
    if length.mention is None:
        return 1.0
    before, after = length.mention.sides
    if after in _BACKWARDS:
        return float(sign < 0)
    return float(sign > 0) * (1.0 if before in _FORWARDS or after in _FORWARDS or length.given else 0.3)


def _moved(claimed: Quantity, start: Quantity, seconds: float) -> float | None:
    if abs(seconds) > _FURTHEST:
        return None
    if claimed.kind == "time":
        return (start.amount + seconds / _MINUTE) % _MINUTES_A_DAY if abs(seconds) < _DAY else None
    day = _date(start, claimed.year)
    if day is None:
        return start.year + seconds / _YEAR if claimed.kind == "number" and seconds % _YEAR == 0 else None
    if seconds % _MONTH == 0:
        year, month = divmod(12 * day.year + day.month - 1 + int(seconds / _MONTH), 12)
        day = date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
    elif seconds % _DAY == 0 and start.amount % 100:
        day += timedelta(seconds=seconds)
    else:
        return None
    if claimed.kind == "number":
        return day.year
    known_year, known_day = bool(start.year or claimed.year), bool(start.amount % 100)
    return day.year * 10_000 * known_year + day.month * 100 + day.day * known_day


def _date(quantity: Quantity, year: int) -> date | None:
    """A month alone is its first day. None for what is no date, or no day of the calendar."""
    if quantity.kind != "date":
        return None
    month, day = divmod(int(quantity.amount) % 10_000, 100)
    try:
        return date(quantity.year or year or _PLAIN_YEAR, month, day or 1)
    except ValueError:
        return None
