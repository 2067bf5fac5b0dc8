"""The report of self-consistency and semantic entropy. It speaks of samples, never of sources."""

from collections.abc import Sequence

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.unsourced.consistency import THRESHOLD, Consistency, check_consistency
from hallu_core.checking.unsourced.entropy import record_entropy
from hallu_core.claims import EngineName
from hallu_core.inference import Job
from hallu_core.report import Chart, Column, Report, Table
from hallu_core.text.claims import count_claims, is_refusal
from hallu_core.trace import Trace, stable

_ENOUGH_SAMPLES = 4
_SHOWN_CHARACTERS = 120
_BY_WORDS = (
    "This engine compares words and values, not meanings. It takes a paraphrase for a different answer, and "
    "can take two answers in nearly the same words for one."
)
_BY_MEANING = (
    "Two answers share a meaning when an NLI model finds that each implies the other. It can misread."
)


def consistency_report(
    answer: str,
    samples: Sequence[str],
    question: str | None,
    engine: EngineName,
    sample_logprobs: Sequence[float] | None = None,
) -> Job[Report]:
    """`sample_logprobs` has the log-probability of the whole answer, and then of each sample."""
    found = yield from check_consistency(answer, samples, question, engine, sample_logprobs)
    trace = Trace()
    _record_risk(trace, found, engine)
    _record_meanings(trace, found, weighted=sample_logprobs is not None)
    doubtful = any(claim.flagged for claim in found.claims)
    return Report(
        method="consistency",
        title="Agreement with other samples",
        kind="judgement",
        summary=_summary(found),
        steps=trace.steps,
        figures=("risk", "entropy", "groups"),
        higher_is_worse=True,
        tone="caution" if doubtful else "neutral",
        advice=(
            "A model tends to repeat what it knows and vary what it invents. Look up the marked claims first."
            if doubtful
            else "Agreement is not proof. Check against a source if the stakes are high.",
        ),
        warnings=_warnings(answer, samples),
        caveats=(
            "This is agreement with the model’s other answers, not with a source. A model can be "
            "consistently wrong.",
            _BY_MEANING if ENGINES[engine].reads_meaning else _BY_WORDS,
        ),
        text=answer,
        claims=found.claims,
        tables=(_meaning_table(found, [answer, *samples]), _support_table(found, samples)),
        charts=(Chart("bars", "meanings", "Meaning", ("Share",)),)
        if 1 < found.groups <= len(samples)
        else (),
        settings={
            **ENGINES[engine].settings,
            "flag_above": THRESHOLD,
            "weighted": sample_logprobs is not None,
        },
    )


def _record_risk(trace: Trace, found: Consistency, engine: EngineName) -> None:
    samples = trace.count("samples", "Other samples", sum(map(len, found.meanings)) - 1)
    risks = [claim.risk for claim in found.claims if claim.risk is not None]
    means = "NLI, words and values" if ENGINES[engine].reads_meaning else "words and values"
    method = f"1 − mean support in the samples, by {means}"
    steps = [
        trace.named(f"claim_{n}", f"Claim {n}: lack of support", method, risk, samples, unit="share")
        for n, risk in enumerate(risks, 1)
    ]
    trace.mean("risk", "Mean lack of support", *steps, unit="share", if_empty="the answer makes no claim")


def _record_meanings(trace: Trace, found: Consistency, weighted: bool) -> None:
    trace.count("groups", "Different meanings", found.groups)
    method = "Σ exp(log-probability − the highest log-probability)"
    weights = [
        trace.named(f"weight_{n}", f"Weight of meaning {n}", method, weight)
        if weighted
        else trace.count(f"weight_{n}", f"Answers with meaning {n}", int(weight))
        for n, weight in enumerate(found.weights, 1)
    ]
    total = trace.add("weight", "Total weight" if weighted else "Answers in all", *weights)
    shares = [
        trace.divide(f"share_{n}", f"Share of meaning {n}", weight, total, "share")
        for n, weight in enumerate(weights, 1)
    ]
    record_entropy(trace, "entropy", "Semantic entropy (nats)", shares)


def _summary(found: Consistency) -> str:
    checked = sum(claim.risk is not None for claim in found.claims)
    flagged = sum(claim.flagged for claim in found.claims)
    if checked > 1:
        if not flagged:
            return f"The other samples mostly agree with each of the answer’s {checked} claims."
        return f"The other samples do not bear out {flagged} of the answer’s {checked} claims."
    answers, same = sum(map(len, found.meanings)), len(found.meanings[0])
    if found.groups == 1:
        return f"{'Both' if answers == 2 else f'All {answers}'} answers say the same thing."
    sharing = (
        "No other shares this answer’s." if same == 1 else f"{same} of them, this one included, share one."
    )
    return f"The {answers} answers have {found.groups} different meanings. {sharing}"


def _warnings(answer: str, samples: Sequence[str]) -> tuple[str, ...]:
    given = [sample for sample in samples if sample.strip()]
    warnings = []
    if len(given) < len(samples):
        warnings.append(f"Blank samples are left out: {len(samples) - len(given)} of {len(samples)}.")
    if len(given) < _ENOUGH_SAMPLES:
        warnings.append(
            "So few samples give a rough figure. Ask five times or more, each time in a new chat."
        )
    if count_claims(answer) > 2:
        warnings.append(
            "Long answers seldom mean exactly the same, so their entropy is high. Go by the claims instead."
        )
    elif any(map(is_refusal, given)) and not is_refusal(answer):
        warnings.append("Some samples decline to answer. They count as one meaning, and as no support.")
    return tuple(warnings)


def _meaning_table(found: Consistency, texts: Sequence[str]) -> Table:
    def shortened(text: str) -> str:
        line = " ".join(text.split())
        return line if len(line) <= _SHOWN_CHARACTERS else line[:_SHOWN_CHARACTERS].rstrip() + "…"

    rows = tuple(
        (
            shortened(texts[group[0]]),
            ", ".join(f"sample {n}" if n else "the answer" for n in group),
            stable(share),
        )
        for group, share in zip(found.meanings, found.shares, strict=True)
    )
    columns = (Column("Meaning"), Column("Given by"), Column("Share", "share"))
    return Table(
        "meanings", "The answers, grouped by meaning", columns, rows, proof=count_claims(texts[0]) > 2
    )


def _support_table(found: Consistency, samples: Sequence[str]) -> Table:
    columns = (Column(f"Sample {n}", "share") for n, sample in enumerate(samples, 1) if sample.strip())
    rows = tuple((n, *shares) for n, shares in enumerate(filter(None, found.supports), 1))
    return Table(
        "support",
        "Each claim’s support in each sample",
        (Column("Claim", "count"), *columns),
        rows,
        proof=True,
    )
