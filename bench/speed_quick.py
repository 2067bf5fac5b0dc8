"""The quick engine's speed in CPU time on one core, and whether time grows in proportion to the input.

Exits with status 1 if four times the input takes more than eight times as long.
"""

import random
import sys
import time
from collections.abc import Callable
from functools import partial

from labelled import Record, load_tasks, parser

import hallu_core
from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.documents import Document

_PAGE = 3000
_WORST_GROWTH = 8
#: Each is repeated to fill an answer and a source.
AWKWARD = (
    "a", " ", "\n", ".", "1", "1,", "1.", "1 ", "1-", "$", "(", "[1]", "[", '"', "“", "'a ", "*", "_", "- ",
    "|", "|-", "a. ", "A ", "Ab Cd, ", "not ", "no a, ", "one ", "May ", "Monday 9:00 ", "a-\n", "a@", "http://",
    "I do not ", "```\n", "a,b\n", "字", "and ", '"a" ', "It costs $5. ", "cats cost 5, ", "{",
)  # fmt: skip


def main() -> None:
    tasks = load_tasks(parser(__doc__).parse_args().data, "report", ("ragtruth", "wice"))
    throughput({task: rows for task, rows in tasks.items() if task.startswith("ragtruth")})
    long_sources(tasks["wice/claim"])
    sys.exit(0 if awkward_inputs() else 1)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of several runs, since other programs can only add to it."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def throughput(tasks: dict[str, list[Record]]) -> None:
    rows = [
        {name: row[name] for name in ("question", "response", "sources")}
        for rows in tasks.values()
        for row in rows
    ]
    shuffled = random.Random(0).sample(rows, len(rows))
    for label, order in (("in the file's order", rows), ("shuffled, so that no index is reused", shuffled)):
        spent = seconds(partial(hallu_core.measure, order, jobs=1), repeats=3)
        print(f"RAGTruth, {len(rows)} answers {label}: {len(rows) / spent:.0f} a second")


def long_sources(rows: list[Record]) -> None:
    """A 300-word answer against real web pages."""
    text = "\n\n".join(source for row in rows for source in row["sources"])
    answer = " ".join(" ".join(row["response"] for row in rows).split()[:300])
    for size in (25 * _PAGE, 100 * _PAGE, 400 * _PAGE, 5_000_000):
        source = (text * (size // len(text) + 1))[:size]
        start = time.process_time()
        index = index_sources([Document.from_text(source, "source")])
        indexed = time.process_time()
        grounding_report(ground_quickly(answer, index), index)
        checked = time.process_time()
        print(f"{size // _PAGE:5} pages: index {indexed - start:.2f} s, check {checked - indexed:.2f} s")


def awkward_inputs() -> bool:
    growths = {}
    for unit in AWKWARD:
        small, large = (
            seconds(partial(_check_itself, unit * (size // len(unit))), 2) for size in (5_000, 20_000)
        )
        # Times of a few milliseconds are mostly noise.
        growths[unit] = large / max(small, 0.005)
    worst = sorted(growths, key=growths.__getitem__, reverse=True)[:5]
    print(
        "Time for four times the awkward input:",
        ", ".join(f"{unit!r} ×{growths[unit]:.1f}" for unit in worst),
    )
    return growths[worst[0]] <= _WORST_GROWTH


def _check_itself(text: str) -> None:
    index = index_sources([Document.from_text(f"Cats cost 7 on Monday. {text} end", "source")])
    grounding_report(ground_quickly(f"{text} dogs", index), index)


if __name__ == "__main__":
    main()
