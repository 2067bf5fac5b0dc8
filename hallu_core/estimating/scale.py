"""Bands on a 0 to 100 scale, and the two drawings that both calculators share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hallu_core.estimating.options import Choice
from hallu_core.report import Chart, Column, Step, Table, Tone
from hallu_core.trace import Trace


@dataclass(frozen=True, slots=True)
class Band:
    name: str
    up_to: int
    tone: Tone


def band_of(score: Step, bands: Sequence[Band]) -> Band:
    return next(band for band in bands if value_of(score) <= band.up_to)


def value_of(step: Step) -> float:
    """A calculator never divides by zero, so each of its steps has a value."""
    assert step.value is not None
    return step.value


def gauge(bands: Sequence[Band]) -> tuple[Table, Chart]:
    columns = (Column("Band"), Column("Up to", "number"))
    table = Table("bands", "Bands", columns, tuple((band.name, band.up_to) for band in bands), proof=True)
    return table, Chart("gauge", table.id, "Band", ("Up to",))


def inputs_table(numbers: Mapping[str, float], choices: Sequence[Choice], chosen: Mapping[str, str]) -> Table:
    """All that was entered, so that a printout or an export can be read without the form."""
    rows = [(name.capitalize(), f"{value:,}") for name, value in numbers.items()]
    rows += [(choice.label, choice.options[chosen[choice.name]].label) for choice in choices]
    return Table("inputs", "What was entered", (Column("Input"), Column("Value")), tuple(rows))


def multiply_through(trace: Trace, base: Step, factors: Sequence[Step]) -> tuple[Step, Table, Chart]:
    """The step `raw`, reached one factor at a time, with a drawing of what each factor did."""
    running = base
    rows: list[tuple[str, str, float | None]] = [(base.label, "start", base.value)]
    for factor in factors:
        last = factor is factors[-1]
        id, label = ("raw", "Uncapped") if last else (f"with_{factor.id}", f"With {factor.id}")
        running = trace.multiply(id, label, running, factor)
        rows.append((factor.label, f"× {value_of(factor):.3g}", running.value))
    columns = (Column("Factor"), Column("Effect"), Column("Score", "number"))
    table = Table("effects", "What each factor does", columns, tuple(rows))
    return running, table, Chart("waterfall", table.id, "Factor", ("Score", "Effect"))
