"""Writing to the terminal, whatever its encoding and whether or not it is one."""

import codecs
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from hallu_core.hosts.api.arguments import OnProgress
from hallu_core.hosts.files import STDOUT, file_error
from hallu_core.render.controls import one_line

#: Longer lines are hard to read.
WIDEST = 100
_NARROWEST = 40
_SECONDS_BETWEEN_DRAWS = 0.1
_CLEAR_LINE = "\r\x1b[K"
_ASCII = dict(zip("“”‘’−–—×÷⟨⟩", "\"\"''---x/<>", strict=True)) | {"…": "...", "≥": ">=", "≤": "<="}


def replace_closed_streams() -> None:
    """A stream that the caller closed, as with `2>&-`, is None to Python."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115 (it lasts as long as the process)


def width() -> int:
    if not sys.stdout.isatty():
        return WIDEST
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, WIDEST))


def has_colour() -> bool:
    return _is_capable(sys.stdout) and not os.environ.get("NO_COLOR")


def show(text: str, utf8: bool = False) -> None:
    """Writes to standard output. With `utf8`, a pipe or a file gets UTF-8 whatever the locale."""
    encoding = "utf-8" if utf8 and not sys.stdout.isatty() else sys.stdout.encoding
    try:
        sys.stdout.buffer.write(text.encode(encoding, "hallu-nearest"))
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        discard_output()
        raise file_error("write", "standard output", error) from None


def show_aside(text: str) -> None:
    """Writes to standard error. If that is closed, the exit status is all that can be said."""
    with suppress(OSError):
        sys.stderr.buffer.write(text.encode(sys.stderr.encoding, "hallu-nearest"))
        sys.stderr.flush()


def say(message: str) -> None:
    """One line on standard error. A message may quote a file's name or its text."""
    show_aside(one_line(message) + "\n")


def discard_output() -> None:
    """Python flushes standard output as it exits, and would report a failed write a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)


@contextmanager
def progress(first: str) -> Iterator[OnProgress | None]:
    """A line on standard error that is redrawn and finally wiped, or None if that is no terminal."""
    if not _is_capable(sys.stderr):
        yield None
        return
    drawn_at, drawn_label = 0.0, ""

    def draw(label: str, done: float | None) -> None:
        nonlocal drawn_at, drawn_label
        if label != drawn_label or time.monotonic() - drawn_at >= _SECONDS_BETWEEN_DRAWS:
            drawn_at, drawn_label = time.monotonic(), label
            line = one_line(label if done is None else f"{done:.0%} {label}")
            show_aside(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])

    try:
        draw(first, None)
        yield draw
    finally:
        show_aside(_CLEAR_LINE)


def _is_capable(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """Punctuation that an encoding lacks becomes ASCII, and any other character its code."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_ASCII.get(char, f"<U+{ord(char):04X}>") for char in missing), error.end


codecs.register_error("hallu-nearest", _nearest)
