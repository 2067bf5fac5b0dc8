import shlex

import pytest
from support.command import REFUSAL, RIGHT, SOURCE, WRONG, json_lines, rows_of, run_here


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with a source, three answers and a run in which one of four rows is wrong."""
    files = {
        "source.txt": SOURCE,
        "right.txt": RIGHT,
        "wrong.txt": WRONG,
        "refusal.txt": REFUSAL,
        "run.jsonl": json_lines(rows_of(RIGHT, WRONG, RIGHT, RIGHT, model="m1")),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HALLU_DEBUG", raising=False)
    return tmp_path


@pytest.fixture
def hallu(capfd):
    """hallu("check --answer", name): a command line, then any arguments that must not be split."""
    return lambda line, *more: run_here(capfd, *shlex.split(line), *more)
