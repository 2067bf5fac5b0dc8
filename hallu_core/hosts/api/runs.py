"""Streams rows from their reader through the scorers into a tally."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import OnProgress, expect, expect_callback, expect_engine
from hallu_core.hosts.api.inputs import short_names
from hallu_core.hosts.api.tables import ColumnMapping, Rows, opened, path_of
from hallu_core.hosts.parallel import score_rows
from hallu_core.measuring.compare.comparison import compare_runs
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.provenance import with_origins
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.measuring.rows.tally import Tally
from hallu_core.measuring.summary import summarise
from hallu_core.readers.tables import RowFile
from hallu_core.report import Result

OnScored = Callable[[ScoredRow], object]


@dataclass(frozen=True, slots=True)
class Scoring:
    """How rows are read and scored."""

    engine: EngineName
    mapping: ColumnMapping | None
    jobs: int | None
    executor: Executor | None
    on_progress: OnProgress | None

    def __post_init__(self) -> None:
        expect_engine(self.engine)
        if self.jobs is not None and (type(self.jobs) is not int or self.jobs < 1):
            raise HalluError(f"Jobs must be a whole number from 1, not {self.jobs!r}.", "jobs")
        expect("executor", self.executor, Executor | None, "a concurrent.futures.Executor")
        expect_callback("on_progress", self.on_progress)


def measure_rows(rows: Rows, scoring: Scoring, options: MeasureOptions, on_scored: OnScored | None) -> Result:
    (name,) = short_names([path_of("rows", rows) or Path("rows")])
    with opened("rows", rows, name, scoring.mapping) as origin:
        if options.by is not None:
            options = replace(options, by=origin.table.column(options.by))
        tally = _tally(origin.table, scoring, options.by, on_scored)
    return with_origins(summarise(tally, options), origin)


def compare_rows(
    a: Rows, b: Rows, scoring: Scoring, on_row: Callable[[str, dict[str, Any]], object] | None
) -> Result:
    def scored_in(run: str, scored: ScoredRow) -> None:
        if on_row:
            on_row(run, scored.to_dict())

    name_a, name_b = short_names([path_of("a", a) or Path("run A"), path_of("b", b) or Path("run B")])
    # Both are opened first, so that a fault in the second does not wait for the first to be scored.
    with (
        opened("a", a, name_a, scoring.mapping) as origin_a,
        opened("b", b, name_b, scoring.mapping) as origin_b,
    ):
        result = compare_runs(
            _tally(origin_a.table, scoring, None, partial(scored_in, "a")),
            _tally(origin_b.table, scoring, None, partial(scored_in, "b")),
        )
    return with_origins(result, origin_a, origin_b)


def _tally(table: RowFile, scoring: Scoring, by: str | None, on_scored: OnScored | None) -> Tally:
    tally = Tally(scoring.engine, by)
    with closing(score_rows(table.rows(), scoring.engine, scoring.jobs, scoring.executor)) as results:
        for scored in results:
            tally.add(scored)
            if on_scored:
                on_scored(scored)
            if scoring.on_progress:
                scoring.on_progress(
                    f"Scoring {table.name}", len(tally) / table.total if table.total else None
                )
    return tally
