"""A program as the user's model: the prompt on its standard input, the reply on its standard output."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_REPLY_CHARS

_COMPLAINT_BYTES = 1000


class CommandFailed(Exception):
    """Its message is a whole sentence."""


@dataclass(frozen=True, slots=True)
class Command:
    """No shell runs it, and no text of the user's goes into its arguments."""

    arguments: tuple[str, ...]
    timeout: float | None = None

    @classmethod
    def parse(cls, line: str) -> "Command":
        try:
            # On Windows a backslash parts folders, and escapes nothing.
            arguments = tuple(shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line))
        except ValueError as error:
            raise HalluError(f"The command cannot be split into words: {error}.", "ask_command") from None
        if not arguments or shutil.which(arguments[0]) is None:
            program = arguments[0] if arguments else ""
            raise HalluError(
                f"“{program}” is not a program that can be run. Check its path. No shell is used, so put "
                "pipes and variables in a script.",
                "ask_command",
            )
        return cls(arguments)

    def __call__(self, prompt: str) -> str:
        late = threading.Event()
        pipe = subprocess.PIPE
        with (
            tempfile.TemporaryFile() as complaints,
            # In a session of its own, so that whatever it starts can be stopped with it.
            subprocess.Popen(
                self.arguments, stdin=pipe, stdout=pipe, stderr=complaints, start_new_session=True
            ) as process,
        ):
            assert process.stdin and process.stdout

            def give_up() -> None:
                late.set()
                _stop(process)

            timer = threading.Timer(self.timeout or threading.TIMEOUT_MAX, give_up)
            try:
                timer.start()
                threading.Thread(target=_feed, args=(process.stdin, prompt), daemon=True).start()
                # Not `communicate`, which would hold all that a runaway program writes.
                reply = process.stdout.read(MAX_REPLY_CHARS + 1)
                if len(reply) > MAX_REPLY_CHARS:
                    raise CommandFailed(
                        f"The command wrote more than the limit of {MAX_REPLY_CHARS:,} bytes."
                    )
                status = process.wait()
            except BaseException:
                _stop(process)
                raise
            finally:
                timer.cancel()
            if late.is_set():
                raise TimeoutError
            if status:
                raise CommandFailed(f"The command ended with status {status}{_last_line(complaints)}.")
        return reply.decode("utf-8", "replace")


def _feed(stream: IO[bytes], prompt: str) -> None:
    # A program may end without reading. Its status and its reply say whether that was a fault.
    with suppress(OSError, ValueError), stream:
        stream.write(prompt.encode("utf-8", "replace"))


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _last_line(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _COMPLAINT_BYTES, 0))
    lines = file.read().decode("utf-8", "replace").strip().splitlines()
    return f" ({lines[-1]})" if lines else ""
