"""One JSON value from text, within the limit on nesting, with errors that a person can act on."""

import json
import re
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_JSON_CONTAINERS, MAX_NESTING, TooDeep, bracket_depth, too_deep
from hallu_core.text.literals import python_literal

# Not strict: line breaks typed inside a string have only one meaning.
DECODER = json.JSONDecoder(strict=False)
_FILLER = re.compile(r"(?:[\s\ufeff]++|(?://|#|```)[^\r\n]*+)*+")
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?|,(?:\s*+,)++)|,(?=\s*+[]}])', re.DOTALL)


def check_shape(text: str, subject: str) -> None:
    """Call before any parser sees `text`. In the browser, deep nesting ends Python with no exception."""
    count = text.count("[") + text.count("{")
    if count > MAX_JSON_CONTAINERS:
        raise HalluError(
            f"{subject} has more than the limit of {MAX_JSON_CONTAINERS:,} lists and objects in one value. "
            "Split it."
        )
    if count > MAX_NESTING and bracket_depth(text) > MAX_NESTING:
        raise too_deep(subject)


def skip_filler(text: str, position: int = 0) -> int:
    """Past white space, comment lines and the code fences that come with JSON copied from a chat."""
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def without_last_commas(text: str) -> str:
    """A hand-edited list often ends in a comma. A space takes its place, so that positions hold."""
    return _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or " ", text)


def is_last_comma(error: json.JSONDecodeError) -> bool:
    # Python 3.13 began to point at the comma, and not at the bracket after it.
    return error.doc[error.pos : error.pos + 1] in ("]", "}", ",")


def parse_json(text: str, subject: str) -> Any:
    """`subject` opens the message of an error: "The row", or a file's name."""
    check_shape(text, subject)
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        if is_last_comma(error) and (mended := without_last_commas(text)) != text:
            return parse_json(mended, subject)
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        raise not_json(subject, error, f"{line}character {error.colno}") from None
    except ValueError:
        raise HalluError(f"{subject} holds a number with thousands of digits. Put it in quotes.") from None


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


def parse_value(text: str) -> Any:
    """`text` as JSON or, failing that, as Python prints a value; None if it is neither."""
    value = json_or_none(text)
    return python_literal(text) if value is None else value
