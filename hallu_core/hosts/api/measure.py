"""Measuring many answers, and comparing two runs."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from hallu_core.claims import EngineName
from hallu_core.hosts.api.arguments import OnProgress, as_list, expect, expect_callback
from hallu_core.hosts.api.runs import Scoring, compare_rows, measure_rows
from hallu_core.hosts.api.tables import ColumnMapping, Rows
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.report import Result

_DEFAULT = MeasureOptions()


def measure(
    rows: Rows,
    *,
    engine: EngineName = "quick",
    mapping: ColumnMapping | None = None,
    by: str | None = None,
    max_rate: float | None = None,
    wrong_cost: float = _DEFAULT.wrong_cost,
    threshold: float | None = None,
    target_error: float = _DEFAULT.target_error,
    delta: float = _DEFAULT.delta,
    severity_weights: Sequence[float] = _DEFAULT.severity_weights,
    set_error: float = _DEFAULT.set_error,
    max_set_size: int = _DEFAULT.max_set_size,
    window: Window | None = None,
    singleton_share: float | None = None,
    seed: int = _DEFAULT.seed,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_row: Callable[[dict[str, Any]], object] | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    """Scores every row, and reports on whatever the columns allow: rates, grades, calibration and more.

    Rows stream, and a bad one is counted and listed while the rest are scored. The result is the same
    however the work is spread.

    Args:
        rows: The path of a CSV, TSV, JSON, JSON Lines or xlsx file, or an iterable of dicts.
        engine: quick, or deep after `models()`.
        mapping: The column for a field, where the guess is wrong: `{"response": "bot_reply"}`.
        by: A column whose groups are also measured apart.
        max_rate: Adds the report `gate`, whose value `passed` is 0 above this hallucination rate, and
            when no row was scored.
        wrong_cost: What a wrong answer loses, where a right one earns 1.
        threshold: A confidence threshold to try out, beside the best one.
        target_error: For the certified threshold, the share of the answers given that may be wrong.
        delta: The chance that such a certificate is mistaken.
        severity_weights: Of a critical, a major and a minor error.
        set_error: How often a conformal set may miss the right answer.
        max_set_size: The size of conformal set above which to abstain.
        window: Drift's time window: hour, day, week, month or year. None chooses it from the dates.
        singleton_share: The share of the facts asked about that training showed exactly once.
        seed: For bootstraps and permutation tests.
        jobs: How many processes to use; None is one for each core. A small file starts none.
        executor: Scores the rows in place of those processes, such as Dask's `client.get_executor()`.
            It is left running. `jobs` then says how many workers it has.
        on_row: Called with each scored row in order, as the dict that `--rows` writes.
        on_progress: Called with what is being done and the share of it that is done.

    Raises:
        HalluError: An option is out of range, or the file cannot be read or is ambiguous.
    """
    expect("by", by, str | None, "the name of a column")
    expect_callback("on_row", on_row)
    options = replace(
        _DEFAULT,
        by=by,
        max_rate=max_rate,
        wrong_cost=wrong_cost,
        threshold=threshold,
        target_error=target_error,
        delta=delta,
        severity_weights=tuple(as_list("severity_weights", severity_weights)),
        set_error=set_error,
        max_set_size=max_set_size,
        window=window,
        singleton_share=singleton_share,
        seed=seed,
    )
    scoring = Scoring(engine, mapping, jobs, executor, on_progress)
    return measure_rows(rows, scoring, options, (lambda scored: on_row(scored.to_dict())) if on_row else None)


def compare(
    a: Rows,
    b: Rows,
    *,
    engine: EngineName = "quick",
    mapping: ColumnMapping | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_row: Callable[[str, dict[str, Any]], object] | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    """Scores two runs and compares them row by row, paired by id. A difference below 0 favours `b`.

    The report `comparison` is of flagged answers, and `graded_comparison` of wrong ones. The arguments are
    those of `measure`, but `on_row` is called with "a" or "b" and then the row.

    Raises:
        HalluError: A file cannot be read or is ambiguous, or the rows cannot be paired.
    """
    expect_callback("on_row", on_row)
    return compare_rows(a, b, Scoring(engine, mapping, jobs, executor, on_progress), on_row)
