"""Finds numbers, measures, money, dates and times, so that they can be compared by value.

Reads digits in any script, English number words, scales ("2.5 million", "$5m"), fractions, ranges and hedges
("about", "more than"). It does no arithmetic: a sum or a difference that the source leaves implicit is new.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from hallu_core.text.dates import find_dates, find_times
from hallu_core.text.lexicon import NUMBER_WORDS, ORDINAL_WORDS
from hallu_core.text.markup import blanked
from hallu_core.text.quantity import Hedge, Quantity, agrees, comparable
from hallu_core.text.units import CURRENCIES, SCALES, SHORT_SCALES, UNITS, Unit

__all__ = ["Quantity", "agrees", "comparable", "find_quantities"]

_FRACTIONS = "½⅓⅔¼¾⅛"
_DIGITS = re.compile(
    r"(?:(?P<whole>\d{1,3})[ -])?(?<![/\d])(?P<top>[1-7])[/⁄](?P<bottom>[2348])(?![/\d])"
    rf"|(?:(?P<integer>\d{{1,3}}) ?)?(?P<glyph>[{_FRACTIONS}])"
    r"|(?P<digits>\d{1,3}(?:[ \u00a0\u202f\u2009'’]000|[\u00a0\u202f\u2009'’]\d{3}| \d{3}(?= \d{3}\b))++(?!\d)"
    r"|\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++)(?P<ordinal>(?:st|nd|rd|th)\b)?"
)
_ANY_DIGIT = re.compile(rf"[\d{_FRACTIONS}]")
_LETTERS = re.compile(r"[a-z]+")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_CONTINENTAL = re.compile(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d{1,2}")
_CURRENCY_BEFORE = re.compile(
    r"(\b(?:us|c|a)\$|[$€£¥₹]|\b(?:usd|eur|gbp|jpy|cny|inr|chf|cad|aud|rs))\.? {0,3}$"
)
_NEXT = re.compile(
    r"(?: {1,5}|[-\u00a0\u202f])?([a-zµμа-я]+(?:/[hs]\b|[23²³]\b)?|[%％$€£¢℃℉]|[°º] ?[cf]\b|[°º])"
)
_NEXT_UNSPACED = re.compile(" ?([\u4e00-\u9fff])([\u4e00-\u9fff]?)")
_RANGE = re.compile(r" ?(?:[-–—]|to|and|or) ?")
_HEDGE = re.compile(
    r"(?:\b(?:(?P<under>(?:no|not) more than|less than|fewer than|under|below|at most|up to)"
    r"|(?P<over>(?:no|not) (?:less|fewer) than|more than|greater than|over|above|at least|exceed(?:s|ed|ing)?)"
    r"|(?P<about>about|around|approximately|approx\.?|roughly|nearly|almost|some|close to|estimated|circa))"
    r" {1,4}|(?P<tilde>[~≈] ?))$"
)
_HEDGES: dict[str | None, Hedge] = {"under": "under", "over": "over", "about": "about", "tilde": "about"}
_SPELLED_UNITS = {"half an hour": (30, "minutes"), "half a day": (12, "hours"), "half a year": (6, "months")}
_ONE_OF_A_UNIT = re.compile(
    r"\bhalf (?:an hour|a day|a year)\b"
    r"|(?:(?<=\bfor )|(?<=\bwithin )|(?<=\bafter )|(?<=\babout )|(?<=\bthan )|(?<=\btakes )|(?<=\blasts ))"
    r"an? (hour|day|week|fortnight|month|year|decade)\b"
)
_SPELLED = {
    *NUMBER_WORDS,
    *ORDINAL_WORDS,
    "dozen",
    "hundred",
    "thousand",
    "million",
    "billion",
    "twice",
    "half",
}
_LONGEST_NUMBER = 40


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity, in order. A range gives one for each end, both with the range's scale and unit."""
    found = list(find_dates(text))
    text = blanked(text, [(date.start, date.end) for date in found])
    found += find_times(text)
    # Lower-casing lengthens the dotted capital I, which would shift the offsets.
    lower = blanked(text, [(time.start, time.end) for time in found]).replace("İ", "I").lower()
    numbers = list(_in_digits(lower, text)) if _ANY_DIGIT.search(lower) else []
    rest = blanked(lower, [(number.start, number.end) for number in numbers])
    numbers += _in_words(rest)
    numbers.sort(key=lambda number: number.start)
    return sorted(found + _with_ranges(numbers, lower), key=lambda quantity: quantity.start)


def _in_digits(lower: str, text: str) -> Iterator[Quantity]:
    done = 0
    for found in _DIGITS.finditer(lower):
        start, end = found.span()
        if start < done or end - start > _LONGEST_NUMBER:
            continue
        for amount, step, alternative in _amounts(found):
            signed = lower[start - 1 : start] in ("-", "−") and lower[max(start - 2, 0) : start - 1] in " (:"
            number = Quantity(
                start, end, "number", -amount if signed else amount, None, step, None, False, alternative
            )
            # The 5 of "5G" and the 19 of "COVID-19" are parts of names, and have no unit.
            named = text[end : end + 1] == "G" and not text[end + 1 : end + 2].isalpha()
            number = number if found["ordinal"] or named else _completed(number, lower)
            done = number.end
            yield number


def _amounts(found: re.Match[str]) -> list[tuple[float, float, float | None]]:
    """Each number in the match as its amount, its last place and its other reading."""
    if found["top"]:
        return [(int(found["whole"] or 0) + int(found["top"]) / int(found["bottom"]), 0.01, None)]
    if found["glyph"]:
        return [(int(found["integer"] or 0) + unicodedata.numeric(found["glyph"]), 0.01, None)]
    digits = found["digits"]
    if digits.isdecimal():
        return [(float(digits), 1.0, None)]
    digits = re.sub(r"[^\d.,]", "", digits)
    if _GROUPED.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _CONTINENTAL.fullmatch(digits):
        continental = digits.replace(".", "").replace(",", ".")
        if "," not in digits and digits.count(".") == 1:
            return [(float(digits), 0.001, None if digits[0] == "0" else float(continental))]
        digits = continental
    if "," in digits or digits.count(".") > 1:
        return [(float(part), 1.0, None) for part in re.findall(r"\d+", digits)]
    return [(float(digits), 10.0 ** -len(digits.partition(".")[2]), None)]


def _in_words(lower: str) -> Iterator[Quantity]:
    for found in _ONE_OF_A_UNIT.finditer(lower):
        amount, unit = _SPELLED_UNITS.get(found[0]) or (1, found[1])
        yield Quantity(*found.span(), "number", amount, UNITS[unit], spelled=True)
    if _SPELLED.isdisjoint(_LETTERS.findall(lower)):
        return
    done = 0
    for word in _LETTERS.finditer(lower):
        if word.start() >= done and word[0] in _SPELLED and (number := _spelled(word)):
            done = number.end
            yield number


def _spelled(first: re.Match[str]) -> Quantity | None:
    """The number that opens with this word: "twenty-five", "two hundred and six", "a million"."""
    lower, start, end = first.string, first.start(), first.end()
    if first[0] in ORDINAL_WORDS or first[0] == "twice":
        return Quantity(start, end, "number", ORDINAL_WORDS.get(first[0], 2), spelled=True)
    if first[0] == "half":
        if lower.startswith((" a million", " a billion"), end):
            return _completed(Quantity(start, end + 2, "number", 0.5, step=0.1, spelled=True), lower)
        return None
    total, group, step = 0.0, float(NUMBER_WORDS.get(first[0]) or SCALES.get(first[0], 0)), 1.0
    while end - start < 200 and (
        following := _NEXT.match(lower, end + 4 * _and_follows(lower, end, total + group))
    ):
        word = following[1]
        small = NUMBER_WORDS.get(word) or ORDINAL_WORDS.get(word, 0) * (word != "second")
        if word in SCALES and group:
            step = SCALES[word]
            total, group = (total, group * step) if step <= 100 else (total + group * step, 0.0)
        elif small and total + group >= 20 and group % (10 if small < 10 else 100) == 0:
            group, step = group + small, 1.0
        else:
            break
        end = following.end()
    if lower.startswith(" and a half", end):
        group, end = group + 0.5, end + len(" and a half")
    return _completed(Quantity(start, end, "number", total + group, step=step, spelled=True), lower)


def _and_follows(lower: str, end: int, so_far: float) -> bool:
    return so_far >= 100 and lower.startswith(" and ", end)


def _completed(number: Quantity, lower: str) -> Quantity:
    """The number with the currency and hedge before it, and the scale and unit after it."""
    start, end, unit, scale = number.start, number.end, None, 1
    if currency := _CURRENCY_BEFORE.search(lower, max(start - 7, 0), start):
        start, unit = currency.start(), UNITS[currency[1]]
    if following := _NEXT.match(lower, end) or _NEXT_UNSPACED.match(lower, end):
        word = following[1]
        short = SHORT_SCALES.get(word) if unit or (word == "k" and following.start(1) == end) else None
        if found := SCALES.get(word) or short:
            scale, end = found, following.end(1)
    after, unit_end = _unit_at(lower, end)
    if after and (unit is None or after == unit):
        unit, end = after, unit_end
    hedged = _HEDGE.search(lower, max(start - 18, 0), start)
    hedge = _HEDGES[hedged.lastgroup] if hedged else None
    amount, step = number.amount * scale, number.step * scale
    return Quantity(start, end, "number", amount, unit, step, hedge, number.spelled, number.alternative)


def _unit_at(lower: str, position: int) -> tuple[Unit | None, int]:
    """The longest unit name that starts here, and where it ends."""
    if unspaced := _NEXT_UNSPACED.match(lower, position):
        name = unspaced[1] + unspaced[2] if unspaced[1] + unspaced[2] in UNITS else unspaced[1]
        return UNITS.get(name), unspaced.start(1) + len(name)
    best: tuple[Unit | None, int] = (None, position)
    names: list[str] = []
    while len(names) < 3 and (following := _NEXT.match(lower, position)):
        names.append(unicodedata.normalize("NFKC", following[1].replace("º", "°")).lower())
        position = following.end()
        if unit := UNITS.get(" ".join(names)):
            best = unit, position
    return best


def _with_ranges(numbers: list[Quantity], lower: str) -> list[Quantity]:
    """Gives the 2 of "$2–3 million" its scale, and the 10 of "10 to 15 minutes" its unit."""
    for at, (low, high) in enumerate(pairwise(list(numbers))):
        if low.year or not _RANGE.fullmatch(lower, low.end, high.start):
            continue
        scales = [
            size for word in _LETTERS.findall(lower, high.start, high.end) if (size := SCALES.get(word))
        ]
        scale = scales[0] if scales and low.step <= 1 and low.amount * scales[0] <= high.amount else 1
        unit = low.unit or high.unit
        numbers[at] = replace(numbers[at], amount=low.amount * scale, step=low.step * scale, unit=unit)
        if high.unit is None and low.dimension in CURRENCIES and not high.year:
            numbers[at + 1] = replace(high, unit=unit)
    return numbers
