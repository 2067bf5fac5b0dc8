"""The quantile of split conformal prediction (Vovk et al. 2005). It needs exchangeable rows."""

import math
from collections.abc import Sequence
from fractions import Fraction


def conformal_rank(rows: int, miss: float) -> int:
    """⌈(n + 1)(1 − α)⌉, in exact arithmetic: a float product can land just above a whole number."""
    return math.ceil((rows + 1) * (1 - Fraction(str(miss))))


def rows_needed(miss: float) -> int:
    """The fewest rows for which that rank exists."""
    return math.ceil(1 / Fraction(str(miss))) - 1


def conformal_quantile(scores: Sequence[float], miss: float) -> float | None:
    """The nonconformity score up to which an option enters the set; None with too few rows."""
    rank = conformal_rank(len(scores), miss)
    return sorted(scores)[rank - 1] if rank <= len(scores) else None
