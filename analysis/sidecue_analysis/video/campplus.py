"""Builds an ONNX graph from the weights of CAM++, a network that turns speech into a print of its voice.

The graph takes filterbanks as (batch, frames, 80), of at most two seconds. So short a piece is a single segment to
the network's context masks, and their mean over the segment equals their mean over the whole.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_DILATIONS = (1, 2, 2)
_EPSILON = 1e-5


class _Graph:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self.tensors = tensors
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self.nodes.append(helper.make_node(kind, names, [output := f"n{len(self.nodes)}"], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(array, name := f"c{len(self.constants)}"))
        return name

    def conv(self, x: str, name: str, stride: int = 1, dilation: int = 1) -> str:
        """Time is the last of two axes throughout, as ONNX Runtime's fast kernels are for pictures."""
        weight = self.tensors[f"{name}.weight"]
        strides = [stride, 1] if weight.ndim == 4 else [1, stride]
        weight = weight if weight.ndim == 4 else weight[:, :, None]
        bias = [self.tensors[f"{name}.bias"]] if f"{name}.bias" in self.tensors else []
        pads = [size // 2 * dilation for size in weight.shape[2:]] * 2
        return self.op("Conv", x, weight, *bias, strides=strides, dilations=[1, dilation], pads=pads)

    def norm(self, x: str, name: str) -> str:
        mean, variance = self.tensors[f"{name}.running_mean"], self.tensors[f"{name}.running_var"]
        scale = self.tensors.get(f"{name}.weight", np.ones_like(mean))
        shift = self.tensors.get(f"{name}.bias", np.zeros_like(mean))
        return self.op("BatchNormalization", x, scale, shift, mean, variance, epsilon=_EPSILON)

    def active(self, x: str, name: str) -> str:
        return self.op("Relu", self.norm(x, name))

    def head(self, x: str) -> str:
        x = self.active(self.conv(x, "head.conv1"), "head.bn1")
        for block in ("1.0", "1.1", "2.0", "2.1"):
            at, halves = f"head.layer{block}", block.endswith("0")
            y = self.active(self.conv(x, f"{at}.conv1", 1 + halves), f"{at}.bn1")
            y = self.norm(self.conv(y, f"{at}.conv2"), f"{at}.bn2")
            short = self.norm(self.conv(x, f"{at}.shortcut.0", 2), f"{at}.shortcut.1") if halves else x
            x = self.op("Relu", self.op("Add", y, short))
        return self.op("Reshape", self.active(self.conv(x, "head.conv2", 2), "head.bn2"), [0, 320, 1, -1])

    def masked(self, x: str, at: str, dilation: int) -> str:
        x = self.conv(self.active(x, f"{at}.nonlinear1.batchnorm"), f"{at}.linear1")
        x = self.active(x, f"{at}.nonlinear2.batchnorm")
        mean = self.op("GlobalAveragePool", x)
        context = self.op("Relu", self.conv(self.op("Add", mean, mean), f"{at}.cam_layer.linear1"))
        mask = self.op("Sigmoid", self.conv(context, f"{at}.cam_layer.linear2"))
        return self.op("Mul", self.conv(x, f"{at}.cam_layer.linear_local", dilation=dilation), mask)

    def whole(self, x: str) -> str:
        x = self.head(self.op("Unsqueeze", self.op("Transpose", x, perm=[0, 2, 1]), [1]))
        x = self.active(self.conv(x, "xvector.tdnn.linear", 2), "xvector.tdnn.nonlinear.batchnorm")
        for block, dilation in enumerate(_DILATIONS, 1):
            layer = 1
            while f"{(at := f'xvector.block{block}.tdnnd{layer}')}.linear1.weight" in self.tensors:
                x, layer = self.op("Concat", x, self.masked(x, at, dilation), axis=1), layer + 1
            at = f"xvector.transit{block}"
            x = self.conv(self.active(x, f"{at}.nonlinear.batchnorm"), f"{at}.linear")
        x = self.active(x, "xvector.out_nonlinear.batchnorm")
        centred = self.op("Sub", x, mean := self.op("GlobalAveragePool", x))
        deviation = self.op("Sqrt", self.op("GlobalAveragePool", self.op("Mul", centred, centred)))
        x = self.conv(self.op("Concat", mean, deviation, axis=1), "xvector.dense.linear")
        return self.op("Flatten", self.norm(x, "xvector.dense.nonlinear.batchnorm"))


def convert(tensors: dict[str, Any]) -> bytes:
    graph = _Graph(tensors)
    output = graph.whole("banks")
    given = helper.make_tensor_value_info("banks", TensorProto.FLOAT, ["batch", "frames", 80])
    made = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", "size"])
    whole = helper.make_graph(graph.nodes, "campplus", [given], [made], graph.constants)
    return bytes(
        helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
    )
