"""A tool's call and its result: what it was asked, and whether it failed.

A failure is read from the marks that APIs and programs put on one. One that is told only in the middle of
a long text is missed, and is then just a source like any other.
"""

import re
from typing import Any

from hallu_core.readers.column_names import squash
from hallu_core.readers.fields.cells import as_text
from hallu_core.readers.json_values import parse_value

#: An argument is the model's own words. A short value says what the result is about, and a longer one,
#: or a search's terms, could pass a guess off as evidence.
_ARGUMENT_WORDS = 4
_SEARCH_TERMS = re.compile(r"q|.*query|search.*|keywords?|question|prompt|input|text")
_FAILURES = (
    r"errors?|exception|fail(?:ed|ure)?|declined|denied|rejected|refused|unsuccessful|timeout|timed out"
)
_FAILED_STATUS = re.compile(
    rf"(?:.{{0,30}}[_ ])?(?:{_FAILURES}|not[_ ]found|forbidden)|[45]\d\d", re.IGNORECASE
)
_FAILED_TEXT = re.compile(
    r"\W*(?:(?:\w*(?:error|exception)|traceback)\b(?! (?:code|message|rate)s?\b)|(?:http )?[45]\d\d [A-Z]"
    r"|(?:(?!no\b|not\b|if\b|when\b)[\w#-]+:? ){0,5}"
    r"(?:failed|failure|declined|denied|rejected|timed out|could not|couldn't|unable to|error occurred)\b)",
    re.IGNORECASE,
)
_STATUS_KEYS = ("status", "state", "result", "outcome", "statuscode", "code")
_SUCCESS_KEYS = ("success", "ok", "succeeded", "successful")
_ERROR_KEYS = ("error", "errors", "exception", "errormessage", "errorcode", "iserror", "failed")


def short_arguments(arguments: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(arguments, str):
        arguments = parse_value(arguments) if arguments.startswith("{") else None
    pairs = (
        (as_text(key), as_text(value))
        for key, value in (arguments.items() if isinstance(arguments, dict) else ())
        if isinstance(value, str | int | float) and not _SEARCH_TERMS.fullmatch(squash(str(key)))
    )
    return tuple((key, value) for key, value in pairs if 0 < len(value.split()) <= _ARGUMENT_WORDS)


def reports_failure(result: str) -> bool:
    value = parse_value(result) if result.lstrip().startswith("{") else None
    if not isinstance(value, dict):
        return _FAILED_TEXT.match(result[:200]) is not None
    fields = {squash(str(key)): inner for key, inner in value.items()}
    return (
        any(fields.get(key) for key in _ERROR_KEYS)
        or any(fields.get(key) is False for key in _SUCCESS_KEYS)
        or any(_FAILED_STATUS.fullmatch(str(fields.get(key))[:60]) for key in _STATUS_KEYS)
    )
