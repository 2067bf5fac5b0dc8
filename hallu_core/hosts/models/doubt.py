"""The doubt head: a small network on the NLI model's states, fitted by bench/fit_deep.py on labelled answers.

NLI models are trained on short sentences and weigh a claim as a whole, so one unsupported detail in a long
claim can pass. This head scores each token of the hypothesis and pools the scores so that the worst lead. It
leaves the NLI model's own probabilities as they are. It was fitted on English.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from onnx import TensorProto

from hallu_core.hosts.models.graph import Floats, Graph

#: The layers whose output the head reads, counted from 1.
LAYERS = (4, 6, 8, 11)
_SEPARATOR = 2


def hypothesis_states(g: Graph, layers: Sequence[str]) -> str:
    """(tokens, features) for the tokens after the first separator, the closing one included."""
    separators = g("Cast", g("Equal", "input_ids", [_SEPARATOR]), to=TensorProto.FLOAT)
    start = g("Add", g("ArgMax", separators, axis=1, keepdims=0), [1])
    sliced = [g("Slice", layers[number - 1], start, [2**31], [1]) for number in LAYERS]
    return g("Squeeze", g("Concat", *sliced, axis=2), [0])


def add_doubt(g: Graph, layers: Sequence[str], head: Mapping[str, Floats]) -> str:
    """(1, 1): the mean over the head's members of ln(Σ exp(token's score) ÷ √tokens)."""
    members, units, features = head["hidden"].shape
    weights = {name: array.astype(np.float32) for name, array in head.items()}
    states = g("Div", g("Sub", hypothesis_states(g, layers), weights["mean"]), weights["spread"])
    hidden = g("Gemm", states, weights["hidden"].reshape(-1, features), weights["bias"].ravel(), transB=1)
    scores = g(
        "ReduceSum", g("Mul", g("Reshape", g("Relu", hidden), [-1, members, units]), weights["out"]), [2]
    )
    pooled = g("ReduceMean", g("ReduceLogSumExp", scores, axes=[0]), axes=[1], keepdims=0)
    tokens = g("Cast", g("Shape", states, end=1), to=TensorProto.FLOAT)
    return g("Sub", pooled, g("Log", g("Sqrt", tokens)))
