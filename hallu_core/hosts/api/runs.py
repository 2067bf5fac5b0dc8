"""Streams rows from their reader through the scorers into a tally."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import OnProgress, expect, expect_callback, expect_engine
from hallu_core.hosts.api.asked_rows import judged, require_row_tasks, with_calls, with_samples
from hallu_core.hosts.api.asking import Asker
from hallu_core.hosts.api.inputs import short_names
from hallu_core.hosts.api.spools import Spool
from hallu_core.hosts.api.tables import ColumnMapping, Rows, opened, path_of
from hallu_core.hosts.parallel import score_rows
from hallu_core.measuring.compare.comparison import compare_runs
from hallu_core.measuring.compare.pairing import pair_rows
from hallu_core.measuring.compare.pairs import pair_lines
from hallu_core.measuring.gates.limits import few_checked
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.provenance import Origin, unread, with_origins
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.measuring.rows.tally import Tally
from hallu_core.measuring.summary import summarise
from hallu_core.readers.tables import RowFile
from hallu_core.report import Result

OnScored = Callable[[ScoredRow], object]
#: Opens a destination for a file's scored rows, and gives what takes each of them.
Output = Callable[[RowFile], AbstractContextManager[OnScored]]


@dataclass(frozen=True, slots=True)
class Scoring:
    """How rows are read and scored."""

    engine: EngineName
    mapping: ColumnMapping | None
    jobs: int | None
    executor: Executor | None
    on_progress: OnProgress | None
    #: Hears what a gate did not see. The gate's report says the same.
    on_warning: Callable[[str], object] | None = None
    asker: Asker | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        require_row_tasks(self.asker)
        expect_engine(self.engine)
        if self.jobs is not None and (type(self.jobs) is not int or self.jobs < 1):
            raise HalluError(f"Jobs must be a whole number from 1, not {self.jobs!r}.", "jobs")
        expect("executor", self.executor, Executor | None, "a concurrent.futures.Executor")
        expect_callback("on_progress", self.on_progress)
        expect("sheet", self.sheet, str | None, "the name of a sheet")


def measure_rows(
    rows: Rows, scoring: Scoring, options: MeasureOptions, outputs: Sequence[Output] = ()
) -> Result:
    (name,) = short_names([path_of("rows", rows) or Path("rows")])
    with opened("rows", rows, name, scoring.mapping, scoring.sheet) as origin, ExitStack() as stack:
        if options.by is not None:
            options = replace(options, by=origin.table.column(options.by))
        takers = [stack.enter_context(output(origin.table)) for output in outputs]
        tally = _tally(origin.table, scoring, options.by, takers)
        result = summarise(tally, options)
    return _finished(result, scoring, few_checked(tally), origin)


def compare_rows(
    a: Rows,
    b: Rows,
    scoring: Scoring,
    fail_if_worse: bool = False,
    on_row: Callable[[str, dict[str, Any]], object] | None = None,
    on_pair: Callable[[dict[str, Any]], object] | None = None,
) -> Result:
    def scored(run: str, table: RowFile, kept: Spool) -> Tally:
        takers: list[OnScored] = [lambda row: on_row(run, row.to_dict())] if on_row else []
        if on_pair:
            takers.append(lambda row: kept.add(row.to_dict()))
        return _tally(table, scoring, None, takers)

    name_a, name_b = short_names([path_of("a", a) or Path("run A"), path_of("b", b) or Path("run B")])
    # Both are opened first, so that a fault in the second does not wait for the first to be scored.
    with (
        opened("a", a, name_a, scoring.mapping, scoring.sheet) as origin_a,
        opened("b", b, name_b, scoring.mapping, scoring.sheet) as origin_b,
        closing(Spool()) as rows_a,
        closing(Spool()) as rows_b,
    ):
        tallies = scored("a", origin_a.table, rows_a), scored("b", origin_b.table, rows_b)
        pairing = pair_rows(*tallies)
        result = compare_runs(*tallies, fail_if_worse, pairing)
        if on_pair:
            for line in pair_lines(*tallies, pairing, rows_a.row, rows_b.row):
                on_pair(line)
    return _finished(result, scoring, result["gate"].warnings if fail_if_worse else (), origin_a, origin_b)


def _finished(result: Result, scoring: Scoring, blind_spots: Sequence[str], *origins: Origin) -> Result:
    if gate := result.reports.get("gate"):
        if scoring.on_warning:
            for warning in (*unread(*origins), *blind_spots):
                scoring.on_warning(warning)
        passed = bool(gate.values["passed"])
        result = replace(result, passed=passed, failure=None if passed else gate.summary)
    return with_calls(with_origins(result, *origins), scoring.asker)


def _tally(table: RowFile, scoring: Scoring, by: str | None, takers: Sequence[OnScored]) -> Tally:
    tally = Tally(scoring.engine, by)
    rows = (with_samples(row, scoring.asker) for row in table.rows())
    with closing(score_rows(rows, scoring.engine, scoring.jobs, scoring.executor)) as results:
        for scored in (judged(each, scoring.asker) for each in results):
            tally.add(scored)
            for take in takers:
                take(scored)
            if scoring.on_progress:
                scoring.on_progress(
                    f"Scoring {table.name}", len(tally) / table.total if table.total else None
                )
    return tally
