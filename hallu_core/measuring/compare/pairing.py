"""Which row of one run belongs to which row of another. No pair is guessed, and every other row is listed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from hallu_core.errors import HalluError
from hallu_core.measuring.reports.accounting import OUTCOMES
from hallu_core.measuring.reports.shares import counted, excerpt
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Column, Report, Table
from hallu_core.trace import Trace


class Unpaired(NamedTuple):
    run: str
    number: int
    id: str
    why: str


class Pairing(NamedTuple):
    #: Row numbers in run A and in run B.
    pairs: list[tuple[int, int]]
    unpaired: list[Unpaired]
    #: What the rows were paired by.
    key: str
    warnings: tuple[str, ...]


def pair_rows(a: Tally, b: Tally) -> Pairing:
    """By id. A file without ids has its row numbers for ids, and then the questions are the better guide."""
    ids_a, ids_b = list(a.ids), list(b.ids)
    pairs, key, keys = _match(ids_a, ids_b), "id", (list[Hashable](ids_a), list[Hashable](ids_b))
    warnings = []
    numbered, asked = (_numbered(ids_a), _numbered(ids_b)), any(a.questions) and any(b.questions)
    if any(numbered):
        by_question = _match(a.questions, b.questions) if asked else []
        if len(by_question) > len(pairs) - _differing(a, b, pairs):
            pairs, key, keys = by_question, "question", (list(a.questions), list(b.questions))
            warnings.append("A file has no ids but its row numbers, so rows were paired by their question.")
        elif all(numbered) and not asked:
            warnings.append(
                "The ids are just the row numbers, so the rows must be in the same order in both."
            )
    if not pairs:
        raise HalluError(_why_no_pairs(ids_a, ids_b), "id")
    if differing := _differing(a, b, pairs):
        warnings.append(
            f"The question differs between the runs in {counted(differing, 'pair')}: check the ids."
        )
    unpaired = [
        *_left_over("A", ids_a, keys[0], keys[1], {number for number, _ in pairs}, key),
        *_left_over("B", ids_b, keys[1], keys[0], {number for _, number in pairs}, key),
    ]
    return Pairing(pairs, unpaired, key, tuple(warnings))


def _match(keys_a: Sequence[Hashable], keys_b: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The rows whose key stands exactly once in each run."""
    in_a, in_b = Counter(keys_a), Counter(keys_b)
    numbers = {key: number for number, key in enumerate(keys_b, 1)}
    return [(n, numbers[key]) for n, key in enumerate(keys_a, 1) if key and in_a[key] == in_b[key] == 1]


def _numbered(ids: Sequence[str]) -> bool:
    return all(id == str(number) for number, id in enumerate(ids, 1))


def _differing(a: Tally, b: Tally, pairs: Sequence[tuple[int, int]]) -> int:
    questions = ((a.questions[one - 1], b.questions[other - 1]) for one, other in pairs)
    return sum(bool(one and other and one != other) for one, other in questions)


def _left_over(
    run: str,
    ids: Sequence[str],
    own: Sequence[Hashable],
    others: Sequence[Hashable],
    paired: set[int],
    key: str,
) -> list[Unpaired]:
    here, there = Counter(own), Counter(others)

    def why(value: Hashable) -> str:
        if not value:
            return f"It has no {key}"
        if not there[value]:
            return f"Its {key} is not in the other run"
        return f"Its {key} repeats in {'this' if here[value] > 1 else 'the other'} run"

    return [Unpaired(run, n, ids[n - 1], why(value)) for n, value in enumerate(own, 1) if n not in paired]


def _why_no_pairs(ids_a: Sequence[str], ids_b: Sequence[str]) -> str:
    if not ids_a or not ids_b:
        return f"Run {'B' if ids_a else 'A'} has no rows. Choose two files of answers to the same questions."
    if shared := next(filter(set(ids_b).__contains__, ids_a), None):
        return (
            f"Every id that the runs share, such as “{excerpt(shared, 40)}”, repeats within a run, so no "
            "rows can be paired. Give each question one row in each file, or map a column that is unique "
            "to the id."
        )
    return (
        f"The runs have no id in common: A starts with “{excerpt(ids_a[0], 40)}” and B with "
        f"“{excerpt(ids_b[0], 40)}”. Give the same question the same id in both files, or map id to a "
        "column that they share, such as the question."
    )


def pairing_report(a: Tally, b: Tally, pairing: Pairing) -> Report:
    trace = Trace()
    paired = trace.count("paired", "Paired rows", len(pairing.pairs))
    for run, tally in (("a", a), ("b", b)):
        rows = trace.count(f"rows_{run}", f"Rows in run {run.upper()}", len(tally))
        trace.subtract(f"unmatched_{run}", f"Unmatched in run {run.upper()}", rows, paired, "count")
    where = (Column("Run"), Column("Row", "count"), Column("Id"))
    bad = [(run, *row) for run, tally in (("A", a), ("B", b)) for row in tally.bad_rows]
    outcomes: tuple[tuple[Cell, ...], ...] = tuple(
        (run, len(tally), *map(tally.count, OUTCOMES)) for run, tally in (("A", a), ("B", b))
    )
    counts = (Column(name, "count") for name in ("Rows", *OUTCOMES.values()))
    errors = a.count("error") + b.count("error")
    cut = (
        f"{len(bad):,} of {errors:,}. The export of scored rows has them all." if len(bad) < errors else None
    )
    tables = (
        Table("outcomes", "What became of each run’s rows", (Column("Run"), *counts), outcomes),
        Table("unmatched", "Rows without a partner", (*where, Column("Why")), tuple(pairing.unpaired)),
        Table(
            "bad_rows",
            "Rows that could not be scored",
            (*where, Column("Place"), Column("Cause")),
            tuple(bad),
            cut,
        ),
    )
    return Report(
        "pairing",
        "Rows",
        "measured",
        f"{counted(len(pairing.pairs), 'row')} paired by {pairing.key}, of {len(a):,} in run A and "
        f"{len(b):,} in run B.",
        trace.steps,
        ("paired", "rows_a", "rows_b", "unmatched_a", "unmatched_b"),
        tone="caution" if pairing.unpaired or bad else "neutral",
        tables=tuple(table for table in tables if table.rows),
    )
