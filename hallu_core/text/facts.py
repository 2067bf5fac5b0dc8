"""One statement of a record or a table, put into a sentence.

A key is read as words ("OutdoorSeating" is "outdoor seating"), false as no and null as unknown. Nothing is
known about what a key means beyond its words, so the sentence only sets a key beside its value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

Scalar = str | int | float | bool | None

_KEY_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|_+")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "✓", "✔", "✔️", "✅"), True),
    **dict.fromkeys(("false", "no", "none", "✗", "✘", "❌"), False),
    **dict.fromkeys(("null", "n/a", "unknown", "nan", ""), None),
}
_TRUTH_WORDS = {True: "yes", False: "no", None: "unknown"}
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
    #: As the source has it, with its labels.
    text: str
    sentence: str
    #: Where in the record it stands.
    path: str | None = None
    #: What it is about: the record's name, or the first cell of the row.
    subject: str = ""
    switches: tuple[Switch, ...] = ()
    #: A sentence of running text that a record holds, such as a review.
    prose: bool = False
    #: For a row, where the value of each of its cells starts in `sentence`.
    value_starts: tuple[int, ...] = ()


@lru_cache(maxsize=4096)
def key_words(key: str) -> str:
    parts = _KEY_BREAK.sub(" ", key).split()
    # Two letters are no word: the halves of "WiFi" belong together.
    if len(parts) == 2 and max(map(len, parts)) <= 2:
        return key
    return " ".join(part if part.isupper() or part.endswith("day") else part.lower() for part in parts)


def column_words(label: str) -> str:
    """A column's label is kept as it is, unless it is written as a program's key."""
    return label if " " in label or not _KEY_BREAK.search(label) else key_words(label)


def switch_of(key: str, group: str, value: Scalar) -> Switch | None:
    if isinstance(value, str):
        written = value.strip().lower()
        return Switch(key, group, _TRUTHS[written]) if written in _TRUTHS else None
    return Switch(key, group, value) if value is None or isinstance(value, bool) else None


def field_sentence(subject: str, group: str, key: str, value: Scalar) -> str:
    """Such as "The outdoor seating of Cafe Orla: no." """
    owner = f" of {subject}" if subject and subject != value else ""
    label = f"The {f'{group} {key}'.strip() or 'value'}{owner}"
    return f"{label}{_joiner(value)}{_worded(key, value).rstrip('.')}."


def row_fact(text: str, path: str | None, subject: str, cells: Sequence[tuple[str, Scalar]]) -> Fact:
    """One sentence for a whole row, with a clause for each cell that is not empty."""
    sentence, starts, switches = "", [], []
    for key, value in cells:
        if value != "":
            sentence += "; " * bool(sentence) + (key + _joiner(value) if key else "")
        starts.append(len(sentence))
        if value != "":
            sentence += _worded(key, value)
            switches.append(switch_of(key, "", value) if key else None)
    closed = f"{sentence[:1].upper()[:1]}{sentence[1:].rstrip('.')}."
    return Fact(text, closed, path, subject, tuple(filter(None, switches)), value_starts=tuple(starts))


def _joiner(value: Scalar) -> str:
    return ": " if switch_of("", "", value) else " is "


def _worded(key: str, value: Scalar) -> str:
    switch = switch_of(key, "", value)
    if switch and not (isinstance(value, str) and value.lower() in ("none", "n/a")):
        return _TRUTH_WORDS[switch.truth]
    if isinstance(value, int) and value in _EPOCH_SECONDS and ("time" in key or "date" in key):
        return f"{value} ({datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M} UTC)"
    return " ".join(str(value).split())
