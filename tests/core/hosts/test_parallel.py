import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, islice

import loky
import psutil
import pytest
from support.measured import REFUSAL, SOUND, SOURCE, UNSOUND, row

from hallu_core.hosts import parallel
from hallu_core.hosts.parallel import score_rows


def numbered(number):
    if number % 7 == 0:
        return row(str(number), error="Bad.")
    answer = (SOUND, UNSOUND, REFUSAL, f"Bus {number} crosses the bridge.")[number % 4]
    return row(
        str(number), response=answer, sources=(SOURCE, f"Bus {number % 9} stops there."), gold=("1932",)
    )


ROWS = [numbered(number) for number in range(60)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(parallel, "_BATCH_ROWS", 4)


@pytest.fixture(scope="module")
def expected():
    return list(score_rows(ROWS, jobs=1))


def test_processes_give_the_same_rows_in_order(expected):
    assert [scored.row for scored in expected] == ROWS
    assert list(score_rows(ROWS, jobs=2)) == expected


def test_a_callers_executor_is_used_and_left_open(expected):
    with ThreadPoolExecutor(3) as threads:
        assert list(score_rows(ROWS, executor=threads)) == expected
        assert threads.submit(int).result() == 0


def test_a_dask_cluster_gives_the_same_rows(expected):
    from distributed import Client, LocalCluster

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster, Client(cluster) as client:
        assert list(score_rows(ROWS, executor=client.get_executor())) == expected
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) == 15


@pytest.mark.parametrize(
    "rows", [ROWS[:20], [row(confidence=0.5, correct=True)] * 500], ids=["few", "no text"]
)
def test_little_work_starts_no_pool(rows, monkeypatch):
    monkeypatch.delattr(loky, "ProcessPoolExecutor")
    assert len(list(score_rows(rows, jobs=2))) == len(rows)


def test_rows_are_read_only_a_little_ahead_and_closing_stops_the_workers():
    numbers = count()
    before = set(psutil.Process().children())
    with closing(score_rows(map(numbered, numbers), jobs=2)) as scored:
        assert len(list(islice(scored, 50))) == 50
        workers = [
            child
            for child in set(psutil.Process().children()) - before
            if "LokyProcess" in str(child.cmdline())
        ]
    assert next(numbers) < 100
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "from hallu_core.hosts.parallel import score_rows\n"
        "from hallu_core.rows import Row\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print('started')\n"
        "print(len(list(score_rows([Row('a', 'line 1', response='Yes.')] * 2000, jobs=2))))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["started", "2000"], "")
