"""The one place where a verdict is made: for each claim from an engine's opinion, and then for the answer.

A claim's risk is the logistic function of its weighted signals. There is one exception: a strict finding of
a kind that has been measured to be right about nine times in ten always flags. It enters as one more term.
The fitting scripts call `decide` and `answer_terms`, so what is fitted is what ships.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from hallu_core.checking.grounding.engines.opinion import Opinion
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
from hallu_core.conversations import Said
from hallu_core.report import Cell
from hallu_core.text.claims import Segment
from hallu_core.trace import stable

Status = Literal["scored", "abstained", "no_source"]

#: A claim whose log-odds lie this near the threshold's, on either side, is worth a look (ours).
NEAR_THRESHOLD = 0.6
_FORCED = "A finding of a kind that is measured to be seldom wrong"
_LIKELY = 0.5


class Decision(NamedTuple):
    terms: tuple[Term, ...]
    risk: float
    flagged: bool
    #: A finding settles it, whatever the other signals say.
    forced: bool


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
    #: Likewise.
    opinions: tuple[Opinion | None, ...] = field(default=(), repr=False, compare=False)
    #: The answer's risk is the logistic function of these.
    terms: tuple[Term, ...] = ()
    #: The risk from which a claim is flagged.
    threshold: float | None = None
    #: The positions in `claims` of each pair that contradict each other.
    contradictions: tuple[tuple[int, int], ...] = ()
    #: What an engine's review adds to the report: the whole answer's cosine, and its own words and settings.
    cosine: float | None = None
    #: Passages that supported claims say again in other words, which count towards coverage.
    entailed: tuple[Passage, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    settings: Mapping[str, Cell] = field(default_factory=dict)
    #: Where `answer` is the transcript of a conversation, its messages.
    messages: tuple[Said, ...] = ()


def decide(opinion: Opinion, model: Model) -> Decision:
    terms = weighted(opinion.signals, model.weights, opinion.labels)
    total = log_odds(terms)
    least = max((model.forcing.get(each.kind, 0) for each in opinion.findings if each.hard), default=0)
    if least:
        # As if the finding and the other signals were two independent chances to be right.
        lifted = logit(least + (1 - least) * logistic(total))
        terms += (Term(_FORCED, round(max(lifted - total, 0), 6), 1.0),)
    risk = stable(logistic(log_odds(terms)))
    return Decision(terms, risk, risk >= model.threshold, bool(least))


def answer_terms(risks: Sequence[float], opinions: Sequence[Opinion], model: Model) -> tuple[Term, ...]:
    """An answer's risk is the logistic function of these."""
    return weighted(
        answer_signals(risks, [each.signals for each in opinions]), model.answer_weights, ANSWER_LABELS
    )


def skipped(segment: Segment, reason: str | None = None) -> Claim:
    why = segment.skip or reason
    return Claim(segment.start, segment.end, segment.text, "skipped", None, (why,) if why else ())


def judge(reading: Reading, opinion: Opinion, model: Model, engine: EngineName) -> Claim:
    """The decision on one claim, with all that explains it."""
    decision, segment, nli = decide(opinion, model), reading.segment, opinion.nli
    # Where the model finds that the claim follows, a finding that settles nothing has misread it.
    trusted = decision.forced or nli is None or nli.entailment < _LIKELY
    findings = opinion.findings if decision.flagged else ()
    shown = reading if findings == reading.findings else replace(reading, findings=findings)
    # A strict finding is plain to see, unless a model has read the claim and is not convinced by it.
    plain = shown.hard and (decision.forced or nli is None)
    close = not plain and abs(logit(decision.risk) - logit(model.threshold)) <= NEAR_THRESHOLD
    claim = Claim(
        segment.start,
        segment.end,
        segment.text,
        "supported",
        decision.risk,
        evidence=explanation.evidence(shown, opinion),
        terms=decision.terms,
        engine=engine,
        entailment=nli.entailment if nli else None,
        contradiction=nli.contradiction if nli else None,
        neutral=nli.neutral if nli else None,
        context=explanation.context(segment),
        working=tuple(worked.working for worked in reading.worked),
        worth_a_look=close,
    )
    if not decision.flagged:
        return replace(claim, reasons=explanation.why_supported(reading, opinion))
    by_finding = trusted and any(finding.contradicts and finding.hard for finding in opinion.findings)
    contradicted = by_finding or (nli is not None and nli.contradiction >= _LIKELY)
    return replace(
        claim,
        verdict="contradicted" if contradicted else "not_found",
        reasons=explanation.why_flagged(shown, opinion, contradicted),
        cues=explanation.cues(shown, opinion),
        error_type=explanation.error_type(shown),
        severity=suggest_severity(shown, contradicted, close),
    )


def assemble(
    answer: str,
    claims: Sequence[Claim],
    readings: Sequence[Reading | None],
    opinions: Sequence[Opinion | None],
    model: Model,
    engine: EngineName,
) -> Grounding:
    """The judgement of the whole answer."""
    found = Grounding(
        answer, "abstained", tuple(claims), None, False, engine, tuple(readings), tuple(opinions)
    )
    risks = [claim.risk for claim in claims if claim.risk is not None]
    if not risks:
        return found
    # Two claims that the sources both bear out are about different things, or the sources disagree.
    flagged = {at for at, claim in enumerate(claims) if claim.flagged}
    terms = answer_terms(risks, list(filter(None, opinions)), model)
    risk = stable(logistic(log_odds(terms)))
    found = replace(
        found, status="scored", risk=risk, flagged=bool(flagged), terms=terms, threshold=model.threshold
    )
    statements = {at: each.statement for at, each in enumerate(readings) if each}
    pairs = contradictions(statements, flagged)
    return with_contradictions(found, (pair for pair in pairs if same_context(claims, *pair)))


def same_context(claims: Sequence[Claim], first: int, second: int) -> bool:
    """Claims under different headings or labels are about different things, however alike their words."""
    return claims[first].context == claims[second].context or None in (
        claims[first].context,
        claims[second].context,
    )


def with_contradictions(found: Grounding, pairs: Iterable[tuple[int, int]]) -> Grounding:
    """Notes pairs of claims that cannot both hold. No verdict changes."""
    marked = list(found.claims)
    every = tuple(sorted({*found.contradictions, *pairs}))
    for first, second in every:
        marked[first] = _incoherent(marked[first], marked[second])
        marked[second] = _incoherent(marked[second], marked[first])
    return replace(found, claims=tuple(marked), contradictions=every)


def _incoherent(claim: Claim, other: Claim) -> Claim:
    if not claim.flagged or claim.error_type == "incoherent":
        return claim
    reason = f"The answer also says {quoted(other.text)}, and the two cannot both hold."
    return replace(claim, error_type="incoherent", reasons=(*claim.reasons, reason))
