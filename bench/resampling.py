"""A figure with its 95% interval, from a seeded bootstrap over groups of rows that belong together."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 1000


def with_interval(figure: Callable[[NDArray[np.intp]], float], groups: Sequence[str]) -> str:
    """`figure` takes the positions of the rows to use. The result reads "0.912 (0.880–0.941)"."""
    names = np.array(groups)
    members = [np.flatnonzero(names == name) for name in np.unique(names)]
    draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
    resampled = [figure(np.concatenate([members[n] for n in draw])) for draw in draws]
    low, high = np.quantile(resampled, [0.025, 0.975])
    return f"{figure(np.arange(len(names))):.3f} ({low:.3f}–{high:.3f})"
