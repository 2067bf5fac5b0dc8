"""The labelled claims that the deep engine is fitted on, each with the models' opinion of it."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from deep_states import States
from labelled import Record, load_tasks

from hallu_core.checking.deep.opinion import Opinion, form_opinion
from hallu_core.checking.evidence import index_sources
from hallu_core.checking.reading import Reading, read_claims
from hallu_core.documents import Document
from hallu_core.hosts.drivers import run
from hallu_core.text.claims import split_claims

#: How many answers are taken from the larger tasks, to keep a first run under half an hour on one core.
MOST_ANSWERS = {"dialogue/dialogue": 1200, "quintd/data2text": 150}


class Judged(NamedTuple):
    task: str
    row: Record
    claims: list[tuple[Reading, Opinion]]


def sample(data: Path) -> dict[str, list[Record]]:
    """Whole groups, in an order that owes nothing to their labels."""

    def shuffled(row: Record) -> tuple[int, str]:
        return zlib.crc32(str(row["group"]).encode()) // 7 % 1000, row["group"]

    tasks = load_tasks(data, "fit")
    return {task: sorted(rows, key=shuffled)[: MOST_ANSWERS.get(task)] for task, rows in tasks.items()}


def judged_answers(tasks: Mapping[str, Sequence[Record]], states: States) -> Iterator[Judged]:
    """Those that have a claim."""
    for task, rows in tasks.items():
        for sources, group in groupby(rows, lambda row: row["sources"]):
            index = index_sources([Document.from_text(text, "source") for text in sources])
            for row in group:
                readings = filter(None, read_claims(split_claims(row["response"]), index, row["question"]))
                claims = [
                    (each, run(form_opinion(each, index), "deep", None, states.backend)) for each in readings
                ]
                if claims:
                    yield Judged(task, row, claims)
