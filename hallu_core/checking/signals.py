"""The numbers that the fitted model sees for one claim. Each is a count or a share that a person can redo."""

import math
from collections.abc import Sequence
from typing import NamedTuple, get_args

from hallu_core.checking.findings.finding import Case, Finding, Kind
from hallu_core.text.thesaurus import alike
from hallu_core.text.words import Word


class Place(NamedTuple):
    """Where a claim stands among the answer's claims, counted from 0."""

    number: int
    count: int


def missing_words(case: Case) -> list[Word]:
    postings = case.index.postings
    return [
        w
        for w in case.claim.content
        if w.term not in postings
        and w.term not in case.question.terms
        and postings.keys().isdisjoint(alike().get(w.term, ()))
    ]


def read_signals(
    case: Case, findings: Sequence[Finding], missing: Sequence[Word], place: Place
) -> dict[str, float]:
    size = max(len(case.content), 1)
    best = case.passages[0].terms if case.passages else frozenset()
    signals = {
        "missing_share": len({w.term for w in missing}) / size,
        "missing_count": math.log1p(len(missing)),
        "outside_best": len(case.content - best) / size,
    }
    for kind in get_args(Kind):
        signals[kind] = float(any(f.kind == kind and f.hard for f in findings))
    return signals


LABELS = {
    "base": "Starting point",
    "missing_share": "Share of its words not in the sources",
    "missing_count": "Number of them (log)",
    "outside_best": "Share of its words outside the best passage",
}
