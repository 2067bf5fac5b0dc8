"""Calibration error, the Brier score, and the logistic fits behind temperature and Platt scaling.

Sources: Guo et al. (2017); Platt (1999). The binned error is biased upwards on few rows.
"""

import math
from array import array
from typing import NamedTuple

from hallu_core.stats.levels import Levels

BINS = 10
#: A confidence of exactly 0 or 1 has no log-odds, so scaling holds it this far from the ends.
MARGIN = 1e-4


class Bin(NamedTuple):
    #: From 0.
    place: int
    answers: int
    right: int
    confidence_sum: float


class Scaling(NamedTuple):
    """Maps a confidence c to logistic(slope × logit(c) + shift). A temperature is 1 ÷ slope."""

    slope: float
    shift: float

    def __call__(self, confidence: float) -> float:
        return _logistic(self.slope * _logit(confidence) + self.shift)


def fill_bins(levels: Levels) -> list[Bin]:
    """The bins that hold an answer: of equal width, closed on the right, with zero in the first."""
    answers, right, sums = [0] * BINS, [0] * BINS, [0.0] * BINS
    for confidence, count, wrong in levels:
        # The slack keeps 0.7000000000000001, as arithmetic leaves 0.7, in the bin of 0.7.
        place = max(0, math.ceil(confidence * BINS - 1e-12) - 1)
        answers[place] += count
        right[place] += count - wrong
        sums[place] += confidence * count
    return [Bin(place, answers[place], right[place], sums[place]) for place in range(BINS) if answers[place]]


def calibration_error(levels: Levels) -> float:
    bins = fill_bins(levels)
    return math.fsum(abs(one.right - one.confidence_sum) for one in bins) / sum(one.answers for one in bins)


def squared_error(levels: Levels) -> float:
    """Σ (confidence − outcome)², where a right answer's outcome is 1."""
    return math.fsum(wrong * c * c + (answers - wrong) * (1 - c) ** 2 for c, answers, wrong in levels)


def brier(levels: Levels) -> float:
    return squared_error(levels) / sum(level.answers for level in levels)


def fit_scaling(levels: Levels, with_shift: bool) -> Scaling | None:
    """The most likely scaling, by Newton's method; None where there is none, as when no answer is wrong."""
    log_odds = array("d", (_logit(level.confidence) for level in levels))
    counts, wrongs = (
        array("I", (level.answers for level in levels)),
        array("I", (level.wrong for level in levels)),
    )
    slope = shift = 0.0
    for _ in range(25):
        pull_slope = pull_shift = xx = xy = yy = 0.0
        for x, answers, wrong in zip(log_odds, counts, wrongs, strict=True):
            chance = _logistic(slope * x + shift)
            residual, weight = answers - wrong - answers * chance, answers * chance * (1 - chance)
            pull_slope += residual * x
            pull_shift += residual
            xx += weight * x * x
            xy += weight * x
            yy += weight
        if not with_shift:
            pull_shift, xy, yy = 0.0, 0.0, 1.0
        determinant = xx * yy - xy * xy
        if determinant <= 1e-9 * max(1.0, xx * yy):
            return None
        step_slope = (yy * pull_slope - xy * pull_shift) / determinant
        step_shift = (xx * pull_shift - xy * pull_slope) / determinant
        slope, shift = slope + step_slope, shift + step_shift
        if abs(step_slope) + abs(step_shift) < 1e-5:
            # The error is now about the square of that step; rounding makes every platform agree.
            return Scaling(round(slope, 6), round(shift, 6))
    return None


def _logit(confidence: float) -> float:
    held = min(max(confidence, MARGIN), 1 - MARGIN)
    return math.log(held / (1 - held))


def _logistic(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(x / 2)
