"""Reads bare numbers, in digits of any script or in English or Chinese words. Units are left to `quantities`.

A comma before three digits groups thousands, and one before one or two is a decimal comma. "1.500" keeps both
of its readings. A plain space groups thousands too, except in a run of numbers, which is a table's row.
"""

import re
import unicodedata
from collections.abc import Iterator

from hallu_core.text.lexicon import NUMBER_WORDS, ORDINAL_WORDS
from hallu_core.text.quantity import Quantity
from hallu_core.text.units import SCALES, UNITS

_FRACTIONS = "½⅓⅔¼¾⅛"
_DIGITS = re.compile(
    rf"(?=[\d.{_FRACTIONS}])(?:"
    r"(?:(?P<whole>\d{1,3})[ -])?(?<![/\d])(?P<top>[1-7])[/⁄](?P<bottom>[2348])(?![/\d])"
    rf"|(?:(?P<integer>\d{{1,3}}) ?)?(?P<glyph>[{_FRACTIONS}])"
    r"|(?P<digits>(?<![\w.,:/-])(?<![\d%] )[1-9]\d{0,2}(?: \d{3})++(?:[.,]\d\d?)?(?![\w%-]|[.,]\d| [$€£]?\d)"
    r"|\d{1,3}(?:[\u00a0\u202f\u2009'’]\d{3}| [05]00|, 0\d\d| \d{3}(?= \d{3}\b))++(?:[.,]\d\d?)?(?!\d)"
    r"|\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++)(?:(?:st|nd|rd|th)\b)?)"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_CONTINENTAL = re.compile(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d{1,2}")
_LETTERS = re.compile(r"[a-zà-ÿ]+")
_NEXT_WORD = re.compile(r"(?: {1,5}|-)(and )?([a-z]+)")
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
#: The words that can open a number.
NUMBER_OPENINGS = frozenset(
    (*NUMBER_WORDS, *ORDINAL_WORDS, *_TIMES, "dozen", "hundred", "thousand", "million", "billion")
)
# "A multi-million business" and "several thousand" name no figure.
_SOME = ("multi-", "several ", "few ", "many ")
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_PART = r"(a|one|two|three|four)[ -](half|third|quarter|fifth|tenth)s?\b"
#: What adds to the number before it, as in "six and a quarter". `part_of` reads a match.
AND_A_PART = re.compile(rf" and {_PART}")
_MAYBE_SHARE = re.compile("half|third|quarter|fifth|tenth")
# Without "of", "a third" is mostly an ordinal and "three quarters" a time.
_SHARE = re.compile(
    rf"\b(?<!and )(?<!first )(?<!last )(?<!past ){_PART}"
    r"(?:(?= of (?!an? ))|(?<=thirds|fifths|tenths)|(?<=-quarters))"
    r"|(?:(?<=by )|(?<=about )|(?<=nearly )|(?<=almost )|(?<=roughly )|(?<=than ))"
    r"(a) (third|quarter|fifth|tenth)\b(?!-| of an? )"
    r"|\b(?<!first )(?<!second )(?<!the )half(?= of (?!an? ))"
)
_CHINESE_SIZES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
# One character alone is as often part of a word, unless a counter follows it.
_CHINESE = re.compile(
    "[一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]{1,20}|[二两三四五六七八九十](?=[个天年名位次元岁])"
)
_LONGEST_NUMBER = 40
_LONGEST_IN_WORDS = 200


def in_digits(lower: str) -> Iterator[Quantity]:
    for found in _DIGITS.finditer(lower):
        start, end = found.span()
        # So long a run of digits is an identifier, and is compared as a word.
        if end - start > _LONGEST_NUMBER:
            continue
        sign = (
            len("minus ")
            if lower.endswith("minus ", 0, start) and not lower.endswith("or minus ", 0, start)
            else int(has_minus(lower, start))
        )
        for amount, step, other in _amounts(found):
            yield Quantity(
                start - sign, end, "number", -amount if sign else amount, step=step, alternative=other
            )


def has_minus(text: str, start: int) -> bool:
    """Whether a minus stands before this offset, and not a hyphen or a range's dash."""
    return text[start - 1 : start] in ("-", "−") and text[max(start - 2, 0) : start - 1] in " (:"


def in_words(lower: str) -> Iterator[Quantity]:
    if NUMBER_OPENINGS.isdisjoint(_LETTERS.findall(lower)):
        return
    done = 0
    for word in _LETTERS.finditer(lower):
        if word.start() < done:
            continue
        if word[0] in ORDINAL_WORDS:
            yield Quantity(*word.span(), "number", ORDINAL_WORDS[word[0]], spelled=True)
        elif word[0] in _TIMES:
            yield Quantity(*word.span(), "number", _TIMES[word[0]], UNITS["times"], spelled=True)
        elif word[0] in NUMBER_OPENINGS and not lower.endswith(_SOME, 0, word.start()):
            number = _spelled(word)
            done = number.end
            yield number


def as_shares(lower: str) -> Iterator[Quantity]:
    """Reads "half of" and "two thirds of" as rough percentages."""
    for found in _SHARE.finditer(lower) if _MAYBE_SHARE.search(lower) else ():
        part = part_of(found[1], found[2] or found[4] or "half")
        yield Quantity(*found.span(), "number", round(100 * part), UNITS["%"], 1, "about", True, part)


def part_of(count: str | None, name: str) -> float:
    """Two thirds for "two" and "third". The count of "a third" is one."""
    return NUMBER_WORDS.get(count or "", 1) / _PARTS[name]


def in_chinese(text: str) -> Iterator[Quantity]:
    for found in () if text.isascii() else _CHINESE.finditer(text):
        total = group = digit = 0
        for sign in found[0]:
            size = _CHINESE_SIZES.get(sign)
            if size is None:
                digit = digit * 10 + int(unicodedata.numeric(sign.replace("两", "二")))
            elif size < 10_000:
                group, digit = group + (digit or 1) * size, 0
            else:
                total, group, digit = total + (group + digit) * size, 0, 0
        yield Quantity(*found.span(), "number", total + group + digit, spelled=True)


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


def _spelled(first: re.Match[str]) -> Quantity:
    """The number that opens with this word: "twenty-five", "two hundred and six", "a million"."""
    lower, start, end = first.string, first.start(), first.end()
    step = SCALES.get(first[0], 1)
    total, group = 0.0, float(NUMBER_WORDS.get(first[0], step))
    if step > 1 and lower.endswith("half a ", 0, start):
        start, group, step = start - len("half a "), group / 2, step // 10
    while end - start < _LONGEST_IN_WORDS and (following := _NEXT_WORD.match(lower, end)):
        joined, word = following.groups()
        small = NUMBER_WORDS.get(word) or (word != "second" and ORDINAL_WORDS.get(word))
        if word in SCALES and group and not joined:
            step = SCALES[word]
            total, group = (total, group * step) if step <= 100 else (total + group * step, 0.0)
        elif small and total + group >= (100 if joined else 20) and group % (10 if small < 10 else 100) == 0:
            group, step = group + small, 1
        else:
            break
        end = following.end()
    if part := AND_A_PART.match(lower, end):
        group, end = group + part_of(*part.groups()), part.end()
    return Quantity(start, end, "number", total + group, step=step, spelled=True)
