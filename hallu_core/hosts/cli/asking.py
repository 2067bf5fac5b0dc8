"""`--ask-command` and its options, for `check` and `measure`."""

import hashlib
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from hallu_core.hosts.cache import cache_folder
from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.output import check_target
from hallu_core.hosts.cli.parser import Parser, given
from hallu_core.hosts.cli.values import number, path, whole
from hallu_core.report import Result


def add_asking(parser: Parser, tasks: Sequence[str]) -> None:
    group = parser.add_argument_group("your own model")
    group.add_argument(
        "--ask-command",
        metavar="COMMAND",
        help="a program that reads a prompt on stdin and writes the reply on stdout; no shell is used",
    )
    group.add_argument(
        "--ask-for",
        nargs="+",
        action="extend",
        choices=tasks,
        help="what to ask it for; by default to judge where there are sources, and the rest where not",
    )
    group.add_argument("--ask-samples", type=whole, metavar="N", help="how many samples to draw")
    group.add_argument("--ask-timeout", type=number, metavar="SECONDS", help="the longest wait for one reply")
    group.add_argument(
        "--ask-log",
        type=path,
        metavar="FILE",
        help="keep the replies here for good; by default they are kept only until the run has succeeded",
    )


def with_model(args: Namespace, inputs: Iterable[Path | None], verb: Callable[..., Result]) -> Result:
    """Calls `verb` with the API's `ask` arguments. The same command line resumes a run that broke."""
    options: dict[str, Any] = given(args, "ask_for", "ask_samples", "ask_timeout", "ask_log")
    if args.ask_command is None:
        return verb(**options)
    from hallu_core.hosts.asking.command import Command

    files = list(inputs)
    outputs = [getattr(args, name, None) for name in ("output", "rows", "junit")]
    check_target("ask_log", args.ask_log, [*files, *outputs])
    run = hashlib.sha256(ascii((Path.cwd(), args.ask_command, files)).encode()).hexdigest()[:16]
    own_log = cache_folder() / "replies" / f"{run}.jsonl"
    try:
        result = verb(**{"ask": Command.parse(args.ask_command), "ask_log": own_log, **options})
        if args.ask_log is None and not result["calls"].values["failed"]:
            own_log.unlink(missing_ok=True)
    finally:
        if own_log.is_file() and not own_log.stat().st_size:
            own_log.unlink(missing_ok=True)
    return result


def tell_failed_calls(result: Result) -> None:
    calls = result.reports.get("calls")
    if calls and (failed := calls.values["failed"]):
        terminal.say(f"hallu: Prompts with no usable reply: {failed:,.0f}. Run it again to retry only those.")
