"""Turns a request of any length into calls that fit a model, and the model's outputs into the reply.

Both hosts share this, so they treat a long input alike. Nothing is truncated: a text that does not fit is
read in windows. The limit is that no single window sees two facts that stand far apart.
"""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeVar

from hallu_core.inference import Embed, Entailment, Request, Vector, unit

T = TypeVar("T")
Doubt = tuple[int, int, float]

#: The longest inputs, in tokens, that the models' authors intend.
NLI_TOKENS = 512
EMBEDDING_TOKENS = 256

# Far more characters than fit either model. Longer texts are cut before they are tokenised at all.
_MOST_CHARACTERS = 8_000
# In lower case these are ordinary text, and cannot pass for the end of the premise.
_CONTROL_TOKEN = re.compile(r"\[(?:CLS|SEP|PAD|UNK|MASK)\]")
# The NLI model's tokenizer drops these or reads them as spaces, so it would count the words otherwise.
_AS_SPACE = re.compile("[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2581\ufeff\ufffd]")
_WORD = re.compile(r"\S+")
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

    Otherwise it is the embedding, or the logits of entailment, contradiction and neutral, followed by the
    logit of a fault in each word of the hypothesis.
    """

    tokens: int
    values: Sequence[float]


Calls = Generator[Call, Output, T]


def calls_for(request: Request) -> Calls[Entailment | Vector]:
    """The calls that answer a request."""
    if isinstance(request, Embed):
        return unit((yield from _embedding_sum(tidy(request.text))))
    hypothesis = tidy(request.hypothesis)
    reading = yield from _entailment(tidy(request.premise), hypothesis)
    return replace(reading, doubts=_as_written(reading.doubts, request.hypothesis))


def _entailment(premise: str, hypothesis: str) -> Calls[Entailment]:
    output, excess = yield from _attempt(Call("nli", premise, hypothesis, NLI_TOKENS))
    if output is not None:
        return _reading(output.values, hypothesis)
    readings = []
    if 3 * len(hypothesis) > len(premise):
        # Every part of a long hypothesis has to hold, so the weakest part decides.
        doubts: list[Doubt] = []
        at = 0
        for part in _cut(hypothesis, 2):
            readings.append((yield from _entailment(premise, part.strip())))
            shift = at + len(part) - len(part.lstrip())
            doubts += [(start + shift, end + shift, doubt) for start, end, doubt in readings[-1].doubts]
            at += len(part)
        weakest = min(readings, key=lambda reading: reading.entailment - reading.contradiction)
        return replace(weakest, doubts=tuple(doubts))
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


def _reading(values: Sequence[float], hypothesis: str) -> Entailment:
    logits, by_word = values[:3], values[3:]
    odds = [math.exp(logit - max(logits)) for logit in logits]
    entailment, contradiction, neutral = (round(value / math.fsum(odds), 6) for value in odds)
    spans = [word.span() for word in _WORD.finditer(hypothesis)]
    # Should a tokenizer ever count the words otherwise, no doubts are better than doubts of the wrong words.
    counted = zip(spans, by_word, strict=True) if len(spans) == len(by_word) else ()
    doubts = tuple((start, end, round((1 + math.tanh(logit / 2)) / 2, 4)) for (start, end), logit in counted)
    return Entailment(entailment, contradiction, neutral, doubts)


def _as_written(doubts: Sequence[Doubt], hypothesis: str) -> tuple[Doubt, ...]:
    """Moves doubts from the tidied hypothesis to its words as written, which tidying may have split."""
    starts = [start for start, _, _ in doubts]
    moved, at = [], 0
    for word in _WORD.finditer(hypothesis):
        if size := len(tidy(word[0])):
            if within := doubts[bisect_left(starts, at) : bisect_left(starts, at + size)]:
                moved.append((word.start(), word.end(), max(doubt for _, _, doubt in within)))
            at += size + 1
    return tuple(moved)


def tidy(text: str) -> str:
    """Spares the hosts' tokenizers what they treat differently: odd spaces, ligatures, lone surrogates."""
    plain = _AS_SPACE.sub(" ", unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()))
    return _CONTROL_TOKEN.sub(lambda match: match[0].lower(), " ".join(plain.split()))
