"""Finds dates and times of day. Month names are English; numeric and Chinese forms are read too.

A date such as 03/04/2021 keeps both of its readings. Relative dates ("next week") are not resolved.
"""

import re
from collections.abc import Iterator

from hallu_core.text.lexicon import MONTHS, NUMBER_WORDS, ORDINAL_WORDS
from hallu_core.text.quantity import Quantity

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_SPELLED_DAY = re.compile(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(ORDINAL_WORDS)}) of (?=[A-Z])")
_SPELLED_DAY_AFTER = re.compile(
    rf"(?P<month>\b(?=[A-Z])(?i:{_MONTH}) )(?:the )?"
    rf"(?:(twenty|thirty)[ -])?({'|'.join(ORDINAL_WORDS)})\b(?!-)"
)
_THROUGH = r" ?(?:[-–]|to|and|through) ?"
_HAS_MONTH = re.compile("|".join(name[:3] + rf"(?:{name[3:]}|t)?\b" for name in MONTHS))
_WRITTEN = re.compile(
    rf"\b(?=[\dadfjmnos])(?<![.:])"
    rf"(?:(?:(?P<first>{_DAY}){_THROUGH})?(?P<before>{_DAY})(?: of |[ -]{{1,3}}))?"
    rf"(?P<month>{_MONTH})"
    rf"(?(before)|(?:\.? {{1,3}}(?:the )?(?P<after>{_DAY})(?![:.,]\d{{2,3}}\b|%| ?[ap]\.?m\b)"
    rf"(?:{_THROUGH}(?P<last>{_DAY})(?![:%]| {_MONTH}))?)?)"
    r"(?:\.?(?: ?,| of)?[ -]{0,3}(?P<year>[12]\d{3})\b)?",
    re.IGNORECASE,
)
_NUMERIC = re.compile(
    r"(?=\d)(?<![\d./-])(?:(?P<year>[12]\d{3})[-/年.](?P<month>\d\d?)(?:[-/月.](?P<day>\d\d?)日?|月)"
    r"|(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<tail>[12]\d{3}|(?<=/)\d\d))(?!\d)"
)
_MAYBE_NUMERIC = re.compile(r"[-/.年]\d")
_HALF = r" {0,3}[ap]\.? ?m\b\.?"
_TIME = re.compile(
    r"(?<![\d:.,$£€])(?P<hour>2[0-4]|[01]?\d)"
    rf"(?:(?::(?P<minute>[0-5]\d|0)(?::\d\d)?(?!\d)|\.(?P<dotted>[0-5]\d)(?={_HALF}))(?P<half>{_HALF})?"
    rf"|(?P<bare>{_HALF})| o['’]clock|(?= ?(?:[-–]|to) ?\d\d?(?::\d\d)?{_HALF}))"
    r"|\b(?:12 )?(?P<named>noon|midday|midnight)\b",
    re.IGNORECASE,
)
_MAYBE_TIME = re.compile(r"\d(?::\d| {0,3}[ap]\.? ?m\b| o.clock)|noon|midday|midnight")
_BEFORE_A_MONTH = re.compile(
    r"\b(?:in|of|since|until|from|to|by|and|last|next|this|each|early|late|mid|is|for|than|during)[ -]$", re.I
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}


def find_dates(text: str) -> Iterator[Quantity]:
    for found in _NUMERIC.finditer(text) if _MAYBE_NUMERIC.search(text) else ():
        yield from _numeric_date(found)
    if _HAS_MONTH.search(text.lower()):
        spelled = _SPELLED_DAY_AFTER.sub(_in_digits_after, _SPELLED_DAY.sub(_in_digits, text))
        for found in _WRITTEN.finditer(spelled):
            yield from _written_dates(found)


def find_times(text: str) -> Iterator[Quantity]:
    if not _MAYBE_TIME.search(text.lower()):
        return
    for found in _TIME.finditer(text):
        if found["named"]:
            yield Quantity(*found.span(), "time", 0 if found["named"].lower() == "midnight" else 720)
            continue
        hour, minute = int(found["hour"]), int(found["minute"] or found["dotted"] or 0)
        half = (found["half"] or found["bare"] or "").strip().lower()
        if half and hour <= 12:
            hour = hour % 12 + (12 if half[0] == "p" else 0)
        # A clock that writes 09:00 or 9:0 counts to 24; "9:00" may be either half of the day.
        certain = half or hour > 12 or found["hour"][0] == "0" or found["minute"] == "0"
        yield Quantity(*found.span(), "time", hour % 24 * 60 + minute, step=1 if certain else 720)


def _in_digits(day: re.Match[str]) -> str:
    """Rewrites "twenty-first of " as "21 of " at the same length, so that offsets stay true."""
    return f"{NUMBER_WORDS.get(day[1], 0) + ORDINAL_WORDS[day[2]]} of ".rjust(len(day[0]))


def _in_digits_after(day: re.Match[str]) -> str:
    return f"{day['month']}{NUMBER_WORDS.get(day[2], 0) + ORDINAL_WORDS[day[3]]}".ljust(len(day[0]))


def _packed(year: int, month: int, day: int) -> int | None:
    return year * 10_000 + month * 100 + day if 1 <= month <= 12 and day <= 31 else None


def _numeric_date(found: re.Match[str]) -> Iterator[Quantity]:
    if found["year"]:
        readings = [_packed(int(found["year"]), int(found["month"]), int(found["day"] or 0))]
    else:
        a, b, year = int(found["a"]), int(found["b"]), int(found["tail"])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        readings = [_packed(year, b, a), _packed(year, a, b)]
    if valid := [reading for reading in readings if reading]:
        yield Quantity(*found.span(), "date", valid[0], alternative=valid[-1])


def _written_dates(found: re.Match[str]) -> Iterator[Quantity]:
    name, year = found["month"], int(found["year"] or 0)
    days = [int(day.rstrip("stndrhSTNDRH")) for day in found.group("first", "before", "after", "last") if day]
    # "May", "march" and "Jan" are also a verb, a walk and a name.
    doubtful = name.lower() in ("may", "march", "august") or name.lower() not in MONTHS
    if doubtful and not year:
        introduced = _BEFORE_A_MONTH.search(found.string[max(found.start() - 7, 0) : found.start()])
        if (name.islower() and not found["after"]) or not (days or (introduced and name.lower() in MONTHS)):
            return
    for day in days or [0]:
        yield Quantity(*found.span(), "date", year * 10_000 + _MONTH_NUMBERS[name[:3].lower()] * 100 + day)
