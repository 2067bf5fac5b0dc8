import errno
import json
from pathlib import Path

import pytest

from hallu_core.errors import HalluError
from hallu_core.hosts.site.folder import RECORD, write_folder

FIRST = {"assets/1/app.js": b"one", "index.html": b"first"}
SECOND = {"assets/2/app.js": b"two", "index.html": b"second"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_missing_folders_are_created(tmp_path):
    write_folder(tmp_path / "a" / "b", FIRST)
    assert contents(tmp_path / "a" / "b") == FIRST


def test_a_rebuild_removes_its_old_files_and_keeps_the_owners(tmp_path):
    (tmp_path / ".nojekyll").write_bytes(b"")
    write_folder(tmp_path, FIRST)
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_folder(tmp_path, SECOND)
    assert contents(tmp_path) == {**SECOND, "CNAME": b"mine", ".nojekyll": b""}
    assert not (tmp_path / "assets" / "1").exists()


def test_a_folder_with_other_files_is_refused_untouched(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(HalluError, match="not a Hallu build"):
        write_folder(tmp_path, FIRST)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    assert contents(tmp_path) == {"index.html": b"mine"}


@pytest.mark.parametrize(("target", "message"), [("notes", "is a file"), ("notes/site", "is a file, not a")])
def test_a_file_in_the_way_is_refused(tmp_path, target, message):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(HalluError, match=message):
        write_folder(tmp_path / target, FIRST)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "full"), HalluError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_build_that_stops_leaves_the_earlier_one_whole(tmp_path, monkeypatch, fault, raised):
    write_folder(tmp_path, FIRST)
    write_bytes = Path.write_bytes

    def failing(path, data):
        if path.name == "index.html":
            raise fault
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(raised):
        write_folder(tmp_path, SECOND)
    assert contents(tmp_path) == FIRST


def test_a_record_cannot_remove_files_outside_its_folder(tmp_path):
    write_folder(tmp_path / "site", FIRST)
    (tmp_path / "thesis").write_bytes(b"mine")
    (tmp_path / "site" / RECORD).write_text(json.dumps({"schema": 1, "files": ["../thesis"]}))
    write_folder(tmp_path / "site", SECOND)
    assert (tmp_path / "thesis").exists()


def test_a_damaged_record_is_refused(tmp_path):
    (tmp_path / RECORD).write_text("[")
    with pytest.raises(HalluError, match="damaged"):
        write_folder(tmp_path, FIRST)
