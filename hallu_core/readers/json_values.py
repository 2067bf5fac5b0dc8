"""One JSON value from text, within the limit on nesting, with errors that a person can act on."""

import json
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_NESTING

# Not strict: line breaks typed inside a string have only one meaning.
DECODER = json.JSONDecoder(strict=False)


class TooDeep(HalluError):
    """Well-formed or not, the value is nested past the limit."""


def too_deep(subject: str) -> TooDeep:
    return TooDeep(f"{subject} is nested deeper than the limit of {MAX_NESTING} levels. Flatten it.")


def check_nesting(value: object, subject: str) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise too_deep(subject)


def parse_json(text: str, subject: str) -> Any:
    """`subject` opens the message of an error: "The row", or a file's name."""
    try:
        value = DECODER.decode(text)
    except RecursionError:
        raise too_deep(subject) from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        raise not_json(subject, error, f"{line}character {error.colno}") from None
    except ValueError:
        raise HalluError(f"{subject} holds a number with thousands of digits. Put it in quotes.") from None
    if text.count("[") + text.count("{") > MAX_NESTING:
        check_nesting(value, subject)
    return value


def not_json(subject: str, error: json.JSONDecodeError, place: str) -> HalluError:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return HalluError(
        f"{subject} is not valid JSON ({cause[0].lower()}{cause[1:]} at {place}). "
        "Mend it there, or export it again."
    )


def json_or_none(text: str) -> Any:
    """For text that may or may not be JSON."""
    try:
        return parse_json(text, "The value")
    except TooDeep:
        raise
    except HalluError:
        return None
