"""Loads the public labelled data sets that the scripts here fit and measure on.

Each is a file NAME.jsonl.gz in the folder given by `--data`. A row has `id`, `group` (its source document),
`split` (`fit` or `report`), `task`, `question`, `sources`, `response`, `hallucinated` and `spans` (each with
`start` and `end`; null where only the answer is labelled). docs/accuracy.md credits the sets.
"""

import argparse
import gzip
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

Record = dict[str, Any]
Split = Literal["fit", "report"]

#: The sets whose rows hold an answer, its sources and a `hallucinated` label.
GROUNDED = ("ragtruth", "summedits", "quintd", "dialogue", "wice")
#: Sets of the same shape that have `fit` rows only.
FIT_ONLY = ("ragbench", "expertqa", "bump", "defacto", "factcg", "contractnli", "infotabs")


def parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments that every script shares."""
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    made.add_argument("--data", type=Path, required=True, help="the folder of NAME.jsonl.gz files")
    return made


def load(data: Path, name: str, split: Split) -> list[Record]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if row["split"] == split]


def load_tasks(data: Path, split: Split, names: Iterable[str] = GROUNDED) -> dict[str, list[Record]]:
    """Rows by "set/task", such as "ragtruth/qa". Tasks differ in base rate, so they are never pooled."""
    tasks = defaultdict(list)
    for name in names:
        for row in load(data, name, split):
            tasks[f"{name}/{row['task']}"].append(row)
    return dict(tasks)


def fold(row: Record, folds: int = 5) -> int:
    """A row's cross-validation fold. Rows that share a source document share a fold."""
    return zlib.crc32(str(row["group"]).encode()) % folds


def held_out(group: str) -> bool:
    """Whether the deep model never trains on this source document: a row's `group`, or a drill's name.

    It is true of one fifth. The hash is not `fold`'s, so that these rows still spread over all the folds.
    """
    return hashlib.sha256(str(group).encode()).digest()[0] % 5 == 0


def in_marked_span(row: Record, start: int, end: int) -> bool:
    """Whether people marked any of this stretch of the answer as hallucinated."""
    return any(span["start"] < end and start < span["end"] for span in row["spans"])
