"""Turns the published files into what both hosts run: a graph and a tokenizer for each model.

Each graph takes `input_ids` and gives one vector of `values`, so a host needs to know nothing else of it.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import onnx
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from hallu_core.hosts.models.heads import nli_graph
from hallu_core.hosts.models.sources import UPDATE_FILE
from hallu_core.hosts.models.update import Weights


def prepared_files(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, from the paths of `sources.SOURCES`."""
    config = json.loads(sources["nli_config"].read_bytes())
    pieces = [piece for piece, _ in json.loads(sources["nli_tokenizer"].read_bytes())["model"]["vocab"]]
    weights = Weights(load_file(sources["nli_weights"]), load_file(UPDATE_FILE))
    yield "nli.onnx", nli_graph(weights, config, pieces).SerializeToString()
    yield "nli.tokenizer.json", _whole_text_tokenizer(sources["nli_tokenizer"])
    embedder = onnx.load_from_string(sources["embedding_graph"].read_bytes())
    yield "embedding.onnx", _mean_pooled(embedder).SerializeToString()
    yield "embedding.tokenizer.json", _whole_text_tokenizer(sources["embedding_tokenizer"])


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
