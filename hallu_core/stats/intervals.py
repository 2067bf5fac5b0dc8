"""95% intervals: for a share, for a paired difference of shares, and for ratios of sums.

Sources: Wilson (1927); Tango (1998); Efron's percentile bootstrap. All assume independent rows.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

LEVEL = 0.95
#: The normal quantile that leaves 2.5% in each tail.
Z = 1.959963984540054
RESAMPLES = 1000
FEWEST_ROWS = 10
#: Past this many rows the bootstrap resamples random blocks of rows, so its time stops growing.
BLOCKS = 400

Interval = tuple[float, float]


def wilson(hits: float, trials: float) -> Interval:
    """The score interval of a share. The counts may be effective ones, and so fractional."""
    centre = hits + Z * Z / 2
    spread = Z * math.sqrt(hits * (trials - hits) / trials + Z * Z / 4)
    low = 0.0 if hits <= 0 else (centre - spread) / (trials + Z * Z)
    high = 1.0 if hits >= trials else (centre + spread) / (trials + Z * Z)
    return low, high


def paired_difference(gained: float, lost: float, pairs: float) -> Interval:
    """Tango's score interval of (gained − lost) ÷ pairs, which holds up when few pairs changed."""

    def plausible(difference: float) -> bool:
        slope = -gained - lost + (2 * pairs - gained + lost) * difference
        root = math.sqrt(max(0.0, slope * slope + 8 * pairs * lost * difference * (1 - difference)))
        lost_share = (root - slope) / (4 * pairs)
        variance = pairs * (2 * lost_share + difference * (1 - difference))
        return (gained - lost - pairs * difference) ** 2 <= Z * Z * variance

    seen = (gained - lost) / pairs
    return round(_crossing(plausible, seen, -1), 10), round(_crossing(plausible, seen, 1), 10)


def _crossing(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where a condition stops holding between two points, by bisection. Neither end is evaluated."""
    for _ in range(44):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2


def bootstrap_ratio(tops: Sequence[float], bottoms: Sequence[float], seed: int) -> Interval | None:
    """The interval of Σ tops ÷ Σ bottoms over resampled rows; None if they are too few or all alike.

    Sums over random blocks are independent just as rows are, so resampling them estimates the same spread.
    """
    if len(tops) < FEWEST_ROWS:
        return None
    rows = list(map(complex, tops, bottoms))  # One sum then adds up both sides.
    if len(rows) > BLOCKS:
        random.Random(seed).shuffle(rows)
        rows = [_total(rows[start::BLOCKS]) for start in range(BLOCKS)]
    sums = (sum(resample(rows)) for resample in _resamples(len(rows), seed))
    ratios = sorted(round(both.real / both.imag, 9) for both in sums if both.imag)
    if not ratios or ratios[0] == ratios[-1]:
        return None
    tail = int(len(ratios) * (1 - LEVEL) / 2)
    return ratios[tail], ratios[-1 - tail]


# Drawing takes most of the time, and a report's figures are all over the same rows.
@lru_cache(maxsize=1)
def _resamples(rows: int, seed: int) -> list[Callable[[Sequence[complex]], Sequence[complex]]]:
    generator, places = random.Random(seed), list(range(rows))
    return [itemgetter(*generator.choices(places, k=rows)) for _ in range(RESAMPLES)]


def _total(rows: Sequence[complex]) -> complex:
    return complex(math.fsum(row.real for row in rows), math.fsum(row.imag for row in rows))
