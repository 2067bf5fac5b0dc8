"""A number, date or time of day read from a text, and when two of them are the same."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from hallu_core.text.units import CURRENCIES, POUND, UNITS, Unit

Hedge = Literal["about", "over", "under"]

#: How far "about" stretches, and how far a bound may lie from the figure that it stands for (ours).
_ABOUT = 0.1
_BOUND = 0.25


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    kind: Literal["number", "date", "time"]
    #: The number as written, with its scale; minutes after midnight; or a date as YYYYMMDD, 0 where unknown.
    amount: float
    unit: Unit | None = None
    #: The place of the last digit written: 100,000 for "2.5 million". For a time without am or pm, 720.
    step: float = 1.0
    hedge: Hedge | None = None
    #: Written in words, as counts often are that the source never spells out ("three reasons").
    spelled: bool = False
    #: The other reading of a date such as 03/04/2021, or of a number such as 1.500.
    alternative: float | None = None

    #: For a rate such as "$40 a month", the period in seconds.
    per: float | None = None

    ordinal: bool = False
    #: Its bound leaves the figure itself out: "more than 5", unlike "at least 5".
    strict: bool = False

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    @property
    def value(self) -> float:
        """The amount in its dimension's base unit."""
        return self.amount * self.unit.size + self.unit.offset if self.unit else self.amount

    @property
    def digits(self) -> int:
        """Its significant digits as a whole number: 25 for 2.5 million and for 2,500."""
        return int(f"{abs(self.amount):.9e}"[:11].replace(".", "").rstrip("0") or 0)

    @property
    def interval(self) -> float | None:
        """For a frequency such as "twice a year", the seconds from one time to the next."""
        return self.per / self.amount if self.per and self.amount and self.dimension == "times" else None

    @property
    def year(self) -> int:
        """The year that it names or could name; otherwise 0."""
        if self.kind == "date":
            return int(self.amount) // 10_000
        bare = self.kind == "number" and self.unit is None and self.end - self.start == 4
        return int(self.amount) if bare and 1000 <= self.amount <= 2200 else 0


def agrees(claimed: Quantity, stated: Quantity) -> bool:
    """Whether what a source states bears out what is claimed. A claim may be vaguer, but not more exact."""
    if claimed.kind == "number" == stated.kind:
        return _same_number(claimed, stated)
    if claimed.kind == "date" == stated.kind:
        readings = [(a, b) for a in _readings(claimed) for b in _readings(stated)]
        return any(_same_date(int(a), int(b)) for a, b in readings)
    if claimed.kind == "time" == stated.kind:
        return (claimed.amount - stated.amount) % (720 if 720 in (claimed.step, stated.step) else 1440) == 0
    if "date" in (claimed.kind, stated.kind):
        return claimed.kind == "number" and claimed.year == stated.year != 0
    time, number = (claimed, stated) if claimed.kind == "time" else (stated, claimed)
    # "8.15" is a quarter past.
    minutes = 60 * int(number.amount) + round(100 * (number.amount % 1))
    return number.unit is None and 0 <= number.amount <= 24 and (minutes - time.amount) % 720 == 0


def comparable(first: Quantity, second: Quantity) -> bool:
    """Whether they are the same sort of thing, so that one could stand in the other's place."""
    if first.year or second.year:
        return bool(first.year and second.year) or first.kind == second.kind == "date"
    money = first.dimension in CURRENCIES and second.dimension in CURRENCIES
    relabelled = first.amount == second.amount and None not in (first.unit, second.unit)
    return first.kind == second.kind and (first.dimension == second.dimension or money or relabelled)


def _readings(quantity: Quantity) -> tuple[float, ...]:
    return (quantity.amount,) if quantity.alternative is None else (quantity.amount, quantity.alternative)


def _same_date(claimed: int, stated: int) -> bool:
    """A source often gives the year once, far from the day, so a year is compared only if both have one."""
    (year, rest), (stated_year, stated_rest) = divmod(claimed, 10_000), divmod(stated, 10_000)
    if year and stated_year and year != stated_year:
        return False
    return rest == stated_rest or (rest % 100 == 0 and rest // 100 == stated_rest // 100)


def _same_number(claimed: Quantity, stated: Quantity) -> bool:
    if _same_frequency(claimed, stated) or _same_frequency(stated, claimed):
        return True
    amount = converted(stated, claimed)
    if amount is None or {claimed.hedge, stated.hedge} == {"over", "under"}:
        return False
    if math.isclose(claimed.amount, amount, rel_tol=1e-9) or claimed.alternative == amount:
        return True
    if stated.alternative and math.isclose(claimed.amount, stated.alternative):
        return True
    if claimed.year or ((claimed.unit is None) != (stated.unit is None) and claimed.step == 1):
        return claimed.amount >= 20 and abs(claimed.amount - amount) < 0.5
    if claimed.hedge == stated.hedge and claimed.hedge in ("over", "under"):
        # One limit does not stand for another: "under 25 kg" is not "under 20 kg".
        claimed = replace(claimed, hedge=None)
    return rounds_to(claimed, amount, _is_inexact(claimed.unit, stated.unit))


def _same_frequency(times: Quantity, every: Quantity) -> bool:
    """Whether a frequency is this interval, as twice a year is every six months."""
    return every.dimension == "duration" and not every.per and times.interval == every.value


def converted(stated: Quantity, claimed: Quantity) -> float | None:
    """What is stated, in the unit and for the period of what is claimed. None if they are unlike things."""
    amount = _in_unit_of(claimed, stated)
    if amount is None or not (claimed.per and stated.per):
        return amount
    return amount * periods_in(claimed.per, stated.per)


def periods_in(long: float, short: float) -> float:
    """How many of one period make the other, as people count: a year has 52 weeks, or 365 days."""
    if long < short:
        return 1 / periods_in(short, long)
    return math.floor(long / short) if long == UNITS["year"].size else long / short


def _in_unit_of(claimed: Quantity, stated: Quantity) -> float | None:
    mine, theirs = claimed.unit, stated.unit
    if mine is None or theirs is None or mine == theirs:
        return stated.amount
    if mine.dimension == theirs.dimension:
        return (stated.value - mine.offset) / mine.size
    dimensions = {mine.dimension, theirs.dimension}
    # "Twice a week" may be two days a week.
    if dimensions == {"times", "duration"} and claimed.per == stated.per is not None:
        return stated.amount
    # "Degrees" names no scale, and a pound may be money.
    vague = dimensions in ({"degrees", "temperature"}, {"USD", "CAD"}, {"USD", "AUD"})
    return stated.amount if vague or (POUND in (mine, theirs) and "GBP" in dimensions) else None


def rounds_to(claimed: Quantity, amount: float, inexact: bool = False) -> bool:
    """Whether the claimed figure is a fair way to give this amount, which is in the same unit."""
    gap, size = amount - claimed.amount, abs(amount)
    if claimed.hedge in ("over", "under"):
        beyond = gap if claimed.hedge == "over" else -gap
        reach = _BOUND * size if _is_round(claimed) else claimed.step
        return 0 <= beyond < reach
    if claimed.hedge == "about" and abs(gap) <= _ABOUT * size and _is_round(claimed):
        return True
    # With one digit, rounding changes too much: "2 mg" is not 2.4 mg.
    near = abs(gap) <= (0.2 if claimed.hedge else 0.03) * size
    last_place = abs(claimed.amount) / claimed.digits if claimed.hedge and claimed.digits else claimed.step
    return (abs(gap) <= last_place * 0.500001 and near) or (inexact and abs(gap) <= 0.015 * size)


def _is_inexact(first: Unit | None, second: Unit | None) -> bool:
    """Whether people round when they convert: between miles and kilometres, but not kilometres and metres."""
    return bool(first and second and round(math.log10(first.size / second.size), 9) % 1)


def _is_round(quantity: Quantity) -> bool:
    """Whether it looks rounded: "over 400" may stand for 420, and "over 417" does not."""
    digits = round(abs(quantity.amount) / quantity.step)
    return digits < 10 or digits % 5 == 0 or quantity.spelled or (quantity.step > 1 and digits < 100)
