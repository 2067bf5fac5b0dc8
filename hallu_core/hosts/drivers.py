"""Runs a job to its end, serving its requests: `run` natively, `run_async` in the browser.

The two share one loop, which owns caching, progress and the points at which a run can be cancelled. They
differ only in how they wait for a model.
"""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.claims import EngineName
from hallu_core.hosts.windows import Call, Calls, Output, calls_for
from hallu_core.inference import Ask, Entailment, Job, Progress, Request, Vector

T = TypeVar("T")
Reply = Entailment | Vector
OnProgress = Callable[[Progress], object]


class Replies:
    """The latest replies of one pair of models, by a digest of the request: at most about 20 MB."""

    def __init__(self, capacity: int = 10_000) -> None:
        self._capacity = capacity
        self._kept: OrderedDict[bytes, Reply] = OrderedDict()
        # An executor's threads share the native backend.
        self._lock = threading.Lock()

    def answer(self, request: Request) -> Calls[Reply]:
        key = hashlib.sha256(ascii(request).encode()).digest()
        with self._lock:
            reply = self._kept.get(key)
        if reply is None:
            reply = yield from calls_for(request)
        with self._lock:
            self._kept[key] = reply
            self._kept.move_to_end(key)
            if len(self._kept) > self._capacity:
                self._kept.popitem(last=False)
        return reply


@dataclass(frozen=True, slots=True)
class Backend(Generic[T]):
    """A host's way to run one call, and what it has answered so far."""

    infer: Callable[[Call], T]
    replies: Replies = field(default_factory=Replies)


def run(
    job: Job[T],
    engine: EngineName | None = None,
    on_progress: OnProgress | None = None,
    backend: Backend[Output] | None = None,
    ask: Callable[[Ask], object] | None = None,
) -> T:
    """The job's result. The native models load at the first request, once for all threads.

    `on_progress` cancels by raising. `ask` serves prompts for the user's own model, which the page never has.
    """
    if backend is None and engine and ENGINES[engine].reads_meaning:
        backend = _native_backend()
    with closing(_serve(job, backend.replies if backend else None, on_progress, ask)) as steps:
        output = None
        while True:
            try:
                call = steps.send(output)
            except StopIteration as done:
                result: T = done.value
                return result
            output = backend.infer(call) if backend and call else None


async def run_async(
    job: Job[T],
    backend: Backend[Awaitable[Output]] | None,
    on_progress: OnProgress | None,
    pause: Callable[[], Awaitable[object]],
) -> T:
    """The job's result. `pause` is awaited at each announcement and model call, and cancels by raising."""
    with closing(_serve(job, backend.replies if backend else None, on_progress)) as steps:
        output = None
        while True:
            try:
                call = steps.send(output)
            except StopIteration as done:
                result: T = done.value
                return result
            await pause()
            output = await backend.infer(call) if backend and call else None


def _serve(
    job: Job[T],
    replies: Replies | None,
    on_progress: OnProgress | None,
    ask: Callable[[Ask], object] | None = None,
) -> Generator[Call | None, Output | None, T]:
    """Yields each call that the job needs, and None after each of its announcements."""
    with closing(job):
        answers: Any = None
        while True:
            try:
                asked = job.send(answers)
            except StopIteration as done:
                result: T = done.value
                return result
            if isinstance(asked, Progress):
                if on_progress:
                    on_progress(asked)
                answers = None
                yield None
                continue
            if isinstance(asked, Ask):
                if ask is None:
                    raise RuntimeError("a job asked for the user's model, and none was given")
                answers = ask(asked)
                continue
            answers = []
            for request in asked:
                if replies is None:
                    raise RuntimeError("a job asked for a model under an engine that has none")
                answers.append((yield from replies.answer(request)))


@cache
def _native_backend() -> Backend[Output]:
    # Imported here because the browser runs this module too, and has no model store.
    from hallu_core.hosts.models.native import infer

    return Backend(infer)
