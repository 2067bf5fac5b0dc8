"""Whether run B beats run A on the same questions.

Sources: McNemar's exact test; Tango's (1998) interval for a paired difference. Only rows that both runs
answered are compared, so abstention stands beside the result: a run that declines everything makes no error.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hallu_core.measuring.compare.changes import (
    Change,
    changes,
    changes_table,
    flags,
    judged_rows,
    lost_sources,
    with_status,
    wrongs,
)
from hallu_core.measuring.compare.moves import Moves, moves_of
from hallu_core.measuring.compare.pairing import Pairing, pair_rows, pairing_report
from hallu_core.measuring.compare.verdict import verdict
from hallu_core.measuring.gates.regression import regression_report
from hallu_core.measuring.reports.checker import checker_limits
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    Estimate,
    bars,
    counted,
    percent,
    ratio,
    with_interval,
)
from hallu_core.measuring.reports.turns import ALIKE, cells_of_rows
from hallu_core.measuring.rows.grading import GRADER_CAVEAT
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Column, NotRun, Report, Result, Table
from hallu_core.trace import Trace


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


def compare_runs(a: Tally, b: Tally, gate: bool = False, pairing: Pairing | None = None) -> Result:
    """`gate` puts a pass or a fail first. Raises `HalluError` if no rows can be paired."""
    pairing = pairing or pair_rows(a, b)
    found = changes(a, b, pairing)
    reports, not_run = [], []
    for question, read in ((_FLAGS, _flags), (_GRADES, _grades)):
        runs = read(a), read(b)
        if runs[0].bad or runs[1].bad:
            reports.append(_comparison(question, *runs, pairing, found))
        else:
            not_run.append(NotRun(question.method, question.title, question.needs))
    if reports and found:
        reports[0] = replace(reports[0], tables=(changes_table(found), *reports[0].tables))
    reports.append(pairing_report(a, b, pairing))
    if gate:
        reports.insert(0, regression_report(a, found, *judged_rows(a, b, pairing)))
    return Result({report.method: report for report in reports}, tuple(not_run))


def _flags(tally: Tally) -> _Run:
    return _Run(tally, flags(tally), with_status(tally, "abstained"))


def _grades(tally: Tally) -> _Run:
    # Rightly declining a question that has no answer is graded correct, and counts as that.
    bad, graded = wrongs(tally), (row.number for row in tally.graded)
    return _Run(tally, bad, with_status(tally, "abstained").union(graded).difference(bad))


def _comparison(
    question: _Question, a: _Run, b: _Run, pairing: Pairing, found: Mapping[str, Change]
) -> Report:
    judged = [(one, other) for one, other in pairing.pairs if one in a.bad and other in b.bad]
    counts = Counter((a.bad[one], b.bad[other]) for one, other in judged)
    fixed, broken, always = counts[True, False], counts[False, True], counts[True, True]
    declined = (
        sum(one in a.declined for one, _ in pairing.pairs),
        sum(n in b.declined for _, n in pairing.pairs),
    )
    trace = Trace()
    difference = _record(trace, question.bad, moves_of(a.tally, a.bad, b.bad, pairing), always)
    paired = trace.count("paired", "Paired rows", len(pairing.pairs))
    for run, count in zip("ab", declined, strict=True):
        refusals = trace.count(f"declined_{run}", f"Paired rows that run {run.upper()} declined", count)
        trace.divide(f"abstention_{run}", f"Abstention in run {run.upper()}", refusals, paired, "share")
    said = verdict(question.bad, found)
    rates = _rates((a, b), judged, declined, len(pairing.pairs), question.bad)
    changed = [_changed(a, b, judged, was_bad, question.bad) for was_bad in (False, True)]
    if question is _FLAGS:
        changed.insert(
            1,
            _pairs(
                "lost", "Checked in A, without sources in B", a.tally, lost_sources(a.tally, b.tally, pairing)
            ),
        )
    if judged:
        finding = (
            f"On {counted(len(judged), 'question')} that both answered, "
            f"{percent((fixed + always) / len(judged))} of A’s answers and "
            f"{percent((broken + always) / len(judged))} of B’s are {question.bad}. B fixed {fixed:,} and "
            f"broke {broken:,}."
        )
    else:
        finding = "No question was answered and judged in both runs."
    asked = counted(len(pairing.pairs), "paired question")
    refused = f"A declined {declined[0]:,} and B {declined[1]:,} of {asked}."
    return Report(
        question.method,
        question.title,
        "judgement",
        " ".join((f"{said.band}.", finding, refused, *said.setbacks)),
        trace.steps,
        (*difference.ids, "p_value", "fixed", "broken", "abstention_a", "abstention_b"),
        higher_is_worse=True,
        band=said.band,
        tone=said.tone,
        advice=said.advice,
        warnings=(*said.doubts, *_warnings(a, b, pairing)),
        caveats=(
            *(checker_limits(a.tally) if question is _FLAGS else (GRADER_CAVEAT,) * bool(a.tally.graded)),
            "Questions that either run declined are not in the difference: read it beside abstention.",
            ALIKE if a.tally.conversations else INDEPENDENT,
        ),
        tables=(rates, *(table for table in changed if table.rows)),
        charts=bars(rates, "Rate") if judged else (),
        settings={**a.tally.signature, "paired_by": pairing.key},
    )


def _record(trace: Trace, bad: str, moves: Moves, always: int) -> Estimate:
    nothing = "no question was answered and judged in both runs"
    judged = trace.count("judged", "Questions answered and judged in both runs", moves.pairs)
    both = trace.count("both", f"{bad.capitalize()} in both runs", always)
    moved = [
        trace.count("fixed", "Fixed by B", moves.better),
        trace.count("broken", "Broken by B", moves.worse),
    ]
    rates = []
    for run, only in zip("ab", moved, strict=True):
        count = trace.add(
            f"{bad}_{run}", f"{bad.capitalize()} in run {run.upper()}", both, only, unit="count"
        )
        rates.append(
            trace.divide(f"rate_{run}", f"Rate in run {run.upper()}", count, judged, "share", nothing)
        )
    difference = trace.subtract("difference", "Difference (B − A)", rates[1], rates[0], "share")
    on = ""
    if moves.effect > 1:
        method = "design effect: variance by conversation ÷ that of independent turns"
        moved.append(
            trace.named("design_effect", "Turns that are worth one independent pair", method, moves.effect)
        )
        on = ", on the counts ÷ the design effect"
    estimate = with_interval(trace, difference, f"Tango’s score interval{on}", moves.interval, *moved, judged)
    trace.named(
        "p_value", "p-value", f"exact two-sided McNemar test{on}", moves.p_value, *moved, reason=nothing
    )
    return estimate


def _rates(
    runs: tuple[_Run, _Run],
    judged: Sequence[tuple[int, int]],
    declined: tuple[int, int],
    paired: int,
    word: str,
) -> Table:
    def cells(side: int) -> tuple[Cell, ...]:
        hits = [(pair[side], runs[side].bad[pair[side]]) for pair in judged]
        rate = cells_of_rows(runs[side].tally, hits)
        return "AB"[side], sum(hit for _, hit in hits), *rate, declined[side], ratio(declined[side], paired)

    counts = (Column(word.capitalize(), "count"), Column("Rate", "share"), *INTERVAL)
    columns = (Column("Run"), *counts, Column("Declined", "count"), Column("Abstention", "share"))
    return Table("runs", "The runs side by side", columns, (cells(0), cells(1)))


def _changed(a: _Run, b: _Run, judged: Sequence[tuple[int, int]], was_bad: bool, word: str) -> Table:
    pairs = [(one, n) for one, n in judged if a.bad[one] == was_bad and b.bad[n] != was_bad]
    id, title = ("fixed", f"Fixed: {word} in A only") if was_bad else ("broken", f"Broken: {word} in B only")
    return _pairs(id, title, a.tally, pairs)


def _pairs(id: str, title: str, a: Tally, pairs: Sequence[tuple[int, int]]) -> Table:
    columns = (Column("Id"), Column("Row in A", "count"), Column("Row in B", "count"))
    return Table(id, title, columns, tuple((a.ids[one - 1], one, other) for one, other in pairs))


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
