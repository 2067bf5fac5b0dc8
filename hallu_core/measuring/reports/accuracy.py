"""Correct, wrong and abstained answers against gold answers.

Source: SimpleQA (Wei et al. 2024). The figures are only as right as the gold answers and the grader.
"""

from collections import Counter

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.shares import (
    INDEPENDENT,
    INTERVAL,
    bars,
    counted,
    excerpt,
    ratio,
    share,
    share_cells,
)
from hallu_core.measuring.rows.grading import GRADER_CAVEAT
from hallu_core.measuring.rows.groups import Groups
from hallu_core.measuring.rows.records import GRADES, Graded
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.packed import Packed
from hallu_core.trace import Trace


def grading_report(tally: Tally, options: MeasureOptions) -> Report:
    rows, trace = tally.graded, Trace()
    c, w, a = counts = _counts(rows)
    correct = trace.count("correct", "Correct", c)
    wrong = trace.count("wrong", "Wrong", w)
    graded = trace.add(
        "graded", "Rows graded", correct, wrong, trace.count("abstained", "Abstained", a), unit="count"
    )
    attempted = trace.add("attempted", "Answers attempted", correct, wrong, unit="count")
    accuracy = share(trace, "accuracy", "Accuracy", correct, graded)
    error = share(
        trace, "error_when_attempted", "Error when attempted", wrong, attempted, "no answer was attempted"
    )
    twice = trace.add("twice_correct", "Correct answers, twice", correct, correct)
    both = trace.add("graded_and_attempted", "Rows graded and answers attempted", graded, attempted)
    trace.divide("f_score", "F-score", twice, both, "share")
    outcomes = tuple(
        (name, count, *share_cells(count, len(rows)))
        for name, count in zip(("Correct", "Wrong", "Abstained"), counts, strict=True)
    )
    columns = (Column("Grade"), Column("Rows", "count"), Column("Share", "share"), *INTERVAL)
    tables = [Table("grades", "The three grades", columns, outcomes)]
    groups = tally.columns.split(options.by, rows) if options.by else None
    if groups:
        tables.insert(0, _by(groups))
    ungraded = len(tally) - tally.count("error") - len(rows)
    return Report(
        "grading",
        "Answers against gold",
        "judgement",
        f"Of {counted(len(rows), 'answer')}, {c:,} correct, {w:,} wrong and {a:,} abstained: an accuracy of "
        f"{accuracy}.",
        trace.steps,
        (*accuracy.ids, "correct", "wrong", "abstained", error.value.id, "f_score"),
        higher_is_worse=False,
        advice=_advice(w, a),
        warnings=(f"Left out for lack of a gold answer or an answer: {counted(ungraded, 'row')}.",)
        if ungraded
        else (),
        caveats=(
            GRADER_CAVEAT,
            "Accuracy alone rewards guessing: read it beside the error when attempted. Where a question is "
            "marked as not answerable, declining counts as correct and answering as wrong.",
            INDEPENDENT,
        ),
        tables=(*tables, _worst(tally, w)) if w else tuple(tables),
        charts=bars(tables[0], "Accuracy" if groups else "Share"),
        settings={**tally.signature, "by": groups.column if groups else None},
    )


def _counts(rows: Packed[Graded]) -> tuple[int, int, int]:
    counts = Counter(GRADES[row.grade] for row in rows)
    return counts["correct"], counts["wrong"], counts["abstained"]


def _by(groups: Groups[Graded]) -> Table:
    def cells(rows: Packed[Graded]) -> tuple[Cell, ...]:
        c, w, a = _counts(rows)
        return c, w, a, *share_cells(c, len(rows)), ratio(w, c + w), ratio(2 * c, len(rows) + c + w)

    columns = (
        *(Column(name, "count") for name in ("Correct", "Wrong", "Abstained")),
        Column("Accuracy", "share"),
        *INTERVAL,
        Column("Error when attempted", "share"),
        Column("F-score", "share"),
    )
    return groups.table("Grades", columns, map(cells, groups.members.values()))


def _worst(tally: Tally, wrong: int) -> Table:
    kept = [(number, scored.row) for number, scored in tally.worst_wrong()]
    which = "first" if all(row.confidence is None for _, row in kept) else "most confident"
    return Table(
        "worst_wrong",
        "Wrong answers",
        (Column("Row", "count"), Column("Id"), Column("Question"), Column("Answer"), Column("Gold answer")),
        tuple(
            (
                number,
                row.id,
                *(excerpt(text, 100) for text in (row.question, row.response, " or ".join(row.gold) or None)),
            )
            for number, row in kept
        ),
        f"The {which} {len(kept)} of {wrong:,}." if len(kept) < wrong else None,
    )


def _advice(wrong: int, abstained: int) -> tuple[str, ...]:
    advice = []
    if wrong:
        advice.append(
            "Read the wrong answers: some may be right in other words, or have an outdated gold answer."
        )
    if wrong > abstained:
        advice.append(
            "The system guesses more often than it declines. Let it say “I don’t know”, and tell it what a "
            "wrong answer costs."
        )
    elif abstained:
        advice.append(
            "The system declines at least as often as it errs. Better sources may let it answer more."
        )
    return tuple(advice) or ("No answer was wrong. Add harder questions to find where the system fails.",)
