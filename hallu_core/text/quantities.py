"""Finds numbers, measures, money, dates and times, so that they can be compared by value.

Gives each number its scale ("2.5 million", "$5m"), its unit and its hedge ("about", "more than").
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from hallu_core.text.dates import find_dates, find_times
from hallu_core.text.lexicon import MONTHS, listed
from hallu_core.text.markup import blanked
from hallu_core.text.numerals import (
    AND_A_PART,
    NUMBER_OPENINGS,
    as_shares,
    has_minus,
    in_chinese,
    in_digits,
    in_words,
    part_of,
)
from hallu_core.text.qualifiers import NOT_RELATIVE, hedge_of, period_at
from hallu_core.text.quantity import Quantity, agrees, comparable
from hallu_core.text.units import CURRENCIES, SCALES, SHORT_SCALES, UNITS, Unit

__all__ = ["Quantity", "agrees", "comparable", "find_quantities"]

_ANY_DIGIT = re.compile(r"[\d¼-¾⅓-⅛一二两三四五六七八九十]")
_LETTERS = re.compile(r"[a-z]{3,}")
_WITHOUT_DIGITS = NUMBER_OPENINGS.union(
    MONTHS, listed("noon midday midnight hour day week fortnight month year decade half quarter thirds")
)
_CURRENCY_BEFORE = re.compile(
    r"(\b(?:us|c|a)\$|[$€£¥₹]|\b(?:usd|eur|gbp|jpy|cny|inr|chf|cad|aud|rs))\.? {0,3}$"
)
_NEXT = re.compile(
    r"(?: {1,5}|[-\u00a0\u202f])?([°º] ?[cf]\b|[°º%％¢℃℉]|[$€£](?!\d)|[a-zµμа-я]+(?:/[hs]\b|[23²³]\b)?)"
)
_NEXT_UNSPACED = re.compile(" ?([\u4e00-\u9fff])([\u4e00-\u9fff]?)")
_ORDINAL = re.compile(r"(?:\d(?:st|nd|rd)|th|first|second|third)$")
_RANGE = re.compile(r" ?(?:[-–—]|to|and|or) ?")
_ONE_OF_A_UNIT = re.compile(
    r"\b(?:(?P<half>half )|(?P<quarter>(?:a|three)[ -]quarters? of ))?(?:an? |(?<=half-))"
    rf"(?P<unit>hour|day|week|fortnight|month|year|decade)\b(?!-){NOT_RELATIVE}",
    re.IGNORECASE,
)
# After other words, as in "$10 a month", the article means "per".
_BEFORE_ONE = re.compile(
    r"(?:^|[:|]|\b(?:for|within|after|about|around|roughly|than|takes?|took|last(?:s|ed)?|over|under|nearly"
    r"|almost|is|was|least|up to|by|in)) *$"
)
# Letters that are a unit only where they touch the number: "35s", "2.4x", "15p".
_TOUCHING = {"s": UNITS["second"], "x": UNITS["times"], "×": UNITS["times"], "p": UNITS["pence"]}
_TOUCHING_UNIT = re.compile(r"(?<=\d)(?:(?<![1-9]0)s|(?<!\d{3})p|[x×](?! ?\d))(?!\w)")
# As in 5'3". Alone, either mark is more often a quotation's.
_FEET_OR_INCHES = re.compile(
    r"(?P<feet>['’′](?= ?\d\d?[\"”″]))|(?:(?<=\d['’′]\d)|(?<=\d['’′][ 1]\d)|(?<=\d['’′] 1\d))[\"”″]"
)
# A footnote's mark between a figure and its unit, as in "30¹ euros". After 10 it may be a power.
_NOTE_MARK = re.compile(r"(?<=[0-9])(?<!\b10)[⁰¹²³⁴-⁹]{1,2}(?= [a-z€£$]|%)")


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity, in order. A range gives one for each end, both with the range's scale and unit."""
    if not _ANY_DIGIT.search(text) and _WITHOUT_DIGITS.isdisjoint(_LETTERS.findall(text.lower())):
        return []
    found = list(find_dates(text))
    text = blanked(text, _spans(found))
    found += find_times(text)
    # Lower-casing lengthens the dotted capital I, which would shift the offsets.
    lower = blanked(text, _spans(found)).replace("İ", "I").lower()
    if not lower.isascii():
        lower = blanked(lower, [mark.span() for mark in _NOTE_MARK.finditer(lower)])
    numbers = list(_completed(in_digits(lower), lower, text)) if _ANY_DIGIT.search(lower) else []
    numbers += (_bounded(share, lower) for share in as_shares(lower))
    numbers += [
        one for one in _ones(lower) if not any(each.start <= one.start < each.end for each in numbers)
    ]
    rest = blanked(lower, _spans(numbers))
    numbers += [*_completed(in_words(rest), rest, text), *_completed(in_chinese(rest), rest, text)]
    if not numbers and len(found) < 2:
        return found
    return sorted(found + _with_ranges(_summed(sorted(numbers, key=_start), lower), lower), key=_start)


def _spans(quantities: list[Quantity]) -> list[tuple[int, int]]:
    return [(quantity.start, quantity.end) for quantity in quantities]


def _start(quantity: Quantity) -> int:
    return quantity.start


def _bounded(share: Quantity, lower: str) -> Quantity:
    """A share in words is rough, unless it is a bound: "more than half of"."""
    return replace(share, hedge=hedge_of(lower, share.start, share.end)[0] or share.hedge)


def _ones(lower: str) -> Iterator[Quantity]:
    """Reads "within a week" as one week, "half an hour" as half of one, and "a year and a half"."""
    for found in _ONE_OF_A_UNIT.finditer(lower):
        start, end = found.span()
        amount = 1.0
        if found["half"] or lower.endswith("half-", 0, start):
            start, amount = start if found["half"] else start - len("half-"), 0.5
        elif found["quarter"]:
            amount = 0.75 if found["quarter"].startswith("three") else 0.25
        elif part := AND_A_PART.match(lower, end):
            amount, end = 1 + part_of(*part.groups()), part.end()
        elif not _BEFORE_ONE.search(lower, max(start - 12, 0), start):
            continue
        hedge, strict = hedge_of(lower, start, end)
        yield Quantity(start, end, "number", amount, UNITS[found["unit"]], 1, hedge, True, strict=strict)


def _completed(numbers: Iterator[Quantity], lower: str, text: str) -> Iterator[Quantity]:
    last = None
    for number in numbers:
        # The 2 of "km2" was read with its unit. The parts of "1.2.3" share one span.
        if last is None or number.start >= last.end or number.start == last.start:
            last = _complete(number, lower, text)
            # Without a period, "once" is a conjunction.
            if last.per or not lower.startswith("once", last.start):
                yield last


def _complete(number: Quantity, lower: str, text: str) -> Quantity:
    """The number with the currency and hedge before it, and the scale, unit and period after it."""
    if number.year % 10 == 0 < number.year and lower.startswith(("s", "'s", "’s"), number.end):
        # "The 1950s" is the middle of its decade, to the nearest ten.
        return replace(number, end=number.end + 1, amount=number.amount + 4.5, step=10)
    start, unit, per = number.start, number.unit, None
    currency = None if number.spelled else _CURRENCY_BEFORE.search(lower, max(start - 7, 0), start)
    if currency:
        start, unit = currency.start(), UNITS[currency[1]]
        if has_minus(lower, start):
            start, number = start - 1, replace(number, amount=-number.amount)
    scale, end = _scale_at(lower, number.end, money=currency is not None)
    after, unit_end = _unit_at(lower, end)
    ordinal = _ORDINAL.search(lower, number.start, number.end) is not None
    # "5G" is no mass, "3/4 c" no temperature, and "the first day" no duration.
    mistaken = ordinal or text[end:unit_end] in ("G", "c", " c", " f")
    if after and not mistaken and unit in (None, after):
        unit, end = after, unit_end
    if not (ordinal or (number.year and unit is None)):
        per, end = period_at(lower, end, counted=unit is None)
    hedge, strict = hedge_of(lower, start, end)
    amount, step = number.amount * scale, number.step * scale
    # A "401k" is a name.
    other = number.amount if scale > 1 and lower[number.end : end] == "k" and not unit else number.alternative
    if unit == UNITS["m"] and lower[number.end : end].strip() == "m":
        # "9.4m" may be millions.
        other = amount * SHORT_SCALES["m"]
    return Quantity(
        start, end, "number", amount, unit, step, hedge, number.spelled, other, per, ordinal, strict
    )


def _scale_at(lower: str, position: int, money: bool) -> tuple[int, int]:
    """The scale that starts here and where it ends; 1 if there is none."""
    following = _NEXT.match(lower, position) or _NEXT_UNSPACED.match(lower, position)
    if following is None:
        return 1, position
    word = following[1]
    short = money or (word == "k" and following.start(1) == position)
    scale = SCALES.get(word) or (SHORT_SCALES.get(word) if short else None)
    return (scale, following.end(1)) if scale else (1, position)


def _unit_at(lower: str, position: int) -> tuple[Unit | None, int]:
    """The longest unit name that starts here, and where it ends."""
    if unspaced := _NEXT_UNSPACED.match(lower, position):
        name = unspaced[1] + unspaced[2] if unspaced[1] + unspaced[2] in UNITS else unspaced[1]
        return UNITS.get(name), unspaced.start(1) + len(name)
    if touching := _TOUCHING_UNIT.match(lower, position):
        return _TOUCHING[touching[0]], touching.end()
    if prime := _FEET_OR_INCHES.match(lower, position):
        return UNITS["feet" if prime["feet"] else "inches"], prime.end()
    best: tuple[Unit | None, int] = (None, position)
    names: list[str] = []
    while len(names) < 3 and (following := _NEXT.match(lower, position)):
        name = following[1]
        names.append(
            name if name.isascii() else unicodedata.normalize("NFKC", name.replace("º", "°")).lower()
        )
        position = following.end()
        if unit := UNITS.get(" ".join(names)):
            best = unit, position
    return best


def _summed(numbers: list[Quantity], lower: str) -> list[Quantity]:
    """Reads "1 hour 30 minutes" and "5 feet 11 inches" as one quantity, in the smaller unit."""
    summed = numbers[:1]
    for small in numbers[1:]:
        large = summed[-1]
        if large.unit == UNITS["hour"] and lower[large.end : small.end] == f" {small.amount:02.0f}m":
            small = replace(small, unit=UNITS["minute"], alternative=None)
        if (
            small.unit
            and lower[large.end : small.start] in ("", " ", " and ")
            and _is_remainder(small, large)
        ):
            amount = (large.value + small.value) / small.unit.size
            summed[-1] = replace(small, start=large.start, amount=amount, hedge=large.hedge)
        else:
            summed.append(small)
    return summed


def _is_remainder(small: Quantity, large: Quantity) -> bool:
    if small.unit is None or large.unit is None or large.dimension not in ("duration", "length", "mass"):
        return False
    return small.dimension == large.dimension and max(small.value, small.unit.size) < large.unit.size


def _with_ranges(numbers: list[Quantity], lower: str) -> list[Quantity]:
    """Gives the 2 of "$2–3 million" its scale, and the 10 of "10 to 15 minutes" its unit."""
    for at in range(len(numbers) - 1):
        low, high = numbers[at : at + 2]
        # In "2021 and $6 million" the second brings its own currency, so the two are no range.
        if not _RANGE.fullmatch(lower, low.end, high.start) or (
            low.unit is None and not lower[high.start].isalnum()
        ):
            continue
        # Nor are those of "up 3% to $212 million".
        if low.unit and low.dimension != high.dimension and (high.unit or low.dimension not in CURRENCIES):
            continue
        if low.year and not low.amount < high.amount < 10 * low.amount:
            continue
        scale = next((SCALES[word] for word in lower[high.start : high.end].split() if word in SCALES), 1)
        if low.step > 1 or low.amount * scale > high.amount:
            scale = 1
        numbers[at] = replace(
            low, amount=low.amount * scale, step=low.step * scale, unit=low.unit or high.unit
        )
        if high.unit is None and low.dimension in CURRENCIES and not high.year:
            numbers[at + 1] = replace(high, unit=low.unit)
    return numbers
