"""Where a result goes and in which format. Every destination is checked before the work begins."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import get_args

from hallu_core.errors import HalluError
from hallu_core.hosts.api.export import Format, export
from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.parser import Parser
from hallu_core.hosts.cli.values import output_path
from hallu_core.hosts.files import STANDARD_INPUT, STANDARD_OUTPUT, STDOUT, is_stream, writing
from hallu_core.render.text import to_text
from hallu_core.report import Result

_SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".wiki": "wikitext",
    ".wikitext": "wikitext",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
}
#: Endings that promise a format which is not written. A file so named would not open.
_OTHER_FORMATS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".tsv", ".parquet", ".gz", ".zip")
_ENDINGS = {"rows": ".jsonl or .csv", "junit": ".xml"}


def add_output(parser: Parser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--prove", action="store_true", help="show every claim and every step")
    formats = group.add_mutually_exclusive_group()
    formats.add_argument(
        "--json", dest="format", action="store_const", const="json", help="print one JSON object"
    )
    formats.add_argument(
        "--format", choices=get_args(Format), help="by default text, or what the name of --output implies"
    )
    group.add_argument("--output", type=output_path, metavar="FILE", help="write the result to this file")


def check_target(field: str, target: Path | None, others: Iterable[Path | None]) -> None:
    """Refuses an output that has a misleading name, or would replace another file of the same run."""
    if target is None or target == STANDARD_OUTPUT:
        return
    if target.suffix.lower() in _OTHER_FORMATS:
        endings = _ENDINGS.get(field, ".html, .md, .wiki, .json or .txt")
        raise HalluError(f"Hallu does not write {target.suffix} files. End the name in {endings}.", field)
    for other in filter(None, others):
        if _same_file(target, other):
            raise HalluError(f"This run already uses “{target}”. Name another file to write to.", field)


@contextmanager
def reporting(args: Namespace, inputs: Sequence[Path | None]) -> Iterator[Callable[[Result], object]]:
    """Yields the function that writes the result."""
    if inputs.count(STANDARD_INPUT) > 1:
        raise HalluError(
            "Standard input can be read only once. Give “-” for one input, and files for the rest."
        )
    target: Path | None = args.output
    if target is None or is_stream(target, STDOUT):
        yield lambda result: _print(result, args)
        return
    check_target("output", target, inputs)
    format = args.format or _SUFFIXES.get(target.suffix.lower(), "text")
    with writing(target, "output") as file:
        yield lambda result: file.write(_written(result, format, args.prove).encode())


def _written(result: Result, format: Format, prove: bool) -> str:
    return (
        to_text(result, prove) if format == "text" else export(result, format, date=date.today().isoformat())
    )


def _print(result: Result, args: Namespace) -> None:
    others = filter(None, (getattr(args, name, None) for name in _ENDINGS))
    if args.format is None and any(is_stream(other, STDOUT) for other in others):
        # Whatever reads the rows should get nothing else.
        terminal.show_aside(to_text(result, args.prove))
    elif args.format in (None, "text"):
        terminal.show(to_text(result, args.prove, terminal.has_colour(), terminal.width()))
    else:
        terminal.show(_written(result, args.format, args.prove), utf8=True)


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second) and first.is_file()
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)
