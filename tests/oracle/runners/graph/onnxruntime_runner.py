"""Runs a graph on ONNX Runtime."""

from __future__ import annotations

from typing import Any

from onnx import helper

from runners import onnxruntime_runner as base
from runners.graph.nodes import Graph, Node
from runners.onnx_model import IR_VERSION, initializer, node_attributes
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION


def node_of(node: Node) -> Any:
    attributes = {name: value for name, value in node_attributes(node.call).items() if name != "num_outputs"}
    return helper.make_node(node.call.name, node.inputs, node.outputs, **attributes)


def model_of(graph: Graph, inputs: list[Tensor]) -> Any:
    nodes = [node_of(node) for node in graph.nodes]
    given = {**dict(zip(graph.inputs, inputs)), **graph.constants}
    outputs = [helper.make_empty_tensor_value_info(name) for name in graph.outputs]
    whole = helper.make_graph(nodes, "graph", [], outputs, [initializer(*each) for each in given.items()])
    opset = min(node.call.attrs.get("opset", base.NEWEST_OPSET) for node in graph.nodes)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", opset)], ir_version=IR_VERSION)


def run(call: Call) -> list[Tensor]:
    with refusals({"ONNXRuntimeError": "value"}):
        return base.run_model(model_of(call.attrs["graph"], call.tensors))
