"""Hallu's own update to the published NLI model: low-rank changes to its top layers, and three small heads.

bench/train.py writes the file, and docs/model.md describes it. For a tuned matrix it has `NAME.up` and
`NAME.down`, whose product is added to the published weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from hallu_core.hosts.models.graph import Floats

#: Our names for a layer's matrices, and the published ones that each is made of.
MATRICES = {
    "joined": tuple(f"attention.self.{role}_proj" for role in ("query", "key", "value")),
    "attended": ("attention.output.dense",),
    "widened": ("intermediate.dense",),
    "narrowed": ("output.dense",),
}


@dataclass(frozen=True, slots=True)
class Weights:
    """Both files' arrays by name. They are float16, and are widened one at a time to spare memory."""

    published: Mapping[str, Floats]
    update: Mapping[str, Floats]

    def pair(self, name: str) -> tuple[Floats, Floats]:
        """The weight and bias of one of our heads, or of a published part as it was published."""
        held = self.update if f"{name}.weight" in self.update else self.published
        return held[f"{name}.weight"].astype(np.float32), held[f"{name}.bias"].astype(np.float32)

    def tuned(self, layer: int, matrix: str) -> tuple[Floats, Floats]:
        """The weight and bias of one of `MATRICES`, with the update merged."""
        parts = [self.pair(f"deberta.encoder.layer.{layer}.{name}") for name in MATRICES[matrix]]
        weight, bias = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        return weight + self.change(layer, matrix), bias

    def change(self, layer: int, matrix: str) -> Floats:
        name = f"layers.{layer}.{matrix}"
        if f"{name}.up" not in self.update:
            return np.zeros((), np.float32)
        # Double precision keeps the int8 codes the same whichever BLAS library computes them.
        up, down = (self.update[f"{name}.{side}"].astype(np.float64) for side in ("up", "down"))
        return (up @ down).astype(np.float32)
