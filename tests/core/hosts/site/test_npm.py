import json
import sys

import pytest

from hallu_core.errors import HalluError
from hallu_core.hosts.cache import cache_folder
from hallu_core.hosts.site.build import build
from hallu_core.hosts.site.npm import NODE, runtime_packages

posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty cache, and the only folder on PATH."""
    monkeypatch.setenv("HALLU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "bin").mkdir()
    return tmp_path / "bin"


def fake_npm(programs, script):
    (programs / "npm").write_text(f"#!/bin/sh\n{script}\n")
    (programs / "npm").chmod(0o755)


@pytest.mark.parametrize("name", ["site", "hallu.html"])
def test_a_missing_npm_is_explained_and_nothing_is_written(programs, tmp_path, name):
    with pytest.raises(HalluError, match=r"needs npm.*Install Node\.js"):
        build(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["bin"]


@posix
def test_a_failed_install_is_explained_and_not_taken_for_a_good_one(programs):
    fake_npm(programs, "/bin/mkdir node_modules; echo 'npm error ECONNREFUSED' >&2; exit 1")
    with pytest.raises(HalluError, match=r"(?s)Check the network.*ECONNREFUSED"):
        runtime_packages()
    assert not list(cache_folder().rglob("node_modules"))


@posix
def test_npm_is_needed_only_once(programs):
    fake_npm(programs, "/bin/mkdir node_modules")
    first = runtime_packages()
    (programs / "npm").unlink()
    assert runtime_packages() == first
    assert first.is_relative_to(programs.parent / "cache")


def test_one_file_cannot_be_deep(tmp_path):
    with pytest.raises(HalluError, match="one file"):
        build(tmp_path / "hallu.html", deep=True)


@pytest.mark.parametrize("folder", [NODE, NODE / "deep", NODE / "pdf"])
def test_every_package_is_pinned_by_hash_and_has_no_address(folder):
    packages = json.loads((folder / "package-lock.json").read_text())["packages"]
    assert (
        packages.pop("")["dependencies"] == json.loads((folder / "package.json").read_text())["dependencies"]
    )
    assert all("integrity" in package and "resolved" not in package for package in packages.values())
