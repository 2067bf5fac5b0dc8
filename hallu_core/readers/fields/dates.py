"""Timestamps as programs, spreadsheets and people write them. A time with no zone is taken as UTC.

Whether 03/04/2025 is in March or April is not guessed here: the caller decides it for a whole column.
"""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from hallu_core.errors import HalluError
from hallu_core.readers.fields.values import bare

DateOrder = Literal["day-first", "month-first"]

#: How each month begins in English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = (
    *("jan|ene|gen", "feb|fev", "mar|mrz|maa|mrt", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|dez|dic"),
)
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
_TIME = re.compile(
    r"(?:t|\b)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.? ?m\b\.?)? ?"
    rf"({'|'.join(_ZONES)})? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: \(.*\)| uhr)?(?= \d{{4}}$|$)"
)
_FILLER = re.compile(r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|of|at|de|um)\b|(?<=\d)(?:st|nd|rd|th|er)\b")
_EXCEL_DAYS = (20_000, 80_000)
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30, tzinfo=UTC), datetime(1970, 1, 1, tzinfo=UTC)


def read_timestamp(value: object, order: DateOrder | None) -> datetime:
    readings = possible_timestamps(value)
    if len(set(readings.values())) == 1 and (order is None or order in readings):
        return next(iter(readings.values()))
    if order in readings:
        return readings[order]
    if not readings:
        raise HalluError("is not a date. Write it as 2025-03-14 or 2025-03-14 09:30.")
    if order is None:
        raise HalluError("could have the day or the month first. Write it as 2025-03-14.")
    raise HalluError(f"is not {order} like the rest of the column. Write it as 2025-03-14.")


def possible_timestamps(value: object) -> dict[DateOrder, datetime]:
    """What the value means under each order in which it is a date at all."""
    text = value.isoformat() if isinstance(value, date) else bare(value)
    readings: dict[DateOrder, datetime] = {}
    for order in ("day-first", "month-first") if len(text) < 100 else ():
        try:
            moment, ordered = _parse(text, order)
            readings[order] = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
        if not ordered:
            return {"day-first": readings[order], "month-first": readings[order]}
    return readings


def _parse(text: str, order: DateOrder) -> tuple[datetime, bool]:
    """The moment, and whether the order played a part."""
    if re.fullmatch(r"\d+([.,]\d+)?(e\+?\d+)?", text, re.IGNORECASE) and not re.fullmatch(
        r"(19|20)\d{6}", text
    ):
        return _from_number(float(text.replace(",", "."))), False
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d([T ]\d[\d:.,]*(Z|[+-][\d:]+)?)?", text) and not re.search(
        r" \d:", text
    ):
        return datetime.fromisoformat(text), False
    text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    clock = _TIME.search(text)
    day, ordered = _calendar_day(text[: clock.start()] + text[clock.end() :] if clock else text, order)
    return (day + _time_of_day(clock) if clock else day), ordered


def _from_number(number: float) -> datetime:
    """Excel's days, or Unix time in seconds, milliseconds, microseconds or nanoseconds."""
    if _EXCEL_DAYS[0] <= number < _EXCEL_DAYS[1]:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 5e8 <= number / per_second < 5e9:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise ValueError("no date is counted so")


def _time_of_day(clock: re.Match[str]) -> timedelta:
    """From midnight in UTC, so it may be negative."""
    hours, minutes, seconds = int(clock[1]), int(clock[2]), float((clock[3] or "0").replace(",", "."))
    if hours > (12 if clock[4] else 23) or minutes > 59 or seconds >= 61:
        raise ValueError("no such time")
    if clock[4]:
        hours = hours % 12 + (12 if clock[4] == "p" else 0)
    offset = timedelta(hours=int(clock[7] or 0), minutes=int(clock[8] or 0)) * (-1 if clock[6] == "-" else 1)
    return timedelta(hours=hours - _ZONES.get(clock[5], 0), minutes=minutes, seconds=seconds) - offset


def _calendar_day(text: str, order: DateOrder) -> tuple[datetime, bool]:
    text = _FILLER.sub(" ", text)
    numbers, words = re.findall(r"\d+", text), re.findall(r"[a-z]+", text)
    months = [number for word in words for number, start in enumerate(_MONTHS, 1) if re.match(start, word)]
    ordered = False
    if len(numbers) == 2 and months and len(words) <= 2:
        year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
        month = str(months[-1])
    elif words:
        raise ValueError("words that are no month")
    elif len(numbers) == 2 and len(numbers[0]) == 4:
        (year, month), day = numbers, "1"
    elif numbers and len(numbers[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers
        # Where dates are written with dots, the day comes first.
        ordered = "." not in text or int(month) > 12
        if ordered and order == "month-first":
            day, month = month, day
    if len(year) not in (2, 4):
        raise ValueError("no year")
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    return datetime(century + int(year), int(month), int(day)), ordered
