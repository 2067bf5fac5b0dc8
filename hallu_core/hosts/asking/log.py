"""Replies kept in a file as they come, so that a broken run resumes where it stopped.

Each line is `{"hallu_reply": 1, "key": ..., "reply": ...}`. The key is a digest, so prompts are not stored.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hallu_core.errors import HalluError
from hallu_core.hosts.files import file_error

VERSION = 1
_OPENING = f'{{"hallu_reply": {VERSION},'.encode()


class ReplyLog:
    """Without a file, replies last as long as the run."""

    def __init__(self, file: BinaryIO | None = None) -> None:
        self._file = file
        self.replies: dict[str, str] = {}

    def keep(self, key: str, reply: str) -> None:
        self.replies[key] = reply
        if self._file:
            line = json.dumps({"hallu_reply": VERSION, "key": key, "reply": reply}) + "\n"
            with _explained(self._file.name):
                self._file.write(line.encode())


@contextmanager
def opened_log(path: Path | None) -> Iterator[ReplyLog]:
    if path is None:
        yield ReplyLog()
        return
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # A reply may quote the sources, so only its owner can read it. Unbuffered, a line is one write.
        file = open(path, "a+b", 0, opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    with file:
        log = ReplyLog(file)
        with _explained(path):
            file.seek(0)
            opening = file.read(len(_OPENING))
            if not _OPENING.startswith(opening.partition(b"\n")[0]) or opening.startswith(b"\n"):
                raise HalluError(
                    f"“{path}” is not a file of kept replies that this version can read. Name a new file.",
                    "ask_log",
                )
            written = opening + file.read()
            if written and not written.endswith(b"\n"):
                file.write(b"\n")
        for line in written.splitlines():
            # A line that was cut off, or damaged since, only means that its prompt is asked again.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if isinstance(entry["reply"], str):
                    log.replies[entry["key"]] = entry["reply"]
        yield log


@contextmanager
def _explained(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error("keep replies in", path, error, "ask_log") from None
