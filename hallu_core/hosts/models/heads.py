"""The NLI model's whole graph: the encoder, and the three heads that Hallu trained on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto

from hallu_core.hosts.models.deberta import add_deberta
from hallu_core.hosts.models.graph import Graph
from hallu_core.hosts.models.update import Weights

_ZERO = np.zeros((1, 1), np.float32)


def nli_graph(weights: Weights, config: Mapping[str, Any], pieces: Sequence[str]) -> onnx.ModelProto:
    """Gives the logits of entailment, contradiction and neutral, then one for each word of the hypothesis.

    `pieces` is the tokenizer's vocabulary. The input is [CLS] premise [SEP] hypothesis [SEP].
    """
    g = Graph()
    ids = g("Reshape", "input_ids", [-1])
    is_separator = g("Cast", g("Equal", ids, [pieces.index("[SEP]")]), to=TensorProto.FLOAT)
    # The first separator is kept too, so that an empty hypothesis still leaves a token.
    one = np.array(1, np.int64)
    places = g("Range", g("ArgMax", is_separator, keepdims=0), g("Sub", g("Size", ids), one), one)
    states = add_deberta(g, weights, config, ids, g("Concat", [0], places, axis=0))
    first, rest = g("Slice", states, [0], [1]), g("Slice", states, [1], [2**31])

    opens_word = np.zeros(config["vocab_size"], np.int8)
    opens_word[: len(pieces)] = [piece.startswith("▁") for piece in pieces]
    by_token = g("Gemm", rest, *weights.pair("word"), transB=1)
    words = _word_means(g, by_token, g("Gather", opens_word, g("Gather", ids, places)))

    weight, bias = weights.pair("pooler.dense")
    pooled = g("BiasGelu", g("Gemm", first, g.constant(weight), transB=1), bias)
    # The added logit is that of a word in no doubt, so that the sum is finite where there are no words.
    worst = g("ReduceLogSumExp", g("Concat", words, _ZERO - 20, axis=1), axes=[1])
    share = weights.update["word_share"].astype(np.float32)
    fault = g("Add", g("Gemm", pooled, *weights.pair("fault"), transB=1), g("Mul", worst, share))
    leaning = g("Concat", g("Gemm", first, *weights.pair("contradiction"), transB=1), _ZERO, axis=1)
    return g.model(g("Concat", _ZERO, g("Add", fault, g("LogSoftmax", leaning)), words, axis=1))


def _word_means(g: Graph, by_token: str, opens_word: str) -> str:
    """One row with each word's mean, from a column of values. Tokens before the first word are left out."""
    word_of = g("CumSum", g("Cast", opens_word, to=TensorProto.INT64), np.array(0, np.int64))
    one = np.array(1, np.int64)
    numbers = g("Range", one, g("Add", g("Gather", word_of, np.array(-1, np.int64)), one), one)
    members = g("Cast", g("Equal", g("Unsqueeze", word_of, [1]), numbers), to=TensorProto.FLOAT)
    return g("Div", g("ReduceSum", g("Mul", members, by_token), [0]), g("ReduceSum", members, [0]))
