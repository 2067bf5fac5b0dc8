"""How pure methods ask for a model's readings without doing any I/O.

A method that may need a model is a `Job`: a generator that yields requests and gets their replies back. It
uses `entail`, `embed` and `announce` with `yield from`. A host's driver serves the requests, and owns
caching, progress and cancelling. With the quick engine a job asks for nothing, and `finish` runs it.
"""

import math
import operator
from array import array
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

#: Names the models' pinned files, our update and the way they are prepared. It goes into a deep report's
#: signature, with the name.
MODEL_HASH = "ceb4407d129a"
MODEL_NAME = "deberta-v3-base-zeroshot-v2.0+hallu-1"


@dataclass(frozen=True, slots=True)
class Entail:
    """Does the premise imply the hypothesis? The reply is an `Entailment`."""

    premise: str
    hypothesis: str


@dataclass(frozen=True, slots=True)
class Embed:
    """The reply is a `Vector` of length 1."""

    text: str


@dataclass(frozen=True, slots=True)
class Entailment:
    """The NLI model's three probabilities, and its doubt of each word."""

    entailment: float
    contradiction: float
    neutral: float
    #: For each word of the hypothesis: its start, its end and the probability that it is at fault. Words are
    #: parted by spaces, so they include their punctuation.
    doubts: tuple[tuple[int, int, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a job has come. `partial` is its result so far, where it has one."""

    label: str
    done: int
    total: int
    partial: object = None


@dataclass(frozen=True, slots=True)
class Ask:
    """A prompt for the user's own model. The reply is what `read` makes of its text, or `Failed`."""

    prompt: str
    #: Raises `HalluError` at a text that it cannot use.
    read: Callable[[str], object]
    #: Tells apart the samples that are drawn with one prompt.
    draw: int = 0


@dataclass(frozen=True, slots=True)
class Failed:
    """Why the user's model gave no usable reply, as a sentence."""

    cause: str


Vector = Sequence[float]
Request = Entail | Embed
Job = Generator[Sequence[Request] | Ask | Progress, Any, T]


def entail(pairs: Iterable[tuple[str, str]]) -> Job[list[Entailment]]:
    """The NLI model's reading of each (premise, hypothesis), however long they are."""
    replies: list[Entailment] = yield [Entail(*pair) for pair in pairs]
    return replies


def embed(texts: Iterable[str]) -> Job[list[Vector]]:
    """The embedding of each text, however long it is."""
    replies: list[Vector] = yield [Embed(text) for text in texts]
    return replies


def ask(prompt: str, read: Callable[[str], T], draw: int = 0) -> Job[T | Failed]:
    """The reply of the user's own model, as `read` reads it."""
    reply: T | Failed = yield Ask(prompt, read, draw)
    return reply


def unit(values: Sequence[float]) -> Vector:
    """The vector of length 1 that points the same way."""
    length = math.sqrt(math.fsum(value * value for value in values)) or 1.0
    return array("f", (value / length for value in values))


def cosine(first: Vector, second: Vector) -> float:
    """The cosine of two embeddings, to the precision that the model has."""
    return round(math.fsum(map(operator.mul, first, second)), 4)


def announce(progress: Progress) -> Job[None]:
    """Reports progress. It is also the point at which a driver may cancel."""
    yield progress


def finish(job: Job[T]) -> T:
    """Runs a job that needs no model."""
    try:
        while isinstance(next(job), Progress):
            pass
    except StopIteration as done:
        result: T = done.value
        return result
    raise RuntimeError("this job needs a model")
