"""MiniLM-L12 in ONNX Runtime, from its fused transformer operators, quantised to int8."""

from __future__ import annotations

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from .batching import Ids, Step

LAYERS, HIDDEN, HEADS, INTERMEDIATE, VOCABULARY, POSITIONS = 12, 384, 12, 1536, 30522, 512


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.random = np.random.default_rng(0)

    def weight(self, *shape: int, mean: float = 0.0) -> str:
        name = f"weight{len(self.weights)}"
        values = self.random.normal(mean, 0.02, shape).astype(np.float32)
        self.weights.append(numpy_helper.from_array(values, name))
        return name

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        domain = "" if kind == "MatMul" else "com.microsoft"
        outputs = [name, "lengths"] if kind == "EmbedLayerNormalization" else [name]
        self.nodes.append(helper.make_node(kind, inputs, outputs, name, None, domain, **attributes))
        return name

    def norm_weights(self) -> tuple[str, str]:
        return self.weight(HIDDEN, mean=1.0), self.weight(HIDDEN)

    def residual(self, states: str, inner: str, width: int) -> str:
        update = self.node("MatMul", inner, self.weight(width, HIDDEN))
        weights = (*self.norm_weights(), self.weight(HIDDEN))
        return self.node("SkipLayerNormalization", update, states, *weights)


def encoder() -> Any:
    """The graph that ONNX Runtime's optimiser for transformers makes of a BERT model."""
    graph = Graph()
    tables = graph.weight(VOCABULARY, HIDDEN), graph.weight(POSITIONS, HIDDEN)
    inputs = ("ids", "", *tables, "", *graph.norm_weights(), "mask")
    states = graph.node("EmbedLayerNormalization", *inputs)
    for _ in range(LAYERS):
        qkv = graph.weight(HIDDEN, 3 * HIDDEN), graph.weight(3 * HIDDEN)
        context = graph.node("Attention", states, *qkv, "lengths", num_heads=HEADS)
        states = graph.residual(states, context, HIDDEN)
        inner = graph.node("MatMul", states, graph.weight(HIDDEN, INTERMEDIATE))
        inner = graph.node("BiasGelu", inner, graph.weight(INTERMEDIATE))
        states = graph.residual(states, inner, INTERMEDIATE)
    describe = helper.make_tensor_value_info
    body = helper.make_graph(
        graph.nodes,
        "encoder",
        [describe(name, TensorProto.INT32, ["batch", "length"]) for name in ("ids", "mask")],
        [describe(states, TensorProto.FLOAT, ["batch", "length", HIDDEN])],
        graph.weights,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=9)


def onnx_step(threads: int) -> Step:
    # The quantiser advises running the optimiser, whose result this graph already is.
    logging.getLogger().setLevel(logging.ERROR)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "int8.onnx"
        quantize_dynamic(
            encoder(),
            path,
            op_types_to_quantize=["MatMul", "Attention"],
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def step(batch: Ids) -> None:
        session.run(None, {"ids": batch.astype(np.int32), "mask": (batch != 0).astype(np.int32)})

    return step
