import os
import stat
import threading

import pytest

from hallu_core.errors import HalluError
from hallu_core.hosts.files import open_input, write_file, writing


def test_a_file_appears_only_when_it_is_complete(tmp_path):
    target = tmp_path / "new" / "folders" / "out.txt"
    with writing(target) as file:
        file.write(b"whole")
        assert not target.exists()
    assert target.read_bytes() == b"whole"
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, HalluError])
def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path, stop):
    target = tmp_path / "out.txt"
    target.write_bytes(b"good")
    with pytest.raises(stop), writing(target) as file:
        file.write(b"half")
        raise stop("stopped")
    assert target.read_bytes() == b"good"
    assert list(tmp_path.iterdir()) == [target]


def test_a_private_file_stays_private_throughout(tmp_path):
    target = tmp_path / "out.txt"
    target.touch(mode=0o600)
    with writing(target) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_a_link_stays_a_link(tmp_path):
    link = tmp_path / "latest.txt"
    link.symlink_to("run.txt")
    write_file(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "run.txt").read_bytes() == b"new"


def test_a_named_pipe_is_written_through(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_file(pipe, b"rows")
    reader.join(10)
    assert received == [b"rows"]
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "it is a folder"), ("file/out.txt", "is a file, not a folder"), ("x" * 300, "too long")],
)
def test_a_bad_target_is_refused_before_any_work(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(HalluError, match=cause) as caught, writing(tmp_path / name, "output"):
        pytest.fail("the work began")
    assert caught.value.field == "output"


@pytest.mark.parametrize(("name", "cause"), [("missing.txt", "no such file"), (".", "it is a folder")])
def test_a_bad_input_names_its_cause(tmp_path, name, cause):
    with pytest.raises(HalluError, match=cause):
        open_input(tmp_path / name)
