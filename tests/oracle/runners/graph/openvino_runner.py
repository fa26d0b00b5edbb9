"""Runs a graph on OpenVINO, with its inputs known only at run time, but for those that steer a resize."""

from __future__ import annotations

from typing import Any

import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners import openvino_runner as base
from runners.graph.nodes import Graph
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

OPSETS = {"AvgPool": "opset16", "MaxPool": "opset16", "Interpolate": "opset11"}


def attributes_of(call: Call) -> dict[str, Any]:
    """Elsewhere `axis` belongs to the broadcast."""
    if call.name not in (*OPSETS, "Softmax", "Gather", "GatherElements"):
        return base.node_attributes(call)
    attributes = {name: value for name, value in call.attrs.items() if name != "num_outputs"}
    if "kernel" in attributes:  # The factory has no default for it, and the kernels crash without.
        attributes.setdefault("dilations", [1] * len(attributes["kernel"]))
    if "index_element_type" in attributes:
        attributes["index_element_type"] = base.TYPES[attributes["index_element_type"]].get_type_name()
    return {name: float(value) if name == "cube_coeff" else value for name, value in attributes.items()}


def model_of(graph: Graph, inputs: list[Tensor]) -> Any:
    parameters = [parameter(each.shape, base.TYPES[each.dtype]) for each in inputs]
    values = {name: each.output(0) for name, each in zip(graph.inputs, parameters)}
    given = dict(zip(graph.inputs, inputs))
    resizes = any(node.call.name == "Interpolate" for node in graph.nodes)
    steering = {name: given[name] for name in graph.inputs[1:] if resizes}
    for name, tensor in {**steering, **graph.constants}.items():
        values[name] = ov.op.Constant(base.to_openvino(tensor)).output(0)
    for node in graph.nodes:
        factory = NodeFactory(OPSETS.get(node.call.name, "opset13"))
        made = factory.create(
            node.call.name, [values[name] for name in node.inputs], attributes_of(node.call)
        )
        values.update(zip(node.outputs, made.outputs()))
    return ov.Model([values[name] for name in graph.outputs], parameters)


def run(call: Call) -> list[Tensor]:
    inputs = [base.to_openvino(tensor) for tensor in call.tensors]
    with refusals({"^RuntimeError|division by zero|overflow": "value"}):
        return base.run_model(model_of(call.attrs["graph"], call.tensors), inputs, call.backend)
