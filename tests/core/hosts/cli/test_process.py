"""The command as a process: its outputs, its terminal, and being stopped."""

import os
import pty
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from support.command import COMMAND, RIGHT, json_lines, rows_of, run_apart

import hallu_core

CHECK = "check --answer wrong.txt --source source.txt"


def test_version():
    assert run_apart("--version").out == f"hallu {hallu_core.__version__}\n"


@pytest.mark.parametrize(
    "verb",
    ["", "estimate design", "estimate answer", "check", "measure", "compare", "models", "build", "serve"],
)
def test_help_suits_any_terminal(hallu, capfd, verb):
    with pytest.raises(SystemExit, match="0"):
        hallu(f"{verb} --help")
    text = capfd.readouterr().out
    assert f"hallu {verb}" in text
    assert text.isascii()


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.md", "## "), ("r.wiki", "== "), ("r.HTML", "<!doctype"), ("r.json", "{"), ("r.txt", "The answer")],
)
def test_the_outputs_name_implies_its_format(hallu, folder, name, start):
    assert hallu(CHECK, "--output", name).out == ""
    assert (folder / name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{CHECK} --output wrong.txt", "already uses"),
        (f"{CHECK} --output link.txt", "already uses"),
        (f"{CHECK} --output report.pdf", "End the name in .html"),
        ("measure run.jsonl --rows rows.xlsx", "End the name in .jsonl or .csv"),
        ("measure run.jsonl --rows ./run.jsonl", "already uses"),
        ("measure run.jsonl --rows out.json --output out.json", "already uses"),
        ("measure run.jsonl --rows source.txt/rows.jsonl", "not a folder"),
        ("measure run.jsonl --rows rows.jsonl --output .", "is a folder"),
        ("measure run.jsonl --rows right.txt --by colour", "colour"),
        ("check --answer missing.txt --output right.txt", "missing.txt"),
    ],
)
def test_a_refused_run_changes_no_file(hallu, folder, line, cause):
    (folder / "link.txt").symlink_to("source.txt")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    hallu(line).assert_refused(cause)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_stopped_run_keeps_the_old_output_and_leaves_no_process(folder, stop, status):
    (folder / "run.jsonl").write_text(
        json_lines(rows_of(*(f"{RIGHT} It has {n} bolts." for n in range(30_000))))
    )
    (folder / "rows.jsonl").write_text("good")
    before = set(folder.iterdir())
    line = [*COMMAND, "measure", "run.jsonl", "--rows", "rows.jsonl", "--jobs", "2"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while process.poll() is None and not any(path.stat().st_size for path in folder.glob(".*.part")):
            time.sleep(0.02)
        # A terminal sends Ctrl-C and its hang-up to the workers too; a supervisor signals only the command.
        (os.killpg if stop != signal.SIGTERM else os.kill)(process.pid, stop)
        # The pipe closes only once every worker has gone.
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (status, "hallu: Stopped before the end.\n")
    assert (folder / "rows.jsonl").read_text() == "good"
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize("line", [CHECK, "measure run.jsonl --rows -"])
def test_a_closed_pipe_ends_the_command_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    outcome = run_apart(*line.split(), stdout=writer)
    os.close(writer)
    assert (outcome.status, outcome.err) == (141, "")


def test_closed_streams_leave_the_exit_status_right():
    closed = ("sh", "-c", 'exec "$@" >&- 2>&-', "sh", *COMMAND)
    assert run_apart(*CHECK.split(), command=closed).status == 0
    assert run_apart("check", command=closed).status == 2


def test_an_ascii_terminal_gets_the_nearest_text_and_an_export_stays_utf8(folder):
    (folder / "wrong.txt").write_text("The café opened in 1937.", encoding="utf-8")
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    assert '"The caf<U+00E9> opened in 1937."' in run_apart(*CHECK.split(), env=ascii_only).out
    assert "“The café opened in 1937.”" in run_apart(*CHECK.split(), "--format=markdown", env=ascii_only).out


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_progress_and_colour(no_colour):
    screen, device = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
    shown = b""
    with subprocess.Popen([*COMMAND, "measure", "run.jsonl"], stdout=device, stderr=device, env=env):
        os.close(device)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"25% Scoring run.jsonl" in shown
    assert (b"\x1b[1m" in shown) == (not no_colour)


def test_a_fault_of_ours_is_one_message_and_never_a_failed_gate(hallu, monkeypatch):
    monkeypatch.setattr("hallu_core.hosts.api.check.check_answer", lambda request: 1 / 0)
    outcome = hallu(CHECK, "--fail-on-flag")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "ZeroDivisionError" in outcome.err
    monkeypatch.setenv("HALLU_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        hallu(CHECK)


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("serve --port 70000", ["--port", "65535"]),
        ("build hallu.html --deep", ["one file"]),
        ("models --from missing", ["missing"]),
    ],
)
def test_bad_set_up(hallu, line, causes):
    hallu(line).assert_refused(*causes)
