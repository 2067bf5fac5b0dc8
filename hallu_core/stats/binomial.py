"""Exact binomial tails, and what follows from them.

Source: McNemar (1947), in its exact form. All assume independent trials.
"""

import math

_NEGLIGIBLE = 1e-17


def binomial_cdf(hits: int, trials: int, chance: float) -> float:
    """The probability of at most `hits`, for a chance strictly between 0 and 1."""
    if hits < 0:
        return 0.0
    if hits >= trials:
        return 1.0
    if hits > trials * chance:
        # Summing the shorter tail keeps every term below the first, so none overflows or is lost.
        return 1 - _lower_tail(trials - hits - 1, trials, math.log1p(-chance), math.log(chance))
    return _lower_tail(hits, trials, math.log(chance), math.log1p(-chance))


def _lower_tail(hits: int, trials: int, log_hit: float, log_miss: float) -> float:
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    odds = math.exp(log_miss - log_hit)
    total = term = 1.0
    for count in range(hits, 0, -1):
        term *= count / (trials - count + 1) * odds
        total += term
        if term < _NEGLIGIBLE:
            break
    tail = total * math.exp(ways + hits * log_hit + (trials - hits) * log_miss)
    return min(1.0, tail)


def mcnemar(fixed: int, broken: int) -> float:
    """The two-sided p-value of "a pair that changed was as likely to go either way"."""
    return min(1.0, 2 * binomial_cdf(min(fixed, broken), fixed + broken, 0.5))


def clean_trials_needed(target: float, delta: float) -> int:
    """The fewest trials, all free of error, that show an error rate of at most `target`."""
    return math.ceil(round(math.log(delta) / math.log1p(-target), 9))
