"""Fits a `Model` to labelled answers: claim weights, answer weights and the threshold for a flag.

Where spans are marked, each claim has a label. Elsewhere only the answer has one, and the answer is taken to
be unsupported if any claim is (a noisy OR). Most sets were built to hold many faults, so theirs are thinned
to a natural rate. Every risk and flag comes from `decide`.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from examples import DRILLS, FOLDS, RARE, Example
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from hallu_core.checking import grounding
from hallu_core.checking.grounding.decide import answer_terms, decide
from hallu_core.checking.grounding.weights import BASE, FORMAT, Model, answer_signals, log_odds

#: How much each task counts, whatever its number of rows.
TASK_WEIGHTS = {
    "ragtruth/qa": 1.2,
    "ragtruth/summary": 0.7,
    "ragtruth/data2text": 0.5,
    "summedits/summary": 0.4,
    "dialogue/dialogue": 0.5,
    "wice/claim": 0.3,
    "quintd/data2text": 0.1,
    DRILLS: 1.5,
    RARE: 0.15,
}
#: These tasks hold far more faults than answers in use do. They are reweighted to this share.
REWEIGHTED, BASE_RATE = ("ragtruth/qa", "summedits/summary", "dialogue/dialogue", "wice/claim"), 0.2
#: These say nothing of how common faults are, so each has an intercept of its own that is then dropped.
OWN_INTERCEPT = ("quintd/data2text", DRILLS, RARE)
#: A drill has a fault in every statement. Each counts this much against a faithful claim.
DRILL_FAULT_WEIGHT = 0.3

_SHRINKAGE = 2e-3
# The riskiest claim, the chance of any and the mean each rank best on some task, so all three are kept.
_POOLED, _ANSWER_PRIOR = ("riskiest", "any", "mean"), 0.33
_ANSWER_SHRINKAGE = 0.3


@dataclass(frozen=True)
class Plan:
    """What is particular to one engine's fit."""

    #: Each signal of doubt with the weight that it is drawn towards. None may go below 0.
    doubts: Mapping[str, float]
    setting: Sequence[str]
    #: The threshold may flag at most this share of the drills' faithful claims.
    most_false_alarms: float
    #: And this share of the claims of RAGTruth's faithful answers, which real chatbots wrote.
    most_real_false_alarms: float
    forcing: Mapping[str, float]


class Table:
    """The examples as arrays, with one entry for each answer or for each claim."""

    def __init__(self, examples: Sequence[Example], plan: Plan) -> None:
        self.names = [*plan.doubts, *plan.setting]
        self.task = np.array([each.answer.task for each in examples])
        self.bad = np.array([each.answer.hallucinated for each in examples])
        self.fold = np.array([each.answer.fold for each in examples])
        self.written = np.isin(self.task, (DRILLS, RARE))
        self.claims = [claim for each in examples for claim in each.claims]
        self.opinions = [[claim.opinion for claim in each.claims] for each in examples]
        self.answer = np.repeat(np.arange(len(examples)), [len(each.claims) for each in examples])
        self.marked = np.array([claim.marked for claim in self.claims])
        self.signals = np.array(
            [[claim.opinion.signals.get(name, 0) for name in self.names] for claim in self.claims]
        )
        self.weights = np.zeros(len(examples))
        for task, weight in TASK_WEIGHTS.items():
            rows = self.task == task
            self.weights[rows] = weight / max(rows.sum(), 1)
            if task in REWEIGHTED:
                rate = self.bad[rows].mean()
                self.weights[rows] *= np.where(self.bad[rows], BASE_RATE / rate, (1 - BASE_RATE) / (1 - rate))
        own = [self.task == task for task in OWN_INTERCEPT]
        self.intercepts = np.column_stack([np.ones(len(examples)), *own])

    def claim_risks(self, model: Model, chosen: np.ndarray) -> np.ndarray:
        """0 for the claims of answers that are not chosen."""
        pairs = zip(self.claims, chosen[self.answer], strict=True)
        return np.array([decide(claim.opinion, model).risk if wanted else 0.0 for claim, wanted in pairs])

    def by_answer(self, values: np.ndarray) -> list[list[float]]:
        return [part.tolist() for part in np.split(values, np.flatnonzero(np.diff(self.answer)) + 1)]

    def ragtruth_f1(self, flags: np.ndarray, chosen: np.ndarray) -> float:
        """With the three tasks counting equally, as in RAGTruth's test split."""
        flagged = np.bincount(self.answer, flags) > 0
        shares = np.array([TASK_WEIGHTS[task] for task in self.task])
        weights = self.weights / shares * chosen * np.char.startswith(self.task, "ragtruth")
        return float(2 * weights @ (flagged & self.bad) / (weights @ flagged + weights @ self.bad))

    def ragtruth_false_alarms(self, flags: np.ndarray, chosen: np.ndarray) -> float:
        """The share of the claims of its faithful answers that are flagged."""
        return float(
            flags[(chosen & ~self.bad & np.char.startswith(self.task, "ragtruth"))[self.answer]].mean()
        )

    def drill_rates(self, flags: np.ndarray, chosen: np.ndarray) -> tuple[float, float]:
        """The shares of the drills' faulty claims, and of the faithful answers' claims, that are flagged."""
        drills = (chosen & (self.task == DRILLS))[self.answer]
        return flags[drills & (self.marked > 0)].mean(), flags[drills & ~self.bad[self.answer]].mean()


def fit(table: Table, plan: Plan, chosen: np.ndarray) -> Model:
    """Fits on the `chosen` answers."""
    model = Model(_fit_claims(table, plan, table.weights * chosen), {}, 0.5, plan.forcing)
    risks = table.claim_risks(model, chosen)
    answer_weights = _fit_answers(table, risks, table.weights * chosen * ~table.written)
    return replace(model, answer_weights=answer_weights, threshold=_threshold(table, plan, risks, chosen))


def cross_validate(table: Table, plan: Plan) -> None:
    every = np.ones(len(table.task), bool)
    risks, claim_risks, flags = (
        np.zeros(len(every)),
        np.zeros(len(table.claims)),
        np.zeros(len(table.claims), bool),
    )
    for left_out in range(FOLDS):
        held = table.fold == left_out
        model = fit(table, plan, ~held)
        own = table.claim_risks(model, held)
        claim_risks += own
        flags |= own >= model.threshold
        parts = table.by_answer(own)
        terms = (answer_terms(parts[at], table.opinions[at], model) for at in np.flatnonzero(held))
        risks[held] = [expit(log_odds(each)) for each in terms]
    flagged = np.bincount(table.answer, flags) > 0
    print(f"{'task':20} answers  AUROC  unsupported  mean risk  flagged")
    for task in sorted(set(table.task[~table.written])):
        rows = table.task == task
        print(
            f"{task:20} {rows.sum():7}  {roc_auc_score(table.bad[rows], risks[rows]):.3f}"
            f"  {table.bad[rows].mean():11.2f}  {risks[rows].mean():9.2f}  {flagged[rows].mean():7.2f}"
        )
    drills = (table.task == DRILLS)[table.answer]
    caught, false_alarms = table.drill_rates(flags, every)
    print(f"RAGTruth F1 {table.ragtruth_f1(flags, every):.3f}")
    print(
        f"Drills: AUROC by claim {roc_auc_score(table.marked[drills], claim_risks[drills]):.3f}, "
        f"faulty claims flagged {caught:.1%}, false alarms {false_alarms:.1%}"
    )


def write(name: str, script: str, content: Mapping[str, object]) -> None:
    body = {"format": FORMAT, "written_by": f"bench/{script}", **content}
    (Path(grounding.__file__).parent / name).write_text(json.dumps(body, indent=1) + "\n", encoding="utf-8")


def _fit_claims(table: Table, plan: Plan, weights: np.ndarray) -> dict[str, float]:
    answer, bad, count = table.answer, table.bad, len(table.names)
    columns = np.hstack([table.signals, table.intercepts[answer]])
    has_spans = np.bincount(answer, table.marked >= 0) > 0
    by_answer = weights * np.where(has_spans, 0.5, 1) * ~table.written
    thinned = np.where((table.task == DRILLS) & bad, DRILL_FAULT_WEIGHT, 1)
    by_claim = (0.5 * weights * has_spans * thinned)[answer]
    marked = table.marked > 0
    prior = np.array([plan.doubts.get(name, 0) for name in table.names])

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        total_odds = columns @ point
        risks, surprise = expit(total_odds), np.logaddexp(0, total_odds)
        total = np.clip(np.bincount(answer, surprise), 1e-9, 50)
        drift = point[:count] - prior
        value = by_claim @ (surprise - marked * total_odds) + _SHRINKAGE * drift @ drift
        value += by_answer @ np.where(bad, -np.log(-np.expm1(-total)), total)
        slope = (
            by_claim * (risks - marked) + (by_answer * np.where(bad, -1 / np.expm1(total), 1))[answer] * risks
        )
        gradient = columns.T @ slope
        gradient[:count] += 2 * _SHRINKAGE * drift
        return value, gradient

    point = _minimise(loss, [name in plan.doubts for name in table.names], columns.shape[1])
    return {BASE: point[count], **dict(zip(table.names, point, strict=False))}


def _fit_answers(table: Table, risks: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    parts = zip(table.by_answer(risks), table.opinions, strict=True)
    rows = [answer_signals(part, [each.signals for each in opinions]) for part, opinions in parts]
    names, bad = list(rows[0]), table.bad
    columns = np.hstack([np.array([list(row.values()) for row in rows]), table.intercepts])
    pooled = np.array([name in _POOLED for name in names] + [False] * (columns.shape[1] - len(names)))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        total = columns @ point
        drift = (point - _ANSWER_PRIOR) * pooled
        value = weights @ (np.logaddexp(0, total) - bad * total) + _ANSWER_SHRINKAGE * drift @ drift
        return value, columns.T @ (weights * (expit(total) - bad)) + 2 * _ANSWER_SHRINKAGE * drift

    point = _minimise(loss, pooled, columns.shape[1])
    return {BASE: point[len(names)], **dict(zip(names, point, strict=False))}


def _minimise(loss: Callable, positive: Sequence[bool], size: int) -> list[float]:
    bounds = [(0 if each else None, None) for each in [*positive, *[False] * (size - len(positive))]]
    found = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", bounds=bounds)
    return [round(float(value), 3) for value in found.x]


def _threshold(table: Table, plan: Plan, risks: np.ndarray, chosen: np.ndarray) -> float:
    """The lowest with few enough false alarms, since a missed error is worse than a false alarm."""
    return next(
        each
        for each in (step / 100 for step in range(8, 101))
        if table.drill_rates(risks >= each, chosen)[1] <= plan.most_false_alarms
        and table.ragtruth_false_alarms(risks >= each, chosen) <= plan.most_real_false_alarms
    )
