"""Turns the published files into what both hosts run: a graph and a tokenizer for each model.

Each graph takes `input_ids` and gives one vector of `values`, so a host needs to know nothing else of it.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from hallu_core.hosts.models.deberta import add_deberta
from hallu_core.hosts.models.graph import Graph
from hallu_core.hosts.models.sources import read_head


def prepared_files(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, from the paths of `sources.SOURCES`."""
    config = json.loads(sources["nli_config"].read_bytes())
    g = Graph()
    state, logits = add_deberta(g, load_file(sources["nli_weights"]), config)
    yield "nli.onnx", g.model(_three_way(g, state, logits)).SerializeToString()
    yield "nli.tokenizer.json", _whole_text_tokenizer(sources["nli_tokenizer"])
    embedder = onnx.load_from_string(sources["embedding_graph"].read_bytes())
    yield "embedding.onnx", _mean_pooled(embedder).SerializeToString()
    yield "embedding.tokenizer.json", _whole_text_tokenizer(sources["embedding_tokenizer"])


def _three_way(g: Graph, state: str, logits: str) -> str:
    """The logits of entailment, contradiction and neutral.

    The published model gives the first against the rest, and our head shares the rest out between the two.
    """
    head = read_head()
    weight, bias = np.array([head["weights"]], np.float32), np.array([head["bias"]], np.float32)
    leaning = g("Concat", g("Gemm", state, weight, bias, transB=1), np.zeros((1, 1), np.float32), axis=1)
    entailed, rest = (g("Slice", logits, [at], [at + 1], [1]) for at in (0, 1))
    return g("Concat", entailed, g("Add", rest, g("LogSoftmax", leaning)), axis=1)


def _whole_text_tokenizer(path: Path) -> bytes:
    """As published, MiniLM's tokenizer silently cuts a text at 128 tokens."""
    tokenizer = json.loads(path.read_bytes()) | {"truncation": None, "padding": None}
    return json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")).encode()


def _mean_pooled(model: onnx.ModelProto) -> onnx.ModelProto:
    """The encoder for one unpadded text, followed by the mean over its tokens."""
    graph = model.graph
    before = [helper.make_node("Shape", ["input_ids"], ["input_shape"])]
    for name, fill in (("attention_mask", 1), ("token_type_ids", 0)):
        value = helper.make_tensor(name, TensorProto.INT64, [1], [fill])
        before.append(helper.make_node("ConstantOfShape", ["input_shape"], [name], value=value))
    mean = helper.make_node("ReduceMean", ["last_hidden_state"], ["values"], axes=[1], keepdims=0)
    output = helper.make_tensor_value_info("values", TensorProto.FLOAT, [1, None])
    pooled = helper.make_graph(
        [*before, *graph.node, mean], "hallu", graph.input[:1], [output], graph.initializer
    )
    return helper.make_model(pooled, opset_imports=model.opset_import, ir_version=model.ir_version)
