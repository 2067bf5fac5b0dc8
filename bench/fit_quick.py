"""Fits the quick engine on the `fit` rows, and writes its word list and weights into hallu_core/checking/.

It prints figures cross-validated by source document. The `report` rows are never read: bench/accuracy.py
measures on those.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fitting import Examples, fit, predict, ragtruth_f1
from labelled import Record, fold, in_marked_span, load_tasks, parser
from sklearn.metrics import roc_auc_score

from hallu_core import checking
from hallu_core.checking.grounding.engines.quick.engine import MODEL_FILE, TELLING, mostly_new
from hallu_core.checking.grounding.engines.quick.signals import DOUBTS, SETTING, novelty
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.checking.grounding.vocabulary import LEVELS, WORDS_FILE, word_weights
from hallu_core.checking.grounding.weights import FORMAT, read_data
from hallu_core.documents import Document
from hallu_core.text.claims import split_claims
from hallu_core.text.words import Word, term_of

FOLDS = 5
# A word is ordinary if it stands in lower case in this many documents.
_ORDINARY = 7
# A word's weight starts as if it had been new this often in marked spans, at the usual rate.
_PSEUDO_COUNT = 2.5


class Seen(NamedTuple):
    """What the fit needs of one claim."""

    signals: dict[str, float]
    hard: bool
    copied: bool
    new: bool
    marked: int
    content_words: int
    #: Each word that the sources lack, and whether people marked it.
    missing: list[tuple[Word, bool]]


class Answer(NamedTuple):
    task: str
    fold: int
    hallucinated: bool
    claims: list[Seen]


def main() -> None:
    tasks = load_tasks(parser(__doc__).parse_args().data, "fit")
    ordinary = ordinary_terms([row for rows in tasks.values() for row in rows])
    # The rules ask which words are ordinary, so the list has to be in place before any claim is read.
    write_words(dict.fromkeys(ordinary, 0.5))
    answers = list(read_answers(tasks))
    write_words(fit_words(answers, ordinary))
    examples = to_examples(answers, ordinary)
    cross_validate(examples)
    write(MODEL_FILE, asdict(fit(examples, list(DOUBTS), np.ones(len(answers), bool))))


def ordinary_terms(rows: Sequence[Record]) -> list[str]:
    texts = defaultdict(set)
    for row in rows:
        texts[row["group"]].update([row["response"], *row["sources"]])
    documents: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for group in texts.values():
        # A text all in lower case would make "canada" an ordinary word.
        cased = " ".join(text for text in group if len(re.findall("[A-Z]", text)) > len(text) / 200)
        capitalised.update({term_of(word) for word in set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", cased))})
        documents.update({term_of(word) for word in set(re.findall(r"(?<![\w/.-])[a-z]{2,}\b", cased))})
    return sorted(
        term
        for term, count in documents.items()
        if term.isalpha() and count >= max(_ORDINARY, capitalised[term] / 2)
    )


def read_answers(tasks: dict[str, list[Record]]) -> Iterator[Answer]:
    for task, rows in tasks.items():
        for row in sorted(rows, key=lambda row: row["group"]):
            readings = read_claims(
                split_claims(row["response"]), _index(tuple(row["sources"])), row["question"]
            )
            pairs = zip(readings, mostly_new(readings), strict=True)
            claims = [_seen(row, reading, new) for reading, new in pairs if reading]
            if claims:
                yield Answer(task, fold(row, FOLDS), row["hallucinated"], claims)


def _seen(row: Record, reading: Reading, new: bool) -> Seen:
    start, spans = reading.segment.start, row["spans"] is not None
    marked = int(in_marked_span(row, start, reading.segment.end)) if spans else -1
    missing = [
        (word, spans and in_marked_span(row, start + word.start, start + word.end))
        for word in reading.missing
    ]
    return Seen(
        dict(reading.signals),
        reading.hard,
        reading.copied,
        new,
        marked,
        len(reading.statement.content),
        missing,
    )


@lru_cache(maxsize=4)
def _index(sources: tuple[str, ...]) -> SourceIndex:
    return index_sources([Document.from_text(text, "source") for text in sources])


def fit_words(answers: Sequence[Answer], ordinary: Sequence[str]) -> dict[str, float]:
    """How often a new word lay in a marked span, against how often any did. The usual rate gives 0.5."""
    by_task = defaultdict(list)
    for answer in answers:
        if answer.task.startswith("ragtruth"):
            by_task[answer.task] += {
                (word.term, marked) for claim in answer.claims for word, marked in claim.missing
            }
    observed: dict[str, float] = defaultdict(lambda: _PSEUDO_COUNT)
    expected: dict[str, float] = defaultdict(lambda: _PSEUDO_COUNT)
    for uses in by_task.values():
        usual = sum(marked for _, marked in uses) / len(uses)
        for term, marked in uses:
            observed[term] += marked
            expected[term] += usual
    return {
        term: round(min((observed[term] / expected[term]) ** 2 / 2, 1) * LEVELS) / LEVELS for term in ordinary
    }


def to_examples(answers: Sequence[Answer], ordinary: Sequence[str]) -> Examples:
    """New words are weighed by a list fitted without their document, or they would look too telling."""
    lists = [
        fit_words([each for each in answers if each.fold != left_out], ordinary) for left_out in range(FOLDS)
    ]
    claims = [(at, claim) for at, answer in enumerate(answers) for claim in answer.claims]
    names = [*DOUBTS, *SETTING]
    rows = [
        claim.signals
        | novelty([word for word, _ in claim.missing], claim.content_words, lists[answers[at].fold])
        for at, claim in claims
    ]
    return Examples(
        names,
        signals=np.array([[row[name] for name in names] for row in rows]),
        marked=np.array([claim.marked for _, claim in claims]),
        hard=np.array([claim.hard for _, claim in claims]),
        copied=np.array([claim.copied for _, claim in claims]),
        new=np.array([_still_new(claim, row) for (_, claim), row in zip(claims, rows, strict=True)]),
        answer=np.array([at for at, _ in claims]),
        hallucinated=np.array([answer.hallucinated for answer in answers]),
        task=np.array([answer.task for answer in answers]),
        fold=np.array([answer.fold for answer in answers]),
    )


def _still_new(claim: Seen, signals: dict[str, float]) -> bool:
    """Claims were read before the words had their weights, by which the new ones may be mere padding."""
    return claim.new and (len(claim.missing) == claim.content_words or signals["new_share"] >= TELLING)


def cross_validate(examples: Examples, doubts: Sequence[str] = tuple(DOUBTS)) -> None:
    risks, flagged = np.zeros(len(examples.task)), np.zeros(len(examples.task), bool)
    for left_out in range(FOLDS):
        held = examples.fold == left_out
        risks[held], flagged[held] = (each[held] for each in predict(examples, fit(examples, doubts, ~held)))
    print(f"{'task':20} answers  AUROC  unsupported  mean risk  flagged")
    for task in sorted(set(examples.task)):
        rows = examples.task == task
        bad = examples.hallucinated[rows]
        print(
            f"{task:20} {rows.sum():7}  {roc_auc_score(bad, risks[rows]):.3f}  {bad.mean():11.2f}"
            f"  {risks[rows].mean():9.2f}  {flagged[rows].mean():7.2f}"
        )
    print(f"RAGTruth F1: {ragtruth_f1(examples, flagged, np.ones(len(risks), bool)):.3f}")


def write_words(weights: dict[str, float]) -> None:
    levels = defaultdict(list)
    for term, weight in weights.items():
        levels[round(weight * LEVELS)].append(term)
    write(WORDS_FILE, {"terms_by_level": {level: " ".join(levels[level]) for level in sorted(levels)}})
    read_data.cache_clear()
    word_weights.cache_clear()


def write(name: str, content: dict[str, object]) -> None:
    body = {"format": FORMAT, "written_by": "bench/fit_quick.py", **content}
    (Path(checking.__file__).parent / name).write_text(json.dumps(body, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
