"""The answers on which the deep engine is timed."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import labelled
from labelled import Record


def mixed_answers(data: Path) -> Iterator[Record]:
    """RAGTruth's three tasks in turn, one answer for each source."""
    tasks = labelled.load_tasks(data, "report", ["ragtruth"]).values()
    return chain.from_iterable(
        zip(*({row["group"]: row for row in rows}.values() for rows in tasks), strict=False)
    )
