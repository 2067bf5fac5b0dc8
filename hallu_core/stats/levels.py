"""Answers counted at each distinct confidence: all that calibration and thresholds need to know of them."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from hallu_core.stats.packed import Packed


class Level(NamedTuple):
    confidence: float
    answers: int
    wrong: int


#: The most confident first. There may be one for every row, so they are packed.
Levels = Packed[Level]


def packed(levels: Iterable[Level] = ()) -> Levels:
    return Packed(Level, "dII", levels)


def count_levels(outcomes: Iterable[tuple[float, bool]]) -> Levels:
    """The levels of (confidence, correct) pairs."""
    every, wrong = array("d"), array("d")
    for confidence, correct in outcomes:
        every.append(confidence)
        if not correct:
            wrong.append(confidence)
    every, wrong, levels = array("d", sorted(every)), array("d", sorted(wrong)), packed()
    while every:
        highest = every[-1]
        start, wrong_start = bisect_left(every, highest), bisect_left(wrong, highest)
        levels.append(Level(highest, len(every) - start, len(wrong) - wrong_start))
        del every[start:], wrong[wrong_start:]
    return levels


def at_or_above(levels: Levels) -> Levels:
    """For each level, the answers that are given with it as the threshold. Ties go in or out together."""
    cuts, answers, wrong = packed(), 0, 0
    for confidence, more, more_wrong in levels:
        answers += more
        wrong += more_wrong
        cuts.append(Level(confidence, answers, wrong))
    return cuts


def auroc(levels: Levels) -> float | None:
    """The chance that a right answer ranks above a wrong one, a tie counting half."""
    wins, right_above, all_wrong = 0, 0, 0
    for _, answers, wrong in levels:
        wins += wrong * (2 * right_above + answers - wrong)
        right_above += answers - wrong
        all_wrong += wrong
    return wins / (2 * right_above * all_wrong) if right_above and all_wrong else None
