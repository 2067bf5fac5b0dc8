"""Fits a `Model` to labelled answers: claim weights, answer weights and the threshold for a flag.

Where people marked spans, each claim has a label. Elsewhere only the answer has one, and the answer is taken
to be unsupported if any claim is (a noisy OR). The other data sets were built to be about two thirds
unsupported, so each gets an intercept of its own that is then dropped: they teach the weights, and RAGTruth,
whose answers are natural, sets the level.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from hallu_core.checking.grounding.decide import COPIED_CEILING, floor, raised
from hallu_core.checking.grounding.engines.quick.engine import LONE_NEW
from hallu_core.checking.grounding.weights import BASE, Model, answer_signals

#: How much each task counts, whatever its number of rows.
TASK_WEIGHTS = {
    "ragtruth/qa": 1.2,
    "ragtruth/summary": 0.7,
    "ragtruth/data2text": 0.5,
    "summedits/summary": 0.4,
    "dialogue/dialogue": 0.25,
    "wice/claim": 0.25,
    "quintd/data2text": 0.1,
}
#: RAGTruth's QA rows for fitting come mostly from its weakest models. They are reweighted to this base rate.
QA_BASE_RATE = 0.2

# Every signal of doubt is drawn towards a small positive weight, not towards 0: the data hold few examples of
# some faults, such as spliced sentences, that other documents have many of.
_PRIOR = 0.8
_SHRINKAGE = 1e-3
# The riskiest claim, the chance of any and the mean each rank best on some task, so all three are kept.
_ANSWER_PRIOR = 0.33
_ANSWER_SHRINKAGE = 0.3
_F1_NOISE = 0.01


@dataclass(frozen=True)
class Examples:
    """Claims in the order of their answers. Arrays marked "claims" have one entry for each claim."""

    names: Sequence[str]
    signals: np.ndarray  # claims × names
    marked: np.ndarray  # claims: 1, 0, or -1 where only the answer is labelled
    hard: np.ndarray  # claims
    copied: np.ndarray  # claims
    answer: np.ndarray  # claims: the index of its answer
    hallucinated: np.ndarray
    task: np.ndarray
    fold: np.ndarray
    new: np.ndarray  # claims: mostly new, which the quick engine flags by rule


def row_weights(examples: Examples) -> np.ndarray:
    weights = np.zeros(len(examples.task))
    for task, weight in TASK_WEIGHTS.items():
        rows = examples.task == task
        weights[rows] = weight / max(rows.sum(), 1)
        if task == "ragtruth/qa":
            rate, bad = examples.hallucinated[rows].mean(), examples.hallucinated[rows]
            weights[rows] *= np.where(bad, QA_BASE_RATE / rate, (1 - QA_BASE_RATE) / (1 - rate))
    return weights


def fit(examples: Examples, doubts: Sequence[str], chosen: np.ndarray) -> Model:
    """Fits on the `chosen` answers. The weights of `doubts` are kept from going negative."""
    weights = row_weights(examples) * chosen
    claim_weights = _fit_claims(examples, doubts, weights)
    threshold = _best_threshold(examples, claim_weights, chosen)
    return Model(
        claim_weights,
        _fit_answers(examples, claim_risks(examples, claim_weights, threshold), weights),
        threshold,
    )


def claim_risks(examples: Examples, weights: Mapping[str, float], threshold: float) -> np.ndarray:
    """As the engine has them, with the bounds that its rules set."""
    risks = expit(examples.signals @ [weights[name] for name in examples.names] + weights[BASE])
    risks = np.where(examples.copied, np.minimum(risks, COPIED_CEILING), risks)
    among = np.bincount(examples.answer)[examples.answer]
    least = np.where(examples.hard, floor(threshold, among), floor(threshold, among, LONE_NEW))
    return np.where(examples.hard | examples.new, np.maximum(risks, raised(risks, least)), risks)


def predict(examples: Examples, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's risk, and whether it is flagged."""
    risks = claim_risks(examples, model.weights, model.threshold)
    names, signals = _answer_signals(examples, risks)
    log_odds = signals @ [model.answer_weights[name] for name in names] + model.answer_weights[BASE]
    return expit(log_odds), _riskiest(examples, risks) >= model.threshold


def ragtruth_f1(examples: Examples, flagged: np.ndarray, chosen: np.ndarray) -> float:
    """With the three tasks counting equally, as in RAGTruth's test split."""
    shares = np.array([TASK_WEIGHTS[task] for task in examples.task])
    weights = row_weights(examples) / shares * chosen * np.char.startswith(examples.task, "ragtruth")
    bad = examples.hallucinated
    return float(2 * weights @ (flagged & bad) / (weights @ flagged + weights @ bad))


def _intercepts(examples: Examples) -> np.ndarray:
    """A column of ones for the base, then one column for each task outside RAGTruth."""
    others = [examples.task == task for task in TASK_WEIGHTS if not task.startswith("ragtruth")]
    return np.column_stack([np.ones(len(examples.task)), *others])


def _fit_claims(examples: Examples, doubts: Sequence[str], weights: np.ndarray) -> dict[str, float]:
    answer, bad, count = examples.answer, examples.hallucinated, len(examples.names)
    columns = np.hstack([examples.signals, _intercepts(examples)[answer]])
    has_spans = np.bincount(answer, examples.marked >= 0) > 0
    by_answer, by_claim = weights * np.where(has_spans, 0.5, 1), (0.5 * weights * has_spans)[answer]
    marked = examples.marked > 0
    prior = np.array([_PRIOR * (name in doubts) for name in examples.names])

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = columns @ point
        risks, surprise = expit(log_odds), np.logaddexp(0, log_odds)
        total = np.clip(np.bincount(answer, surprise), 1e-9, 50)
        drift = point[:count] - prior
        value = by_claim @ (surprise - marked * log_odds) + _SHRINKAGE * drift @ drift
        value += by_answer @ np.where(bad, -np.log(-np.expm1(-total)), total)
        slope = (
            by_claim * (risks - marked) + (by_answer * np.where(bad, -1 / np.expm1(total), 1))[answer] * risks
        )
        gradient = columns.T @ slope
        gradient[:count] += 2 * _SHRINKAGE * drift
        return value, gradient

    point = _minimise(loss, [name in doubts for name in examples.names], columns.shape[1])
    return {BASE: point[count], **dict(zip(examples.names, point, strict=False))}


def _fit_answers(examples: Examples, risks: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    names, signals = _answer_signals(examples, risks)
    columns, bad = np.hstack([signals, _intercepts(examples)]), examples.hallucinated
    pooled = np.array([name != "claims" for name in names] + [False] * (columns.shape[1] - len(names)))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = columns @ point
        drift = (point - _ANSWER_PRIOR) * pooled
        value = weights @ (np.logaddexp(0, log_odds) - bad * log_odds) + _ANSWER_SHRINKAGE * drift @ drift
        return value, columns.T @ (weights * (expit(log_odds) - bad)) + 2 * _ANSWER_SHRINKAGE * drift

    point = _minimise(loss, pooled, columns.shape[1])
    return {BASE: point[len(names)], **dict(zip(names, point, strict=False))}


def _minimise(loss, positive: Sequence[bool], size: int) -> list[float]:
    bounds = [(0 if each else None, None) for each in [*positive, *[False] * (size - len(positive))]]
    found = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", bounds=bounds)
    return [round(float(value), 3) for value in found.x]


def _answer_signals(examples: Examples, risks: np.ndarray) -> tuple[list[str], np.ndarray]:
    rows = [
        answer_signals(part.tolist())
        for part in np.split(risks, np.flatnonzero(np.diff(examples.answer)) + 1)
    ]
    return list(rows[0]), np.array([list(row.values()) for row in rows])


def _riskiest(examples: Examples, risks: np.ndarray) -> np.ndarray:
    riskiest = np.zeros(len(examples.task))
    np.maximum.at(riskiest, examples.answer, risks)
    return riskiest


def _best_threshold(examples: Examples, weights: Mapping[str, float], chosen: np.ndarray) -> float:
    """The highest threshold whose F1 is within noise of the best, since a needless flag costs trust."""
    scores = {}
    for threshold in (step / 100 for step in range(15, 51)):
        flagged = _riskiest(examples, claim_risks(examples, weights, threshold)) >= threshold
        scores[threshold] = ragtruth_f1(examples, flagged, chosen)
    return max(threshold for threshold, score in scores.items() if score >= max(scores.values()) - _F1_NOISE)
