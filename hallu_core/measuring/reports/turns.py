"""Intervals for shares of rows that may be turns of conversations, and so not independent."""

from collections.abc import Iterable, Sequence

from hallu_core.measuring.reports.shares import (
    Estimate,
    bootstrapped,
    ratio,
    share,
    share_cells,
    with_interval,
)
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Step
from hallu_core.stats.clustered import corrected_wilson, design_effect
from hallu_core.stats.intervals import Interval, wilson
from hallu_core.trace import Trace, stable

ALIKE = (
    "Intervals allow for chance in which conversations were sampled, and for the turns of one being alike. "
    "They assume that the conversations are independent and typical of real use."
)

#: Each row's number, and whether it counts towards the share.
Hits = Iterable[tuple[int, bool]]


def _clusters(tally: Tally, hits: Hits) -> list[tuple[float, float]] | None:
    """None where no conversation has two of the rows."""
    sums = tally.conversations.sums((number, hit, 1) for number, hit in hits) if tally.conversations else []
    return sums if any(size > 1 for _, size in sums) else None


def flags(tally: Tally) -> Hits:
    return ((row.number, row.flagged) for row in tally.checked)


def share_of_rows(
    trace: Trace,
    id: str,
    label: str,
    part: Step,
    whole: Step,
    tally: Tally,
    hits: Hits,
    if_zero: str | None = None,
) -> Estimate:
    """As `share`, with the interval widened by how alike the turns of a conversation are."""
    clusters = _clusters(tally, hits)
    if clusters is None:
        return share(trace, id, label, part, whole, if_zero)
    value = trace.divide(id, label, part, whole, "share", if_zero)
    effect = trace.named(
        f"{id}_design_effect",
        "Turns that are worth one independent answer",
        "design effect: variance by conversation ÷ that of independent turns, raised if they are few",
        design_effect(clusters),
        conversations=len(clusters),
    )
    hit, of = (
        trace.divide(f"{id}_effective_{step.id}", f"{step.label}, effective", step, effect)
        for step in (part, whole)
    )
    ends = corrected_wilson(hit.value or 0, of.value or 0)
    return with_interval(trace, value, "Wilson score interval with continuity correction", ends, hit, of)


def interval_of_rows(tally: Tally, hits: Sequence[tuple[int, bool]]) -> Interval:
    part, clusters = sum(hit for _, hit in hits), _clusters(tally, hits)
    if clusters is None:
        return wilson(part, len(hits))
    effect = design_effect(clusters)
    return corrected_wilson(part / effect, len(hits) / effect)


def cells_of_rows(tally: Tally, hits: Hits) -> tuple[Cell, ...]:
    """A share and its interval, for a table."""
    rows = list(hits)
    if not rows:
        return share_cells(0, 0)
    return ratio(sum(hit for _, hit in rows), len(rows)), *map(stable, interval_of_rows(tally, rows))


def resampled(
    trace: Trace, value: Step, tally: Tally, tops: Sequence[float], bottoms: Sequence[float], seed: int
) -> Estimate:
    """The bootstrap interval of Σ tops ÷ Σ bottoms over the checked rows, which draws whole conversations."""
    if not tally.conversations:
        return bootstrapped(trace, value, tops, bottoms, seed)
    sums = tally.conversations.sums(zip((row.number for row in tally.checked), tops, bottoms, strict=True))
    return bootstrapped(
        trace, value, [top for top, _ in sums], [each for _, each in sums], seed, "conversations"
    )
