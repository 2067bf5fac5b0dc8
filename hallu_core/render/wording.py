"""The words that every renderer uses for a report's fixed vocabulary, and the formula of a step."""

from collections.abc import Mapping
from dataclasses import dataclass

from hallu_core.claims import Claim, ErrorType, Evidence, Verdict
from hallu_core.render.numbers import show, show_exactly
from hallu_core.report import Kind, Op, Origin, Report, Step, Tone

_KINDS: dict[Kind, str] = {
    "rule_of_thumb": "Rule of thumb",
    "judgement": "The checker’s judgement",
    "measured": "Measured",
}
VERDICTS: dict[Verdict, str] = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "not_found": "Not found",
    "skipped": "Not a claim",
}
ERROR_TYPES: dict[ErrorType, str] = {
    "factual": "Differs from the gold answer",
    "unfaithful": "Unfaithful to the source",
    "incoherent": "Contradicts itself",
    "fabricated_entity": "Name or reference not in the sources",
}
ORIGINS: dict[Origin, str] = {
    "heuristic": "from the published heuristic",
    "paper": "from the cited paper",
    "fitted": "fitted on labelled data",
    "ours": "Hallu’s own default",
}

#: Where claims are held against something other than sources, their verdicts read differently.
_OTHER_VERDICTS: dict[str, dict[Verdict, str]] = {
    "consistency": {
        "supported": "Samples agree",
        "contradicted": "Samples differ",
        "not_found": "Not in the samples",
    },
    "critic": {"not_found": "Not supported"},
}
#: Each way of showing a claim, with its sign, so that colour is never the only signal, and its tone.
STANDINGS: dict[str, tuple[str, Tone]] = {
    "contradicted": ("✕", "bad"),
    "not_found": ("?", "caution"),
    "doubtful": ("!", "caution"),
    "matched": ("≈", "neutral"),
    "supported": ("✓", "good"),
    "skipped": ("–", "neutral"),
}
_SIGNS: dict[Op, str] = {"add": " + ", "subtract": " − ", "multiply": " × ", "divide": " ÷ ", "power": " ^ "}


@dataclass(frozen=True, slots=True)
class Standing:
    """How a claim is shown. It is its verdict, except that "supported" has to be earned."""

    name: str
    sign: str
    tone: Tone
    words: str


def kind_of(report: Report) -> str:
    return "Simulated" if report.settings.get("simulated") else _KINDS[report.kind]


def standing_of(claim: Claim, report: Report) -> Standing:
    if not claim.unconfirmed:
        name: str = claim.verdict
        words = (VERDICTS | _OTHER_VERDICTS.get(report.method, {}))[claim.verdict]
    elif claim.worth_a_look:
        name, words = "doubtful", "Worth a look"
    else:
        name, words = "matched", "No mismatch found"
    return Standing(name, *STANDINGS[name], words)


def ruling_words(claim: Claim) -> str | None:
    return "ruled by you" if claim.overruled_from else "confirmed by you" if claim.confirmed else None


def how_sure(claim: Claim) -> str:
    close = ", a close call" if claim.worth_a_look else ""
    return f"Risk {show(claim.risk, 'share')} by the {claim.engine} engine{close}"


def place_of(evidence: Evidence) -> str:
    return ", ".join(filter(None, [evidence.name, evidence.place]))


def figures_shown(report: Report) -> list[tuple[Step, str]]:
    """Each figure with its footnote: why it has no value, or its interval (figures `_low` and `_high`)."""
    steps = {name: report.step(name) for name in report.figures}
    ends = {name: (f"{name}_low", f"{name}_high") for name in steps if f"{name}_low" in steps}
    shown = []
    for name, step in steps.items():
        if not any(name in pair for pair in ends.values()):
            interval = " to ".join(show(steps[end].value, step.unit) for end in ends.get(name, ()))
            shown.append((step, step.reason or (interval and f"95% interval {interval}")))
    return shown


def formula(step: Step, steps: Mapping[str, Step]) -> str:
    """How a step's value came about, generated from the step itself."""
    numbers = [show_exactly(steps[name].value) for name in step.inputs]
    if step.op in _SIGNS:
        return _SIGNS[step.op].join(numbers) or "nothing to add"
    match step.op:
        case "input":
            return "counted" if step.unit == "count" else "given"
        case "constant":
            return f"constant, {ORIGINS[step.origin]}" if step.origin else "constant"
        case "clamp":
            return f"{numbers[0]} held between {show(step.params['low'])} and {show(step.params['high'])}"
        case "round":
            digits = step.params["digits"]
            places = f"{digits} decimal{'' if digits == 1 else 's'}" if digits else "a whole number"
            return f"{numbers[0]} rounded half up to {places}"
        case "named":
            params = [
                f"{key.replace('_', ' ')} {show(v)}" for key, v in step.params.items() if key != "method"
            ]
            details = "; ".join(filter(None, [", ".join(numbers), ", ".join(params)]))
            return f"{step.params['method']} ({details})" if details else str(step.params["method"])
        case _:
            return f"{step.op}({', '.join(numbers)})"


def proof_lines(report: Report) -> list[tuple[str, str, str]]:
    """Each step as its label, its formula and its value."""
    steps = {step.id: step for step in report.steps}
    return [(step.label, formula(step, steps), _outcome(step)) for step in report.steps]


def claim_reasons(claim: Claim) -> tuple[str, ...]:
    if claim.overruled_from is None:
        return claim.reasons
    said = (
        "found no fault"
        if claim.overruled_from == "supported"
        else f"said “{VERDICTS[claim.overruled_from]}”"
    )
    return (f"The user overruled the checker, which {said}.", *claim.reasons)


def claim_readings(claim: Claim) -> str:
    """A checked claim's risk, type of error and severity, and what the models read, on one line."""
    return "; ".join([how_sure(claim), *other_readings(claim)])


def other_readings(claim: Claim) -> list[str]:
    """All of those but its risk."""
    parts = []
    if claim.verdict == "supported" and claim.words_only and not claim.overruled_from:
        parts.append("compared by its words, not read for meaning")
    if claim.flagged and claim.error_type:
        parts.append(ERROR_TYPES[claim.error_type].lower())
    if claim.flagged and claim.severity:
        parts.append(f"severity {claim.severity}")
    model = {"entailment": claim.entailment, "contradiction": claim.contradiction, "neutral": claim.neutral}
    parts += [f"{name} {show(value, 'share')}" for name, value in model.items() if value is not None]
    if claim.cosine is not None:
        parts.append(f"cosine {show(claim.cosine)}")
    return parts


def signature_line(report: Report) -> str:
    given = {key: value for key, value in report.signature.items() if value is not None}
    return ", ".join(f"{key.replace('_', ' ')} {show(value)}" for key, value in given.items())


def _outcome(step: Step) -> str:
    if step.value is None:
        return f"none: {step.reason}"
    return show(step.value, exact=True) if step.exact else show_exactly(step.value)
