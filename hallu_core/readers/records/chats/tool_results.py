"""A tool's call and its result: what it was asked, and whether it failed or is still pending.

A failure is read from the marks that APIs and programs put on one. One that is told only in the middle of
a long text is missed, and is then just a source like any other.
"""

import re
from typing import Any

from hallu_core.readers.column_names import squash
from hallu_core.readers.fields.cells import as_text, is_missing
from hallu_core.readers.json_values import parse_value
from hallu_core.text.facts import key_words
from hallu_core.text.words import term_of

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
    r"(?:failed|failure|declined|denied|rejected|timed out|could not|couldn't|unable to|error occurred)\b"
    # As a server words a status, with no sentence around it.
    r"|(?:[\w#-]+ ){0,2}(?:not found|unavailable|unauthori[sz]ed|forbidden|(?:invalid|insufficient) \w+)"
    r"(?: *[:(]|\W*$))",
    re.IGNORECASE,
)
#: "Refund not issued", "The order was not cancelled". A rule, as in "Gifts are not refunded", is none.
_NOT_DONE = re.compile(
    r"\W*(?:(?!(?:is|are|if|when)\b)[\w#-]+ ){0,6}(?:not|wasn't|weren't) (?:been )?(?P<verb>\w+)",
    re.IGNORECASE,
)
_PENDING = (
    r"pending|queued|enqueued|processing|in[_ -]?progress|running|waiting|awaiting|on[_ ]hold"
    r"|(?:in|under)[_ ]review|requires[_ ](?:action|approval|confirmation)"
)
_PENDING_STATUS = re.compile(rf"(?:{_PENDING})(?:[_ ].*)?", re.IGNORECASE)
_PENDING_TEXT = re.compile(
    rf"\W*(?:(?!no\b|not\b|if\b|when\b)[\w#-]+:? ){{0,5}}(?:{_PENDING})"
    r"(?:_|\W*$|[.,;:]| (?:for|until|approval|review|confirmation)\b)",
    re.IGNORECASE,
)
#: A tool that asks and does nothing, by its name. Its `false` is an answer, and its status is a record's.
_ASKS = re.compile(
    r"\b(?:is|are|was|has|have|can|does|should|needs?|in|get|fetch|read|list|find|search|look|lookup|query"
    r"|check|verify|validate|test|compare|match(?:es)?|contains|exists?|status)\b"
    r"|(?:\w{3}[ai]ble|[^e]ed|valid|active)$"
)
#: What any call is when it works.
_CARRIED_OUT = ("processed", "completed", "executed")
_ENVELOPES = ("data", "result", "response", "body", "output")
_MESSAGE_KEYS = ("message", "detail", "msg")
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


def reports_failure(result: str, tool: str) -> bool:
    value = parse_value(result) if result.lstrip().startswith("{") else None
    if _acts(tool) and _is_false(result if value is None else value):
        return True
    action = term_of(key_words(tool.rpartition(".")[2]).lower().partition(" ")[0])
    return _marks_failure(value, action) if isinstance(value, dict) else _tells_failure(result, action)


def reports_pending(result: str, tool: str) -> bool:
    value = parse_value(result) if result.lstrip().startswith("{") else None
    return _acts(tool) and _is_pending(result if value is None else value)


def _acts(tool: str) -> bool:
    name = key_words(tool.rpartition(".")[2]).lower()
    return bool(name) and not _ASKS.search(name)


def _is_false(result: object) -> bool:
    """Whether it is `false` and no more, bare or in an envelope."""
    if isinstance(result, dict) and len(result) == 1:
        [(key, inner)] = result.items()
        return squash(str(key)) in (*_ENVELOPES, *_STATUS_KEYS) and _is_false(inner)
    return result is False or (isinstance(result, str) and result[:20].strip('" \r\n').lower() == "false")


def _is_pending(result: object) -> bool:
    if not isinstance(result, dict):
        return isinstance(result, str) and _PENDING_TEXT.match(result[:200]) is not None
    fields = {squash(str(key)): inner for key, inner in result.items()}
    statuses = (inner for key, inner in fields.items() if key.endswith(_STATUS_KEYS))
    wrapped = (
        inner for key, inner in fields.items() if len(fields) == 1 or key in (*_ENVELOPES, *_MESSAGE_KEYS)
    )
    return (
        any(isinstance(status, str) and _PENDING_STATUS.fullmatch(status[:60]) for status in statuses)
        or any(inner is True and _PENDING_STATUS.fullmatch(key) for key, inner in fields.items())
        or any(map(_is_pending, wrapped))
    )


def _tells_failure(text: str, action: str) -> bool:
    """`action` is the term of the verb that the tool's name opens with."""
    undone = _NOT_DONE.match(text[:200])
    return _FAILED_TEXT.match(text[:200]) is not None or bool(undone and _is_done(undone["verb"], action))


def _is_done(verb: str, action: str) -> bool:
    return verb.lower() in _CARRIED_OUT or (action != "" and term_of(verb.lower()) == action)


def _marks_failure(result: dict[Any, Any], action: str) -> bool:
    fields = {squash(str(key)): inner for key, inner in result.items()}
    said = {key: str(inner)[:60].lower() for key, inner in fields.items() if isinstance(inner, str | int)}
    denied = (key_words(str(key)).rpartition(" ")[2] for key, inner in result.items() if inner is False)
    if (
        any(fields.get(key) and not _says_none(fields[key]) for key in _ERROR_KEYS)
        or any(said.get(key) == "false" for key in _SUCCESS_KEYS)
        or any(_FAILED_STATUS.fullmatch(said.get(key, "")) for key in _STATUS_KEYS)
        or any(_is_done(verb, action) for verb in denied)
    ):
        return True
    # With no mark of its own, it may only wrap the outcome, or put it in words.
    wrapped = (inner for key, inner in fields.items() if len(fields) == 1 or key in _ENVELOPES)
    told = (inner for key, inner in fields.items() if key in _MESSAGE_KEYS and isinstance(inner, str))
    return said.keys().isdisjoint((*_SUCCESS_KEYS, *_STATUS_KEYS)) and (
        any(_marks_failure(inner, action) for inner in wrapped if isinstance(inner, dict))
        or any(_tells_failure(text, action) for text in told)
    )


def _says_none(error: object) -> bool:
    return is_missing(error) or error in ("false", "False", "0")
