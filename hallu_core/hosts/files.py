"""Reading and writing the user's files, with errors that name the cause and the fix.

An output is written beside its target and renamed over it when complete, so a failed or interrupted run
leaves the old file as it was. Pipes and devices cannot be renamed over, and are written directly.
"""

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from hallu_core.errors import HalluError

STDIN, STDOUT, STDERR = 0, 1, 2
#: These name the standard streams on every system, whether or not it has such files.
STANDARD_INPUT, STANDARD_OUTPUT = Path("/dev/stdin"), Path("/dev/stdout")

_FIXES = {
    errno.ENOENT: "there is no such file or folder. Check the path.",
    errno.ENOTDIR: "part of its path is a file, not a folder. Check the path.",
    errno.EEXIST: "part of its path is a file, not a folder. Check the path.",
    errno.EISDIR: "it is a folder. Name a file.",
    errno.EACCES: "permission is denied. Change its permissions, or choose another path.",
    errno.EROFS: "the disk is read-only. Choose another path.",
    errno.ENOSPC: "the disk is full. Free some space, or choose another path.",
}


def file_error(verb: str, path: Path | str, error: OSError, field: str | None = None) -> HalluError:
    """The message for a file that could not be read or written."""
    fix = _FIXES.get(error.errno or 0, f"{error.strerror or error}. Check the path.")
    return HalluError(f"Cannot {verb} “{path}”: {fix}", field)


def open_input(path: Path, field: str | None = None) -> BufferedReader:
    try:
        return os.fdopen(os.dup(STDIN), "rb") if path == STANDARD_INPUT else path.open("rb")
    except OSError as error:
        raise file_error("read", path, error, field) from None


def is_stream(path: Path, descriptor: int) -> bool:
    """Whether a path, such as /dev/stdout, names a stream that this process already has open."""
    if path == STANDARD_OUTPUT:
        return descriptor == STDOUT
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


@contextmanager
def replacing(path: Path, field: str | None = None) -> Iterator[Path]:
    """Yields a new, empty file, which takes the place of `path` if the block succeeds.

    Missing folders are created. A target that cannot be written is refused before the block runs.
    """
    # Through a symbolic link, the file that it points to is replaced and the link stays.
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".hallu-{secrets.token_hex(6)}.part")
    with _explained(path, field):
        mode = _mode(target)
        if mode is not None and stat.S_ISDIR(mode):
            raise IsADirectoryError(errno.EISDIR, "is a directory")
        if mode is not None and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "permission denied")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
    try:
        if mode is not None:
            # Before any text is in it: a private file must not be readable by others even for a while.
            draft.chmod(stat.S_IMODE(mode))
        yield draft
        with _explained(path, field):
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, field: str | None = None) -> Iterator[BinaryIO]:
    """Opens an output for streaming. A file appears whole when the block succeeds, or not at all."""
    with _explained(path, field):
        stream = _open_stream(path)
        if stream is not None:
            with stream:
                yield stream
        else:
            with replacing(path, field) as draft, draft.open("wb") as file:
                yield file


def write_file(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


def _open_stream(path: Path) -> BinaryIO | None:
    for descriptor in (STDOUT, STDERR):
        if is_stream(path, descriptor):
            # Opening it by name would start again at the top of a file that the shell redirected it to.
            return os.fdopen(os.dup(descriptor), "wb")
    mode = _mode(path)
    return None if mode is None or stat.S_ISREG(mode) or stat.S_ISDIR(mode) else path.open("wb")


def _mode(path: Path) -> int | None:
    """None if nothing is there. `Path.exists` would also say so of a name that can never be written."""
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


@contextmanager
def _explained(path: Path, field: str | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error("write", path, error, field) from None
