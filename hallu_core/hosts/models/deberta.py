"""DeBERTa-v3 (He et al. 2021) with Hallu's update, written straight into an int8 ONNX graph.

Writing the graph by hand needs no PyTorch and leaves out what one unpadded input never uses: masks, batches,
the projection of the position table at each call, and the premise's tokens in the last layer. It covers the
published checkpoint's settings only. `bench/deep_speed.py` compares its logits with PyTorch's.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hallu_core.hosts.models.graph import Floats, Graph
from hallu_core.hosts.models.update import Weights
from hallu_core.hosts.models.vocabulary import look_up


@dataclass(frozen=True, slots=True)
class _Parts:
    graph: Graph
    weights: Weights
    config: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Positions:
    """What every layer needs to know of an input of n tokens."""

    table: Floats
    #: The table's row for each distance from n down to 1 − n, and from −n up to n − 1.
    falling: str
    rising: str
    tokens: str
    #: (heads, n, 2n − 1)
    skewed_shape: str


def add_deberta(g: Graph, weights: Weights, config: Mapping[str, Any], ids: str, kept: str) -> str:
    """The last states, one a row, of the tokens at the places `kept` in the vector `ids`."""
    parts = _Parts(g, weights, config)
    positions = _positions(parts)
    words = look_up(g, weights.published["deberta.embeddings.word_embeddings.weight"], ids)
    hidden = _normalised(parts, "deberta.embeddings", words)
    for number in range(config["num_hidden_layers"]):
        layer = f"deberta.encoder.layer.{number}"
        context = _attention(parts, number, hidden, positions)
        if number == config["num_hidden_layers"] - 1:
            hidden, context = (g("Gather", states, kept) for states in (hidden, context))
        attended = g.dense(context, *weights.tuned(number, "attended"))
        hidden = _normalised(parts, f"{layer}.attention.output", g("Add", attended, hidden))
        hidden = _normalised(parts, f"{layer}.output", g("Add", _feed_forward(parts, number, hidden), hidden))
    return hidden


def _normalised(parts: _Parts, name: str, states: str) -> str:
    # Not the fused SkipLayerNormalization, which took three times as long when profiled.
    norm, epsilon = parts.weights.pair(f"{name}.LayerNorm"), parts.config["layer_norm_eps"]
    return parts.graph("LayerNormalization", states, *norm, epsilon=epsilon)


def _feed_forward(parts: _Parts, layer: int, hidden: str) -> str:
    """Most of the int8 error arises here, and scaling by token halves it."""
    g = parts.graph
    up, up_bias = parts.weights.tuned(layer, "widened")
    down, down_bias = parts.weights.tuned(layer, "narrowed")
    return g("Add", g.dense_by_token(g("BiasGelu", g.dense_by_token(hidden, up), up_bias), down), down_bias)


def _attention(parts: _Parts, layer: int, hidden: str, positions: _Positions) -> str:
    """Disentangled attention: content to content, content to position, and position to content."""
    g, heads, width = parts.graph, parts.config["num_attention_heads"], parts.config["hidden_size"]
    joined = g.dense(hidden, *parts.weights.tuned(layer, "joined"))
    stacked = g("Transpose", g("Reshape", joined, [-1, 3 * heads, width // heads]), perm=[1, 0, 2])
    query, key, value = (g("Slice", stacked, [n * heads], [(n + 1) * heads]) for n in range(3))

    def products(left: str, right: str) -> str:
        return g("FusedMatMul", left, right, transB=1, alpha=1 / math.sqrt(3 * width / heads))

    def by_position(content: str, role: str, rows: str) -> str:
        # Positions keep the published projections: the update was trained on content alone.
        weight, bias = parts.weights.pair(f"deberta.encoder.layer.{layer}.attention.self.{role}_proj")
        projected = positions.table @ weight.T + bias
        table = g.constant(projected.reshape(-1, heads, width // heads).transpose(1, 0, 2))
        return _skew(g, products(content, g("Gather", table, rows, axis=1)), positions)

    to_position = by_position(query, "key", positions.falling)
    from_position = g("Transpose", by_position(key, "query", positions.rising), perm=[0, 2, 1])
    scores = g("Add", g("Add", products(query, key), to_position), from_position)
    context = g("MatMul", g("Softmax", scores), value)
    return g("Reshape", g("Transpose", context, perm=[1, 0, 2]), [-1, width])


def _skew(g: Graph, by_distance: str, positions: _Positions) -> str:
    """Moves column n + j − i of row i to column j, by reshaping, which is far cheaper than a gather."""
    flat = g("Slice", g("Reshape", by_distance, [0, -1]), positions.tokens, [2**31], [1])
    return g("Slice", g("Reshape", flat, positions.skewed_shape), [0], positions.tokens, [2])


def _positions(parts: _Parts) -> _Positions:
    g, config = parts.graph, parts.config
    # Double precision keeps the int8 codes the same whichever BLAS library computes them.
    raw = parts.weights.published["deberta.encoder.rel_embeddings.weight"].astype(np.float64)
    gain, bias = parts.weights.pair("deberta.encoder.LayerNorm")
    spread = np.sqrt(raw.var(axis=1, keepdims=True) + config["layer_norm_eps"])
    table = (raw - raw.mean(axis=1, keepdims=True)) / spread * gain + bias

    longest = config["max_position_embeddings"]
    rows = bucket_rows(longest, config["position_buckets"])
    tokens = g("Shape", "input_ids", start=1)
    start, end = g("Sub", [longest], tokens), g("Add", [longest], tokens)
    odd_width = g("Sub", g("Add", tokens, tokens), [1])
    shape = g("Concat", [config["num_attention_heads"]], tokens, odd_width, axis=0)
    return _Positions(table, g("Slice", rows[::-1], start, end), g("Slice", rows, start, end), tokens, shape)


def bucket_rows(longest: int, buckets: int) -> list[int]:
    """The table's row for each distance from −longest to longest: exact nearby, logarithmic further off."""
    near = buckets // 2

    def bucket(distance: int) -> int:
        if distance <= near:
            return distance
        return near + math.ceil(math.log(distance / near) / math.log((longest - 1) / near) * (near - 1))

    signed = (bucket(d) if d >= 0 else -bucket(-d) for d in range(-longest, longest + 1))
    return [min(max(buckets + offset, 0), 2 * buckets - 1) for offset in signed]
