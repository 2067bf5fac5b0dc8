"""Arithmetic that records itself: asking a trace for a step is how the step's value gets computed.

Values are held as exact fractions of the decimals that people wrote, so 45 × 0.7 is 31.5 and rounds to 32.
A step with no value (0 ÷ 0) passes its reason on to every step that uses it.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from hallu_core.report import Cell, Op, Origin, Step, Unit

# Logarithms and sums of floats differ in their last digits between platforms. Keeping twelve significant
# digits of them makes the browser and the command line print the same JSON.
_DIGITS = 12


def stable(value: float) -> float:
    """A computed float, cut to the digits on which all platforms agree."""
    return value if isinstance(value, int) else float(f"{value:.{_DIGITS}g}")


class Trace:
    """The steps of one report, in the order in which they were taken."""

    def __init__(self) -> None:
        self._steps: dict[str, Step] = {}
        self._exact: dict[str, Fraction] = {}

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self._steps.values())

    def given(self, id: str, label: str, value: float, unit: Unit = "number") -> Step:
        """A number that the user supplied."""
        return self._keep(Step(id, label, "input", value, unit=unit))

    def threshold(self, id: str, label: str, value: float) -> Step:
        """A given number that rows are compared with, and which is therefore never shown rounded."""
        return self._keep(Step(id, label, "input", value, exact=True))

    def count(self, id: str, label: str, value: int) -> Step:
        """A tally of rows or claims."""
        return self.given(id, label, value, "count")

    def constant(
        self, id: str, label: str, value: float, origin: Origin | None, unit: Unit = "number"
    ) -> Step:
        """A fixed number. Only plain arithmetic, such as the 100 of a percentage, has no origin."""
        return self._keep(Step(id, label, "constant", value, unit=unit, origin=origin))

    def named(
        self,
        id: str,
        label: str,
        method: str,
        value: float | None,
        *inputs: Step,
        unit: Unit = "number",
        reason: str | None = None,
        **params: Cell,
    ) -> Step:
        """A fit, a bootstrap or a model's probability: one step that names its method and parameters."""
        if value is None and reason is None:
            raise ValueError(f"step {id} has no value and no reason")
        ids = tuple(step.id for step in inputs)
        kept, why = (None, reason) if value is None else (stable(value), None)
        return self._keep(Step(id, label, "named", kept, ids, {"method": method, **params}, unit, reason=why))

    def add(self, id: str, label: str, *terms: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "add", terms, lambda x: sum(x, Fraction()), unit)

    def subtract(self, id: str, label: str, whole: Step, part: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "subtract", (whole, part), lambda x: x[0] - x[1], unit)

    def multiply(self, id: str, label: str, *factors: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "multiply", factors, lambda x: math.prod(x, start=Fraction(1)), unit)

    def divide(
        self, id: str, label: str, top: Step, bottom: Step, unit: Unit = "number", if_zero: str | None = None
    ) -> Step:
        """`if_zero` is the reason shown in place of a value when `bottom` is 0."""
        if bottom.value == 0:
            reason = if_zero or f"“{bottom.label}” is 0"
            return self._keep(Step(id, label, "divide", None, (top.id, bottom.id), unit=unit, reason=reason))
        return self._derive(id, label, "divide", (top, bottom), lambda x: x[0] / x[1], unit)

    def power(self, id: str, label: str, base: Step, exponent: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "power", (base, exponent), lambda x: x[0] ** x[1], unit)

    def mean(
        self, id: str, label: str, *terms: Step, unit: Unit = "number", if_empty: str = "nothing to average"
    ) -> Step:
        if not terms:
            return self._keep(Step(id, label, "mean", None, unit=unit, reason=if_empty))
        return self._derive(id, label, "mean", terms, lambda x: sum(x, Fraction()) / len(x), unit)

    def largest(self, id: str, label: str, first: Step, *others: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "max", (first, *others), max, unit)

    def smallest(self, id: str, label: str, first: Step, *others: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "min", (first, *others), min, unit)

    def clamp(self, id: str, label: str, step: Step, low: float, high: float, unit: Unit = "number") -> Step:
        def held(x: Sequence[Fraction]) -> Fraction:
            return min(max(x[0], _exactly(low)), _exactly(high))

        return self._derive(id, label, "clamp", (step,), held, unit, low=low, high=high)

    def round(self, id: str, label: str, step: Step, digits: int = 0, unit: Unit = "number") -> Step:
        """Rounds half up."""

        def rounded(x: Sequence[Fraction]) -> Fraction:
            return Fraction(math.floor(x[0] * 10**digits + Fraction(1, 2)), 10**digits)

        return self._derive(id, label, "round", (step,), rounded, unit, digits=digits)

    def ln(self, id: str, label: str, step: Step) -> Step:
        return self._derive(id, label, "ln", (step,), lambda x: math.log(x[0]), "number")

    def exp(self, id: str, label: str, step: Step, unit: Unit = "number") -> Step:
        return self._derive(id, label, "exp", (step,), lambda x: math.exp(x[0]), unit)

    def _derive(
        self,
        id: str,
        label: str,
        op: Op,
        inputs: Sequence[Step],
        compute: Callable[[Sequence[Fraction]], Fraction | float],
        unit: Unit,
        **params: Cell,
    ) -> Step:
        ids = tuple(step.id for step in inputs)
        for step in inputs:
            if step.value is None:
                return self._keep(Step(id, label, op, None, ids, params, unit, reason=step.reason))
        outcome = compute([self._exact[name] for name in ids])
        exact = outcome if isinstance(outcome, Fraction) else _exactly(stable(outcome))
        value = int(exact) if exact.denominator == 1 and abs(exact) < 2**53 else float(exact)
        return self._keep(Step(id, label, op, value, ids, params, unit), exact)

    def _keep(self, step: Step, exact: Fraction | None = None) -> Step:
        if step.id in self._steps:
            raise ValueError(f"step {step.id} is recorded twice")
        if step.value is not None:
            self._exact[step.id] = _exactly(step.value) if exact is None else exact
        self._steps[step.id] = step
        return step


def _exactly(value: float) -> Fraction:
    """The decimal that a float prints as. NaN and infinity raise ValueError, so no report holds one."""
    return Fraction(value) if isinstance(value, int) else Fraction(repr(float(value)))
