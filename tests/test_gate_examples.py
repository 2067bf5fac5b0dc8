"""The manual's GitHub Actions job and pytest example pass a sound run and stop a bad one."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from support.command import RIGHT, WRONG, json_lines, rows_of

PAGE = (Path(__file__).parent.parent / "docs" / "gates.md").read_text(encoding="utf-8")
SOUND = rows_of(*[RIGHT] * 10)
RUNS = pytest.mark.parametrize(
    ("rows", "status"),
    [(SOUND, 0), (SOUND[:2] + rows_of(*[WRONG] * 10, sources=[])[2:], 1)],
    ids=["a sound run", "a run that lost its sources"],
)


def example(language):
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    return code


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "baseline.jsonl").write_text(json_lines(SOUND))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@RUNS
def test_the_job(rows, status):
    Path("evaluate.py").write_text(f"print({json_lines(rows)!r})")
    (job,) = yaml.safe_load(example("yaml"))["jobs"].values()
    # tests/test_install.py covers the first, which installs from a git address.
    _, *scripts = (step["run"] for step in job["steps"] if "run" in step)
    assert [subprocess.run(["bash", "-ec", script]).returncode for script in scripts] == [0, status, status]
    assert Path("summary.md").read_text().count("# Gate") == 2
    kept = Path(job["steps"][-1]["with"]["path"])
    assert len(ElementTree.parse(kept / "hallu.xml").findall(".//testcase")) == 10
    assert len((kept / "pairs.csv").read_text().splitlines()) == 11


@RUNS
def test_the_pytest_example(rows, status):
    Path("run.jsonl").write_text(json_lines(rows))
    Path("test_answers.py").write_text(example("python"))
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True, env=alone)
    assert done.returncode == status
    assert ("2 failed" if status else "2 passed") in done.stdout
    assert ("lost sources: 8 of the 10" in done.stdout) == bool(status)
