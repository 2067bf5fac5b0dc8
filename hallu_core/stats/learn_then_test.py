"""Which confidence thresholds keep the error among the answers given under a target.

Source: Learn then Test (Angelopoulos et al. 2021), with exact binomial tests and the fallback procedure of
Wiens (2003). Thresholds are tested from strict to lax. A few of them, the starts, each get an equal part of
delta, and a test that passes hands its allowance on to the next. So one early error does not end the search,
and the chance of passing any bad threshold stays within delta. Which thresholds are tested, and with which
part, depends on how many answers they give and never on which of those are wrong.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hallu_core.stats.binomial import binomial_cdf, clean_trials_needed
from hallu_core.stats.levels import Level, Levels

MOST_STARTS = 5
#: Each tested threshold gives at least this many times the answers of the one before.
GROWTH = 1.02


class Trial(NamedTuple):
    """One threshold's test."""

    cut: Level
    p_value: float
    allowance: float

    @property
    def passed(self) -> bool:
        return self.p_value <= self.allowance


def start_sizes(answers: int, target: float, delta: float) -> list[int]:
    """How many answers each start gives: from the fewest that could pass up to all, in equal ratios."""
    fewest = clean_trials_needed(target, delta)
    if answers < fewest:
        return []
    starts = min(MOST_STARTS, 1 + round(math.log2(answers / fewest)))
    while clean_trials_needed(target, delta / starts) > answers:
        starts -= 1
    first = clean_trials_needed(target, delta / starts)
    return [round(first * (answers / first) ** (step / max(1, starts - 1))) for step in range(starts)]


def run_trials(cuts: Levels, target: float, delta: float) -> list[Trial]:
    """The tests that were made on `cuts` (see `at_or_above`). Any that passed is certified."""
    sizes = start_sizes(cuts[-1].answers, target, delta) if cuts else []
    trials: list[Trial] = []
    started = parts = 0
    for cut in _candidates(cuts, sizes):
        due = bisect_right(sizes, cut.answers)
        parts, started = parts + due - started, due
        if parts:
            p_value = binomial_cdf(cut.wrong, cut.answers, target)
            trials.append(Trial(cut, p_value, delta * parts / len(sizes)))
            parts = parts if trials[-1].passed else 0
    return trials


def _candidates(cuts: Levels, sizes: Sequence[int]) -> Iterator[Level]:
    """Each start, and the thresholds between them at steps of GROWTH."""
    wanted: float = sizes[0] if sizes else math.inf
    while (place := bisect_left(cuts, wanted, key=lambda cut: cut.answers)) < len(cuts):
        yield cuts[place]
        answers = cuts[place].answers
        wanted = min([answers * GROWTH, *(size for size in sizes if size > answers)])


def certify(trials: Sequence[Trial]) -> Trial | None:
    """The passed test that gives the most answers."""
    return next((trial for trial in reversed(trials) if trial.passed), None)
