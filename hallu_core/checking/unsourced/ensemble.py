"""Disagreement between several probability vectors: an ensemble's members, or passes of Monte Carlo dropout.

Predictive entropy is the entropy of the mean vector. Mutual information is that less the members' mean
entropy (Houlsby et al. 2011; Gal 2016): the part of the doubt that comes from their disagreeing. Members that
share a blind spot agree, and are wrong together.
"""

from collections.abc import Sequence
from statistics import fmean, pvariance

from hallu_core.checking.unsourced.entropy import entropy
from hallu_core.readers.vectors import Vectors
from hallu_core.report import Cell, Chart, Column, Report, Table
from hallu_core.trace import Trace, stable


def ensemble_report(vectors: Vectors) -> Report:
    """The mean, variance, predictive entropy and mutual information of the vectors."""
    outcomes = list(zip(*vectors.rows, strict=True))
    means = [fmean(values) for values in outcomes]
    variances = [pvariance(values) for values in outcomes]
    top = means.index(max(means))
    dissenting = sum(row[top] < max(row) for row in vectors.rows)
    trace = Trace()
    _record(trace, vectors, means, variances)
    return Report(
        method="ensemble",
        title="Ensemble disagreement",
        kind="measured",
        summary=_summary(vectors.labels[top], means[top], dissenting, len(vectors.rows)),
        steps=trace.steps,
        figures=("mutual_information", "predictive_entropy", "expected_entropy", "mean", "variance"),
        higher_is_worse=True,
        tone="caution" if dissenting else "neutral",
        advice=(_advice(dissenting, means[top]),),
        warnings=vectors.notices,
        caveats=(
            "Runs that share training data share blind spots, so they can agree and all be wrong.",
            "Mutual information is 0 when all runs give the same probabilities. It has no universal limit: "
            "compare it with its values on questions whose answers you know.",
        ),
        tables=(_outcome_table(vectors.labels, outcomes), _member_table(vectors)),
        charts=(Chart("bars", "outcomes", "Outcome", ("Mean probability", "Lowest", "Highest")),),
    )


def _record(trace: Trace, vectors: Vectors, means: list[float], variances: list[float]) -> None:
    members = trace.count("members", "Runs", len(vectors.rows))
    top = means.index(max(means))
    trace.named(
        "mean",
        "Mean probability of the likeliest outcome",
        "mean over runs",
        means[top],
        members,
        unit="share",
    )
    trace.named("variance", "Its variance", "population variance over runs", variances[top], members)
    total = trace.named(
        "predictive_entropy",
        "Predictive entropy (nats)",
        "−Σ p ln p of the mean probabilities",
        entropy(means),
    )
    own = fmean(entropy(row) for row in vectors.rows)
    expected = trace.named(
        "expected_entropy",
        "Mean entropy of one run (nats)",
        "mean over runs of −Σ p ln p",
        # It can exceed the predictive entropy only by rounding, which would make the difference negative.
        min(own, entropy(means)),
        members,
    )
    trace.subtract("mutual_information", "Mutual information (nats)", total, expected)


def _summary(label: str, mean: float, dissenting: int, members: int) -> str:
    lead = f"“{label}” is the likeliest outcome, at {mean:.0%} on average"
    if not dissenting:
        return f"{lead}, and all {members} runs put it first."
    return f"{lead}, but {dissenting} of the {members} runs put another first."


def _advice(dissenting: int, mean: float) -> str:
    if dissenting:
        return "The runs disagree, which suggests a gap in what the model knows. Check against a source."
    if mean < 0.75:
        return "The runs agree but none is sure, which suggests an ambiguous question. Make it more specific."
    return "The runs agree. Check against a source if the stakes are high."


def _outcome_table(labels: Sequence[str], outcomes: Sequence[Sequence[float]]) -> Table:
    shares = (Column(name, "share") for name in ("Mean probability", "Lowest", "Highest"))
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (label, *map(stable, (fmean(values), min(values), max(values), pvariance(values))))
        for label, values in zip(labels, outcomes, strict=True)
    )
    return Table("outcomes", "Each outcome", (Column("Outcome"), *shares, Column("Variance", "number")), rows)


def _member_table(vectors: Vectors) -> Table:
    columns = (
        Column("Run", "count"),
        Column("First choice"),
        Column("Its probability", "share"),
        Column("Entropy", "number"),
    )
    rows = tuple(
        (number, vectors.labels[row.index(max(row))], stable(max(row)), stable(entropy(row)))
        for number, row in enumerate(vectors.rows, 1)
    )
    return Table("members", "Each run", columns, rows, proof=True)
