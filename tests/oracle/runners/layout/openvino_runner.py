"""Runs OpenVINO's layout operators. Every input but the data is a constant, as in a converted model."""

from __future__ import annotations

from typing import Any

import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners import openvino_runner
from runners.openvino_runner import TYPES, to_openvino
from runners.protocol import Call, Tensor, refusals

VERSION = openvino_runner.VERSION

REFUSALS = {
    "is not a member of enum": "attribute",
    "is_integral|Element not supported|element types do not match": "dtype",
    "is_valid_axes_order|is_axis_valid": "value",
    # A negative size leaves the output's shape unknown.
    "called on a dynamic shape|undefined source memory": "shape",
    "padding mode requires|is not a scalar|is not 1D|pads_(begin|end)|has incorrect number of": "shape",
    "is incompatible with input|dimension is out of range|Cannot infer '-1'|More than one dimension": "shape",
    "has invalid bounds|do not evenly divide|Pattern shape must|Input order must": "shape",
    "'axes' input is mandatory|should not be of rank higher": "shape",
}


def one_node_model(call: Call) -> Any:
    data, *others = call.tensors
    nodes = [
        parameter(data.shape, TYPES[data.dtype]),
        *(ov.op.Constant(to_openvino(each)) for each in others),
    ]
    node = NodeFactory("opset13").create(call.name, [each.output(0) for each in nodes], dict(call.attrs))
    return ov.Model(node.outputs(), nodes[:1])


def run(call: Call) -> list[Tensor]:
    data = to_openvino(call.tensors[0])
    with refusals(REFUSALS):
        return openvino_runner.run_model(one_node_model(call), [data], call.backend)
