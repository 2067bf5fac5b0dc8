"""The labelled answers that the engines are fitted on, and what the shipped code reads in their claims.

They are the `fit` rows of the public sets, the drills, and the rows written for rare findings. A drill gives
two answers: its faithful one, and the one with every fault. Twins and `report` rows are never read here.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from chats import load_chats
from drills import Drill, Edit, load_drills, load_finding_drills
from labelled import Record, load_tasks

from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.documents import Document
from hallu_core.text.claims import split_claims
from hallu_core.text.words import Word

FOLDS = 5
DRILLS, RARE = "drills", "rare findings"


class Labelled(NamedTuple):
    task: str
    #: Its source document. Answers that share one share a fold.
    group: str
    text: str
    documents: tuple[Document, ...]
    question: str | None
    hallucinated: bool
    #: The faulty stretches; None where only the answer is labelled.
    faults: tuple[Edit, ...] | None

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % FOLDS


class Seen(NamedTuple):
    """What a fit needs of one claim."""

    #: Its place in the answer.
    start: int
    opinion: Opinion
    #: 1, 0, or -1 where only the answer is labelled.
    marked: int
    #: The places in `Labelled.faults` of the faults that it holds.
    faults: tuple[int, ...]
    content_words: int
    #: Each word that the sources lack, and whether it lies in a fault.
    missing: list[tuple[Word, bool]]


class Example(NamedTuple):
    answer: Labelled
    claims: list[Seen]


def load_labelled(data: Path, sets: Iterable[str], most: Mapping[str, int]) -> list[Labelled]:
    """`most` bounds a task's answers. Groups are taken in an order that owes nothing to their labels."""
    found = []
    for task, rows in load_tasks(data, "fit", sets).items():
        rows.sort(key=lambda row: (zlib.crc32(str(row["group"]).encode()) // 7 % 1000, str(row["group"])))
        found += [_from_row(task, row) for row in rows[: most.get(task)]]
    for task, drills in ((DRILLS, load_drills(data)), (RARE, load_finding_drills())):
        found += [answer for drill in drills for answer in _from_drill(task, drill)]
    for chat in load_chats():
        faults = (Edit(0, len(chat.answer), "action"),) if chat.faulty else ()
        found.append(
            Labelled(RARE, chat.group, chat.answer, chat.documents, chat.question, chat.faulty, faults)
        )
    return found


def readings_of(answer: Labelled) -> tuple[list[Reading], SourceIndex]:
    index = _index(answer.documents)
    return list(filter(None, read_claims(split_claims(answer.text), index, answer.question))), index


def seen(answer: Labelled, reading: Reading, opinion: Opinion) -> Seen:
    segment, faults = reading.segment, answer.faults or ()
    held = tuple(at for at, fault in enumerate(faults) if fault.touches(segment.start, segment.end))

    def at_fault(word: Word) -> bool:
        cues = reading.in_segment(word.start, word.end)
        return any(
            faults[at].touches(segment.start + cue.start, segment.start + cue.end)
            for at in held
            for cue in cues
        )

    return Seen(
        segment.start,
        replace(opinion, passages=()),
        -1 if answer.faults is None else int(bool(held)),
        held,
        len(reading.statement.content),
        [(word, at_fault(word)) for word in reading.missing],
    )


def _from_row(task: str, row: Record) -> Labelled:
    documents = tuple(Document.from_text(text, f"source {at}") for at, text in enumerate(row["sources"], 1))
    spans = row["spans"]
    faults = None if spans is None else tuple(Edit(span["start"], span["end"], "marked") for span in spans)
    return Labelled(
        task, str(row["group"]), row["response"], documents, row["question"], row["hallucinated"], faults
    )


def _from_drill(task: str, drill: Drill) -> Iterator[Labelled]:
    documents, faulty = tuple(drill.documents()), drill.all_faults()
    yield Labelled(task, drill.name, drill.answer().text, documents, drill.question, False, ())
    yield Labelled(task, drill.name, faulty.text, documents, drill.question, True, faulty.edits)


@lru_cache(maxsize=4)
def _index(documents: Sequence[Document]) -> SourceIndex:
    return index_sources(documents)
