"""`hallu measure` and `hallu compare`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.asking import add_asking, tell_failed_calls, with_model
from hallu_core.hosts.cli.output import add_output, check_target, reporting
from hallu_core.hosts.cli.parser import Commands, Parser, add_command, add_engine, given
from hallu_core.hosts.cli.values import input_path, number, numbers, output_path, pair, share, whole
from hallu_core.hosts.files import writing
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.render.csv import PAIRS_HEADER, csv_header, csv_line, pair_line
from hallu_core.report import Result

if TYPE_CHECKING:
    from hallu_core.hosts.api.runs import Scoring
    from hallu_core.measuring.rows.scoring import ScoredRow
    from hallu_core.readers.tables import RowFile

_DEFAULT = MeasureOptions()
_WEIGHTS = ",".join(map(str, _DEFAULT.severity_weights))
#: Each of the options' flags, with its kind of value, its placeholder and its help.
_OPTIONS: tuple[tuple[str, Callable[[str], object], str, str], ...] = (
    ("--by", str, "COLUMN", "also measure each group of this column"),
    ("--wrong-cost", number, "K", f"what a wrong answer loses; a right one earns 1 ({_DEFAULT.wrong_cost})"),
    ("--threshold", share, "T", "a confidence threshold to try out"),
    ("--target-error", share, "ALPHA", f"certify a threshold for this error rate ({_DEFAULT.target_error})"),
    ("--delta", share, "DELTA", f"the chance that the certificate is mistaken ({_DEFAULT.delta})"),
    ("--severity-weights", numbers, "C,M,m", f"of a critical, a major and a minor error ({_WEIGHTS})"),
    ("--set-error", share, "ALPHA", f"how often a conformal set may miss ({_DEFAULT.set_error})"),
    ("--max-set-size", whole, "N", f"abstain when a conformal set is larger ({_DEFAULT.max_set_size})"),
    ("--window", str, "LENGTH", f"for drift: {', '.join(get_args(Window))} (chosen from the dates)"),
    ("--singleton-share", share, "S", "the share of the facts asked about that training showed once"),
    ("--seed", whole, "N", f"for bootstraps and permutation tests ({_DEFAULT.seed})"),
)
#: The limits of the gate, which are all shares.
_LIMITS = (
    ("--max-rate", "R", "exit with 1 above this share of flagged answers, or if no row was scored"),
    ("--max-claim-rate", "R", "the same for the share of flagged claims"),
    ("--min-checked", "SHARE", "exit with 1 if a smaller share of all rows was checked against sources"),
)


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "measure",
        "measure a file of many answers: rates, calibration, where to abstain",
        "hallu measure run.jsonl --by model --output report.html",
        "hallu measure run.csv --map response=bot_reply --rows scored.csv",
        "hallu measure run.jsonl --max-rate 0.2 --min-checked 90% --junit hallu.xml",
    )
    parser.add_argument(
        "file", type=input_path, metavar="FILE", help="CSV, TSV, JSON, JSON Lines or xlsx (- for stdin)"
    )
    _add_scoring(parser)
    parser.add_argument(
        "--rows",
        type=output_path,
        metavar="OUT",
        help="write each scored row: as CSV to OUT.csv, else as JSON Lines",
    )
    group = parser.add_argument_group("gate")
    for flag, placeholder, about in _LIMITS:
        group.add_argument(flag, type=share, metavar=placeholder, help=about)
    group.add_argument(
        "--junit", type=output_path, metavar="OUT.xml", help="write JUnit XML, with a test case for each row"
    )
    group = parser.add_argument_group("methods (defaults in brackets; 5% may stand for 0.05)")
    for flag, kind, placeholder, about in _OPTIONS:
        group.add_argument(flag, type=kind, metavar=placeholder, help=about)
    add_asking(parser, ("judge", "samples"))
    add_output(parser)
    parser.set_defaults(run=_measure)

    parser = add_command(
        commands,
        "compare",
        "compare two runs, row by row",
        "hallu compare before.jsonl after.jsonl",
        "hallu compare before.jsonl after.jsonl --fail-if-worse --rows pairs.jsonl",
    )
    parser.add_argument("file_a", type=input_path, metavar="FILE_A", help="the run to compare against")
    parser.add_argument("file_b", type=input_path, metavar="FILE_B", help="the new run, with the same ids")
    _add_scoring(parser)
    parser.add_argument(
        "--fail-if-worse",
        action="store_true",
        help="exit with 1 if B has more flagged or wrong answers at p < 0.05, lost sources that A had, "
        "or can be compared on under half of A's rows",
    )
    parser.add_argument(
        "--rows",
        type=output_path,
        metavar="OUT",
        help="write each pair of scored rows: as CSV to OUT.csv, else as JSON Lines",
    )
    add_output(parser)
    parser.set_defaults(run=_compare)


def _add_scoring(parser: Parser) -> None:
    add_engine(parser)
    parser.add_argument(
        "--map",
        dest="mapping",
        type=pair,
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help="the column for a field, where the guess is wrong; FIELD= leaves the field out",
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    parser.add_argument(
        "--jobs", type=whole, metavar="N", help="processes to use; by default one for each core"
    )


def _measure(args: Namespace) -> str | None:
    # Imported here so that the other verbs, and --help, start without the checker.
    from hallu_core.hosts.api.asking import asking
    from hallu_core.hosts.api.runs import Output, measure_rows
    from hallu_core.hosts.api.spools import junit_writer

    options = MeasureOptions(**given(args, *(option.name for option in fields(MeasureOptions))))
    check_target("rows", args.rows, [args.file, args.output])
    check_target("junit", args.junit, [args.file, args.output, args.rows])
    writers = ((_row_writer, args.rows), (junit_writer, args.junit))
    outputs: list[Output] = [partial(writer, target) for writer, target in writers if target]

    def measured(scoring: "Scoring", **model: Any) -> Result:
        with asking(**model) as asker:
            return measure_rows(args.file, replace(scoring, asker=asker), options, outputs)

    return _run(args, [args.file], lambda scoring: with_model(args, [args.file], partial(measured, scoring)))


def _compare(args: Namespace) -> str | None:
    from hallu_core.hosts.api.runs import compare_rows

    def compared(scoring: "Scoring") -> Result:
        with _pair_writer(args.rows) if args.rows else nullcontext() as on_pair:
            return compare_rows(args.file_a, args.file_b, scoring, args.fail_if_worse, on_pair=on_pair)

    check_target("rows", args.rows, [args.file_a, args.file_b, args.output])
    return _run(args, [args.file_a, args.file_b], compared)


def _run(args: Namespace, files: Sequence[Path], work: Callable[["Scoring"], Result]) -> str | None:
    """Writes the result, and then what its gate did not see. Returns why the gate failed, if it did."""
    from hallu_core.hosts.api.runs import Scoring

    warnings: list[str] = []
    with reporting(args, files) as write:
        with terminal.progress("Reading the rows") as on_progress:
            scoring = Scoring(args.engine, dict(args.mapping), args.jobs, None, on_progress, sheet=args.sheet)
            result = work(replace(scoring, on_warning=warnings.append))
        write(result)
    tell_failed_calls(result)
    for warning in warnings:
        terminal.say(f"hallu: warning: {warning}")
    return result.failure


@contextmanager
def _row_writer(target: Path, table: "RowFile") -> Iterator["Callable[[ScoredRow], object]"]:
    from hallu_core.measuring.rows.saving import own_headings

    with writing(target, "rows") as file:
        if _is_csv(target):
            file.write(csv_header(own_headings(table)).encode())
            yield lambda scored: file.write(
                csv_line(scored.to_dict(), scored.row, table.extra_columns).encode()
            )
        else:
            yield lambda scored: file.write(_json_line(scored.to_dict()).encode())


@contextmanager
def _pair_writer(target: Path) -> Iterator[Callable[[dict[str, Any]], object]]:
    header, line = (PAIRS_HEADER, pair_line) if _is_csv(target) else ("", _json_line)
    with writing(target, "rows") as file:
        file.write(header.encode())
        yield lambda pair: file.write(line(pair).encode())


def _is_csv(target: Path) -> bool:
    return target.suffix.lower() == ".csv"


def _json_line(line: Mapping[str, Any]) -> str:
    return json.dumps(line, allow_nan=False) + "\n"
