"""The Measure view's files as they are scored. A run that is interrupted goes on from where it stopped."""

import asyncio
import hashlib
import io
import json
import time
import zlib
from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.inference import run_job
from hallu_core.hosts.browser.views import examples
from hallu_core.hosts.browser.views.forms import Form
from hallu_core.hosts.browser.views.sources import load_reader
from hallu_core.inference import finish
from hallu_core.measuring.provenance import Origin
from hallu_core.measuring.rows.saving import own_headings
from hallu_core.measuring.rows.scoring import ScoredRow, score_row
from hallu_core.measuring.rows.tally import Tally
from hallu_core.readers.tables import inspect_table, open_table
from hallu_core.render.csv import csv_header, csv_line
from hallu_core.report import InputFile
from hallu_core.rows import Row

_PROGRESS_SECONDS = 0.15
_HASH_BYTES = 1 << 20


class Run:
    def __init__(self, origin: Origin, engine: EngineName) -> None:
        self.origin = origin
        self.tally = Tally(engine)
        self._rows = origin.table.rows()
        #: The row to score next; None once all are scored.
        self.waiting = next(self._rows, None)
        self._failure: HalluError | None = None
        # Each row's verdicts, packed, so that an export need not score the file again.
        self._verdicts: list[bytes] = []
        # A checksum of what a person would read of each checked row, and 0 for any other row.
        self._subjects = array("I")
        # The call that a newer one replaces may still be in the middle of a row.
        self._turn = asyncio.Lock()

    async def score(self, host: Host) -> None:
        table, engine, told = self.origin.table, self.tally.engine, time.monotonic()
        async with self._turn:
            while self.waiting is not None:
                await host.pause()
                self.add(await run_job(score_row(self.waiting, engine), engine, host))
                if time.monotonic() - told >= _PROGRESS_SECONDS:
                    told, done = time.monotonic(), len(self.tally)
                    label = f"{table.name}: {done:,} of {table.total:,} rows"
                    host.progress({"label": label, "done": done, "total": table.total})

    def add(self, scored: ScoredRow) -> None:
        # A reader that has failed yields nothing more, which must not pass for the end of the file.
        if self._failure:
            raise self._failure
        try:
            self.waiting = next(self._rows, None)
        except HalluError as error:
            self._failure = error
            raise
        self.tally.add(scored)
        self._subjects.append(_checksum(scored.row) if scored.status == "scored" else 0)
        self._verdicts.append(zlib.compress(json.dumps(scored.to_dict()).encode(), 1))

    def subject(self, number: int) -> int:
        """What a label on this row is about. It outlasts changes to the file's other rows and columns."""
        return self._subjects[number - 1] if number <= len(self._subjects) else 0

    async def row(self, number: int, host: Host) -> Row:
        """The tally keeps the worst rows. Any other is read from the file again."""
        with suppress(KeyError):
            return self.tally.kept(number).row
        rows = self.origin.table.rows()
        for _ in islice(rows, number - 1):
            await host.pause()
        return next(rows)

    def csv_lines(self, labels: Mapping[int, bool]) -> Iterator[str]:
        table = self.origin.table
        yield csv_header(own_headings(table))
        for number, (row, packed) in enumerate(zip(table.rows(), self._verdicts, strict=True), 1):
            labelled = replace(row, hallucinated=labels.get(number, row.hallucinated))
            yield csv_line(json.loads(zlib.decompress(packed)), labelled, table.extra_columns)


def _checksum(row: Row) -> int:
    return zlib.crc32(json.dumps([row.id, row.response, row.sources]).encode()) or 1


# By a file's description: its `key`, its `name`, and the user's `overrides` of its mapping.
_origins: dict[str, Origin] = {}
_runs: dict[tuple[str, EngineName], Run] = {}
# The latest call that brought each file, by its key. The page swaps a file on disk for a copy of its own.
_bearers: dict[str, Host] = {}


def receive(file: Form, host: Host) -> None:
    _bearers[file["key"]] = host


async def origin_of(file: Form, host: Host) -> Origin:
    identity, key, name = json.dumps(file), file["key"], file["name"]
    receive(file, host)
    if identity not in _origins:
        host.progress({"label": f"Reading {name}…"})
        await load_reader(key, name, host)
        table = inspect_table(lambda: _bearers.get(key, host).open(key), name, file["overrides"])
        digest = hashlib.sha256()
        with host.open(key) as stream:
            while chunk := stream.read(_HASH_BYTES):
                digest.update(chunk)
                await host.pause()
        _origins[identity] = Origin(table, InputFile(name, digest.hexdigest()))
    return _origins[identity]


async def finished_run(file: Form, engine: EngineName, host: Host) -> Run:
    identity, origin = json.dumps(file), await origin_of(file, host)
    if (identity, engine) not in _runs:
        _runs[identity, engine] = Run(origin, engine)
    run = _runs[identity, engine]
    await run.score(host)
    return run


@cache
def example_run() -> Run:
    """Always by the quick engine, so that opening the view costs no wait."""
    table = open_table(partial(io.BytesIO, examples.table()), examples.TABLE_NAME)
    run = Run(Origin(table, InputFile("a simulated example", None)), "quick")
    while run.waiting is not None:
        run.add(finish(score_row(run.waiting, "quick")))
    return run


def kept_run(file: Form | None, engine: EngineName) -> Run | None:
    """The file's run if it is finished, or the example's if there is no file."""
    run = _runs.get((json.dumps(file), engine)) if file else example_run()
    return run if run and run.waiting is None else None


def forget_all_but(files: list[Form]) -> None:
    """Frees what belongs to files that the user has removed or mapped differently."""
    for identity in _origins.keys() - {json.dumps(file) for file in files}:
        del _origins[identity]
    for gone in _bearers.keys() - {file["key"] for file in files}:
        del _bearers[gone]
    for key in [key for key in _runs if key[0] not in _origins]:
        del _runs[key]
