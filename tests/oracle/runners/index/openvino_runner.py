"""Slices and gathers on OpenVINO. Bounds and axes are constants, as they are in a converted model."""

from __future__ import annotations

from typing import Any

import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners import openvino_runner
from runners.index.faults import axis_fault
from runners.openvino_runner import TYPES, to_openvino
from runners.protocol import Call, Tensor, refusals

VERSION = openvino_runner.VERSION

REFUSALS = {
    "Element not supported|must be integer|must be an integral": "dtype",
    "element type must be|must be of int32": "dtype",
    "can't be a scalar|must be (a )?1D|dim size can't be|compatible shape|same number of values": "shape",
    "Input rank plus|Accessing out-of-range dimension|num_real_axes|Axis input must be": "shape",
    "are not consistent|rank must be|_M_default_append": "shape",
    "All masks of|At most one ellipsis|batch_dims must be": "attribute",
    "must be non-zero|must be unique|begin >= -": "value",
}


def one_node_model(call: Call, run_time_inputs: int) -> Any:
    parameters = [parameter(each.shape, TYPES[each.dtype]) for each in call.tensors[:run_time_inputs]]
    constants = [ov.op.Constant(to_openvino(each)) for each in call.tensors[run_time_inputs:]]
    inputs = [each.output(0) for each in (*parameters, *constants)]
    attributes = {name: value for name, value in call.attrs.items() if value != []}
    return ov.Model(NodeFactory("opset13").create(call.name, inputs, attributes).outputs(), parameters)


def run(call: Call) -> list[Tensor]:
    inputs = [to_openvino(each) for each in call.tensors[: 2 if "Gather" in call.name else 1]]
    axis = axis_fault(call, "attribute" if call.name == "GatherElements" else "value")
    with refusals({**REFUSALS, "out of the tensor rank range": axis, **openvino_runner.REFUSALS}):
        return openvino_runner.run_model(one_node_model(call, len(inputs)), inputs, call.backend)
