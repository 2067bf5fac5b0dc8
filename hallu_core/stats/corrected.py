"""A rate from an imperfect checker on all rows and true labels on a random part of them.

Source: prediction-powered inference (Angelopoulos et al. 2023), with the power tuning of PPI++, which keeps a
poor checker from making the interval wider than the labels alone would. The labelled rows must be random.
"""

from typing import NamedTuple

from hallu_core.stats.intervals import Interval, wilson


class Confusion(NamedTuple):
    """Labelled rows, by what the checker said and what the label says."""

    both: int
    checker_only: int
    label_only: int
    neither: int


def checker_weight(seen: Confusion) -> float:
    """The weight of the checker's flags that gives the least variance: the slope of label on flag."""
    flagged, clear = seen.both + seen.checker_only, seen.label_only + seen.neither
    if not flagged or not clear:
        return 0.0
    return max(0.0, seen.both / flagged - seen.label_only / clear)


def corrected_interval(rate: float, seen: Confusion, rows: int) -> Interval:
    """A Wilson interval at the number of labels that would give the corrected `rate` its precision."""
    labels = sum(seen)
    # Half a row in each cell, so that a few labels that all agree do not claim a perfect checker.
    both, checker_only, label_only, neither = (count + 0.5 for count in seen)
    flagged, clear = both + checker_only, label_only + neither
    true = both + label_only
    explained = max(0.0, both * neither - checker_only * label_only) ** 2 / (
        flagged * clear * true * (labels + 2 - true)
    )
    effective = 1 / ((1 - explained) / labels + explained / rows)
    return wilson(rate * effective, effective)
