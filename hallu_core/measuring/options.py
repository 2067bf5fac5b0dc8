"""What a user may choose when measuring a file. The defaults are Hallu's own."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from hallu_core.errors import HalluError

Window = Literal["hour", "day", "week", "month", "year"]

#: No file could support a smaller error rate, and the arithmetic on one would underflow.
_SMALLEST_RATE = 1e-9
_LARGEST_WEIGHT = 1e9


@dataclass(frozen=True, slots=True)
class MeasureOptions:
    """A bad value raises `HalluError`, with the option's name as its field."""

    #: The column whose groups are also measured apart.
    by: str | None = None
    #: What a wrong answer loses, where a right one earns 1.
    wrong_cost: float = 3
    #: A confidence threshold to try out, beside the best one.
    threshold: float | None = None
    #: The certified threshold: at most `target_error` of the answers given are wrong, at 1 − `delta`.
    target_error: float = 0.05
    delta: float = 0.05
    #: The gate fails above this hallucination rate.
    max_rate: float | None = None
    #: It fails above this share of flagged claims, pooled over rows.
    max_claim_rate: float | None = None
    #: It fails when a smaller share of all rows was checked against sources.
    min_checked: float | None = None
    #: Of a critical, a major and a minor error.
    severity_weights: tuple[float, float, float] = (10, 3, 1)
    #: Conformal sets: how often a set may miss the right answer, and the size above which to abstain.
    set_error: float = 0.1
    max_set_size: int = 1
    #: The length of drift's time windows; None chooses it from the dates.
    window: Window | None = None
    #: The share of the facts asked about that training showed exactly once.
    singleton_share: float | None = None
    seed: int = 0

    @property
    def limits(self) -> dict[str, float]:
        """Those of the gate's limits that are set. With none, there is no gate."""
        given = {name: getattr(self, name) for name in ("max_rate", "max_claim_rate", "min_checked")}
        return {name: limit for name, limit in given.items() if limit is not None}

    def __post_init__(self) -> None:
        for field, name in _RATES.items():
            if not _within(getattr(self, field), _SMALLEST_RATE, 1 - _SMALLEST_RATE):
                raise HalluError(f"{name} must be above 0 and below 1. Write 5% as 0.05.", field)
        for field, name in _SHARES.items():
            if getattr(self, field) is not None and not _within(getattr(self, field), 0, 1):
                raise HalluError(f"{name} must be from 0 to 1. Write 20% as 0.2.", field)
        if not _within(self.wrong_cost, 0, _LARGEST_WEIGHT):
            raise HalluError(
                "The cost of a wrong answer must be from 0 to a billion, such as 3.", "wrong_cost"
            )
        weights = self.severity_weights
        if len(weights) != 3 or not all(_within(w, 0, _LARGEST_WEIGHT) for w in weights) or not any(weights):
            raise HalluError(
                "Give three severity weights (critical, major, minor), none below 0 and not all 0, "
                "such as 10, 3, 1.",
                "severity_weights",
            )
        if not _within(self.max_set_size, 1, math.inf) or self.max_set_size % 1:
            raise HalluError("The largest set to answer with must be a whole number from 1.", "max_set_size")
        if self.window is not None and self.window not in get_args(Window):
            raise HalluError(f"The time window must be one of: {', '.join(get_args(Window))}.", "window")
        if not isinstance(self.seed, int):
            raise HalluError("The seed must be a whole number.", "seed")


_RATES = {
    "target_error": "The target error",
    "delta": "Delta, the chance that a certificate is mistaken,",
    "set_error": "The share of sets that may miss the right answer",
}
_SHARES = {
    "threshold": "The confidence threshold",
    "max_rate": "The highest allowed rate",
    "max_claim_rate": "The highest allowed rate by claim",
    "min_checked": "The lowest allowed share of rows checked",
    "singleton_share": "The share of facts seen once",
}


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
