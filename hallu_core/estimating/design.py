"""The risk of a planned system: base(task) × model × grounding × verification, capped at 100.

The formula is a published practitioner's heuristic. It ranks designs; it does not predict an error rate.
"""

from collections.abc import Mapping

from hallu_core.errors import HalluError
from hallu_core.estimating import advice
from hallu_core.estimating.advice import Setup
from hallu_core.estimating.options import CONTROLS, DESIGN_CHOICES, STAKES, TASK, number_within
from hallu_core.estimating.scale import Band, band_of, gauge, multiply_through, value_of
from hallu_core.report import Cell, Chart, Column, Report, Result, Step, Table
from hallu_core.trace import Trace

BANDS = (
    Band("Low", 25, "good"),
    Band("Moderate", 50, "caution"),
    Band("High", 75, "bad"),
    Band("Critical", 100, "severe"),
)
MOST_STEPS = 1000


def design_result(
    task: str,
    model: str,
    grounding: str,
    verification: str,
    stakes: str = "medium",
    steps: int = 1,
    proposed: Mapping[str, str] | None = None,
) -> Result:
    """Scores a design. `proposed` holds the choices that differ in a second design, to set beside it."""
    setup = {"task": task, "model": model, "grounding": grounding, "verification": verification}
    STAKES.pick(stakes)
    report = _design_report(setup, stakes, int(number_within("steps", steps, 1, MOST_STEPS, whole=True)))
    if proposed is None:
        return Result.of(report)
    return Result.of(report, _comparison_report(setup, _with_changes(setup, proposed), stakes))


def _design_report(setup: Setup, stakes: str, steps: int) -> Report:
    trace = Trace()
    base = TASK.record(trace, setup["task"])
    factors = [choice.record(trace, setup[choice.name]) for choice in CONTROLS]
    raw, effects, waterfall = multiply_through(trace, base, factors)
    score = _cap_and_round(trace, raw, "score", "Risk score")
    band = band_of(score, BANDS)
    figures = ["score", "raw"]
    warnings = advice.warnings(setup)
    if value_of(raw) > 100:
        warnings.insert(0, f"The cap hides how far off this is: uncapped, the score is {raw.value:g}.")
    if steps > 1:
        figures.append("agent")
        warnings.append(_agent_warning(trace, score, steps))
    best = _best_change(trace, setup, score)
    if best:
        figures.append("best_score")
    bands, dial = gauge(BANDS)
    return Report(
        "design_risk",
        "A planned system",
        "rule_of_thumb",
        f"This design has a {band.name.lower()} risk of making things up: {score.value} out of 100.",
        trace.steps,
        tuple(figures),
        higher_is_worse=True,
        band=band.name,
        tone=band.tone,
        advice=(advice.verdict(band.name, stakes), *([best] if best else []), *advice.fixes(setup)),
        warnings=tuple(warnings),
        caveats=advice.CAVEATS,
        tables=(effects, bands),
        charts=(dial, waterfall),
        settings={**setup, "stakes": stakes, "steps": steps},
    )


def _cap_and_round(trace: Trace, raw: Step, id: str, label: str) -> Step:
    return trace.round(id, label, trace.clamp(f"{id}_capped", f"{label}, capped", raw, 0, 100))


def _score(trace: Trace, setup: Setup, id: str, label: str) -> Step:
    factors = [choice.record(trace, setup[choice.name], f"{id}_") for choice in DESIGN_CHOICES]
    return _cap_and_round(trace, trace.multiply(f"{id}_raw", f"{label}, uncapped", *factors), id, label)


def _best_change(trace: Trace, setup: Setup, score: Step) -> str | None:
    """The one control whose change cuts the uncapped score by the largest factor."""
    ratio, name, value = min(
        (option.factor / choice.options[setup[choice.name]].factor, choice.name, value)
        for choice in CONTROLS
        for value, option in choice.options.items()
    )
    if ratio >= 1:
        return None
    after = _score(trace, {**setup, name: value}, "best_score", "With best change")
    change = f"The one change that helps most: {advice.CHANGES[name, value]}."
    if after.value == score.value:
        return f"{change} On its own that leaves the score at {after.value}."
    return f"{change} That takes the score from {score.value} to {after.value}."


def _agent_warning(trace: Trace, score: Step, steps: int) -> str:
    hundred = trace.constant("hundred", "Top of the scale", 100, None)
    one = trace.constant("one", "Certainty", 1, None)
    share = trace.divide("share", "Score as a share", score, hundred)
    clean = trace.subtract("clean_step", "One step goes well", one, share)
    run = trace.power("clean_run", "Every step goes well", clean, trace.given("steps", "Steps", steps))
    slip = trace.subtract("any_slip", "Some step goes wrong", one, run)
    agent = trace.multiply("agent", f"Over {steps} steps", hundred, slip)
    return (
        f"For an agent the score is a floor. Over {steps} steps it compounds to {agent.value:.1f}. "
        "That figure is Hallu’s own addition, and assumes that the steps fail independently."
    )


def _with_changes(setup: Setup, proposed: Mapping[str, str]) -> Setup:
    for name in proposed:
        if name not in setup:
            raise HalluError(f"A proposal can change {', '.join(setup)}, but not {name!r}.", "proposed")
    changed = {**setup, **proposed}
    for choice in DESIGN_CHOICES:
        choice.pick(changed[choice.name], f"proposed_{choice.name}")
    return changed


def _comparison_report(current: Setup, proposed: Setup, stakes: str) -> Report:
    trace = Trace()
    before = _score(trace, current, "current", "Current score")
    after = _score(trace, proposed, "proposed", "Proposed score")
    change = value_of(trace.subtract("difference", "Change", after, before))
    was, band = band_of(before, BANDS), band_of(after, BANDS)
    moved = f"{'lowers' if change < 0 else 'raises'} the score from {before.value} to"
    rows: list[tuple[Cell, ...]] = [
        (
            choice.label,
            choice.options[current[choice.name]].label,
            choice.options[proposed[choice.name]].label,
        )
        for choice in DESIGN_CHOICES
    ]
    rows.append(("Band", was.name, band.name))
    sides = Table(
        "sides", "Side by side", (Column("Choice"), Column("Current"), Column("Proposed")), tuple(rows)
    )
    columns = (Column("Design"), Column("Score", "number"))
    scores = Table("scores", "Scores", columns, (("Current", before.value), ("Proposed", after.value)))
    return Report(
        "design_comparison",
        "Current against proposed",
        "rule_of_thumb",
        f"The proposal {moved if change else 'leaves the score at'} {after.value}.",
        trace.steps,
        ("proposed", "current", "difference"),
        higher_is_worse=True,
        band=band.name,
        tone=band.tone,
        advice=(advice.verdict(band.name, stakes),),
        warnings=tuple(advice.warnings(proposed)),
        tables=(scores, sides),
        charts=(Chart("bars", scores.id, "Design", ("Score",)),),
        settings={**{f"proposed_{name}": value for name, value in proposed.items()}, "stakes": stakes},
    )
