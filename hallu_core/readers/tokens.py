"""Token probabilities from the replies of OpenAI (chat, legacy, Responses), vLLM, Gemini and Ollama.

Takes a whole reply, any part of one that holds the tokens, or a stream of chunks. Of several choices,
the first is read.
"""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_TOKENS, check_text_length
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.json_values import json_or_none, parse_json, parse_value, skip_filler
from hallu_core.text.literals import python_literal

_SUBJECT = "The reply with token probabilities"
#: OpenAI writes -9999 where it did not compute a probability.
_PLACEHOLDER = -9999
#: Rounding can leave the logarithm of a certain token a hair above zero.
_ROUNDING = 1e-4
_LOGPROB_KEYS = ("logprob", "log_probability", "logProbability")
_WRAPPERS = ("response", "body", "output", "logprobs", "logprobs_result", "logprobsResult", "content")

Entry = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Token:
    """Joined, the tokens' texts give the answer. A character that spans tokens belongs to the last of
    them, so `text` may be empty."""

    text: str
    #: The natural logarithm; None where the API gave none, or its placeholder.
    logprob: float | None
    #: The likeliest tokens at this position as (text, logprob), the likeliest first.
    alternatives: tuple[tuple[str, float], ...] = ()


def read_tokens(text: str) -> tuple[Token, ...]:
    try:
        check_text_length(len(text), _SUBJECT)
        return _tokens(list(_entries(_replies(text[skip_filler(text) :].rstrip().removesuffix("```")))))
    except HalluError as error:
        raise HalluError(str(error), "tokens") from None


def _replies(text: str) -> Any:
    """One JSON value, a dict as Python prints it, or a stream with a chunk on each line."""
    if not text:
        raise HalluError(f"{_SUBJECT} is empty. Paste the API’s whole JSON reply.")
    if (whole := parse_value(text)) is not None:
        return whole
    lines = [line.removeprefix("data:").strip() for line in text.split("\n") if not line.startswith("event:")]
    chunks = [json_or_none(line) for line in lines if line not in ("", "[DONE]")]
    if not all(isinstance(chunk, dict) for chunk in chunks):
        return parse_json(text, _SUBJECT)
    # The Responses API sends the tokens as deltas, and again in the events that end the stream.
    return [chunk for chunk in chunks if str(chunk.get("type")).endswith("output_text.delta")] or chunks


def _entries(value: Any) -> Iterator[Entry]:
    """Every shape as OpenAI's chat entries: token, bytes, logprob, top_logprobs."""
    if isinstance(value, list):
        for item in value:
            yield from _entries(item)
    elif not isinstance(value, dict):
        return
    elif "token" in value:
        yield value
    elif "token_logprobs" in value:
        yield from _legacy_entries(value)
    elif chosen := _listed(value, "chosen_candidates", "chosenCandidates"):
        yield from _gemini_entries(chosen, _listed(value, "top_candidates", "topCandidates"))
    elif choices := _listed(value, "choices", "candidates"):
        # In a stream, the only choice of a chunk may belong to another answer.
        is_first = "delta" not in choices[0] or not choices[0].get("index")
        yield from _entries(choices[0] if is_first else None)
    else:
        for key in _WRAPPERS:
            yield from _entries(value.get(key))


def _listed(value: Entry, *keys: str) -> list[Entry]:
    items: list[Any] = next((value[key] for key in keys if isinstance(value.get(key), list)), [])
    return [item for item in items if isinstance(item, dict)]


def _legacy_entries(value: Entry) -> Iterator[Entry]:
    texts, logprobs, tops = value.get("tokens"), value["token_logprobs"], value.get("top_logprobs")
    if not (isinstance(texts, list) and isinstance(logprobs, list) and len(texts) == len(logprobs)):
        raise HalluError("“tokens” and “token_logprobs” are not lists of one length. Paste the whole reply.")
    for position, (text, logprob) in enumerate(zip(texts, logprobs, strict=True)):
        top = tops[position] if isinstance(tops, list) and position < len(tops) else None
        yield {"token": text, "logprob": logprob, "top_logprobs": top}


def _gemini_entries(chosen: list[Entry], tops: list[Entry]) -> Iterator[Entry]:
    # Protocol buffers leave out a field that has its default: an empty token, or a logarithm of 0.
    def filled(candidate: Entry) -> Entry:
        logprob = next((candidate[key] for key in _LOGPROB_KEYS if key in candidate), 0.0)
        return {"token": candidate.get("token") or "", "logprob": logprob}

    for position, candidate in enumerate(chosen):
        top = _listed(tops[position], "candidates") if position < len(tops) else []
        yield filled(candidate) | {"top_logprobs": [filled(other) for other in top]}


def _tokens(entries: list[Entry]) -> tuple[Token, ...]:
    if len(entries) > MAX_TOKENS:
        raise HalluError(
            f"{_SUBJECT} has more than the limit of {MAX_TOKENS:,} tokens. Check a shorter answer."
        )
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    tokens = []
    for number, entry in enumerate(entries, 1):
        text = decoder.decode(_bytes(entry, number), final=number == len(entries))
        tokens.append(Token(clean_text(text), _logprob(entry, number), _alternatives(entry, number)))
    if all(token.logprob is None for token in tokens):
        raise HalluError(
            "No token probabilities were found in this reply. Ask the API for them (the “logprobs” option), "
            "and paste its whole JSON reply."
        )
    return tuple(tokens)


def _bytes(entry: Entry, number: int) -> bytes:
    text, given = entry.get("token"), entry.get("bytes")
    if given and isinstance(given, list) and all(type(byte) is int and 0 <= byte < 256 for byte in given):
        return bytes(given)
    if not isinstance(text, str):
        raise HalluError(f"Token {number} has no text. Paste the API’s reply unchanged.")
    # The legacy API spells part of a character as "bytes:\xe2\x80".
    if text.startswith("bytes:") and "\\x" in text:
        spelled = python_literal('b"' + text.removeprefix("bytes:").replace('"', '\\"') + '"')
        if isinstance(spelled, bytes):
            return spelled
    return clean_text(text).encode()


def _logprob(entry: Entry, number: int) -> float | None:
    value = next((entry[key] for key in _LOGPROB_KEYS if key in entry), None)
    if isinstance(value, str) and type(quoted := json_or_none(value)) in (int, float):
        value = quoted
    if value is None:
        return None
    if type(value) not in (int, float) or value > _ROUNDING:
        raise HalluError(
            f"Token {number} has the log probability {clean_text(str(value))[:40]}, which must be a number, "
            "0 or below. Paste the API’s reply unchanged."
        )
    return None if value <= _PLACEHOLDER or math.isnan(value) else min(float(value), 0.0)


def _alternatives(entry: Entry, number: int) -> tuple[tuple[str, float], ...]:
    top = entry.get("top_logprobs")
    if isinstance(top, dict):
        others = [{"token": text, "logprob": logprob} for text, logprob in top.items()]
    else:
        others = _listed(entry, "top_logprobs")
    pairs = [
        (clean_text(_bytes(other, number).decode(errors="backslashreplace")), logprob)
        for other in others
        if (logprob := _logprob(other, number)) is not None
    ]
    return tuple(sorted(pairs, key=lambda pair: -pair[1]))
