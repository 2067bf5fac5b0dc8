"""The risk of a planned system: base(task) × model × grounding × verification, capped at 100.

The formula is a published practitioner's heuristic. It ranks designs; it does not predict an error rate.
"""

from collections.abc import Mapping

from hallu_core.errors import HalluError
from hallu_core.estimating import advice
from hallu_core.estimating.advice import Setup
from hallu_core.estimating.options import CONTROLS, DESIGN_CHOICES, STAKES, TASK, number_within
from hallu_core.estimating.scale import Band, band_of, gauge, inputs_table, multiply_through, value_of
from hallu_core.report import Cell, Chart, Column, Report, Result, Step, Table, Tone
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
    steps = int(number_within("steps", steps, 1, MOST_STEPS, whole=True))
    report = _design_report(setup, stakes, steps)
    if proposed is None:
        return Result.of(report)
    return Result.of(report, _comparison_report(setup, _with_changes(setup, proposed), stakes, steps))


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
    agent = _over_steps(trace, score, steps)
    if agent:
        figures.append(agent.id)
        warnings.append(_agent_warning(agent, steps))
    verdict, tone = _verdict(score, agent, stakes, steps)
    best = _best_change(trace, setup, score, raw)
    if best:
        figures.append("best_score")
    subject = "Each step of this design" if agent else "This design"
    bands, dial = gauge(BANDS)
    inputs = inputs_table(
        {"steps": steps} if agent else {}, (*DESIGN_CHOICES, STAKES), {**setup, "stakes": stakes}
    )
    return Report(
        "design_risk",
        "A planned system",
        "rule_of_thumb",
        f"{subject} has a {band.name.lower()} risk of making things up: {score.value} out of 100.",
        trace.steps,
        tuple(figures),
        higher_is_worse=True,
        band=band.name,
        tone=tone,
        advice=(verdict, *([best] if best else []), *advice.fixes(setup)),
        warnings=tuple(warnings),
        caveats=advice.CAVEATS,
        tables=(effects, bands, inputs),
        charts=(dial, waterfall),
        settings={**setup, "stakes": stakes, "steps": steps},
    )


def _cap_and_round(trace: Trace, raw: Step, id: str, label: str) -> Step:
    return trace.round(id, label, trace.clamp(f"{id}_capped", f"{label}, capped", raw, 0, 100))


def _score(trace: Trace, setup: Setup, id: str, label: str, whose: str) -> tuple[Step, Step]:
    """A design's score, uncapped and as shown."""
    factors = [choice.record(trace, setup[choice.name], f"{id}_", whose) for choice in DESIGN_CHOICES]
    raw = trace.multiply(f"{id}_raw", f"{label}, uncapped", *factors)
    return raw, _cap_and_round(trace, raw, id, label)


def _verdict(score: Step, agent: Step | None, stakes: str, steps: int) -> tuple[str, Tone]:
    """Whether to ship. An agent is judged by its whole run, which may be in a worse band than one step."""
    band = band_of(score, BANDS)
    whole = band_of(agent, BANDS) if agent else band
    if whole == band:
        return advice.verdict(band.name, stakes), band.tone
    return (
        f"Over {steps} steps the risk is {whole.name.lower()}. {advice.verdict(whole.name, stakes)}",
        "neutral",
    )


def _best_change(trace: Trace, setup: Setup, score: Step, raw: Step) -> str | None:
    """The one control whose change cuts the uncapped score by the largest factor."""
    ratio, name, value = min(
        (option.factor / choice.options[setup[choice.name]].factor, choice.name, value)
        for choice in CONTROLS
        for value, option in choice.options.items()
    )
    if ratio >= 1:
        return None
    after_raw, after = _score(
        trace, {**setup, name: value}, "best_score", "With best change", "Best change’s"
    )
    change = f"The one change that helps most: {advice.CHANGES[name, value]}."
    if after.value == score.value:
        return (
            f"{change} On its own that leaves the score at {after.value}, though "
            f" uncapped and unrounded it falls from {raw.value:g} to {after_raw.value:g}."
        )
    return f"{change} That takes the score from {score.value} to {after.value}."


def _over_steps(trace: Trace, score: Step, steps: int) -> Step | None:
    if steps == 1:
        return None
    hundred = trace.constant("hundred", "Top of the scale", 100, None)
    one = trace.constant("one", "Certainty", 1, None)
    share = trace.divide("share", "Score as a share", score, hundred)
    clean = trace.subtract("clean_step", "One step goes well", one, share)
    run = trace.power("clean_run", "Every step goes well", clean, trace.given("steps", "Steps", steps))
    slip = trace.subtract("any_slip", "Some step goes wrong", one, run)
    return trace.multiply("agent", f"Over {steps} steps", hundred, slip)


def _agent_warning(agent: Step, steps: int) -> str:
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


def _comparison_report(current: Setup, proposed: Setup, stakes: str, steps: int) -> Report:
    trace = Trace()
    before_raw, before = _score(trace, current, "current", "Current score", "Current")
    after_raw, after = _score(trace, proposed, "proposed", "Proposed score", "Proposed")
    capped = max(value_of(before_raw), value_of(after_raw)) > 100
    change = value_of(trace.subtract("difference", "Change, capped" if capped else "Change", after, before))
    figures = ["proposed", "current", "difference"]
    # The cap, or rounding, can hide some or all of what a proposal does.
    hidden = before_raw.value != after_raw.value and (capped or not change)
    if hidden:
        label = "Change, uncapped" if capped else "Change, unrounded"
        figures.append(trace.subtract("raw_difference", label, after_raw, before_raw).id)
    if agent := _over_steps(trace, after, steps):
        figures.append(agent.id)
    verdict, tone = _verdict(after, agent, stakes, steps)
    was, band = band_of(before, BANDS), band_of(after, BANDS)
    summary = (
        f"The proposal {_moves('score', before, after)}."
        if change
        else f"The proposal leaves the score at {after.value}."
    )
    if hidden and change:
        summary += f" It {_moves('uncapped score', before_raw, after_raw)}."
    elif hidden:
        moved = _moves("uncapped score" if capped else "unrounded score", before_raw, after_raw)
        summary = f"The proposal {moved}. Both show as {after.value}."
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
    drawn = (before_raw, after_raw) if capped else (before, after)
    title = "Scores, uncapped" if capped else "Scores"
    scores = Table("scores", title, columns, (("Current", drawn[0].value), ("Proposed", drawn[1].value)))
    return Report(
        "design_comparison",
        "Current against proposed",
        "rule_of_thumb",
        summary,
        trace.steps,
        tuple(figures),
        higher_is_worse=True,
        band=band.name,
        tone=tone,
        advice=(verdict,),
        warnings=tuple(advice.warnings(proposed)),
        tables=(scores, sides),
        charts=(Chart("bars", scores.id, "Design", ("Score",)),),
        settings={**{f"proposed_{name}": value for name, value in proposed.items()}, "stakes": stakes},
    )


def _moves(name: str, before: Step, after: Step) -> str:
    verb = "lowers" if value_of(after) < value_of(before) else "raises"
    return f"{verb} the {name} from {before.value:g} to {after.value:g}"
