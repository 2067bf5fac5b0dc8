"""A small way to write an ONNX graph as arithmetic, with weights stored as int8."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.floating[Any]]
Operand = str | list[int] | NDArray[Any]

# Fused operators, which onnxruntime has both natively and in WebAssembly.
_FUSED = frozenset({"BiasGelu", "DynamicQuantizeMatMul", "FusedMatMul"})


class Graph:
    """A graph from `input_ids`, of shape (1, tokens), to one vector of `values`."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Adds a node and returns the name of its output. Lists and arrays become constants."""
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        output = f"n{len(self._nodes)}"
        domain = "com.microsoft" if operator in _FUSED else None
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def dense(self, inputs: str, weight: Floats, *bias: Floats) -> str:
        """inputs × weightᵀ + bias, in integers, with a scale for each output."""
        codes, scales = quantise(weight)
        return self("DynamicQuantizeMatMul", inputs, codes.T, scales[:, 0], np.zeros((), np.int8), *bias)

    def dense_by_token(self, inputs: str, weight: Floats) -> str:
        """inputs × weightᵀ, with each token scaled apart, so that one outlier does not coarsen the rest."""
        largest = self("ReduceMax", self("Abs", inputs), axes=[-1])
        return self("Mul", self.dense(self("Div", inputs, largest), weight), largest)

    def rows(self, table: Floats, indices: str) -> str:
        """Looks up along the table's last axis but one. The table is stored as int8."""
        codes, scales = quantise(table)
        picked = self("Cast", self("Gather", codes, indices, axis=-2), to=TensorProto.FLOAT)
        return self("Mul", picked, self("Gather", scales, indices, axis=-2))

    def constant(self, table: Floats) -> str:
        """A table that is stored as int8, and that the runtime turns back into floats as it loads."""
        codes, scales = quantise(table)
        return self("Mul", self("Cast", codes, to=TensorProto.FLOAT), scales)

    def model(self, result: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [result], ["values"])],
            "hallu",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info("values", TensorProto.FLOAT, [1, None])],
            self._constants,
        )
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)

    def _constant(self, value: list[int] | NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        array = np.array(value, np.int64) if isinstance(value, list) else value
        self._constants.append(numpy_helper.from_array(array, name))
        return name


def sum_of_ones(count: int) -> bytes:
    """A graph that adds up `count` equal ids in int8, with the largest codes on both sides of the product."""
    g = Graph()
    rows = g("Expand", g("Cast", "input_ids", to=TensorProto.FLOAT), [count, count])
    total = g("Reshape", g.dense(rows, np.ones((count, count), np.float32)), [1, -1])
    return bytes(g.model(total).SerializeToString())


def quantise(table: Floats) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Symmetric int8 codes, and a scale for each row along the last axis."""
    scales = (np.maximum(np.abs(table).max(axis=-1, keepdims=True), 1e-12) / 127).astype(np.float32)
    return np.rint(table / scales).astype(np.int8), scales
