"""95% intervals for a share whose trials come in clusters, as the turns of a conversation do.

The Wilson interval is taken at the effective number of trials (Kish 1965; Korn and Graubard 1998). Few
clusters with hits say little of how alike a cluster's trials are, so the estimate is then drawn towards the
worst case, in which they are all alike. That pull is our own, and `bench/conversations.py` measures it.
"""

import math
from collections.abc import Iterable

from hallu_core.stats.intervals import Interval, wilson

#: The worst case weighs as much as this many clusters that show how alike their trials are.
_DOUBT = 4
#: (t ÷ z)² at 95% is about 1 + this ÷ degrees of freedom.
_STUDENT = 3


def design_effect(clusters: Iterable[tuple[float, float]]) -> float:
    """How many trials are worth one independent trial. Each cluster is its hits and its trials."""
    counts = list(clusters)
    hits, trials = (sum(side) for side in zip(*counts, strict=True))
    worst = sum(size * size for _, size in counts) / trials
    telling = min(sum(hit > 0 for hit, _ in counts), sum(hit < size for hit, size in counts)) - 1
    if worst == 1 or telling < 1:
        return worst
    share = hits / trials
    spread = math.fsum((hit - share * size) ** 2 for hit, size in counts) * len(counts) / (len(counts) - 1)
    seen = max(spread / (trials * share * (1 - share)), 1.0)
    pull = _DOUBT / (_DOUBT + telling)
    drawn = math.pow(seen, 1 - pull) * math.pow(worst, pull)
    return min(max(drawn, seen) * (1 + _STUDENT / (len(counts) - 1)), worst)


def corrected_wilson(hits: float, trials: float) -> Interval:
    """With the continuity correction (Newcombe 1998), as the plain one covers too seldom with few hits."""
    return wilson(max(hits - 0.5, 0), trials)[0], wilson(min(hits + 0.5, trials), trials)[1]
