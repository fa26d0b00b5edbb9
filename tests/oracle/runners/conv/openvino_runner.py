"""Runs OpenVINO's convolutions. An output shape is a constant of the model, as in a converted one."""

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
    "has zero dimension|(Strides|[Dd]ilations|and end|Output padding) should be defined for all": "attribute",
    "must be numeric|filters do not match .data batch element|should be of integer type": "dtype",
    "larger than the data shape|channel count": "shape",
    "rank do(es)? not match|Expected a 3D|new dims are undefined": "shape",
    "Output shape should be defined|must have rank 1|can't be lower than zero|channels dimension": "shape",
    "could not create a primitive descriptor": "shape",
}


def one_node_model(call: Call) -> Any:
    parameters = [parameter(tensor.shape, TYPES[tensor.dtype]) for tensor in call.tensors[:2]]
    constants = [ov.op.Constant(to_openvino(tensor)) for tensor in call.tensors[2:]]
    operands = [each.output(0) for each in (*parameters, *constants)]
    node = NodeFactory("opset13").create(call.name, operands, dict(call.attrs))
    return ov.Model(node.outputs(), parameters)


def run(call: Call) -> list[Tensor]:
    inputs = [to_openvino(tensor) for tensor in call.tensors[:2]]
    with refusals(openvino_runner.REFUSALS), refusals(REFUSALS):
        return openvino_runner.run_model(one_node_model(call), inputs, call.backend)
