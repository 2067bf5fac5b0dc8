"""The manual's examples run, and it leaves out no flag."""

import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from support.command import RIGHT, SOURCE, WRONG, flags_by_command, json_lines, rows_of, run_here

import hallu_core
from hallu_core.hosts.cli import build_parser

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)
    return [code for tag, code in found if re.fullmatch(language, tag)]


def commands(page, language=r"\w*"):
    """The arguments of each `hallu` command in a page's code, up to a pipe, a redirection or a comment."""
    code = "".join(blocks(page, language)).replace("\\\n", " ")
    return re.findall(r"(?:^|\$ |\| |run: |bin/)hallu ([^|>#&\n]+)", code, re.MULTILINE)


@pytest.fixture
def examples_files(tmp_path, monkeypatch):
    columns = {"model": "m1", "draft": WRONG, "confidence": 0.9, "correct": True}
    files = {
        "notes.md": SOURCE,
        "answer.txt": WRONG,
        "second.txt": RIGHT,
        "third.txt": RIGHT,
        "plan.txt": "1. When did the Harbour Bridge open?",
        "replies.txt": "1. In 1932.",
        "run.jsonl": json_lines(rows_of(RIGHT, WRONG, **columns)),
        "new.jsonl": json_lines(rows_of(RIGHT, RIGHT, **columns)),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", commands("docs/command.md", "sh"))
def test_the_commands_examples_run(examples_files, capfd, line):
    outcome = run_here(capfd, *shlex.split(line))
    assert (outcome.status, outcome.err) == (0, "")


@pytest.mark.parametrize("code", blocks("docs/python.md", "python"), ids=lambda code: "")
def test_the_python_examples_run(examples_files, code):
    Path("example.py").write_text(code, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert bool(done.stdout) == ("print(" in code)


def test_every_command_on_any_page_is_well_formed():
    lines = [line for page in PAGES for line in commands(page)]
    assert lines
    for line in lines:
        assert build_parser().parse_args(shlex.split(line)).run


def test_every_flag_is_documented():
    documented = set(re.findall(r"--[a-z-]+", PAGES["docs/command.md"]))
    assert set().union(*flags_by_command().values()) - documented == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_every_field_of_json_is_documented():
    rows = []
    result = hallu_core.measure(rows_of(WRONG), on_row=rows.append)
    types = (hallu_core.Claim, hallu_core.Evidence, hallu_core.Step)
    names = {*result.to_dict(), *rows[0], *(field.name for kind in types for field in fields(kind))}
    assert names - set(re.findall(r"`(\w+)", PAGES["docs/json.md"])) == set()
