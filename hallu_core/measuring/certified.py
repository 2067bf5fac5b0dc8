"""A threshold that comes with a promise: at most α of the answers given are wrong, with confidence 1 − δ.

See `stats.learn_then_test` for the procedure. The promise is about future questions drawn like these rows.
"""

from collections.abc import Sequence

from hallu_core.measuring.abstention import all_cuts, observed_threshold
from hallu_core.measuring.calibration import group_levels
from hallu_core.measuring.groups import Groups
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.shares import counted, percent, ratio
from hallu_core.measuring.tally import Tally
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.binomial import binomial_cdf, clean_trials_needed, upper_bound
from hallu_core.stats.learn_then_test import MOST_STARTS, Trial, certify, run_trials, start_sizes
from hallu_core.stats.levels import Level, at_or_above
from hallu_core.trace import Trace, stable

_ASSUMPTIONS = (
    "The promise counts wrong answers among the answers given. Questions that the system declines are not "
    "in it.",
    "It assumes that the rows are independent, that future questions are drawn like them, that their "
    "outcomes are rightly marked, and that the model, its prompt and its confidence stay as they are.",
    "It holds on average over all answers given: not for each answer or topic, nor for every batch.",
    "Choose the target before you look. Trying several and keeping the best weakens the promise.",
)
_MOST_MORE_ROWS = 1024


def certified_report(tally: Tally, options: MeasureOptions) -> Report:
    cuts, target, delta, trace = all_cuts(tally), options.target_error, options.delta, Trace()
    trials = run_trials(cuts, target, delta)
    found = certify(trials)
    _record(trace, cuts[-1].answers, found, options)
    groups = group_levels(tally, options.by) if options.by else None
    tables = [_by(groups, options)] if groups else []
    promise = (
        f"at most {percent(target)} of the answers given are wrong, with {percent(1 - delta)} confidence"
    )
    if found:
        threshold, answers, wrong = found.cut
        summary = (
            f"Answer only when the confidence is at least {threshold:.12g}, and {promise}. Here that "
            f"answers {answers:,} of {counted(cuts[-1].answers, 'question')} "
            f"({percent(answers / cuts[-1].answers)}), {wrong:,} of them wrongly."
        )
    else:
        summary = f"It cannot be certified that {promise}: no threshold passed its test on these rows."
    return Report(
        "certified_threshold",
        "Certified threshold",
        "measured",
        summary,
        trace.steps,
        ("threshold", "answered", "observed_error"),
        band="Certified" if found else "Cannot be certified",
        tone="good" if found else "caution",
        advice=_USE if found else _what_it_takes(cuts, target, delta),
        caveats=_ASSUMPTIONS,
        tables=(*tables, _tests(trials)) if trials else tuple(tables),
        settings={"target_error": target, "delta": delta, "by": groups.column if groups else None},
    )


_USE = (
    "Decline or hand over every question below the threshold, and certify again after any change to the "
    "system.",
)


def _record(trace: Trace, rows: int, found: Trial | None, options: MeasureOptions) -> None:
    target = trace.given("target_error", "Target error", options.target_error, "share")
    delta = trace.given("delta", "Chance that the certificate is mistaken", options.delta, "share")
    questions = trace.count("rows", "Questions", rows)
    cut = found.cut if found else None
    observed_threshold(trace, "threshold", "Certified threshold", cut, "no threshold passed its test")
    answers = trace.count("answers", "Answers at or above the threshold", cut.answers if cut else 0)
    wrong = trace.count("wrong", "Wrong answers among them", cut.wrong if cut else 0)
    trace.divide("answered", "Questions answered", answers, questions, "share")
    trace.divide(
        "observed_error", "Wrong among answered", wrong, answers, "share", "no threshold was certified"
    )
    if found:
        starts = len(start_sizes(rows, options.target_error, options.delta))
        each = trace.divide(
            "part",
            "Part of that chance for each start",
            delta,
            trace.count("starts", "Starts of the search", starts),
        )
        parts = trace.count(
            "parts", "Parts handed on to this threshold", round(found.allowance / options.delta * starts)
        )
        trace.multiply("allowance", "Highest p-value that passes", each, parts)
        trace.named(
            "p_value",
            "p-value of “the error is above the target”",
            "exact binomial test",
            _p(found),
            wrong,
            answers,
            target,
        )


def _p(trial: Trial) -> float:
    # The log-gamma of a large count leaves about nine sound digits.
    return float(f"{trial.p_value:.7g}")


def _tests(trials: Sequence[Trial]) -> Table:
    """The first and the last test of each unbroken run of passes, and every failure."""
    shown = [
        trial
        for n, trial in enumerate(trials)
        if not (0 < n < len(trials) - 1 and trials[n - 1].passed and trial.passed and trials[n + 1].passed)
    ]
    counts = (Column("Answers", "count"), Column("Wrong", "count"))
    return Table(
        "tests",
        "The tests, from strict to lax",
        (
            Column("Threshold", "number"),
            *counts,
            Column("p-value", "number"),
            Column("Passes up to", "number"),
            Column("Passed"),
        ),
        tuple((*trial.cut, _p(trial), stable(trial.allowance), trial.passed) for trial in shown),
        f"Not shown: {counted(len(trials) - len(shown), 'test')} that passed between two others."
        if len(shown) < len(trials)
        else None,
        proof=True,
    )


def _by(groups: Groups[Level], options: MeasureOptions) -> Table:
    def cells(levels: Sequence[Level]) -> tuple[Cell, ...]:
        cuts = at_or_above(levels)
        found = certify(run_trials(cuts, options.target_error, options.delta))
        threshold, answers, wrong = found.cut if found else (None, 0, 0)
        return cuts[-1].answers, threshold, ratio(answers, cuts[-1].answers), ratio(wrong, answers)

    shares = (Column("Answered", "share"), Column("Wrong among answered", "share"))
    return groups.table(
        "Certified threshold",
        (Column("Questions", "count"), Column("Threshold", "number"), *shares),
        map(cells, groups.members.values()),
        "Each promise holds for its group alone. “None” cannot be certified.",
    )


def _what_it_takes(cuts: Sequence[Level], target: float, delta: float) -> tuple[str, ...]:
    fewest, rows = clean_trials_needed(target, delta), cuts[-1].answers
    advice = [
        f"This promise takes at least {fewest:,} answers without an error, and more with every error among "
        "them."
    ]
    if rows < fewest:
        return (f"{advice[0]} There are only {rows:,} here: collect more.",)
    # A handful of lucky answers at the very top says nothing of what more rows would show.
    likely = [cut for cut in cuts if cut.answers >= fewest / 2]
    best = min(likely[:: max(1, len(likely) // 200)], key=lambda cut: (cut.wrong + 2) / cut.answers)
    seen = (
        f"from a confidence of {show(best.confidence)}, {best.wrong:,} of {best.answers:,} answers are wrong"
    )
    more = 1.5
    while (
        more <= _MOST_MORE_ROWS
        and binomial_cdf(round(best.wrong * more), round(best.answers * more), target) > delta / MOST_STARTS
    ):
        more *= 1.25
    if best.wrong < target * best.answers and more <= _MOST_MORE_ROWS:
        advice.append(
            f"Collect more rows: {seen}. If that rate holds, about {int(float(f'{rows * more:.2g}')):,} "
            "rows in all may do."
        )
    else:
        advice.append(
            f"Improve the system or its confidence, since more rows are unlikely to help: at best, {seen}."
        )
    bound = upper_bound(best.wrong, best.answers, delta / MOST_STARTS)
    if target < bound < 0.5:
        advice.append(
            f"Or accept more errors: a target of about {int(bound * 100) + 1}% is within reach of rows like "
            "these."
        )
    return tuple(advice)
