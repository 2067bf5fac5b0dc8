"""The table of word pieces, which at 8 bits would be half of the model's file.

Pieces are numbered by frequency. The common ones keep 8 bits a number and the rest get 4, so none is dropped.
"""

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from hallu_core.hosts.models.graph import Floats, Graph

COMMON = 16_384

# The 16 levels that lose least of a normal distribution (Max 1960), in standard deviations.
_POSITIVE = np.array([0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326], np.float32)
_LEVELS = np.concatenate([-_POSITIVE[::-1], _POSITIVE])
_ROWS_AT_ONCE = 256


def look_up(g: Graph, table: Floats, ids: str) -> str:
    """The table's rows for a vector of ids."""
    common = g.rows(table[:COMMON].astype(np.float32), g("Min", ids, [COMMON - 1]))
    rare = _rare_rows(g, table[COMMON:], g("Sub", g("Max", ids, [COMMON]), [COMMON]))
    return g("Where", g("Unsqueeze", g("Less", ids, [COMMON]), [1]), common, rare)


def _rare_rows(g: Graph, table: Floats, ids: str) -> str:
    sample = table[::16].astype(np.float64)
    centre, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0).astype(np.float32)
    blocks = (table[at : at + _ROWS_AT_ONCE] for at in range(0, len(table), _ROWS_AT_ONCE))
    packed = [_packed((block - centre) / spread) for block in blocks]
    codes, scales = (np.concatenate(each) for each in zip(*packed, strict=True))
    both_levels = np.stack([np.repeat(_LEVELS, 16), np.tile(_LEVELS, 16)], axis=1)
    levels = g("Gather", both_levels, g("Cast", g("Gather", codes, ids), to=TensorProto.INT32))
    standard = g("Mul", g("Reshape", levels, [0, -1]), g("Gather", scales, ids))
    return g("Add", g("Mul", standard, spread), centre)


def _packed(rows: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Two codes to a byte, and a scale for each row."""
    scales = np.sqrt(np.mean(rows * rows, axis=1, keepdims=True))
    standard = rows / scales
    codes = np.zeros(rows.shape, np.uint8)
    for boundary in (_LEVELS[1:] + _LEVELS[:-1]) / 2:
        codes += standard > boundary
    return codes[:, 0::2] * np.uint8(16) + codes[:, 1::2], scales
