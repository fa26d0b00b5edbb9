"""Runs a graph on ONNX Runtime."""

from __future__ import annotations

from typing import Any

from onnx import helper

from runners import onnxruntime_runner as base
from runners.graph.nodes import Graph
from runners.onnx_model import IR_VERSION, initializer, node_attributes
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION


def model_of(graph: Graph, inputs: list[Tensor]) -> Any:
    nodes = [
        helper.make_node(node.call.name, node.inputs, node.outputs, **node_attributes(node.call))
        for node in graph.nodes
    ]
    given = {**dict(zip(graph.inputs, inputs)), **graph.constants}
    outputs = [helper.make_empty_tensor_value_info(name) for name in graph.outputs]
    whole = helper.make_graph(nodes, "graph", [], outputs, [initializer(*each) for each in given.items()])
    opset = min(node.call.attrs.get("opset", base.NEWEST_OPSET) for node in graph.nodes)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", opset)], ir_version=IR_VERSION)


def run(call: Call) -> list[Tensor]:
    with refusals({"ONNXRuntimeError": "value"}):
        return base.run_model(model_of(call.attrs["graph"], call.tensors))
