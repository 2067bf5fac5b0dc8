"""How well self-consistency ranks WikiBio's non-factual sentences, through the public API.

A sentence's score is the highest risk of the claims that overlap it, and 0 if none does.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from labelled import Record, load, parser
from resampling import with_interval
from sklearn.metrics import average_precision_score, roc_auc_score

import hallu_core


def sentence_risks(row: Record, claims: Sequence[Record]) -> Iterator[float]:
    end = 0
    for sentence in row["sentences"]:
        start = row["response"].index(sentence, end)
        end = start + len(sentence)
        yield max(
            (claim["risk"] for claim in claims if claim["start"] < end and start < claim["end"]), default=0
        )


def table_line(name: str, scores: Sequence[float], rows: Sequence[Record]) -> str:
    labels = np.array([label != "accurate" for row in rows for label in row["sentence_labels"]])
    groups = [row["group"] for row in rows for _ in row["sentences"]]
    risks = np.array(scores)
    figures = (
        with_interval(lambda at, metric=metric: metric(labels[at], risks[at]), groups)
        for metric in (average_precision_score, roc_auc_score)
    )
    return f"| {name} | {' | '.join(figures)} |"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--engine", choices=("quick", "deep"), default="quick")
    arguments.add_argument("--samples", type=int, default=20, help="how many of each row's samples to use")
    arguments.add_argument("--split", choices=("fit", "report"), default="report")
    arguments.add_argument("--rows", type=int, help="use only the first so many biographies, for a trial")
    arguments.add_argument("--jobs", type=int, help="processes to use; by default one for each core")
    options = arguments.parse_args()
    rows = load(options.data, "wikibio", options.split)[: options.rows]
    scored: list[Record] = []
    given = [{"response": row["response"], "samples": row["samples"][: options.samples]} for row in rows]
    hallu_core.measure(given, engine=options.engine, jobs=options.jobs, on_row=scored.append)
    risks = [
        risk
        for row, line in zip(rows, scored, strict=True)
        for risk in sentence_risks(row, line["consistency"]["claims"])
    ]
    print(f"{len(risks)} sentences of {len(rows)} answers\n\n| Method | AUC-PR | AUROC |\n|---|---|---|")
    print(table_line(f"{options.engine}, {options.samples} samples", risks, rows))
    print(
        table_line("Later sentences first", [n for row in rows for n in range(len(row["sentences"]))], rows)
    )
    print(table_line("Flag everything", [1] * len(risks), rows))


if __name__ == "__main__":
    main()
