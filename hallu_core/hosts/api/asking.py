"""The arguments that bring in the user's own model, for `check` and `measure`."""

import inspect
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import get_args

from hallu_core.checking.asked.tasks import SAMPLES, Asking, Task
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import PathName, as_list, as_path, expect, expect_callback
from hallu_core.hosts.asking.log import opened_log
from hallu_core.hosts.asking.model import OwnModel
from hallu_core.limits import MAX_SAMPLES

#: From a prompt to the model's reply. Only `check_async` takes one that must be awaited.
AskFunction = Callable[[str], str | Awaitable[str]]

#: In seconds. A local model on a laptop can take a minute over a long prompt.
TIMEOUT = 120


@dataclass(frozen=True, slots=True)
class Asker:
    tasks: Asking
    model: OwnModel


@contextmanager
def asking(
    ask: AskFunction | None = None,
    ask_for: Task | Iterable[Task] = (),
    ask_samples: int = SAMPLES,
    ask_timeout: float = TIMEOUT,
    ask_log: PathName | None = None,
) -> Iterator[Asker | None]:
    """Checks the arguments, and holds the file of kept replies open."""
    expect_callback("ask", ask)
    named = as_list("ask_for", ask_for)
    for task in named:
        if task not in get_args(Task):
            raise HalluError(f"{task!r} is not a task. Choose from {', '.join(get_args(Task))}.", "ask_for")
    if type(ask_samples) is not int or not 1 <= ask_samples <= MAX_SAMPLES:
        raise HalluError(f"Draw from 1 to {MAX_SAMPLES} samples, not {ask_samples!r}.", "ask_samples")
    expect("ask_timeout", ask_timeout, int | float, "a number of seconds")
    if not 0 < ask_timeout <= threading.TIMEOUT_MAX:
        raise HalluError("The timeout must be a number of seconds above 0, such as 60.", "ask_timeout")
    if ask is None:
        if named or ask_log is not None:
            raise HalluError("There is no model to ask. Give that too.", "ask_for" if named else "ask_log")
        yield None
        return
    if inspect.iscoroutinefunction(ask):
        raise HalluError("Only check_async can await “ask”. Use that, or give a plain function.", "ask")
    with opened_log(None if ask_log is None else as_path("ask_log", ask_log)) as kept:
        yield Asker(Asking(frozenset(named), ask_samples), OwnModel(ask, ask_timeout, kept))
