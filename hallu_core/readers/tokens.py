"""Token probabilities from the replies of OpenAI (chat, legacy, Responses), vLLM, Gemini and others.

Takes a whole reply, any part of one that holds the tokens, or a stream of chunks. Of several choices,
the first is read. The model's reasoning is no part of its answer.
"""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_TOKENS, check_text_length
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.json_values import json_or_none, parse_json, parse_value, skip_filler
from hallu_core.readers.reasoning import answer_span
from hallu_core.text.literals import python_literal

_SUBJECT = "The reply with token probabilities"
#: OpenAI writes -9999 for a token that was not among the 20 likeliest.
_PLACEHOLDER, _LISTED = -9999, 20
#: Listed probabilities are rounded, so less than this cannot be told from none.
_LEAST_REST = 1e-6
#: Rounding can leave the logarithm of a certain token a hair above zero.
_ROUNDING = 1e-4
_LOGPROB_KEYS = ("logprob", "log_probability", "logProbability")
_WRAPPERS = (
    "response",
    "body",
    "output",
    "logprobs",
    "logprobs_result",
    "logprobsResult",
    "content",
    "completion_probabilities",
)

Entry = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Token:
    """Joined, the tokens' texts give the answer. A character that spans tokens belongs to the last of
    them, so `text` may be empty."""

    text: str
    #: The natural logarithm; None where the API gave none.
    logprob: float | None
    #: The likeliest tokens at this position as (text, logprob), the likeliest first.
    alternatives: tuple[tuple[str, float], ...] = ()
    #: The API said only that it was very unlikely, and `logprob` is the most that it can have been.
    at_most: bool = False


class Reply(NamedTuple):
    tokens: tuple[Token, ...]
    #: What was left out.
    notices: tuple[str, ...]


def read_reply(text: str) -> Reply:
    try:
        check_text_length(len(text), _SUBJECT)
        replies = _replies(text[skip_filler(text) :].rstrip().removesuffix("```"))
        others: set[object] = set()
        tokens = _tokens(list(_entries(replies, others)))
        first, last = answer_span([token.text for token in tokens], _answer_beside_reasoning(replies))
    except HalluError as error:
        raise HalluError(str(error), "tokens") from None
    left_out = {
        "Tokens of the model’s reasoning": first,
        "Marks of the end of the reply": len(tokens) - last,
        "Choices after the first": len(others),
    }
    notices = (f"{what} are left out: {count:,}." for what, count in left_out.items() if count)
    return Reply(tokens[first:last], tuple(notices))


def _answer_beside_reasoning(reply: Any) -> str | None:
    choices = _listed(reply, "choices") if isinstance(reply, dict) else []
    message = (
        choices[0].get("message") if choices else reply.get("message") if isinstance(reply, dict) else None
    )
    if not isinstance(message, dict) or not any(
        map(message.get, ("reasoning_content", "reasoning", "thinking"))
    ):
        return None
    return message["content"] if isinstance(message.get("content"), str) else None


def _replies(text: str) -> Any:
    """One JSON value, a dict as Python prints it, or a stream with a chunk on each line."""
    if not text:
        raise HalluError(f"{_SUBJECT} is empty. Paste the API’s whole JSON reply.")
    if (whole := parse_value(text)) is not None:
        return whole
    data = (line for line in text.split("\n") if not line.startswith((":", "event:", "id:", "retry:")))
    lines = [line.removeprefix("data:").strip() for line in data]
    chunks = [json_or_none(line) for line in lines if line not in ("", "[DONE]")]
    if not all(isinstance(chunk, dict) for chunk in chunks):
        return parse_json(text, _SUBJECT)
    # The Responses API sends the tokens as deltas, and again in the events that end the stream.
    return [chunk for chunk in chunks if str(chunk.get("type")).endswith("output_text.delta")] or chunks


def _entries(value: Any, others: set[object]) -> Iterator[Entry]:
    """Every shape as OpenAI's chat entries: token, bytes, logprob, top_logprobs.

    `others` collects the choices that are passed over.
    """
    if isinstance(value, list):
        for item in value:
            yield from _entries(item, others)
    elif not isinstance(value, dict):
        return
    elif "prob" in value or "probs" in value:
        yield _llama_entry(value)
    elif "token" in value:
        yield value
    elif "token_logprobs" in value:
        yield from _legacy_entries(value)
    elif chosen := _listed(value, "chosen_candidates", "chosenCandidates"):
        yield from _gemini_entries(chosen, _listed(value, "top_candidates", "topCandidates"))
    elif choices := _listed(value, "choices", "candidates"):
        # In a stream, the only choice of a chunk may belong to another answer.
        numbers = [
            str(choice.get("index") or (0 if "index" in choice else at)) for at, choice in enumerate(choices)
        ]
        others.update(number for number in numbers if number != "0")
        yield from _entries(choices[numbers.index("0")] if "0" in numbers else None, others)
    else:
        for key in _WRAPPERS:
            yield from _entries(value.get(key), others)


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


def _llama_entry(value: Entry) -> Entry:
    """llama.cpp can give probabilities in place of their logarithms, and once did so under other names."""

    def logged(candidate: Entry) -> Entry:
        share = candidate.get("prob")
        logprob = (math.log(share) if share > 0 else _PLACEHOLDER) if isinstance(share, int | float) else None
        return candidate | {"token": candidate.get("token", candidate.get("tok_str")), "logprob": logprob}

    top = [logged(other) for other in _listed(value, "top_probs", "probs")]
    if "prob" in value:
        return logged(value) | {"top_logprobs": top}
    unlisted = {"token": value.get("content"), "logprob": None}
    return next((each for each in top if each["token"] == value.get("content")), unlisted) | {
        "top_logprobs": top
    }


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
        begun, own = decoder.getstate()[0], _bytes(entry, number)
        text = clean_text(decoder.decode(own, final=number == len(entries)))
        # Part of a character has no text of its own, so an alternative is the token if it has its bytes.
        alternatives = tuple(
            (text if other == own else clean_text((begun + other).decode(errors="backslashreplace")), logprob)
            for other, logprob in _alternatives(entry, number)
        )
        logprob = _logprob(entry, number)
        unlikely = logprob is not None and logprob <= _PLACEHOLDER
        tokens.append(Token(text, _ceiling(alternatives) if unlikely else logprob, alternatives, unlikely))
    if all(token.logprob is None for token in tokens):
        raise HalluError(
            "No token probabilities were found in this reply. Ask the API for them (the “logprobs” option), "
            "and paste its whole JSON reply."
        )
    return tuple(tokens)


def _ceiling(listed: tuple[tuple[str, float], ...]) -> float:
    """A token that 20 others beat has at most 1/21, no more than a listed one, and what those leave."""
    rest = max(1 - math.fsum(math.exp(logprob) for _, logprob in listed), _LEAST_REST)
    return min(-math.log(_LISTED + 1), math.log(rest), *(logprob for _, logprob in listed))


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
    if value <= _PLACEHOLDER:
        return _PLACEHOLDER
    return None if math.isnan(value) else min(float(value), 0.0)


def _alternatives(entry: Entry, number: int) -> list[tuple[bytes, float]]:
    top = entry.get("top_logprobs")
    if isinstance(top, dict):
        others = [{"token": text, "logprob": logprob} for text, logprob in top.items()]
    else:
        others = _listed(entry, "top_logprobs")
    pairs = [
        (_bytes(other, number), logprob)
        for other in others
        if (logprob := _logprob(other, number)) is not None and logprob > _PLACEHOLDER
    ]
    return sorted(pairs, key=lambda pair: -pair[1])
