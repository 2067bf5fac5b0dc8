"""`hallu measure` and `hallu compare`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import hallu_core
from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.output import add_output, check_target, reporting
from hallu_core.hosts.cli.parser import Commands, Parser, add_command, add_engine, given
from hallu_core.hosts.cli.values import input_path, number, numbers, output_path, pair, share, whole
from hallu_core.hosts.files import writing
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.render.csv import CSV_HEADER, csv_line

if TYPE_CHECKING:
    from hallu_core.measuring.rows.scoring import ScoredRow

_DEFAULT = MeasureOptions()
_WEIGHTS = ",".join(map(str, _DEFAULT.severity_weights))
#: Each of the options' flags, with its kind of value, its placeholder and its help.
_OPTIONS: tuple[tuple[str, Callable[[str], object], str, str], ...] = (
    ("--by", str, "COLUMN", "also measure each group of this column"),
    ("--max-rate", share, "R", "exit with 1 above this hallucination rate, or if no row was scored"),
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


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "measure",
        "measure a file of many answers: rates, calibration, where to abstain",
        "hallu measure run.jsonl --by model --output report.html",
        "hallu measure run.csv --map response=bot_reply --rows scored.csv",
        "hallu measure run.jsonl --max-rate 0.2",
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
    group = parser.add_argument_group("methods (defaults in brackets; 5% may stand for 0.05)")
    for flag, kind, placeholder, about in _OPTIONS:
        group.add_argument(flag, type=kind, metavar=placeholder, help=about)
    add_output(parser)
    parser.set_defaults(run=_measure)

    parser = add_command(
        commands, "compare", "compare two runs, row by row", "hallu compare before.jsonl after.jsonl"
    )
    parser.add_argument("file_a", type=input_path, metavar="FILE_A", help="the run to compare against")
    parser.add_argument("file_b", type=input_path, metavar="FILE_B", help="the new run, with the same ids")
    _add_scoring(parser)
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
    parser.add_argument(
        "--jobs", type=whole, metavar="N", help="processes to use; by default one for each core"
    )


def _measure(args: Namespace) -> str | None:
    # Imported here so that the other verbs, and --help, start without the checker.
    from hallu_core.hosts.api.runs import Scoring, measure_rows
    from hallu_core.measuring.gates.limits import gate_failed

    options = MeasureOptions(**given(args, *(option.name for option in fields(MeasureOptions))))
    check_target("rows", args.rows, [args.file, args.output])
    with reporting(args, [args.file]) as write:
        with _row_writer(args.rows) as on_scored, terminal.progress("Reading the rows") as on_progress:
            scoring = Scoring(args.engine, dict(args.mapping), args.jobs, None, on_progress)
            result = measure_rows(args.file, scoring, options, on_scored)
        write(result)
    return result["gate"].summary if gate_failed(result) else None


def _compare(args: Namespace) -> None:
    with reporting(args, [args.file_a, args.file_b]) as write:
        with terminal.progress("Reading the rows") as on_progress:
            result = hallu_core.compare(
                args.file_a,
                args.file_b,
                engine=args.engine,
                mapping=dict(args.mapping),
                jobs=args.jobs,
                on_progress=on_progress,
            )
        write(result)


@contextmanager
def _row_writer(target: Path | None) -> Iterator["Callable[[ScoredRow], object] | None"]:
    if target is None:
        yield None
        return
    with writing(target, "rows") as file:
        if target.suffix.lower() == ".csv":
            file.write(CSV_HEADER.encode())
            yield lambda scored: file.write(csv_line(scored.to_dict(), scored.row).encode())
        else:
            yield lambda scored: file.write(json.dumps(scored.to_dict(), allow_nan=False).encode() + b"\n")
