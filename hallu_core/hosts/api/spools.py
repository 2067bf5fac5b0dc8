"""Scored rows held on disk until a run ends, for outputs that cannot be written sooner. Memory stays flat."""

import json
import shutil
import tempfile
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hallu_core.hosts.files import writing
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.readers.tables import RowFile
from hallu_core.render.junit import JUNIT_END, junit_case, junit_start, outcome_of

_IN_MEMORY = 1 << 22


class Spool:
    """Takes every row in order, and then gives any of them back by its number from 1."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (see `close`)
        self._starts = array("Q")

    def add(self, scored: dict[str, Any]) -> None:
        self._starts.append(self._file.tell())
        self._file.write(json.dumps(scored).encode() + b"\n")

    def row(self, number: int) -> dict[str, Any]:
        self._file.seek(self._starts[number - 1])
        scored: dict[str, Any] = json.loads(self._file.readline())
        return scored

    def close(self) -> None:
        self._file.close()


@contextmanager
def junit_writer(target: Path, table: RowFile) -> Iterator[Callable[[ScoredRow], None]]:
    """Yields what takes each scored row. The file opens with its totals, so it is written at the end."""
    outcomes: Counter[str] = Counter()
    with writing(target, "junit") as file, tempfile.SpooledTemporaryFile(_IN_MEMORY) as cases:

        def add(row: ScoredRow) -> None:
            scored = row.to_dict()
            outcomes[outcome_of(scored)] += 1
            cases.write(junit_case(table.name, scored).encode())

        yield add
        file.write(junit_start(table.name, outcomes).encode())
        cases.seek(0)
        shutil.copyfileobj(cases, file)
        file.write(JUNIT_END.encode())
