"""Serves a job's prompts from the user's own model: counted, timed out, and kept.

Whatever goes wrong with a call comes back to the job as `Failed`, and the run goes on.
"""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import replace
from typing import Any

from hallu_core.checking.unsourced.replies import without_reasoning
from hallu_core.errors import HalluError
from hallu_core.hosts.asking.command import Command, CommandFailed
from hallu_core.hosts.asking.log import ReplyLog
from hallu_core.inference import Ask, Failed
from hallu_core.limits import MAX_REPLY_CHARS
from hallu_core.readers.decoding import clean_text
from hallu_core.report import Column, Report, Table
from hallu_core.trace import Trace

#: After this many in a row the model is taken to be down, or a long file would wait for days.
_TIMEOUTS = 3
_LONGEST_CAUSE = 300


class OwnModel:
    """The calls of one run. They are made one at a time, since the user's function may allow no more."""

    def __init__(self, function: Callable[[str], object], timeout: float, log: ReplyLog) -> None:
        self._function, self._timeout, self._log = function, timeout, log
        self._timeouts = 0
        self.calls = 0
        self.reused = 0
        self.failures: Counter[str] = Counter()

    def __call__(self, request: Ask) -> Any:
        """What the request's reader makes of the reply, or `Failed`. Only a readable reply is kept."""
        program = self._function.arguments if isinstance(self._function, Command) else ()
        key = hashlib.sha256(ascii((program, request.prompt, request.draw)).encode()).hexdigest()
        kept = self._log.replies.get(key)
        reply = self._reply(request.prompt) if kept is None else kept
        if isinstance(reply, Failed):
            return self._failed(reply.cause)
        try:
            read = request.read(reply)
        except HalluError as error:
            return self._failed(f"The reply could not be read: {error}.")
        if kept is None:
            self._log.keep(key, reply)
        else:
            self.reused += 1
        return read

    def _failed(self, cause: str) -> Failed:
        cause = clean_text(cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}…")
        self.failures[cause] += 1
        return Failed(cause)

    def _reply(self, prompt: str) -> str | Failed:
        if self._timeouts >= _TIMEOUTS:
            return Failed(f"The model was not asked again after {_TIMEOUTS} timeouts in a row.")
        self.calls += 1
        timeouts, self._timeouts = self._timeouts, 0
        try:
            reply = self._call(prompt)
        except TimeoutError:
            self._timeouts = timeouts + 1
            return Failed(f"The call timed out (the limit is {self._timeout:g} s).")
        except CommandFailed as error:
            return Failed(str(error))
        except Exception as error:
            return Failed(f"The call raised {type(error).__name__}: {error}")
        if not isinstance(reply, str):
            return Failed(f"The call returned {type(reply).__name__}, not text.")
        if len(reply) > MAX_REPLY_CHARS:
            return Failed(f"The reply is longer than the limit of {MAX_REPLY_CHARS:,} characters.")
        # Some runners print the prompt before the reply, and the prompt holds the sources.
        own = reply.replace("\r\n", "\n").strip().removeprefix(prompt.strip())
        return without_reasoning(clean_text(own)).strip() or Failed("The reply was empty.")

    def _call(self, prompt: str) -> object:
        if isinstance(self._function, Command):
            return replace(self._function, timeout=self._timeout)(prompt)
        reply: Future[object] = Future()

        def call() -> None:
            try:
                reply.set_result(self._function(prompt))
            except BaseException as error:
                reply.set_exception(error)

        # A function cannot be stopped, only left behind. An executor's thread would hold up Python's exit.
        threading.Thread(target=copy_context().run, args=(call,), daemon=True).start()
        return reply.result(self._timeout)

    @property
    def failure(self) -> str | None:
        """Why no answer may pass on this run."""
        if not self.failures:
            return None
        failed = self.failures.total()
        return f"Your model failed on {failed} prompt{'s' * (failed > 1)}. {next(iter(self.failures))}"

    def report(self) -> Report:
        trace = Trace()
        trace.count("calls", "Calls made", self.calls)
        trace.count("reused", "Kept replies used again", self.reused)
        trace.count("failed", "Prompts with no usable reply", self.failures.total())
        made = f"Hallu made {self.calls:,} call{'s' * (self.calls != 1)} to your model."
        columns = (Column("Cause"), Column("Prompts", "count"))
        causes = Table("failures", "What went wrong", columns, tuple(self.failures.most_common()))
        return Report(
            method="calls",
            title="Calls to your model",
            kind="measured",
            summary=f"{made} {self.failure}" if self.failure else made,
            steps=trace.steps,
            figures=("calls", "reused", "failed"),
            tone="bad" if self.failures else "neutral",
            tables=(causes,) if self.failures else (),
            settings={"timeout": self._timeout},
        )
