"""A BERT encoder's layers as an ONNX graph with int8 weights, built from its safetensors file.

The graph takes texts of one length, so it has no padding and no mask. Each token is rounded to
eight bits on a scale of its own, so a text's vector does not depend on the others in its batch.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

INPUT, OUTPUT = "words", "vectors"
# Weights keep to seven bits, because processors without VNNI add pairs of products in 16 bits.
_WEIGHT_LEVELS = 63
_TOKEN_LEVELS, _TOKEN_ZERO = 127, 128
_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self, weight: Callable[[str], np.ndarray], epsilon: float) -> None:
        self.weight, self.epsilon = weight, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and return its output's name. An input is such a name, or an array."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def rounded(self, x: str) -> tuple[str, str]:
        """`x` in eight bits, and the size of a step for each token."""
        highest, lowest = (self.op(kind, x, axes=[-1]) for kind in ("ReduceMax", "ReduceMin"))
        largest = self.op("Max", highest, self.op("Neg", lowest), np.float32(1e-6))
        step = self.op("Div", largest, np.float32(_TOKEN_LEVELS))
        steps = self.op("Mul", x, self.op("Reciprocal", step))
        return self.op("QuantizeLinear", steps, np.float32(1), np.uint8(_TOKEN_ZERO)), step

    def product(self, rounded: tuple[str, str], name: str) -> str:
        """A dense layer, without its bias."""
        matrix = self.weight(f"{name}.weight")
        scales = np.abs(matrix).max(axis=1).clip(min=1e-12) / np.float32(_WEIGHT_LEVELS)
        levels = np.rint(matrix / scales[:, None]).astype(np.int8).T
        inputs = rounded[0], levels, np.float32(1), scales, np.uint8(_TOKEN_ZERO)
        return self.op("Mul", self.op("MatMulIntegerToFloat", *inputs, domain=_CONTRIB), rounded[1])

    def added_and_normed(self, x: str, change: str, name: str) -> str:
        """`change` goes through the block's last dense layer, joins `x`, and is normalised."""
        change = self.product(self.rounded(change), f"{name}.dense")
        x = self.op("Add", x, self.op("Add", change, self.weight(f"{name}.dense.bias")))
        return self.normed(x, name)

    def normed(self, x: str, name: str) -> str:
        norm = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, *norm, epsilon=self.epsilon)

    def layer(self, x: str, name: str, n_heads: int) -> str:
        rounded = self.rounded(x)
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = self.op(
            "MultiHeadAttention",
            *(self.product(rounded, projection) for projection in projections),
            np.concatenate([self.weight(f"{projection}.bias") for projection in projections]),
            num_heads=n_heads,
            domain=_CONTRIB,
        )
        x = self.added_and_normed(x, attended, f"{name}.attention.output")
        inner = self.product(self.rounded(x), f"{name}.intermediate.dense")
        bias = self.weight(f"{name}.intermediate.dense.bias")
        inner = self.op("BiasGelu", inner, bias, domain=_CONTRIB)
        return self.added_and_normed(x, inner, f"{name}.output")


def build_graph(config: dict[str, Any], weight: Callable[[str], np.ndarray]) -> bytes:
    """From (texts, tokens, width) summed embeddings to (texts, width) mean vectors."""
    graph, width = _Graph(weight, config["layer_norm_eps"]), config["hidden_size"]
    x = graph.normed(INPUT, "embeddings")
    for layer in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{layer}", config["num_attention_heads"])
    graph.nodes.append(helper.make_node("ReduceMean", [x], [OUTPUT], axes=[1], keepdims=0))
    whole = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["texts", "tokens", width])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["texts", width])],
        graph.constants,
    )
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    return helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString()
