"""The `hallu` command: reads the arguments, runs one verb, and turns whatever happens into an exit status."""

import os
import signal
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hallu_core.errors import HalluError
from hallu_core.hosts.cli import check, estimate, measure, site
from hallu_core.hosts.cli.parser import Parser
from hallu_core.hosts.cli.terminal import discard_output, replace_closed_streams, say
from hallu_core.version import __version__

DONE, GATE_FAILED, BAD_INPUT = 0, 1, 2
#: As a shell reports a command that a signal ended: 128 and the signal's number.
SIGNALLED, INTERRUPTED, PIPE_CLOSED = 128, 130, 141

_EXAMPLES = """\
examples:
  hallu estimate design --task factual --model mid --grounding web --verification human
  hallu check --answer answer.txt --source report.pdf
  hallu measure run.jsonl --max-rate 0.2
  hallu serve

exit status: 0 done, 1 a gate failed, 2 bad input or usage
"""

#: The flags whose names differ from the fields that errors carry.
_FLAGS = {"sources": "--source", "samples": "--sample", "overrules": "--overrule"}


class _Terminated(KeyboardInterrupt):
    """A signal, by its number, raised like Ctrl-C so that the same clean-up runs."""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status. No traceback is shown unless HALLU_DEBUG is set."""
    replace_closed_streams()
    args = Namespace()
    try:
        with _termination_raised():
            args = build_parser().parse_args(argv)
            # A verb returns why its gate failed, if it has one and it did.
            failure: str | None = args.run(args)
    except HalluError as error:
        return _stop(_explain(error, args), BAD_INPUT)
    except KeyboardInterrupt as stop:
        status = SIGNALLED + stop.args[0] if isinstance(stop, _Terminated) else INTERRUPTED
        return _stop("Stopped before the end.", status)
    except BrokenPipeError:
        discard_output()
        return PIPE_CLOSED
    except MemoryError:
        return _stop("There is not enough memory for this input. Split it, or free some memory.", BAD_INPUT)
    except Exception as error:
        if os.environ.get("HALLU_DEBUG"):
            raise
        # Python's own status for this is 1, which a pipeline would read as a failed gate.
        advice = "Run it again with HALLU_DEBUG=1 set, and report what that prints."
        return _stop(f"Stopped by an unexpected fault ({type(error).__name__}: {error}). {advice}", BAD_INPUT)
    return _stop(failure, GATE_FAILED) if failure else DONE


def build_parser() -> Parser:
    parser = Parser(
        prog="hallu",
        description="How far to trust a language model's output. Nothing leaves this machine.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"hallu {__version__}")
    commands = parser.add_subparsers(title="commands", required=True)
    for verb in (estimate, check, measure, site):
        verb.add_commands(commands)
    return parser


def _stop(message: str, status: int) -> int:
    say(f"hallu: {message}")
    return status


def _explain(error: HalluError, args: Namespace) -> str:
    """The core's messages also serve the page, so the flag at fault is added here."""
    if error.field is None or error.field not in args:
        return str(error)
    if error.field == "mapping":
        return f"{error} To map, pass --map FIELD=COLUMN."
    return f"{_FLAGS.get(error.field, '--' + error.field.replace('_', '-'))}: {error}"


@contextmanager
def _termination_raised() -> Iterator[None]:
    """For SIGTERM, and SIGHUP from a closed terminal. One that is ignored, as under nohup, stays ignored."""
    ending = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    previous = {each: was for each in ending if (was := signal.getsignal(each)) != signal.SIG_IGN}

    def terminate(number: int, _: object) -> None:
        # A closing terminal sends SIGHUP twice, and the second must not cut the clean-up short.
        for each in previous:
            signal.signal(each, signal.SIG_IGN)
        raise _Terminated(number)

    for each in previous:
        signal.signal(each, terminate)
    try:
        yield
    finally:
        for each, was in previous.items():
            signal.signal(each, was)
