"""A threshold that comes with a promise: at most α of the answers given are wrong, with confidence 1 − δ.

See `stats.learn_then_test` for the procedure. The promise is about future questions drawn like these rows.
"""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Decimal

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.abstention import all_cuts, observed_threshold
from hallu_core.measuring.reports.assumptions import breaches
from hallu_core.measuring.reports.calibration import group_levels
from hallu_core.measuring.reports.shares import counted, exact_percent, percent, ratio
from hallu_core.measuring.rows.groups import Groups
from hallu_core.measuring.rows.tally import Tally
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.stats.binomial import clean_trials_needed
from hallu_core.stats.intervals import wilson
from hallu_core.stats.learn_then_test import Trial, certify, run_trials, start_sizes
from hallu_core.stats.levels import Level, Levels, at_or_above, packed
from hallu_core.trace import Trace, stable

_ASSUMPTIONS = (
    "The promise counts wrong answers among the answers given. Questions that the system declines are not "
    "in it.",
    "It assumes that the rows are independent, that future questions are drawn like them, that their "
    "outcomes are rightly marked, and that the model, its prompt and its confidence stay as they are.",
    "It holds on average over all answers given: not for each answer or topic, nor for every batch.",
    "Choose the target before you look. Trying several and keeping the best weakens the promise.",
)
_USE = (
    "Decline or hand over every question below the threshold, and certify again after any change to the "
    "system.",
)
# For the advice on what it would take: how many times the rows, the laxest target in percent, and how many
# thresholds are tried.
_MORE_ROWS = (1.25, 1.5, 2, 3, 5, 10, 20, 50)
_LAXEST_TARGET = 50
_CUTS_TRIED = 300


def certified_report(tally: Tally, options: MeasureOptions) -> Report:
    cuts, target, delta, trace = all_cuts(tally), options.target_error, options.delta, Trace()
    trials = run_trials(cuts, target, delta)
    found = certify(trials)
    if found:
        found = found._replace(cut=found.cut._replace(confidence=_shortest(cuts, found.cut)))
    _record(trace, cuts[-1].answers, found, options)
    groups = group_levels(tally, options.by) if options.by else None
    tables = [_by(groups, options)] if groups else []
    promise = (
        f"at most {exact_percent(target)} of the answers given are wrong, with {exact_percent(1 - delta)} "
        "confidence"
    )
    if found:
        threshold, answers, wrong = found.cut
        summary = (
            f"Answer only when the confidence is at least {show(threshold, exact=True)}, and {promise}. "
            f"Here that answers {answers:,} of {counted(cuts[-1].answers, 'question')} "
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
        warnings=tally.remember("breaches", None, lambda: breaches(tally)) if found else (),
        caveats=_ASSUMPTIONS,
        tables=(*tables, _tests(trials)) if trials else tuple(tables),
        settings={"target_error": target, "delta": delta, "by": groups.column if groups else None},
    )


def _shortest(cuts: Levels, cut: Level) -> float:
    """A threshold that can be written down and lets the very same rows through."""
    below = next((other.confidence for other in cuts if other.confidence < cut.confidence), -1)
    floors = (
        float(Decimal(repr(cut.confidence)).quantize(Decimal(10) ** -n, ROUND_FLOOR)) for n in range(4, 13)
    )
    return next((floor for floor in floors if floor > below), cut.confidence)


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
            Column("Threshold", "number", exact=True),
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
    def cells(levels: Levels) -> tuple[Cell, ...]:
        cuts = at_or_above(levels)
        found = certify(run_trials(cuts, options.target_error, options.delta))
        _, answers, wrong = found.cut if found else (None, 0, 0)
        threshold, rows = _shortest(cuts, found.cut) if found else None, cuts[-1].answers
        return (
            rows,
            threshold,
            ratio(answers, rows),
            ratio(wrong, answers),
            _within_reach(cuts, options.delta),
        )

    shares = (Column(name, "share") for name in ("Answered", "Wrong among answered", "Target within reach"))
    return groups.table(
        "Certified threshold",
        (Column("Questions", "count"), Column("Threshold", "number", exact=True), *shares),
        map(cells, groups.members.values()),
        "Each promise holds for its group alone; “none” cannot be certified. The target within reach is "
        "the lowest that these rows would pass, and is for planning only.",
    )


def _within_reach(cuts: Levels, delta: float) -> float | None:
    """A whole percentage that passes, where the one below does not."""
    targets = [whole / 100 for whole in range(1, _LAXEST_TARGET + 1)]
    place = bisect_left(targets, True, key=lambda target: bool(certify(run_trials(cuts, target, delta))))
    return targets[place] if place < len(targets) else None


def _rows_needed(cuts: Levels, target: float, delta: float) -> int | None:
    """How many rows would pass if their errors stayed in proportion."""
    for times in _MORE_ROWS:
        grown = packed(Level(c, round(times * answers), round(times * wrong)) for c, answers, wrong in cuts)
        if certify(run_trials(grown, target, delta)):
            return int(float(f"{grown[-1].answers:.2g}"))
    return None


def _what_it_takes(cuts: Levels, target: float, delta: float) -> tuple[str, ...]:
    fewest, rows = clean_trials_needed(target, delta), cuts[-1].answers
    least = (
        f"This promise takes at least {fewest:,} answers without an error, and more with every error among "
        "them."
    )
    if rows < fewest:
        return (f"{least} There are only {rows:,} here: collect more.",)
    # A handful of lucky answers at the very top says nothing of what more rows would show.
    first = bisect_left(cuts, fewest / 2, key=lambda cut: cut.answers)
    places = range(len(cuts) - 1, first - 1, -max(1, len(cuts) // _CUTS_TRIED))
    sizeable = packed(cuts[place] for place in reversed(places))
    best = min(sizeable, key=lambda cut: wilson(cut.wrong, cut.answers)[1])
    threshold = show(best.confidence, exact=True)
    seen = f"from a confidence of {threshold}, {best.wrong:,} of {best.answers:,} answers are wrong"
    if needed := _rows_needed(sizeable, target, delta):
        advice = [f"Collect more rows: {seen}. If such rates hold, about {needed:,} rows in all would do."]
    else:
        advice = [f"Improve the system or its confidence, since more rows are unlikely to help: even {seen}."]
    if (reach := _within_reach(cuts, delta)) and reach > target:
        advice.append(
            f"Or accept more errors: these rows would pass a target of {percent(reach)}. Confirm it on "
            "fresh rows."
        )
    return (*advice, least)
