"""Turns the weights of a BERT token classifier into an ONNX model with 8-bit matrices, without PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME_OPERATORS = "com.microsoft"
_WEIGHT_RANGE = 63
"""Half of int8's range, so that sums of products cannot saturate on processors without VNNI."""


def convert(weights: Path, config: Mapping[str, Any]) -> bytes:
    """A model from `input_ids`, one unpadded sequence, to `logits`."""
    with safe_open(weights, "np") as tensors:
        graph = _Graph(tensors, config)
        hidden = graph.embed()
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.encode(hidden, f"bert.encoder.layer.{layer}")
        scores = graph.node("MatMul", hidden, graph.constant(graph.read("classifier.weight").T))
        logits = graph.node("Add", scores, graph.constant(graph.read("classifier.bias")))
    graph.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])
    output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, "length", len(config["id2label"])])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "names", [ids], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPERATORS, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, tensors: Any, config: Mapping[str, Any]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._tensors = tensors
        self._config = config

    def read(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(name), np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def embed(self) -> str:
        def table(name: str) -> NDArray[np.float32]:
            return self.read(f"bert.embeddings.{name}_embeddings.weight")

        words = self.node("Gather", self.constant(table("word").astype(np.float16)), "input_ids")
        length = self.node("Shape", "input_ids", start=1)
        places = self.constant(table("position") + table("token_type")[0])
        positions = self.node("Slice", places, self.constant(np.zeros(1, np.int64)), length)
        return self._normalised(self.node("Cast", words, to=TensorProto.FLOAT), positions, "bert.embeddings")

    def encode(self, hidden: str, layer: str) -> str:
        parts = [self._dense(hidden, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME_OPERATORS)
        attended = self._dense(attended, f"{layer}.attention.output.dense")
        hidden = self._normalised(attended, hidden, f"{layer}.attention.output")
        inner = self.node("Gelu", self._dense(hidden, f"{layer}.intermediate.dense"), domain=_RUNTIME_OPERATORS)
        return self._normalised(self._dense(inner, f"{layer}.output.dense"), hidden, f"{layer}.output")

    def _dense(self, source: str, name: str) -> str:
        weights = self.read(f"{name}.weight").T
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-8) / _WEIGHT_RANGE
        matrix, bias = np.round(weights / scales).astype(np.int8), self.read(f"{name}.bias")
        inputs = (self.constant(matrix), self.constant(scales), "", self.constant(bias))
        return self.node("DynamicQuantizeMatMul", source, *inputs, domain=_RUNTIME_OPERATORS)

    def _normalised(self, left: str, right: str, name: str) -> str:
        scale, bias = (self.constant(self.read(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self.node("LayerNormalization", self.node("Add", left, right), scale, bias, epsilon=epsilon)
