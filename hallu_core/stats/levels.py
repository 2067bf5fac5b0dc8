"""Answers counted at each distinct confidence: all that calibration and thresholds need to know of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Level(NamedTuple):
    confidence: float
    answers: int
    wrong: int


def count_levels(outcomes: Iterable[tuple[float, bool]]) -> list[Level]:
    """The levels of (confidence, correct) pairs, the most confident first."""
    pairs = list(outcomes)
    answers = Counter(confidence for confidence, _ in pairs)
    wrong = Counter(confidence for confidence, correct in pairs if not correct)
    return [Level(level, answers[level], wrong.get(level, 0)) for level in sorted(answers, reverse=True)]


def at_or_above(levels: Sequence[Level]) -> list[Level]:
    """For each level, the answers that are given with it as the threshold. Ties go in or out together."""
    cuts, answers, wrong = [], 0, 0
    for confidence, more, more_wrong in levels:
        answers += more
        wrong += more_wrong
        cuts.append(Level(confidence, answers, wrong))
    return cuts


def auroc(levels: Sequence[Level]) -> float | None:
    """The chance that a right answer ranks above a wrong one, a tie counting half."""
    wins, right_above, all_wrong = 0, 0, 0
    for _, answers, wrong in levels:
        wins += wrong * (2 * right_above + answers - wrong)
        right_above += answers - wrong
        all_wrong += wrong
    return wins / (2 * right_above * all_wrong) if right_above and all_wrong else None
