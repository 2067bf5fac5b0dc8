"""Sets of options that hold the right answer at a stated rate, and abstention when a set is too large.

Source: split conformal prediction with the score 1 − p(right answer) (Sadinle et al. 2019). Coverage holds on
average over exchangeable questions, not for each answer.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.shares import bars, counted, exact_percent, percent, ratio, share
from hallu_core.measuring.rows.records import Choice
from hallu_core.measuring.rows.tally import Tally
from hallu_core.render.numbers import show
from hallu_core.report import Column, Report, Step, Table
from hallu_core.stats.conformal import conformal_quantile, conformal_rank, rows_needed
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace

_CAVEATS = (
    "The coverage holds on average over questions drawn like these. It does not hold for each answer, nor "
    "among only the questions that get answered.",
)


def conformal_report(tally: Tally, options: MeasureOptions) -> Report:
    rows, trace, miss = tally.choices, Trace(), options.set_error
    count = trace.count("rows", "Questions", len(rows))
    alpha = trace.given("set_error", "Share of sets that may miss the right answer", miss, "share")
    rank = trace.named(
        "rank",
        "Rank of the score to use",
        "⌈(n + 1)(1 − α)⌉",
        conformal_rank(len(rows), miss),
        count,
        alpha,
        unit="count",
    )
    cutoff = _cutoff([row.right for row in rows], miss)
    quantile = trace.named(
        "quantile",
        "Nonconformity score at that rank",
        "order statistic of 1 − p(right answer)",
        None if cutoff is None else 1 - cutoff,
        rank,
        reason=f"it takes at least {rows_needed(miss):,} questions",
    )
    trace.subtract(
        "cutoff",
        "Lowest probability that enters a set",
        trace.constant("one", "Certainty", 1, None),
        quantile,
    )
    promise = f"hold the right answer for {exact_percent(1 - miss)} of questions"
    figures, tables = ["cutoff", "quantile"], []
    if cutoff is None:
        summary = f"Sets that {promise} cannot be formed from {counted(len(rows), 'question')}."
        advice = f"Collect at least {rows_needed(miss):,} questions, or accept a lower coverage."
    elif cutoff == 0:
        summary = f"No limited set can {promise}: too often the right answer has no probability at all."
        advice = (
            "Draw more samples or list more options, see that the gold answers name them, or accept a "
            "lower coverage."
        )
    else:
        sizes = Counter(sum(p >= cutoff for p in tally.probabilities[row.start : row.end]) for row in rows)
        answered = _record_sizes(trace, sizes, count, options.max_set_size)
        figures += ["mean_size", "answered", *_held_out(trace, rows, options)]
        tables.append(_sizes(sizes, len(rows), options.max_set_size))
        summary = (
            f"Sets of every option with a probability of at least {show(cutoff, exact=True)} {promise}, on "
            f"average. {percent(answered.value)} of the sets are small enough to answer with."
        )
        advice = f"Abstain when a set is empty or has more than {counted(options.max_set_size, 'option')}."
    absent = sum(row.right == 0 for row in rows)
    return Report(
        "conformal",
        "Conformal sets",
        "measured",
        summary,
        tuple(replace(step, exact=step.id == "cutoff") for step in trace.steps),
        tuple(figures),
        band=None if cutoff else "Cannot be formed",
        tone="neutral" if cutoff else "caution",
        advice=(advice,),
        warnings=(f"The right answer is not among the options or samples of {counted(absent, 'question')}.",)
        if absent
        else (),
        caveats=_CAVEATS,
        tables=tuple(tables),
        charts=bars(tables[0], "Share", with_interval=False) if tables else (),
        settings={"set_error": miss, "max_set_size": options.max_set_size, "seed": options.seed},
    )


def _cutoff(rights: Sequence[float], miss: float) -> float | None:
    # −p ranks as 1 − p does, and gives p back exactly, so an option that ties with the cutoff stays in.
    quantile = conformal_quantile([-right for right in rights], miss)
    return None if quantile is None else -quantile


def _record_sizes(trace: Trace, sizes: Counter[int], rows: Step, limit: int) -> Step:
    options = trace.count("options", "Options in all sets", sum(size * sets for size, sets in sizes.items()))
    trace.divide("mean_size", "Mean size of a set", options, rows)
    small = trace.count(
        "small", "Sets small enough to answer with", sum(n for size, n in sizes.items() if 0 < size <= limit)
    )
    return trace.divide("answered", "Questions answered", small, rows, "share")


def _held_out(trace: Trace, rows: Packed[Choice], options: MeasureOptions) -> list[str]:
    """Coverage on the rows that set the cutoff is certain, so it is tried on half with the other half's."""
    shuffled, half = [row.right for row in rows], len(rows) // 2
    random.Random(options.seed).shuffle(shuffled)
    cutoff = _cutoff(shuffled[:half], options.set_error)
    if cutoff is None:
        return []
    trace.named(
        "half_cutoff",
        "Cutoff from a random half",
        "the same order statistic",
        cutoff,
        rows=half,
        seed=options.seed,
    )
    covered = trace.count(
        "covered",
        "Sets of the other half that hold the right answer",
        sum(right >= cutoff for right in shuffled[half:]),
    )
    tried = trace.count("tried", "Questions in the other half", len(rows) - half)
    return [share(trace, "coverage", "Coverage on unseen questions", covered, tried).value.id]


def _sizes(sizes: Counter[int], rows: int, limit: int) -> Table:
    return Table(
        "sizes",
        "Sets by size",
        (Column("Set"), Column("Questions", "count"), Column("Share", "share"), Column("Answered")),
        tuple(
            (counted(size, "option"), sets, ratio(sets, rows), 0 < size <= limit)
            for size, sets in sorted(sizes.items())
        ),
    )
