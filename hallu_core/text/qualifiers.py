"""Reads what qualifies a number: its hedge or bound ("about", "or more") and its rate ("a month").

The words are English. An argument called `lower` is text in lower case.
"""

import re

from hallu_core.text.quantity import Hedge, Quantity
from hallu_core.text.units import UNITS

#: A pattern that fails before the rest of "a year earlier", which is a point in time and no rate or length.
NOT_RELATIVE = r"(?! (?:earlier|ago|later)\b)"

_BEFORE = re.compile(
    r"(?:\b(?:(?P<at_most>(?:no|not) (?:more|longer|higher) than|at most|as much as|maximum of"
    r"|(?<!add )(?<!adds )(?<!added )(?<!adding )up to)"
    r"|(?P<at_least>(?:no|not) (?:less|fewer|lower) than|at least|minimum of)"
    r"|(?P<under>(?:less|fewer|lower|smaller|younger|shorter) than|under|below)"
    r"|(?P<over>(?:more|greater|higher|larger|older|longer) than|over|above|exceed(?:s|ed|ing)?|in excess of)"
    r"|(?P<about>about|around|approximately|approx\.?|roughly|nearly|almost|some|close to|estimated|circa))"
    r" {1,4}|(?P<tilde>[~≈] ?)|(?P<from>(?:≥|>=) ?)|(?P<to>(?:≤|<=) ?))$"
)
_AFTER = re.compile(
    r"(?: [a-z]+s)? or (?:(?P<at_least>more|over|above|older|higher|longer|greater)"
    r"|(?P<at_most>less|fewer|under|below|younger|lower))\b(?! than| [$€£]?\d)"
)
_HEDGES: dict[str | None, tuple[Hedge, bool]] = {
    "at_most": ("under", False),
    "to": ("under", False),
    "under": ("under", True),
    "at_least": ("over", False),
    "from": ("over", False),
    "over": ("over", True),
    "about": ("about", False),
    "tilde": ("about", False),
}
_PERIODS = {
    **{name: UNITS[name].size for name in ("second", "minute", "min", "hour", "hr", "day", "week", "month")},
    **dict.fromkeys(("year", "yr", "annum", "yearly", "annually", "annual"), UNITS["year"].size),
    **dict.fromkeys(("quarter", "quarterly"), UNITS["year"].size / 4),
    **dict.fromkeys(("monthly", "mo"), UNITS["month"].size),
    **dict.fromkeys(("fortnight", "fortnightly"), UNITS["fortnight"].size),
    **dict.fromkeys(("daily", "night", "nightly"), UNITS["day"].size),
    "weekly": UNITS["week"].size,
    "hourly": UNITS["hour"].size,
}
_EVERY = r"(?: (?:per|an?|each|every) | ?/ ?)"
_ADVERB = "hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually"
_NOUN = (
    r"(?:(?<=per )|(?<=/))(?:second|min|hr|mo|yr|annum|quarter)"
    r"|minute|hour|day|night|week|fortnight|month|year"
)
_PERIOD = rf"{_EVERY}({_NOUN})\b(?!-| (?:before|after)\b){NOT_RELATIVE}"
_OWN_PERIOD = re.compile(rf"{_PERIOD}| ({_ADVERB})\b")
# "$14 per agent per month", and "60 requests a minute".
_FAR_PERIOD = re.compile(rf"{_EVERY}[a-z]+{_PERIOD}")
_COUNTED_PERIOD = re.compile(rf" [a-z]+s{_PERIOD}")
_BASELINE = re.compile(
    r"(?:\b(?:from|against|versus|vs\.?|compared (?:with|to)|instead of|rather than|previously)"
    r"|\(was|\d (?:out )?of|^Of)"
    r" (?:[a-z]+ )?$"
)
_PER_THING = re.compile(r"(?: per | ?/ ?)([a-z]{2,})")
_ANY_RATE = re.compile(rf"(?: [a-z]+s)?(?:{_EVERY}[a-z]+){{1,2}}")
_NAMED_PERIOD = re.compile(rf"\b(?:{_ADVERB}|annual)\b|{_EVERY}({_NOUN})\b")


def hedge_of(lower: str, start: int, end: int) -> tuple[Hedge | None, bool]:
    """The hedge of the number that stands here, and whether it is a strict bound."""
    found = _BEFORE.search(lower, max(start - 20, 0), start) or _AFTER.match(lower, end)
    return _HEDGES[found.lastgroup] if found else (None, False)


def period_at(lower: str, position: int, counted: bool) -> tuple[float | None, int]:
    """The seconds of the period that follows a number, and where the number then ends.

    A noun between them stays outside the number, since it says what the number is about.
    """
    if own := _OWN_PERIOD.match(lower, position):
        return _PERIODS[own[1] or own[2]], own.end()
    far = (_COUNTED_PERIOD if counted else _FAR_PERIOD).match(lower, position)
    return _PERIODS[far[1]] if far else None, position


def hedged_span(text: str, quantity: Quantity) -> tuple[int, int]:
    """Where the number stands with the words of its hedge."""
    start = max(quantity.start - 20, 0)
    if before := _BEFORE.search(text[start : quantity.start].lower()):
        return start + before.start(), quantity.end
    after = _AFTER.match(text, quantity.end)
    return quantity.start, after.end() if after else quantity.end


def rate_span(text: str, quantity: Quantity) -> tuple[int, int]:
    """Where the number stands with the words of its rate."""
    rate = _ANY_RATE.match(text, quantity.end)
    return quantity.start, rate.end() if rate else quantity.end


def per_thing(text: str, position: int) -> str | None:
    """The "visit" of "30 euros per visit", for the number that ends here."""
    found = _PER_THING.match(text, position)
    return found[1] if found else None


def named_periods(lower: str) -> set[float]:
    """The seconds of each period that a text names without a number: "quarterly", "every week"."""
    return {_PERIODS[found[1] or found[0]] for found in _NAMED_PERIOD.finditer(lower)}


def only_period(text: str) -> float | None:
    """The period that a label or a clause names, if it names just one."""
    periods = named_periods(text.lower())
    return periods.pop() if len(periods) == 1 else None


def is_baseline(text: str, start: int) -> bool:
    """Whether the number that starts here is what another is compared with: "up from 12", "3 of 12"."""
    return _BASELINE.search(text, max(start - 30, 0), start) is not None
