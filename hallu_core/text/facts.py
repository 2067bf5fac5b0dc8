"""One statement of a record or a table, put into a sentence.

A key is read as words ("OutdoorSeating" is "outdoor seating"), false as no and null as unknown. Nothing is
known about what a key means beyond its words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

Scalar = str | int | float | bool | None

_KEY_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|_+")
_CLOCK = re.compile(r"\b(\d\d?):0\b")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "✓", "✔", "✅"), True),
    **dict.fromkeys(("false", "no", "none", "✗", "✘", "❌"), False),
    **dict.fromkeys(("null", "n/a", "unknown", "nan", ""), None),
}
_EPOCH_SECONDS = range(10**9, 2 * 10**9 + 10**8)


@dataclass(frozen=True, slots=True)
class Switch:
    """A field that says yes, no or (None) nothing."""

    key: str
    #: The key of the group that it stands in, such as "parking" for "valet".
    group: str
    truth: bool | None


@dataclass(frozen=True, slots=True)
class Fact:
    #: As the source has it.
    text: str
    sentence: str
    #: Where in the record it stands.
    path: str | None = None
    #: What it is about: the record's name, or the first cell of the row.
    subject: str = ""
    switches: tuple[Switch, ...] = ()
    #: A sentence of running text that a record holds, such as a review.
    prose: bool = False


@lru_cache(maxsize=4096)
def key_words(key: str) -> str:
    parts = _KEY_BREAK.sub(" ", key).split()
    # Two letters are no word: the halves of "WiFi" belong together.
    if len(parts) == 2 and max(map(len, parts)) <= 2:
        return key
    return " ".join(part if part.isupper() or part.endswith("day") else part.lower() for part in parts)


def switch_of(key: str, group: str, value: Scalar) -> Switch | None:
    if isinstance(value, str):
        written = value.strip().lower()
        return Switch(key, group, _TRUTHS[written]) if written in _TRUTHS else None
    return Switch(key, group, value) if value is None or isinstance(value, bool) else None


def field_sentence(subject: str, group: str, key: str, value: Scalar) -> str:
    """Such as "Cafe Orla has no outdoor seating." """
    switch = switch_of(key, group, value)
    if switch is None:
        owner = f" of {subject}" if subject and subject != value else ""
        return f"The {_joined(group, key) or 'value'}{owner} is {_worded(key, value).rstrip('.')}."
    thing, subject = _joined(key.removeprefix("has ").removeprefix("is "), group), subject or "it"
    if switch.truth is None:
        return f"It is not known whether {subject} has {thing}."
    return f"{subject[0].upper()}{subject[1:]} has {'' if switch.truth else 'no '}{thing}."


def row_fact(text: str, path: str | None, subject: str, cells: Sequence[tuple[str, Scalar]]) -> Fact:
    """One sentence for a whole row, with a clause for each cell."""
    clauses, switches = [], []
    for key, value in cells:
        if switch := switch_of(key, "", value):
            switches.append(switch)
            clauses.append(
                {True: "it has {}", False: "it has no {}", None: "{} is unknown"}[switch.truth].format(key)
            )
        else:
            clauses.append(f"{key} is {_worded(key, value)}" if key else _worded(key, value))
    sentence = "; ".join(clauses)
    return Fact(text, f"{sentence[:1].upper()}{sentence[1:]}.", path, subject, tuple(switches))


def _joined(first: str, second: str) -> str:
    return f"{first} {second}".strip()


def _worded(key: str, value: Scalar) -> str:
    if isinstance(value, int) and value in _EPOCH_SECONDS and ("time" in key or "date" in key):
        return f"{value} ({datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M} UTC)"
    text = " ".join(str(value).split())
    return _CLOCK.sub(lambda clock: f"{clock[1]:0>2}:00", text) if ":0" in text else text
