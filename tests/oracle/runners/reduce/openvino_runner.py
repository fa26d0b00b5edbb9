"""Runs OpenVINO's reductions and Softmax. The axes are a constant of the model, as in a converted one."""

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
    **openvino_runner.REFUSALS,
    "data_et.is_real|axes_et.is_integral_number": "dtype",
    "Axes input must be a scalar or 1D|Accessing out-of-range dimension": "shape",
    "incorrect number of input/output dimensions": "shape",
}


def model_of(call: Call) -> Any:
    data, *axes = call.tensors
    x = parameter(data.shape, TYPES[data.dtype])
    inputs = [x, *(ov.op.Constant(to_openvino(tensor)) for tensor in axes)]
    node = NodeFactory("opset13").create(call.name, [each.output(0) for each in inputs], dict(call.attrs))
    return ov.Model(node.outputs(), [x])


def run(call: Call) -> list[Tensor]:
    x = to_openvino(call.tensors[0])
    with refusals({"is_axis_valid": "attribute" if call.name == "Softmax" else "value", **REFUSALS}):
        return openvino_runner.run_model(model_of(call), [x], call.backend)
