"""Turns a claim's reading and model terms into a verdict, and the verdicts into a judgement of the answer.

Both engines end here. Two rules bound the model: a hard finding always flags, and a copied claim never does.
Each enters as one more term, so a claim's risk stays the logistic function of its terms.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.coherence import contradictions
from hallu_core.checking.grounding.findings.finding import quoted
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.report import explanation
from hallu_core.checking.grounding.report.severity import suggest_severity
from hallu_core.checking.grounding.weights import (
    ANSWER_LABELS,
    Model,
    answer_signals,
    log_odds,
    logistic,
    logit,
    weighted,
)
from hallu_core.claims import Claim, EngineName, Term
from hallu_core.report import Cell
from hallu_core.text.claims import Segment
from hallu_core.trace import stable

Status = Literal["scored", "abstained", "no_source"]

#: The least risk of an answer's only claim if it has a hard finding, and the most of a copied claim (ours).
LONE_FINDING = 0.7
COPIED_CEILING = 0.05
_MARGIN = 0.01


@dataclass(frozen=True, slots=True)
class Grounding:
    """An answer checked against its sources. `risk` is None where there was nothing to check."""

    answer: str
    status: Status
    claims: tuple[Claim, ...]
    risk: float | None
    flagged: bool | None
    engine: EngineName = "quick"
    #: Parallel to `claims`; None for one that is skipped.
    readings: tuple[Reading | None, ...] = field(default=(), repr=False, compare=False)
    #: The answer's risk is the logistic function of these.
    terms: tuple[Term, ...] = ()
    #: The risk from which a claim is flagged.
    threshold: float | None = None
    #: The positions in `claims` of each pair that contradict each other.
    contradictions: tuple[tuple[int, int], ...] = ()
    #: What the deep engine adds to the report: the whole answer's cosine, and its own words and settings.
    cosine: float | None = None
    #: Passages that NLI found the supported claims to entail, which count towards coverage.
    entailed: tuple[Passage, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    settings: Mapping[str, Cell] = field(default_factory=dict)


def skipped(segment: Segment, reason: str | None = None) -> Claim:
    why = segment.skip or reason
    return Claim(segment.start, segment.end, segment.text, "skipped", None, (why,) if why else ())


def judge(
    reading: Reading,
    terms: Sequence[Term],
    threshold: float,
    engine: EngineName = "quick",
    contradicted: bool = False,
) -> Claim:
    """`contradicted` says that the engine has its own grounds to call a flagged claim contradicted."""
    segment = reading.segment
    terms = _bounded(reading, terms, threshold)
    risk = stable(logistic(log_odds(terms)))
    shown = explanation.evidence(reading)
    if risk < threshold:
        reasons = explanation.why_supported(reading)
        return Claim(
            segment.start,
            segment.end,
            segment.text,
            "supported",
            risk,
            reasons,
            shown,
            (),
            terms,
            engine=engine,
        )
    contradicted = contradicted or any(finding.contradicts and finding.hard for finding in reading.findings)
    return Claim(
        segment.start,
        segment.end,
        segment.text,
        verdict="contradicted" if contradicted else "not_found",
        risk=risk,
        reasons=explanation.why_flagged(reading),
        evidence=shown,
        cues=explanation.cues(reading),
        terms=terms,
        error_type=explanation.error_type(reading),
        severity=suggest_severity(reading),
        engine=engine,
    )


def assemble(
    answer: str,
    claims: Sequence[Claim],
    readings: Sequence[Reading | None],
    model: Model,
    engine: EngineName = "quick",
    also: Iterable[tuple[int, int]] = (),
) -> Grounding:
    """The judgement of the whole answer. `also` holds more pairs of claims that contradict each other."""
    risks = [claim.risk for claim in claims if claim.risk is not None]
    if not risks:
        return Grounding(answer, "abstained", tuple(claims), None, False, engine, tuple(readings))
    statements = {at: each.statement for at, each in enumerate(readings) if each}
    # Two claims that the sources both bear out are about different things, or the sources disagree.
    flagged = {at for at, claim in enumerate(claims) if claim.flagged}
    found = {*contradictions(statements, flagged), *(pair for pair in also if not flagged.isdisjoint(pair))}
    pairs = tuple(sorted(found))
    marked = list(claims)
    for first, second in pairs:
        marked[first] = _incoherent(marked[first], claims[second])
        marked[second] = _incoherent(marked[second], claims[first])
    terms = weighted(answer_signals(risks), model.answer_weights, ANSWER_LABELS)
    risk = stable(logistic(log_odds(terms)))
    return Grounding(
        answer,
        "scored",
        tuple(marked),
        risk,
        bool(flagged),
        engine,
        tuple(readings),
        terms,
        model.threshold,
        pairs,
    )


def floor(threshold: float, among: int, lone: float = LONE_FINDING) -> float:
    """The least risk of a claim that a rule flags. The more claims, the more chances it has to err."""
    root: float = among**0.5  # Not math.sqrt: the fitting scripts pass arrays.
    return threshold + _MARGIN + max(lone - threshold, 0) / root


def raised(risk: float, least: float) -> float:
    """Where a rule puts a claim: above the floor, and still in the order of the model's risks."""
    return least + (1 - least) * risk / 2


def lifted(terms: Sequence[Term], least: float, label: str) -> tuple[Term, ...]:
    """The terms, with one more if they need it to rise above this floor."""
    total = log_odds(terms)
    short = logit(raised(logistic(total), least)) - total
    return (*terms, Term(label, round(short, 6), 1.0)) if short > 0 else tuple(terms)


def _bounded(reading: Reading, terms: Sequence[Term], threshold: float) -> tuple[Term, ...]:
    if reading.hard:
        return lifted(terms, floor(threshold, reading.among), "Rule: a definite finding always flags")
    excess = log_odds(terms) - logit(COPIED_CEILING)
    if reading.copied and excess > 0:
        return (*terms, Term("Rule: a copied claim is never flagged", round(excess, 6), -1.0))
    return tuple(terms)


def _incoherent(claim: Claim, other: Claim) -> Claim:
    if not claim.flagged or claim.error_type == "incoherent":
        return claim
    reason = f"The answer also says {quoted(other.text)}, and the two cannot both hold."
    return replace(claim, error_type="incoherent", reasons=(*claim.reasons, reason))
