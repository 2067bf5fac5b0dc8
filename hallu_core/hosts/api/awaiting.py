"""`check` for programs that have an event loop."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from functools import wraps
from typing import Any, ParamSpec

from hallu_core.errors import Cancelled
from hallu_core.hosts.api.arguments import expect_callback
from hallu_core.hosts.api.asking import TIMEOUT
from hallu_core.hosts.api.check import check
from hallu_core.report import Result

P = ParamSpec("P")


class _Bridge:
    """Joins the thread that checks to the loop that waits for it."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._loop = asyncio.get_running_loop()
        self._ask, self._on_progress = options.get("ask"), options.get("on_progress")
        self._timeout = options.get("ask_timeout", TIMEOUT)
        self._stopped = threading.Event()
        self._awaited: Future[object] | None = None
        expect_callback("ask", self._ask)
        expect_callback("on_progress", self._on_progress)

    def on_progress(self, label: str, done: float | None) -> None:
        if self._stopped.is_set():
            raise Cancelled
        if self._on_progress:
            self._on_progress(label, done)

    def ask(self, prompt: str) -> object:
        assert self._ask
        reply = self._ask(prompt)
        if not inspect.isawaitable(reply):
            return reply
        self._awaited = asyncio.run_coroutine_threadsafe(self._in_time(reply), self._loop)
        if self._stopped.is_set():
            self._awaited.cancel()
        return self._awaited.result()

    async def _in_time(self, reply: Awaitable[object]) -> object:
        return await asyncio.wait_for(reply, self._timeout)

    def stop(self) -> None:
        self._stopped.set()
        if self._awaited:
            self._awaited.cancel()


def _in_a_thread(verb: Callable[P, Result]) -> Callable[P, Coroutine[Any, Any, Result]]:
    @wraps(verb, assigned=("__annotations__",))
    async def check_async(*arguments: P.args, **options: P.kwargs) -> Result:
        """`check`, with the same arguments, run in a thread so that the event loop goes on meanwhile.

        `ask` may be an async function, and is then awaited on the loop. `on_progress` is called from the
        thread. Cancelling stops the check at its next step.
        """
        bridge = _Bridge(options)
        options["on_progress"] = bridge.on_progress
        if options.get("ask") is not None:
            options["ask"] = bridge.ask
        try:
            return await asyncio.to_thread(verb, *arguments, **options)
        finally:
            bridge.stop()

    return check_async


check_async = _in_a_thread(check)
