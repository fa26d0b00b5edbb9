"""Runs Interpolate of opset 11. Its sizes, scales and axes are constants, as in a converted model."""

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
    "element type must be": "dtype",
    "is not rank 1|number of elements in the": "shape",
    "All axes values|Axes are not correct|exactly two .HW. axes": "value",
    **openvino_runner.REFUSALS,
}


def one_node_model(call: Call) -> Any:
    image, *others = call.tensors
    data = parameter(image.shape, TYPES[image.dtype])
    nodes = [data, *(ov.op.Constant(to_openvino(tensor)) for tensor in others)]
    attrs = {name: float(value) if name == "cube_coeff" else value for name, value in call.attrs.items()}
    node = NodeFactory("opset11").create(call.name, [each.output(0) for each in nodes], attrs)
    return ov.Model(node.outputs(), [data])


def run(call: Call) -> list[Tensor]:
    image = to_openvino(call.tensors[0])
    with refusals(REFUSALS):
        return openvino_runner.run_model(one_node_model(call), [image], call.backend)
