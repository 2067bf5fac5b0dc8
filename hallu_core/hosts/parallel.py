"""Scores rows on many cores or machines. They come back in order and as one core would score them."""

import signal
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.hosts.drivers import run
from hallu_core.measuring.rows.scoring import ScoredRow, score_row
from hallu_core.rows import Row

# A batch is about a tenth of a second's work without a model, and a few seconds' with one.
_BATCH_CHARACTERS, _BATCH_CHARACTERS_FOR_A_MODEL = 60_000, 15_000
_BATCH_ROWS = 200
#: A file with no more batches than this is done before a pool would have started.
_SMALL_FILE = 8
#: How many batches wait on a caller's executor, whose size cannot be asked, unless `jobs` tells it.
_REMOTE_BATCHES = 64
_NO_ROW = Row("", "")


def score_rows(
    rows: Iterable[Row],
    engine: EngineName = "quick",
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Generator[ScoredRow, None, None]:
    """Uses `executor`, which stays open, or else `jobs` processes (by default one for each core).

    Only a few batches are read ahead, so memory does not grow with the file. Closing stops the work.
    """
    if executor is not None:
        yield from _on(executor, _batches(rows, engine), engine, 2 * jobs if jobs else _REMOTE_BATCHES)
    elif jobs == 1:
        yield from _here(rows, engine)
    else:
        yield from _pooled(_batches(rows, engine), engine, jobs)


def _here(rows: Iterable[Row], engine: EngineName) -> Iterator[ScoredRow]:
    return (run(score_row(row, engine), engine) for row in rows)


def _score_batch(rows: Sequence[Row], engine: EngineName) -> list[ScoredRow]:
    # The caller still has the rows, so their text need not travel back.
    return [replace(scored, row=_NO_ROW) for scored in _here(rows, engine)]


def _size(row: Row) -> int:
    # A conversation travels once, with all of its turns.
    said = (message.text for message in row.turn.conversation.messages) if row.turn and row.turn.last else ()
    return len(row.response or "") + sum(map(len, chain(row.sources, row.gold, row.samples, said)))


def _batches(rows: Iterable[Row], engine: EngineName) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size, most = 0, _BATCH_CHARACTERS_FOR_A_MODEL if ENGINES[engine].reads_meaning else _BATCH_CHARACTERS
    for row in rows:
        batch.append(row)
        size += _size(row)
        # Another worker would have to index the conversation from its start.
        if (size >= most or len(batch) >= _BATCH_ROWS) and (row.turn is None or row.turn.last):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _pooled(batches: Iterator[list[Row]], engine: EngineName, jobs: int | None) -> Iterator[ScoredRow]:
    """Stays in this process while there is too little text to be worth sending anywhere."""
    while first := list(islice(batches, _SMALL_FILE + 1)):
        if len(first) > _SMALL_FILE and any(map(_size, chain(*first))):
            yield from _on_own_pool(chain(first, batches), engine, jobs)
        else:
            yield from _here(chain(*first), engine)


def _on_own_pool(batches: Iterator[list[Row]], engine: EngineName, jobs: int | None) -> Iterator[ScoredRow]:
    # Unlike multiprocessing, loky neither copies a process that has threads nor reruns the caller's script.
    import loky

    workers = jobs or loky.cpu_count()
    if workers == 1:
        yield from _here(chain.from_iterable(batches), engine)
        return
    # Ctrl-C is the parent's to handle; a worker would only print a traceback.
    with _hang_up_held():
        pool = loky.ProcessPoolExecutor(
            workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
    try:
        yield from _on(pool, batches, engine, 2 * workers)
    except BrokenExecutor as fault:
        raise HalluError(
            "A worker process was stopped, perhaps for lack of memory. Try fewer jobs.", "jobs"
        ) from fault
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _hang_up_held() -> Iterator[None]:
    """The process that frees a pool's semaphores inherits this, and so outlasts a closed terminal."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _on(
    executor: Executor, batches: Iterable[list[Row]], engine: EngineName, ahead: int
) -> Iterator[ScoredRow]:
    waiting: deque[tuple[list[Row], Future[list[ScoredRow]]]] = deque()

    def oldest() -> list[ScoredRow]:
        rows, future = waiting.popleft()
        return [replace(scored, row=row) for row, scored in zip(rows, future.result(), strict=True)]

    try:
        for batch in batches:
            waiting.append((batch, executor.submit(_score_batch, batch, engine)))
            if len(waiting) > ahead:
                yield from oldest()
        while waiting:
            yield from oldest()
    finally:
        for _, future in waiting:
            future.cancel()
