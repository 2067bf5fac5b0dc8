"""Turns a request of any length into calls that fit a model, and the model's outputs into the reply.

Both hosts share this, so they treat a long input alike. Nothing is truncated: a text that does not fit is
read in windows. The limit is that no single window sees two facts that stand far apart.
"""

import math
import re
import unicodedata
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeVar

from hallu_core.inference import Embed, Entailment, Request, Vector, unit

T = TypeVar("T")

#: The longest inputs, in tokens, that the models' authors intend.
NLI_TOKENS = 512
EMBEDDING_TOKENS = 256

# Far more characters than fit either model. Longer texts are cut before they are tokenised at all.
_MOST_CHARACTERS = 8_000
# In lower case these are ordinary text, and cannot pass for the end of the premise.
_CONTROL_TOKEN = re.compile(r"\[(?:CLS|SEP|PAD|UNK|MASK)\]")
_BREAKS = (re.compile(r"[.!?] |。"), re.compile(" "))


@dataclass(frozen=True, slots=True)
class Call:
    """One input to one model. Never a batch: int8 models scale all inputs of a batch together."""

    model: Literal["nli", "embedding"]
    text: str
    pair: str | None
    limit: int


@dataclass(frozen=True, slots=True)
class Output:
    """`values` is empty when the input has more tokens than the call's limit.

    Otherwise it is the embedding, or the logits of entailment, contradiction and neutral.
    """

    tokens: int
    values: Sequence[float]


Calls = Generator[Call, Output, T]


def calls_for(request: Request) -> Calls[Entailment | Vector]:
    """The calls that answer a request."""
    if isinstance(request, Embed):
        return unit((yield from _embedding_sum(_tidy(request.text))))
    return (yield from _entailment(_tidy(request.premise), _tidy(request.hypothesis)))


def _entailment(premise: str, hypothesis: str) -> Calls[Entailment]:
    output, excess = yield from _attempt(Call("nli", premise, hypothesis, NLI_TOKENS))
    if output is not None:
        return _reading(output.values)
    readings = []
    if 3 * len(hypothesis) > len(premise):
        # Every part of a long hypothesis has to hold, so the weakest part decides.
        for part in _cut(hypothesis, 2):
            readings.append((yield from _entailment(premise, part)))
        return min(readings, key=lambda reading: reading.entailment - reading.contradiction)
    # Each window shares half its text with the next, so that no cut parts a fact from its subject.
    for first, second in pairwise(_cut(premise, max(3, math.ceil(2.5 * excess)))):
        readings.append((yield from _entailment(first + second, hypothesis)))
    best = max(readings, key=lambda reading: reading.entailment)
    return best if best.entailment > 0.5 else min(readings, key=lambda reading: reading.neutral)


def _embedding_sum(text: str) -> Calls[list[float]]:
    """The sum of the text's token vectors, which points the same way as their mean."""
    output, excess = yield from _attempt(Call("embedding", text, None, EMBEDDING_TOKENS))
    if output is not None:
        return [value * output.tokens for value in output.values]
    sums = []
    for part in _cut(text, math.ceil(1.2 * excess)):
        sums.append((yield from _embedding_sum(part)))
    return [math.fsum(column) for column in zip(*sums, strict=True)]


def _attempt(call: Call) -> Calls[tuple[Output | None, float]]:
    """The call's output if its input fits, and how many times the limit the input is."""
    characters = len(call.text) + len(call.pair or "")
    if characters > _MOST_CHARACTERS:
        return None, characters / (4 * call.limit)
    output = yield call
    return output if output.values else None, output.tokens / call.limit


def _cut(text: str, count: int) -> list[str]:
    """About equal pieces that add up to the text, ending at a sentence or a word where one is near."""
    size = len(text) / count
    ends = [_break_near(text, round(size * n), int(size / 4)) for n in range(1, count)]
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]


def _break_near(text: str, place: int, reach: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, place - reach, place + reach)]:
            return min(ends, key=lambda end: abs(end - place))
    return place


def _reading(logits: Sequence[float]) -> Entailment:
    odds = [math.exp(logit - max(logits)) for logit in logits]
    return Entailment(*(round(value / math.fsum(odds), 6) for value in odds))


def _tidy(text: str) -> str:
    """Spares the hosts' tokenizers what they treat differently: odd spaces, ligatures, lone surrogates."""
    plain = " ".join(unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()).split())
    return _CONTROL_TOKEN.sub(lambda match: match[0].lower(), plain)
