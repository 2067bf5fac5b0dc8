"""Installed outside the checkout, from a wheel and from a git URL, the command checks and serves."""

import re
import signal
import subprocess
import sys
import venv
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from support.command import SOURCE, WRONG, run_apart

ROOT = Path(__file__).parent.parent


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a new repository: uncommitted work is in it, and ignored files are not."""
    copy = tmp_path_factory.mktemp("repository")
    run("git", "init", "--quiet", cwd=copy)
    git = ("git", f"--git-dir={copy / '.git'}", f"--work-tree={ROOT}")
    run(*git, "add", "--all", cwd=ROOT)
    settings = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    run(*git, *settings, "commit", "--quiet", "--no-verify", "--message=Working tree", cwd=ROOT)
    run("git", "checkout", "--quiet", "HEAD", "--", ".", cwd=copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, tmp_path_factory):
    """The path of `hallu` in a new environment that has none of the extras."""
    home = tmp_path_factory.mktemp(request.param)
    requirement = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        # By way of the source distribution, as a release is built.
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", home, repository)
        (requirement,) = home.glob("*.whl")
    venv.create(home / "venv", symlinks=True)
    python = home / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement, cwd=home)
    return python.with_name("hallu")


@pytest.fixture
def check(installed, tmp_path):
    (tmp_path / "source.txt").write_text(SOURCE)
    line = ("check", "--answer", "-", "--source", "source.txt")
    return lambda *more: run_apart(*line, *more, command=[installed], stdin=WRONG, cwd=tmp_path)


def test_check(check):
    outcome = check("--fail-on-flag", "--json")
    assert (outcome.status, outcome.values("grounding")["faithfulness"]) == (1, 0.5)
    assert "<style>" in check("--format", "html").out


def test_the_deep_engine_says_which_extra_it_needs(check):
    check("--engine", "deep").assert_refused("deep", "extra")


def test_serve(installed, tmp_path):
    fetch = build_opener(ProxyHandler({})).open
    line = [installed, "serve", "--port", "0"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            page = fetch(address).read().decode()
            assert 'data-testid="score"' in page
            script = re.search(r'<script type="module" src="([^"]+)"', page)[1]
            assert "javascript" in fetch(urljoin(address, script)).headers["Content-Type"]
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    assert list(tmp_path.iterdir()) == []
