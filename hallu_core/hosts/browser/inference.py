"""Runs a job in the page's worker, with onnxruntime-web behind site/js/deep/index.js."""

import asyncio
import json
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.drivers import Backend, OnProgress, Replies, run_async
from hallu_core.hosts.windows import Call, Output
from hallu_core.inference import Job, Progress

T = TypeVar("T")

_POLL_SECONDS = 0.1


@dataclass(slots=True)
class _Models:
    """What lasts from one job to the next."""

    #: The JavaScript module, once it has loaded the models.
    module: Any = None
    replies: Replies = field(default_factory=Replies)
    #: Jobs take turns, since onnxruntime-web runs one input at a time.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


_MODELS = _Models()


async def run_job(job: Job[T], engine: EngineName, host: Host, on_progress: OnProgress | None = None) -> T:
    """The job's result. The models load at the first request, so a quick result can be shown before that.

    If they cannot be had, the HalluError's field is "engine".
    """

    async def infer(call: Call) -> Output:
        async with _MODELS.turn:
            if _MODELS.module is None:
                _MODELS.module = await _load(host, on_progress)
            reply = await _MODELS.module.infer(call.model, call.text, call.pair, call.limit)
        return Output(*json.loads(reply))

    backend: Backend[Awaitable[Output]] = Backend(infer, _MODELS.replies)
    return await run_async(job, backend if ENGINES[engine].reads_meaning else None, on_progress, host.pause)


async def _load(host: Host, on_progress: OnProgress | None) -> Any:
    module = await host.deep()
    loading = module.load()
    finished = asyncio.ensure_future(loading.finished)
    try:
        while not finished.done():
            if on_progress:
                on_progress(Progress("Loading the models", loading.done, loading.total))
            await asyncio.wait([finished], timeout=_POLL_SECONDS)
            await host.pause()
    finally:
        # A cancelled load must be over before the next one starts.
        loading.cancel()
        await finished
    if loading.failure:
        raise HalluError(loading.failure, "engine")
    return module
