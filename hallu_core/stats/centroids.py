"""Whether the centroid of any later window lies further from the first window's than chance allows.

Source: a permutation test on the largest standardised distance (Westfall and Young 1993), so that the chance
of any false alert stays within the level however many windows there are. Rows must be exchangeable when
nothing has changed.
"""

import math
import random
import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

PERMUTATIONS = 199
# A vector is held as whole numbers side by side in one large integer. Adding two vectors is then a single
# addition, which is what makes the test quick without NumPy, and exactly alike on every platform.
_SCALE = 2**11
_LANE = 3


class PackedVector(NamedTuple):
    lanes: int
    size: int


class Shift(NamedTuple):
    """A window's cosine distance from the first, and the distance above which it raises an alert."""

    distance: float
    limit: float
    p_value: float


#: More vectors than this would overflow a lane when added up.
MOST_VECTORS = 256**_LANE // (2 * _SCALE) - 1


def pack(vector: Sequence[float]) -> PackedVector:
    """A vector's direction."""
    scale = _SCALE / (math.hypot(*vector) or 1)
    lanes = b"".join((round(value * scale) + _SCALE).to_bytes(_LANE, "little") for value in vector)
    return PackedVector(int.from_bytes(lanes, "little"), len(vector))


def centroid_shifts(windows: Sequence[Sequence[PackedVector]], level: float, seed: int) -> list[Shift]:
    """The shift of each window after the first."""
    size = windows[0][0].size
    vectors = [vector.lanes for window in windows for vector in window]
    edges = list(pairwise(accumulate(map(len, windows), initial=0)))
    generator = random.Random(seed)
    draws = []
    for _ in range(PERMUTATIONS + 1):  # The first draw is the order that was seen.
        first, *later = (_unpack(sum(vectors[start:end]), end - start, size) for start, end in edges)
        draws.append([_distance(first, other) for other in later])
        generator.shuffle(vectors)
    # Small windows wander more by chance, so each is judged against its own spread.
    spreads = [_mean_and_deviation(column) for column in zip(*draws, strict=True)]
    scores = [[(d - mean) / sd for d, (mean, sd) in zip(draw, spreads, strict=True)] for draw in draws]
    largest = sorted(map(max, scores), reverse=True)
    critical = largest[int(level * len(largest))]
    return [
        Shift(distance, mean + critical * sd, sum(other >= score for other in largest) / len(largest))
        for distance, score, (mean, sd) in zip(draws[0], scores[0], spreads, strict=True)
    ]


def _unpack(total: int, count: int, size: int) -> list[int]:
    lanes, wide = total.to_bytes(size * _LANE, "little"), bytearray(size * 4)
    for byte in range(_LANE):
        wide[byte::4] = lanes[byte::_LANE]
    offset = count * _SCALE
    return [lane - offset for lane in struct.unpack(f"<{size}I", wide)]


def _distance(a: Sequence[int], b: Sequence[int]) -> float:
    norms = math.sqrt(sum(map(mul, a, a)) * sum(map(mul, b, b)))
    return round(1 - sum(map(mul, a, b)) / norms, 12) if norms else 1.0


def _mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    mean = math.fsum(values) / len(values)
    return mean, max(1e-9, math.sqrt(math.fsum((value - mean) ** 2 for value in values) / len(values)))
