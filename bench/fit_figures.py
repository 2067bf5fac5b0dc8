"""Fits the weights that tell which figure of the sources a claim speaks of, and writes them into the package.

Each figure of a faithful claim is one choice among the figures of its best passages. Its value shows the
right choice and is hidden from the signals. The rows are the drills' faithful answers and the faithful `fit`
rows of RAGTruth and RAGBench. The table that follows counts, for each lead of a rival, the drills' figures
that would be flagged, with weights that were fitted without their own drill.
"""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import labelled
import numpy as np
from drills import load_drills
from scipy.optimize import minimize

from hallu_core.checking import grounding
from hallu_core.checking.grounding import reading
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.findings.figures import read_figures
from hallu_core.checking.grounding.findings.figures.affinity import WEIGHTS_FILE, Affinity
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import mentions_in
from hallu_core.checking.grounding.findings.figures.placing import candidates
from hallu_core.checking.grounding.weights import FORMAT
from hallu_core.documents import Document
from hallu_core.text.claims import split_claims

PENALTY = 1.0
FOLDS = 5
LEADS = (0.5, 1, 1.5, 2, 2.5, 3, 4)


class Choice(NamedTuple):
    group: str
    #: The signals of each candidate, those of the figure's own value first.
    signals: list[dict[str, float]]
    own: int
    #: What the figure is called, and where its claim stands in the answer.
    text: str
    claim: tuple[int, int]


def choices(group, sources, answer, question) -> Iterator[Choice]:
    """Reads the answer as the checker does, and takes each claim's case on its way to `read_figures`."""
    index = index_sources([Document.from_text(text, "source") for text in sources])
    segments = [segment for segment in split_claims(answer) if segment.skip is None]
    cases = []

    def noted(case, earlier):
        cases.append((case, earlier[-1].passage if earlier else None))
        return read_figures(case, earlier)

    with patch.object(reading, "read_figures", noted):
        reading.read_claims(segments, index, question)
    for segment, (case, last) in zip(segments, cases, strict=True):
        affinity = Affinity(case, last)
        for figure in (Figure(quantity, case) for quantity in case.claim.quantities):
            _, rivals = candidates(figure, mentions_in(case.passages))
            own, _ = candidates(figure, mentions_in(case.wider))
            if own and rivals and not figure.vague:
                signals = [affinity.signals(figure, each) for each in (*own, *rivals)]
                yield Choice(group, signals, len(own), figure.text, (segment.start, segment.end))


class Table(NamedTuple):
    """All candidates' signals as rows, with the first row of each choice."""

    signals: np.ndarray
    starts: np.ndarray
    own: np.ndarray

    @classmethod
    def of(cls, rows: list[Choice]) -> "Table":
        signals = np.array([list(each.values()) for row in rows for each in row.signals])
        sizes = [len(row.signals) for row in rows]
        own = np.array([at < row.own for row in rows for at in range(len(row.signals))])
        return cls(signals, np.cumsum([0, *sizes[:-1]]), own)

    def leads(self, weights: np.ndarray) -> np.ndarray:
        scores = self.signals @ weights
        rival, own = (
            np.maximum.reduceat(np.where(side, scores, -np.inf), self.starts)
            for side in (~self.own, self.own)
        )
        return rival - own


def fit(rows: list[Choice]) -> np.ndarray:
    table = Table.of(rows)
    sizes = np.diff([*table.starts, len(table.own)])

    def loss(weights):
        odds = np.exp(table.signals @ weights)
        every, own = (np.add.reduceat(part, table.starts) for part in (odds, odds * table.own))
        slopes = odds / np.repeat(every, sizes) - odds * table.own / np.repeat(own, sizes)
        return np.log(
            every / own
        ).sum() + PENALTY * weights @ weights / 2, slopes @ table.signals + PENALTY * weights

    return minimize(loss, np.zeros(table.signals.shape[1]), jac=True, method="L-BFGS-B").x


def drill_choices(data: Path) -> tuple[list[Choice], list[Choice]]:
    """The faithful answers' figures, and those that an edit took from elsewhere in the source."""
    faithful, faulty = [], []
    for drill in load_drills(data):
        faithful += choices(drill.name, drill.sources, drill.answer().text, drill.question)
        twin = drill.all_faults()
        edits = [edit for edit in twin.edits if edit.kind in ("misattributed", "figure")]
        for choice in choices(drill.name, drill.sources, twin.text, drill.question):
            edited = [twin.text[edit.start : edit.end] for edit in edits if edit.touches(*choice.claim)]
            faulty += (
                [choice]
                if any(choice.text in words or words in choice.text for words in edited if words)
                else []
            )
    return faithful, faulty


def labelled_choices(data: Path, rows: int) -> list[Choice]:
    found = []
    for name in ("ragtruth", "ragbench"):
        faithful = [row for row in labelled.load(data, name, "fit") if not row["hallucinated"]]
        for row in faithful[:: max(len(faithful) // rows, 1)]:
            found += choices(str(row["group"]), row["sources"], row["response"], row["question"])
    return found


def held_out_leads(training: list[Choice], *tested: list[Choice]) -> list[np.ndarray]:
    def fold(row):
        return zlib.crc32(row.group.encode()) % FOLDS

    weights = [fit([row for row in training if fold(row) != number]) for number in range(FOLDS)]
    return [
        np.concatenate(
            [Table.of([row for row in rows if fold(row) == at]).leads(weights[at]) for at in range(FOLDS)]
        )
        for rows in tested
    ]


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument(
        "--rows", type=int, default=500, help="about how many rows to take from each public set"
    )
    arguments = parser.parse_args()
    faithful, faulty = drill_choices(arguments.data)
    public = labelled_choices(arguments.data, arguments.rows)
    print(f"With a rival: {len(faulty)} misplaced, {len(faithful)} faithful, {len(public)} public")
    print("lead  misplaced  faithful  public")
    leads = held_out_leads(faithful + public, faulty, faithful, public)
    for least in LEADS:
        print(f"{least:4}", *(f"{(each >= least).sum():8}" for each in leads))
    weights = dict(zip(faithful[0].signals[0], np.round(fit(faithful + public), 2).tolist(), strict=True))
    written = {"format": FORMAT, "written_by": "bench/fit_figures.py", "weights": weights}
    (Path(grounding.__file__).parent / WEIGHTS_FILE).write_text(json.dumps(written, indent=1) + "\n")


if __name__ == "__main__":
    main()
