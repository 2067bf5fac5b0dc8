"""Time and memory of reading a large export, beside the standard library's parser alone.

    python bench/reading.py [--megabytes 50]

The rows are invented. Time is CPU time for both of Hallu's passes; memory is Python's peak allocation.
"""

import argparse
import csv
import json
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hallu_core.readers.tables import open_table

PASSAGE = 'The "Brindle" library opened in 1990, and holds about 40,000 books from the Harlow café. ' * 8
ROW = {
    "question": "When?",
    "response": PASSAGE[:300],
    "sources": [PASSAGE] * 3,
    "confidence": 0.85,
    "model": "m",
}


def write_files(folder: Path, size: int) -> list[Path]:
    line = json.dumps(ROW)
    count = size // len(line)
    (folder / "rows.jsonl").write_text((line + "\n") * count)
    (folder / "rows.json").write_text("[" + ",".join([line] * count) + "]")
    for name, write in (("json_lists.csv", json.dumps), ("python_lists.csv", repr)):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            cells = list((ROW | {"sources": write(ROW["sources"])}).values())
            csv.writer(file).writerows([list(ROW), *[cells] * count])
    return sorted(folder.iterdir())


def read_with_hallu(path: Path) -> None:
    deque(open_table(lambda: path.open("rb"), path.name).rows(), maxlen=0)


def parse_only(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        if path.suffix == ".json":
            json.load(file)
        else:
            deque(csv.reader(file) if path.suffix == ".csv" else map(json.loads, file), maxlen=0)


def seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_megabytes(work: Callable[[], None]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description="Time and memory of reading a large export.")
    parser.add_argument("--megabytes", type=int, default=50)
    size = parser.parse_args().megabytes * 1_000_000
    print("| File | Seconds | Times the bare parser | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for path in write_files(Path(folder), size):
            read = partial(read_with_hallu, path)
            ours, bare = seconds(read), seconds(partial(parse_only, path))
            print(
                f"| {path.name} | {ours:.1f} | {ours / bare:.1f} | {peak_megabytes(read):.1f} |", flush=True
            )


if __name__ == "__main__":
    main()
