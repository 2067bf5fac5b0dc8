"""Measures an engine against people's labels on the `report` rows, through the public API.

Prints Markdown: each data set and task apart, with 95% intervals from a bootstrap over source documents and
with trivial baselines, then a calibration table. An answer with no claim counts as risk 0, unflagged.
It ends with the twins (bench/twins.py). With --write, the figures that a report quotes go to the engine's
accuracy.json.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fitting import write
from labelled import GROUNDED, Record, in_marked_span, load_tasks, parser
from model_cache import use_cache
from sklearn.metrics import roc_auc_score
from twins import Tally, measure_twins

import hallu_core
from hallu_core.checking.grounding.engines import ENGINES

_RESAMPLES = 500
_BINS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 1)


class Scored(NamedTuple):
    """One entry for each answer."""

    group: np.ndarray
    hallucinated: np.ndarray
    length: np.ndarray
    risk: np.ndarray
    flagged: np.ndarray
    #: Its claims' risks, each with whether people marked any of the claim; empty without spans.
    claims: np.ndarray

    def at(self, rows: np.ndarray) -> "Scored":
        return Scored(*(column[rows] for column in self))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--engine", choices=list(ENGINES), default="quick")
    options.add_argument("--sets", nargs="+", choices=GROUNDED, default=GROUNDED)
    options.add_argument("--limit", type=int, help="score a seeded sample of this many rows of each task")
    options.add_argument("--jobs", type=int, default=1)
    options.add_argument("--write", action="store_true")
    options.add_argument("--cache", type=Path, help="a file that keeps the models' outputs, with one job")
    given = options.parse_args()
    if given.cache:
        use_cache(given.cache)
    if given.write and (given.limit or "ragtruth" not in given.sets):
        options.error("--write needs all of RAGTruth")
    tasks = {
        task: score(_sampled(rows, given.limit), given.engine, given.jobs)
        for task, rows in load_tasks(given.data, "report", given.sets).items()
    }
    print("| Task | Answers | Unsupported | AUROC | Length alone | F1 | Flag all | Precision | Recall |")
    print("|---" * 9 + "|")
    for task, scored in tasks.items():
        print(table_row(task, scored))
    if parts := [scored for task, scored in tasks.items() if task.startswith("ragtruth")]:
        ragtruth = Scored(*map(np.concatenate, zip(*parts, strict=True)))
        print(table_row("ragtruth, all tasks", ragtruth))
        print_calibration(ragtruth)
        print_claim_calibration(ragtruth)
        twins = measure_twins(given.data, given.engine)
        if given.write:
            write_track_record(given.engine, ragtruth, twins)


def score(rows: Sequence[Record], engine: str, jobs: int) -> Scored:
    lines: list[Record] = []
    inputs = [{name: row[name] for name in ("id", "question", "response", "sources")} for row in rows]
    hallu_core.measure(inputs, engine=engine, jobs=jobs, on_row=lines.append)
    if errors := [line["id"] for line in lines if line["status"] == "error"]:
        raise RuntimeError(f"rows that could not be scored: {errors}")
    return Scored(
        np.array([row["group"] for row in rows]),
        np.array([row["hallucinated"] for row in rows]),
        np.array([len(row["response"]) for row in rows]),
        np.array([line["risk"] or 0.0 for line in lines]),
        np.array([bool(line["flagged"]) for line in lines]),
        np.fromiter(map(_marked_claims, rows, lines), object),
    )


def _marked_claims(row: Record, line: Record) -> list[tuple[float, bool]]:
    checked = [
        claim for claim in line["claims"] or () if claim["risk"] is not None and row["spans"] is not None
    ]
    return [(claim["risk"], in_marked_span(row, claim["start"], claim["end"])) for claim in checked]


def _sampled(rows: list[Record], limit: int | None) -> list[Record]:
    chosen = rows if limit is None or limit >= len(rows) else random.Random(0).sample(rows, limit)
    return sorted(chosen, key=lambda row: row["group"])


def auroc(scored: Scored) -> float:
    return float(roc_auc_score(scored.hallucinated, scored.risk))


def f1(scored: Scored) -> float:
    return 2 * _caught(scored) / (scored.flagged.sum() + scored.hallucinated.sum())


def precision(scored: Scored) -> float:
    return _caught(scored) / max(scored.flagged.sum(), 1)


def recall(scored: Scored) -> float:
    return _caught(scored) / scored.hallucinated.sum()


def _caught(scored: Scored) -> int:
    return int((scored.flagged & scored.hallucinated).sum())


def with_interval(figure: Callable[[Scored], float], scored: Scored) -> str:
    """Answers to one document are alike, so whole documents are drawn."""
    by_group = defaultdict(list)
    for at, group in enumerate(scored.group):
        by_group[group].append(at)
    groups, chance = list(by_group.values()), random.Random(0)
    draws = (scored.at(np.concatenate(chance.choices(groups, k=len(groups)))) for _ in range(_RESAMPLES))
    low, high = np.percentile(
        [figure(draw) for draw in draws if 0 < draw.hallucinated.mean() < 1], [2.5, 97.5]
    )
    return f"{figure(scored):.3f} ({low:.2f}–{high:.2f})"


def table_row(task: str, scored: Scored) -> str:
    cells = (
        task,
        f"{len(scored.risk):,}",
        f"{scored.hallucinated.mean():.0%}",
        with_interval(auroc, scored),
        f"{auroc(scored._replace(risk=scored.length)):.3f}",
        with_interval(f1, scored),
        f"{f1(scored._replace(flagged=np.ones_like(scored.flagged))):.3f}",
        f"{precision(scored):.2f}",
        f"{recall(scored):.2f}",
    )
    return f"| {' | '.join(cells)} |"


def print_calibration(scored: Scored) -> None:
    _print_bins("Answers", scored.risk, scored.hallucinated)


def print_claim_calibration(scored: Scored) -> None:
    _print_bins(
        "Claims", *map(np.array, zip(*(claim for each in scored.claims for claim in each), strict=True))
    )


def _print_bins(what: str, risks: np.ndarray, bad: np.ndarray) -> None:
    print(f"\n| Risk on RAGTruth | {what} | Mean risk | Unsupported |\n|---|---|---|---|")
    bins = np.digitize(risks, _BINS[1:-1], right=True)
    for number in sorted(set(bins)):
        rows = bins == number
        span = f"{_BINS[number]} to {_BINS[number + 1]}"
        print(f"| {span} | {rows.sum():,} | {risks[rows].mean():.2f} | {bad[rows].mean():.2f} |")


def write_track_record(engine: str, scored: Scored, twins: Tally) -> None:
    figures = {
        "answers": len(scored.risk),
        "agreement": round(float((scored.flagged == scored.hallucinated).mean()), 3),
        "precision": round(float(precision(scored)), 3),
        "recall": round(float(recall(scored)), 3),
        "subtle_errors": twins.edits.total(),
        "caught": round(twins.caught.total() / twins.edits.total(), 3),
        "false_alarms": round(twins.false_alarms / twins.claims, 3),
    }
    write(ENGINES[engine].accuracy_file, "accuracy.py", figures)


if __name__ == "__main__":
    main()
