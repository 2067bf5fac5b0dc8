"""Hands the core's progress to a caller's function."""

from collections.abc import Callable

from hallu_core.hosts.api.arguments import OnProgress, expect_callback
from hallu_core.inference import Progress


def relay(on_progress: OnProgress | None) -> Callable[[Progress], object] | None:
    expect_callback("on_progress", on_progress)
    if on_progress is None:
        return None
    return lambda step: on_progress(step.label, step.done / step.total if step.total else None)
