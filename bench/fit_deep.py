"""Fits the deep engine on the `fit` rows: how its NLI readings combine with the quick engine's terms.

    python bench/fit_deep.py --data DIR --cache FILE

Run it after bench/fit_quick.py. FILE keeps the models' outputs, so that only the first run is slow.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import fit_quick
import numpy as np
from fitting import Examples, fit
from labelled import Record, load_tasks, parser

from hallu_core.checking.grounding.engines.deep.engine import MODEL_FILE
from hallu_core.checking.grounding.engines.deep.opinion import Opinion, form_opinion
from hallu_core.checking.grounding.engines.deep.signals import QUICK, deep_signals
from hallu_core.checking.grounding.engines.deep.verdict import lacks_support, with_opinion
from hallu_core.checking.grounding.engines.quick import engine as quick
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.checking.grounding.vocabulary import word_weights
from hallu_core.checking.grounding.weights import BASE, load_model
from hallu_core.documents import Document
from hallu_core.hosts.drivers import Backend, run
from hallu_core.hosts.models import native
from hallu_core.hosts.windows import Call, Output
from hallu_core.inference import MODEL_HASH
from hallu_core.text.claims import split_claims

#: How many answers are taken from the larger tasks, to keep a first run under half an hour on one core.
MOST_ANSWERS = {"ragtruth/qa": 1000, "dialogue/dialogue": 1200, "quintd/data2text": 150}


class Judged(NamedTuple):
    task: str
    row: Record
    claims: list[tuple[Reading, Opinion]]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cache", type=Path, required=True)
    given = options.parse_args()
    judged = list(judged_answers(sample(given.data), cached_backend(given.cache)))
    examples = to_examples(judged, given.data)
    fit_quick.cross_validate(examples, examples.names)
    model = fit(examples, examples.names, np.ones(len(examples.task), bool))
    fit_quick.write(MODEL_FILE, {"written_by": "bench/fit_deep.py", **asdict(model)})


def cached_backend(cache: Path) -> Backend[Output]:
    kept = sqlite3.connect(cache, isolation_level=None)
    kept.executescript("pragma synchronous=off; create table if not exists outputs (key primary key, output)")

    def infer(call: Call) -> Output:
        key = hashlib.sha256(ascii((call, MODEL_HASH)).encode()).digest()
        if row := kept.execute("select output from outputs where key = ?", (key,)).fetchone():
            return Output(**json.loads(row[0]))
        output = native.infer(call)
        kept.execute("insert into outputs values (?, ?)", (key, json.dumps(asdict(output))))
        return output

    return Backend(infer)


def sample(data: Path) -> dict[str, list[Record]]:
    """Whole groups, in an order that owes nothing to their labels."""

    def shuffled(row: Record) -> tuple[int, str]:
        return zlib.crc32(str(row["group"]).encode()) // 7 % 1000, row["group"]

    tasks = load_tasks(data, "fit")
    return {task: sorted(rows, key=shuffled)[: MOST_ANSWERS.get(task)] for task, rows in tasks.items()}


def judged_answers(tasks: Mapping[str, Sequence[Record]], backend: Backend[Output]) -> Iterator[Judged]:
    """Those that have a claim."""
    for task, rows in tasks.items():
        for sources, group in groupby(rows, lambda row: row["sources"]):
            index = index_sources([Document.from_text(text, "source") for text in sources])
            for row in group:
                readings = filter(None, read_claims(split_claims(row["response"]), index, row["question"]))
                claims = [(each, run(form_opinion(each, index), "deep", None, backend)) for each in readings]
                if claims:
                    yield Judged(task, row, claims)


def to_examples(judged: Sequence[Judged], data: Path) -> Examples:
    """The quick engine's log-odds come from word lists fitted without the claim's document."""
    taken = {each.row["id"] for each in judged}
    others = {
        task: [row for row in rows if row["id"] not in taken]
        for task, rows in load_tasks(data, "fit", ["ragtruth"]).items()
    }
    answers = [answer for each in judged for answer in fit_quick.read_answers({each.task: [each.row]})]
    quickly = fit_quick.to_examples([*answers, *fit_quick.read_answers(others)], list(word_weights()))
    claims = [claim for each in judged for claim in each.claims]
    weights, count = load_model(quick.MODEL_FILE).weights, len(claims)
    log_odds = quickly.signals[:count] @ [weights[name] for name in quickly.names] + weights[BASE]
    signals = [
        {QUICK: own, **deep_signals(opinion)} for own, (_, opinion) in zip(log_odds, claims, strict=True)
    ]
    readings = [with_opinion(reading, opinion) for reading, opinion in claims]
    return Examples(
        list(signals[0]),
        signals=np.array([list(row.values()) for row in signals]),
        marked=quickly.marked[:count],
        hard=np.array([reading.hard for reading in readings]),
        copied=np.array([reading.copied for reading in readings]),
        new=np.array([lacks_support(*claim, new) for claim, new in zip(claims, quickly.new, strict=False)]),
        answer=quickly.answer[:count],
        hallucinated=quickly.hallucinated[: len(judged)],
        task=quickly.task[: len(judged)],
        fold=quickly.fold[: len(judged)],
    )


if __name__ == "__main__":
    main()
