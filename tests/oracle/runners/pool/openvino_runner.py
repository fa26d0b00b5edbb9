"""Runs MaxPool-14 and AvgPool-16: on the core kernels through Model.evaluate, or on the CPU plugin."""

from __future__ import annotations

from typing import Any

import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners import openvino_runner as base
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "Expected a 3D|larger than the data shape|(size|count) is zero": "shape",
    "size to be equal to|has zero dimension": "attribute",
    "dimension less than 1|padding area|out of the tensor rank": "attribute",
    **base.REFUSALS,
}


def pool_model(call: Call) -> Any:
    x = parameter(call.tensors[0].shape, base.TYPES[call.tensors[0].dtype])
    attrs = dict(call.attrs)
    count = attrs.pop("num_outputs", 2)
    if "index_element_type" in attrs:
        attrs["index_element_type"] = base.TYPES[attrs["index_element_type"]].get_type_name()
    node = NodeFactory("opset16").create(call.name, [x.output(0)], attrs)
    return ov.Model(node.outputs()[:count], [x])


def run(call: Call) -> list[Tensor]:
    x = base.to_openvino(call.tensors[0])
    with refusals(REFUSALS):
        return base.run_model(pool_model(call), [x], call.backend)
