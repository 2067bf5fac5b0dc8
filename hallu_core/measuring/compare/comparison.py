"""Whether run B beats run A on the same questions.

Sources: McNemar's exact test; Tango's (1998) interval for a paired difference. Only rows that both runs
answered are compared, so abstention stands beside the result: a run that declines everything makes no error.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hallu_core.measuring.compare.pairing import Pairing, listing, pair_rows, pairing_report
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    Estimate,
    bars,
    counted,
    percent,
    ratio,
    share_cells,
    with_interval,
)
from hallu_core.measuring.rows.records import GRADES, STATUSES, UNKNOWN
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Column, NotRun, Report, Result, Step, Table, Tone
from hallu_core.stats.binomial import mcnemar
from hallu_core.stats.intervals import paired_difference
from hallu_core.trace import Trace

SIGNIFICANT = 0.05


class _Question(NamedTuple):
    """What is compared, in words."""

    method: str
    title: str
    #: What a bad answer is.
    bad: str
    needs: str


_FLAGS = _Question("comparison", "Two runs: flagged answers", "flagged", "Give answers with their sources.")
_GRADES = _Question(
    "graded_comparison",
    "Two runs: wrong answers",
    "wrong",
    "Give gold answers, or a mark of which answers are correct.",
)


class _Run(NamedTuple):
    tally: Tally
    #: Whether each row that was answered and judged is bad, by row number.
    bad: Mapping[int, bool]
    declined: frozenset[int]


def compare_runs(a: Tally, b: Tally) -> Result:
    """Raises `HalluError` if no rows can be paired."""
    pairing = pair_rows(a, b)
    reports, not_run = [], []
    for question, read in ((_FLAGS, _flags), (_GRADES, _grades)):
        runs = read(a), read(b)
        if runs[0].bad or runs[1].bad:
            reports.append(_comparison(question, *runs, pairing))
        else:
            not_run.append(NotRun(question.method, question.title, question.needs))
    reports.append(pairing_report(a, b, pairing))
    return Result({report.method: report for report in reports}, tuple(not_run))


def _refusals(tally: Tally) -> frozenset[int]:
    return frozenset(n for n, status in enumerate(tally.statuses, 1) if STATUSES[status] == "abstained")


def _flags(tally: Tally) -> _Run:
    return _Run(tally, {row.number: row.flagged for row in tally.checked}, _refusals(tally))


def _grades(tally: Tally) -> _Run:
    # Rightly declining a question that has no answer is graded correct, and counts as that.
    graded = {row.number: GRADES[row.grade] for row in tally.graded}
    bad = {number: grade == "wrong" for number, grade in graded.items() if grade != "abstained"}
    bad |= {number: not correct for number, correct in enumerate(tally.correct, 1) if correct != UNKNOWN}
    return _Run(tally, bad, _refusals(tally).union(graded).difference(bad))


def _comparison(question: _Question, a: _Run, b: _Run, pairing: Pairing) -> Report:
    judged = [(one, other) for one, other in pairing.pairs if one in a.bad and other in b.bad]
    counts = Counter((a.bad[one], b.bad[other]) for one, other in judged)
    fixed, broken, always = counts[True, False], counts[False, True], counts[True, True]
    declined = (
        sum(one in a.declined for one, _ in pairing.pairs),
        sum(n in b.declined for _, n in pairing.pairs),
    )
    trace = Trace()
    difference, p_value = _record(trace, question.bad, fixed, broken, always, len(judged))
    paired = trace.count("paired", "Paired rows", len(pairing.pairs))
    for run, count in zip("ab", declined, strict=True):
        refusals = trace.count(f"declined_{run}", f"Paired rows that run {run.upper()} declined", count)
        trace.divide(f"abstention_{run}", f"Abstention in run {run.upper()}", refusals, paired, "share")
    band, tone, advice = _verdict(difference, p_value, _declines_more(a, b, pairing))
    rates = _rates((fixed + always, broken + always), len(judged), declined, len(pairing.pairs), question.bad)
    changed = [_changed(a, b, judged, was_bad, question.bad) for was_bad in (False, True)]
    if judged:
        finding = (
            f"On {counted(len(judged), 'question')} that both answered, "
            f"{percent((fixed + always) / len(judged))} of A’s answers and "
            f"{percent((broken + always) / len(judged))} of B’s are {question.bad}. B fixed {fixed:,} and "
            f"broke {broken:,}."
        )
    else:
        finding = "No question was answered and judged in both runs."
    return Report(
        question.method,
        question.title,
        "judgement",
        f"{band}. {finding} A declined {declined[0]:,} and B {declined[1]:,} of "
        f"{counted(len(pairing.pairs), 'paired question')}.",
        trace.steps,
        (*difference.ids, "p_value", "fixed", "broken", "abstention_a", "abstention_b"),
        higher_is_worse=True,
        band=band,
        tone=tone,
        advice=advice,
        warnings=_warnings(a, b, pairing),
        caveats=(
            "Questions that either run declined are not in the difference: read it beside abstention.",
            INDEPENDENT,
        ),
        tables=(rates, *(table for table in changed if table.rows)),
        charts=bars(rates, "Rate") if judged else (),
        settings={**a.tally.signature, "paired_by": pairing.key},
    )


def _record(
    trace: Trace, bad: str, fixed: int, broken: int, always: int, pairs: int
) -> tuple[Estimate, Step]:
    nothing = "no question was answered and judged in both runs"
    judged = trace.count("judged", "Questions answered and judged in both runs", pairs)
    both = trace.count("both", f"{bad.capitalize()} in both runs", always)
    changes = trace.count("fixed", "Fixed by B", fixed), trace.count("broken", "Broken by B", broken)
    rates = []
    for run, only in zip("ab", changes, strict=True):
        count = trace.add(
            f"{bad}_{run}", f"{bad.capitalize()} in run {run.upper()}", both, only, unit="count"
        )
        rates.append(
            trace.divide(f"rate_{run}", f"Rate in run {run.upper()}", count, judged, "share", nothing)
        )
    difference = trace.subtract("difference", "Difference (B − A)", rates[1], rates[0], "share")
    ends = paired_difference(broken, fixed, pairs) if pairs else None
    # The log-gamma of a large count leaves about nine sound digits.
    p_value = float(f"{mcnemar(fixed, broken):.9g}") if pairs else None
    return (
        with_interval(trace, difference, "Tango’s score interval", ends, *changes, judged),
        trace.named("p_value", "p-value", "exact two-sided McNemar test", p_value, *changes, reason=nothing),
    )


def _declines_more(a: _Run, b: _Run, pairing: Pairing) -> str | None:
    """The run that declines more often than chance explains."""
    changes = Counter((one in a.declined, other in b.declined) for one, other in pairing.pairs)
    only_a, only_b = changes[True, False], changes[False, True]
    if mcnemar(only_a, only_b) > SIGNIFICANT:
        return None
    return "A" if only_a > only_b else "B"


def _verdict(difference: Estimate, p_value: Step, shy: str | None) -> tuple[str, Tone, tuple[str, ...]]:
    weigh = (
        (
            f"Run {shy} declines clearly more often. Read those questions, and decide what a lost answer "
            "costs.",
        )
        if shy
        else ()
    )
    if difference.value.value is None or p_value.value is None:
        return (
            "The runs cannot be compared",
            "caution",
            weigh or ("See that both files have the same columns.",),
        )
    if p_value.value > SIGNIFICANT:
        more = "Do not choose between the runs on this figure: a difference of this size could be chance."
        return "No clear difference", "caution" if shy else "neutral", (*weigh, more)
    if difference.value.value > 0:
        return "Run B is worse", "bad", ("Keep run A, and read the rows that B broke to see why.", *weigh)
    if shy == "B":
        return "Run B errs less but declines more", "caution", weigh
    return "Run B is better", "good", ("Read any rows that B broke before you switch to it.", *weigh)


def _rates(bad: tuple[int, int], judged: int, declined: tuple[int, int], paired: int, word: str) -> Table:
    counts = (Column(word.capitalize(), "count"), Column("Rate", "share"), *INTERVAL)
    return Table(
        "runs",
        "The runs side by side",
        (Column("Run"), *counts, Column("Declined", "count"), Column("Abstention", "share")),
        tuple(
            (run, errors, *share_cells(errors, judged), refusals, ratio(refusals, paired))
            for run, errors, refusals in zip("AB", bad, declined, strict=True)
        ),
    )


def _changed(a: _Run, b: _Run, judged: Sequence[tuple[int, int]], was_bad: bool, word: str) -> Table:
    rows = [
        (a.tally.ids[one - 1], one, n) for one, n in judged if a.bad[one] == was_bad and b.bad[n] != was_bad
    ]
    id, title = ("fixed", f"Fixed: {word} in A only") if was_bad else ("broken", f"Broken: {word} in B only")
    return listing(id, title, (Column("Id"), Column("Row in A", "count"), Column("Row in B", "count")), rows)


def _warnings(a: _Run, b: _Run, pairing: Pairing) -> tuple[str, ...]:
    warnings = list(pairing.warnings)
    if pairing.unpaired:
        warnings.append(
            f"Left out for lack of a partner in the other run: {counted(len(pairing.unpaired), 'row')}."
        )
    seen_a, seen_b = a.declined.union(a.bad), b.declined.union(b.bad)
    if unjudged := sum(one not in seen_a or other not in seen_b for one, other in pairing.pairs):
        warnings.append(
            f"Left out because a row was bad or had nothing to be judged by: {counted(unjudged, 'pair')}."
        )
    return tuple(warnings)
