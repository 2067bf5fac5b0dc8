"""Shares with their intervals, as steps, table cells and words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hallu_core.measuring.rows.groups import MOST_BARS
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Chart, Column, Step, Table, Unit
from hallu_core.stats.intervals import BLOCKS, LEVEL, RESAMPLES, Interval, bootstrap_ratio, wilson
from hallu_core.trace import Trace, stable

INTERVAL = (Column("Low (95%)", "share"), Column("High (95%)", "share"))
INDEPENDENT = (
    "Intervals allow for chance in which rows were sampled, if the rows are independent and typical of "
    "real use. Rows that share a question, a source or a conversation make them too narrow."
)


class Estimate(NamedTuple):
    """A figure and the two ends of its 95% interval."""

    value: Step
    low: Step
    high: Step

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(step.id for step in self)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(None if step.value is None else stable(step.value) for step in self)

    def __str__(self) -> str:
        value, low, high = (show(step.value, step.unit) for step in self)
        return value if self.low.value is None else f"{value} (95% interval {low} to {high})"


def with_interval(
    trace: Trace,
    value: Step,
    method: str,
    ends: Interval | None,
    *inputs: Step,
    why_none: str = "",
    **params: Cell,
) -> Estimate:
    low, high = (
        trace.named(
            f"{value.id}_{side}",
            f"{value.label}, {side} end of the 95% interval",
            method,
            end,
            *inputs,
            unit=value.unit,
            reason=value.reason or why_none,
            level=LEVEL,
            **params,
        )
        for side, end in zip(("low", "high"), ends or (None, None), strict=True)
    )
    return Estimate(value, low, high)


def share(trace: Trace, id: str, label: str, part: Step, whole: Step, if_zero: str | None = None) -> Estimate:
    """A share of independent rows, with its Wilson interval."""
    value = trace.divide(id, label, part, whole, "share", if_zero)
    ends = wilson(part.value or 0, whole.value) if whole.value else None
    return with_interval(trace, value, "Wilson score interval", ends, part, whole)


def bootstrapped(
    trace: Trace, value: Step, tops: Sequence[float], bottoms: Sequence[float], seed: int, units: str = "rows"
) -> Estimate:
    """The interval of `value`, which is Σ tops ÷ Σ bottoms over rows."""
    blocks = {"random_blocks_of_rows": BLOCKS} if len(tops) > BLOCKS else {}
    return with_interval(
        trace,
        value,
        f"percentile bootstrap over {units}",
        bootstrap_ratio(tops, bottoms, seed),
        why_none=f"the {units} are too few or too alike for resampling to show a spread",
        rows=len(tops),
        **blocks,
        resamples=RESAMPLES,
        seed=seed,
    )


def total(trace: Trace, id: str, label: str, values: Sequence[float], unit: Unit = "number") -> Step:
    """A sum with too many terms to show."""
    return trace.named(id, label, "sum over rows", math.fsum(values), unit=unit, rows=len(values))


def ratio(part: float, whole: float) -> float | None:
    return stable(part / whole) if whole else None


def share_cells(part: int, whole: int) -> tuple[Cell, ...]:
    """A share and its Wilson interval."""
    return (ratio(part, whole), *map(stable, wilson(part, whole))) if whole else (None, None, None)


def bars(table: Table, value: str, with_interval: bool = True) -> tuple[Chart, ...]:
    """A bar for each row of the table, unless it has too few to compare or too many to read."""
    y = (value, *(column.name for column in INTERVAL)) if with_interval else (value,)
    return (Chart("bars", table.id, table.columns[0].name, y),) if 1 < len(table.rows) <= MOST_BARS else ()


def percent(value: float | None) -> str:
    return show(value, "share")


def exact_percent(value: float) -> str:
    """For a limit or a promise, which rounding would misstate."""
    return f"{100 * value:.10g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def excerpt(text: str | None, length: int = 160) -> str | None:
    """The start of a text on one line, marked if there is more."""
    if text is None:
        return None
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length and len(text) <= 4 * length else line[:length].rstrip() + "…"
