"""What ten times the rows cost `hallu measure` in time and memory, and how quickly a summary can be redone.

Each file is measured by the real command in a process of its own, on one core. Time is CPU time and memory is
the peak resident size. The target is at most 12 times the time and twice the memory. Needs Linux or macOS.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

from labelled import Record, load, parser

from hallu_core.hosts.parallel import score_rows
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.abstention import abstention_lab
from hallu_core.measuring.rows.tally import Tally
from hallu_core.measuring.summary import summarise
from hallu_core.readers.tables import rows_from_records

MOST_TIME, MOST_MEMORY = 12, 2
COMMAND = (sys.executable, "-c", "from hallu_core.hosts.cli import main; raise SystemExit(main())", "measure")


def simulated(rows: int) -> list[Record]:
    """No two confidences are equal, which costs the most time and memory."""
    generator = random.Random(0)
    confidences = [generator.random() for _ in range(rows)]
    return [
        {"task": generator.choice("abc"), "confidence": c, "correct": generator.random() < c}
        for c in confidences
    ]


def repeated(records: list[Record], rows: int) -> Iterator[Record]:
    """The records over and over, each time with a new id and a later hour."""
    start = datetime(2025, 1, 1, tzinfo=UTC)
    for number, record in enumerate(islice(cycle(records), rows)):
        dated = {"timestamp": (start + timedelta(hours=number)).isoformat()} if "response" in record else {}
        yield record | dated | {"id": f"row-{number}"}


def cost(records: list[Record], rows: int) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in repeated(records, rows))
        arguments = (path, "--by", "task", "--jobs", "1", "--rows", Path(folder, "out.jsonl"), "--json")
        # A child starts with its parent's peak memory, so a small process in between does the measuring.
        meter = (
            "import os, sys; print(*os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2][:3])"
        )
        printed = subprocess.check_output(
            [sys.executable, "-c", meter, *COMMAND, *map(str, arguments)], text=True
        )
    result, usage = printed.rstrip().rsplit("\n", 1)
    if json.loads(result)["reports"]["rows"]["values"]["total"] != rows:
        raise SystemExit("The command did not read every row.")
    user, system, peak = map(float, usage.split())
    return user + system, peak / (1e6 if sys.platform == "darwin" else 1e3)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_summaries(rows: int) -> None:
    tally = Tally()
    for scored in score_rows(rows_from_records(simulated(rows), {}).rows(), jobs=1):
        tally.add(scored)
    first = seconds(lambda: summarise(tally))
    again = seconds(lambda: summarise(tally, MeasureOptions(target_error=0.1)))
    slider = seconds(lambda: abstention_lab(tally, MeasureOptions(wrong_cost=3, threshold=0.8)))
    print(
        f"\n{rows:,} confidences: summary {first:.2f} s, another target {again:.3f} s, slider {slider:.3f} s"
    )


def main() -> int:
    options = parser(__doc__)
    options.add_argument("--rows", type=int, default=500, help="RAG rows in the smaller file")
    arguments = options.parse_args()
    files = {
        "RAG answers": (load(arguments.data, "ragtruth", "report")[: arguments.rows], arguments.rows),
        "Confidences": (simulated(400 * arguments.rows), 40 * arguments.rows),
    }
    print("| File | Rows | Seconds | MB | Time | Memory |\n|---|---|---|---|---|---|")
    met = True
    for name, (records, rows) in files.items():
        (short, small), (long, large) = cost(records, rows), cost(records, 10 * rows)
        met &= long <= MOST_TIME * short and large <= MOST_MEMORY * small
        print(
            f"| {name} | {rows:,} → {10 * rows:,} | {short:.1f} → {long:.1f} | {small:.0f} → {large:.0f} "
            f"| × {long / short:.1f} | × {large / small:.2f} |",
            flush=True,
        )
    time_summaries(50_000)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
