"""Measuring many answers, and comparing two runs."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from hallu_core.checking.asked.tasks import SAMPLES, Task
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import OnProgress, PathName, as_list, as_path, expect, expect_callback
from hallu_core.hosts.api.asking import TIMEOUT, AskFunction, asking
from hallu_core.hosts.api.runs import Output, Scoring, compare_rows, measure_rows
from hallu_core.hosts.api.spools import junit_writer
from hallu_core.hosts.api.tables import ColumnMapping, Rows, path_of
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.report import Result

_DEFAULT = MeasureOptions()


def measure(
    rows: Rows,
    *,
    engine: EngineName = "quick",
    mapping: ColumnMapping | None = None,
    sheet: str | None = None,
    by: str | None = None,
    max_rate: float | None = None,
    max_claim_rate: float | None = None,
    min_checked: float | None = None,
    junit: PathName | None = None,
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
    ask: AskFunction | None = None,
    ask_for: Task | Iterable[Task] = (),
    ask_samples: int = SAMPLES,
    ask_timeout: float = TIMEOUT,
    ask_log: PathName | None = None,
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
        sheet: The sheet of a workbook to read. None takes the one with the most known column names.
        by: A column whose groups are also measured apart.
        max_rate: Adds the report `gate`, whose value `passed` is 0 above this hallucination rate, and
            when no row was scored.
        max_claim_rate: The same for flagged ÷ checked claims, pooled over rows.
        min_checked: The gate also fails when a smaller share of all rows was checked against sources.
        junit: A file to write as JUnit XML: a test case for each row, which fails if the row is flagged.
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
        ask: Your own model, as in `check`. It judges the doubtful claims of rows with sources, and draws
            samples for the others. `ask_for`, `ask_samples`, `ask_timeout` and `ask_log` are as there.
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
        max_claim_rate=max_claim_rate,
        min_checked=min_checked,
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
    outputs: list[Output] = [lambda _: nullcontext(lambda scored: on_row(scored.to_dict()))] if on_row else []
    if junit is not None:
        target, source = as_path("junit", junit), path_of("rows", rows)
        if source and os.path.realpath(source) == os.path.realpath(target):
            raise HalluError(f"“{target}” holds the rows. Name another file to write to.", "junit")
        outputs.append(partial(junit_writer, target))
    with asking(ask, ask_for, ask_samples, ask_timeout, ask_log) as asker:
        scoring = Scoring(engine, mapping, jobs, executor, on_progress, asker=asker, sheet=sheet)
        return measure_rows(rows, scoring, options, outputs)


def compare(
    a: Rows,
    b: Rows,
    *,
    engine: EngineName = "quick",
    mapping: ColumnMapping | None = None,
    sheet: str | None = None,
    fail_if_worse: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_row: Callable[[str, dict[str, Any]], object] | None = None,
    on_pair: Callable[[dict[str, Any]], object] | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    """Scores two runs and compares them row by row, paired by id. A difference below 0 favours `b`.

    The report `comparison` is of flagged answers, and `graded_comparison` of wrong ones. The arguments are
    those of `measure`, but `on_row` is called with "a" or "b" and then the row.

    Args:
        fail_if_worse: Adds the report `gate`. It fails when `b` has more flagged or more wrong answers at
            p < 0.05, when `b` lost the sources of a row that `a` checked or cannot be scored on a row that
            `a` was judged on, and when under half of the rows that `a` was judged on can be compared.
        on_pair: Called with each pair of scored rows once both runs are scored, as `--rows` writes it.

    Raises:
        HalluError: A file cannot be read or is ambiguous, or the rows cannot be paired.
    """
    expect_callback("on_row", on_row)
    expect_callback("on_pair", on_pair)
    expect("fail_if_worse", fail_if_worse, bool, "True or False")
    scoring = Scoring(engine, mapping, jobs, executor, on_progress, sheet=sheet)
    return compare_rows(a, b, scoring, fail_if_worse, on_row, on_pair)
