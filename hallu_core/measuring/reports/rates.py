"""The hallucination rate: by answer, claim and span, by type and severity, and by any column.

Shares of answers get Wilson intervals. Claims and characters cluster within answers, so their rates get a
bootstrap over rows. Every rate counts the checker's flags, and is only as right as the checker.
"""

from collections.abc import Sequence

from hallu_core.checking.grounding.report.wording import track_record
from hallu_core.claims import FLAGGED, ErrorType
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.accounting import left_out
from hallu_core.measuring.reports.checker import next_check, unseen
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    Estimate,
    bars,
    counted,
    excerpt,
    percent,
    ratio,
)
from hallu_core.measuring.reports.turns import (
    ALIKE,
    cells_of_rows,
    flags,
    interval_of_rows,
    resampled,
    share_of_rows,
)
from hallu_core.measuring.rows.groups import Groups
from hallu_core.measuring.rows.records import SEVERITIES, Checked
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.measuring.rows.tally import Tally
from hallu_core.render.wording import ERROR_TYPES, VERDICTS
from hallu_core.report import Cell, Column, Report, Step, Table
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace

_CAVEAT = (
    "A flag means that the checker did not find a claim in the sources, or found it contradicted there. The "
    "checker misses some errors and flags some sound claims, and the interval does not allow for that."
)


def hallucination_report(tally: Tally, options: MeasureOptions) -> Report:
    rows, trace = tally.checked, Trace()
    flagged = sum(row.flagged for row in rows)
    scored = trace.count("scored", "Answers checked", len(rows))
    hits = trace.count("flagged", "Answers flagged", flagged)
    rate = share_of_rows(trace, "rate", "Hallucination rate", hits, scored, tally, flags(tally))
    claim_rate = _clustered(
        trace,
        tally,
        "claim",
        "Claims",
        [r.flagged_claims for r in rows],
        [r.claims for r in rows],
        options.seed,
    )
    span_rate = _clustered(
        trace,
        tally,
        "span",
        "Characters",
        [r.flagged_characters for r in rows],
        [r.characters for r in rows],
        options.seed,
    )
    weighted, severity = _weighted(tally, trace, rows, scored, options)
    rates = {"Answers": rate, "Claims": claim_rate, "Characters": span_rate, "Answers, by severity": weighted}
    cells = tuple((name, *one.cells) for name, one in rates.items())
    tables = [
        Table("rates", "Four ways to count", (Column("Counting"), Column("Rate", "share"), *INTERVAL), cells)
    ]
    groups = tally.columns.split(options.by, rows) if options.by else None
    if groups:
        tables.insert(0, _by(tally, groups))
    if flagged:
        tables += [_worst(tally, flagged), _types(tally), severity]
    finding = (
        f"The checker flagged {flagged:,} of {counted(len(rows), 'answer')} for a claim that it found no "
        f"support for in the sources: {rate}."
    )
    return Report(
        "hallucination",
        "Hallucination rate",
        "judgement",
        " ".join((finding, *unseen(tally))),
        trace.steps,
        (*rate.ids, claim_rate.value.id, span_rate.value.id, weighted.value.id),
        higher_is_worse=True,
        advice=_advice(tally, rows, flagged, groups),
        warnings=left_out(tally),
        caveats=(track_record(tally.engine), _CAVEAT, ALIKE if tally.conversations else INDEPENDENT),
        tables=tuple(tables),
        charts=bars(tables[0], "Rate"),
        settings={**tally.signature, "seed": options.seed, "by": groups.column if groups else None},
    )


def _clustered(
    trace: Trace,
    tally: Tally,
    id: str,
    things: str,
    flagged: Sequence[int],
    checked: Sequence[int],
    seed: int,
) -> Estimate:
    part = trace.count(f"{id}s_flagged", f"{things} flagged", sum(flagged))
    whole = trace.count(f"{id}s_checked", f"{things} checked", sum(checked))
    rate = trace.divide(f"{id}_rate", f"Rate by {id}", part, whole, "share")
    return resampled(trace, rate, tally, flagged, checked, seed)


def _weighted(
    tally: Tally, trace: Trace, rows: Packed[Checked], scored: Step, options: MeasureOptions
) -> tuple[Estimate, Table]:
    """The weight of each answer's worst error, summed, ÷ (the largest weight × answers)."""
    ours = tuple(options.severity_weights) == MeasureOptions().severity_weights
    weights, terms, cells = [], [], []
    for place, (name, value) in enumerate(zip(SEVERITIES, options.severity_weights, strict=True)):
        count = sum(row.severity == place for row in rows)
        id, label = f"{name}_weight", f"Weight of a {name} error"
        weights.append(trace.constant(id, label, value, "ours") if ours else trace.given(id, label, value))
        answers = trace.count(name, f"Answers whose worst error is {name}", count)
        terms.append(trace.multiply(f"{name}_load", f"Weight of the {name} errors", weights[-1], answers))
        cells.append((name.capitalize(), value, count, ratio(count, len(rows))))
    load = trace.add("load", "Weight of all errors", *terms)
    heaviest = trace.largest("heaviest", "Largest weight", *weights)
    most = trace.multiply("most_load", "Weight if every answer had the heaviest error", heaviest, scored)
    rate = trace.divide("weighted_rate", "Rate weighted by severity", load, most, "share")
    loads = [options.severity_weights[row.severity] if row.flagged else 0 for row in rows]
    table = Table(
        "severity",
        "Flagged answers by their worst error",
        (
            Column("Severity"),
            Column("Weight", "number"),
            Column("Answers", "count"),
            Column("Of all", "share"),
        ),
        tuple(cells),
        "Severity is suggested by rule, except where a row has its own.",
    )
    return resampled(
        trace, rate, tally, loads, [max(options.severity_weights)] * len(rows), options.seed
    ), table


def _by(tally: Tally, groups: Groups[Checked]) -> Table:
    def cells(rows: Packed[Checked]) -> tuple[Cell, ...]:
        flagged = sum(row.flagged for row in rows)
        claim_rate = ratio(sum(row.flagged_claims for row in rows), sum(row.claims for row in rows))
        return len(rows), flagged, *cells_of_rows(tally, _hits(rows)), claim_rate

    counts = (Column("Answers", "count"), Column("Flagged", "count"))
    columns = (*counts, Column("Rate", "share"), *INTERVAL, Column("Rate by claim", "share"))
    return groups.table("Hallucination rate", columns, map(cells, groups.members.values()))


def _types(tally: Tally) -> Table:
    def cells(kind: ErrorType) -> tuple[Cell, ...]:
        answers = tally.error_types[kind]
        claims = (None if kind == "factual" else tally.flagged_claims[kind, verdict] for verdict in FLAGGED)
        return ERROR_TYPES[kind], answers, ratio(answers, len(tally.checked)), *claims

    by_verdict = (Column(f"Claims {VERDICTS[verdict].lower()}", "count") for verdict in FLAGGED)
    return Table(
        "types",
        "Errors by type",
        (Column("Type"), Column("Answers", "count"), Column("Of all", "share"), *by_verdict),
        tuple(cells(kind) for kind in ERROR_TYPES if tally.error_types[kind]),
        "An answer can hold several types.",
    )


def _worst(tally: Tally, flagged: int) -> Table:
    def cells(number: int, scored: ScoredRow) -> tuple[Cell, ...]:
        claim = max((claim for claim in scored.claims if claim.flagged), key=lambda claim: claim.risk or 0)
        why = claim.reasons[0] if claim.reasons else VERDICTS[claim.verdict]
        return number, scored.row.id, scored.risk, excerpt(claim.text), excerpt(why)

    rows = tuple(cells(*kept) for kept in tally.worst())
    return Table(
        "worst",
        "The riskiest answers",
        (Column("Row", "count"), Column("Id"), Column("Risk", "share"), Column("Worst claim"), Column("Why")),
        rows,
        f"The {len(rows)} riskiest of {flagged:,} flagged answers." if len(rows) < flagged else None,
    )


def _advice(
    tally: Tally, rows: Packed[Checked], flagged: int, groups: Groups[Checked] | None
) -> tuple[str, ...]:
    if not flagged:
        high = percent(interval_of_rows(tally, _hits(rows))[1])
        return (
            f"Read a sample anyway: by chance alone, up to {high} of such answers could be flagged, and the "
            "checker misses errors on top of that.",
            next_check(tally),
        )
    advice = [
        "Read the riskiest answers first, to see whether the flags are real and what they share.",
        next_check(tally),
    ]
    if critical := sum(row.severity == 0 for row in rows):
        advice.append(
            f"Have a person review the {counted(critical, 'answer')} with a possibly critical error."
        )
    if groups and (worst := _clearly_worst(tally, groups)):
        advice.append(f"Start with {groups.column} “{worst}”: its rate is clearly above that of the rest.")
    contradicted = sum(tally.flagged_claims[kind, "contradicted"] for kind in ERROR_TYPES)
    if 2 * contradicted > tally.flagged_claims.total():
        advice.append(
            "Most flagged claims conflict with the sources: ask for quotes, or try a stronger model."
        )
    else:
        advice.append(
            "Most flagged claims are additions to the sources: tell the model to use only the sources and to "
            "say when they hold no answer."
        )
    return tuple(advice)


def _clearly_worst(tally: Tally, groups: Groups[Checked]) -> str | None:
    """The group whose interval starts highest, if it starts above the end of the other rows' interval."""
    lows = {name: interval_of_rows(tally, _hits(rows))[0] for name, rows in groups.members.items()}
    worst = max(lows, key=lows.__getitem__)
    rest = [hit for name, rows in groups.members.items() if name != worst for hit in _hits(rows)]
    return worst if rest and lows[worst] > interval_of_rows(tally, rest)[1] else None


def _hits(rows: Packed[Checked]) -> list[tuple[int, bool]]:
    return [(row.number, row.flagged) for row in rows]
