"""Runs one-node models on OpenVINO's core kernels, through Model.evaluate."""

from __future__ import annotations

from typing import Any

import numpy as np
import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners.protocol import Call, Tensor, refusals

VERSION = ov.__version__.partition("-")[0]

REFUSALS = {
    r"integer division by zero|Check .y != T\{0\}. failed": "division_by_zero",
    "integer division overflow": "value",
    "do not have the same element type|does not support inputs with element type": "dtype",
    "Evaluation failed on": "dtype",  # A valid model, but the core has no kernel for its type.
    "is_pointer_representable": "dtype",  # FakeQuantize reads its ranges as the type of its data.
    "Argument shapes are inconsistent": "shape",
    "is not a member of enum": "attribute",
}

TYPES = {
    "bool": ov.Type.boolean,
    "bfloat16": ov.Type.bf16,
    "float8_e4m3fn": ov.Type.f8e4m3,
    "float8_e5m2": ov.Type.f8e5m2,
    **{f"float{bits}": getattr(ov.Type, f"f{bits}") for bits in (16, 32, 64)},
    **{f"int{bits}": getattr(ov.Type, f"i{bits}") for bits in (4, 8, 16, 32, 64)},
    **{f"uint{bits}": getattr(ov.Type, f"u{bits}") for bits in (4, 8, 16, 32, 64)},
}
DTYPES = {element_type.get_type_name(): dtype for dtype, element_type in TYPES.items()}


def to_openvino(tensor: Tensor) -> Any:
    result = ov.Tensor(TYPES[tensor.dtype], ov.Shape(tensor.shape))
    if tensor.dtype == "bfloat16":
        result.data.view(np.uint16)[...] = tensor.array.view(np.uint32) >> 16
    elif tensor.dtype == tensor.array.dtype.name:
        result.data[...] = tensor.array
    elif tensor.array.size:
        # A Constant knows how to encode and pack the 4-bit and 8-bit types.
        constant = ov.op.Constant(result.element_type, result.shape, tensor.array.ravel().tolist())
        constant.get_tensor_view().copy_to(result)
    return result


def from_openvino(tensor: Any) -> Tensor:
    dtype = DTYPES[tensor.element_type.get_type_name()]
    if dtype == "bfloat16":
        return Tensor.of((tensor.data.view(np.uint16).astype(np.uint32) << 16).view(np.float32), dtype)
    if dtype != tensor.data.dtype.name:
        raise NotImplementedError(f"cannot read back {dtype}")
    return Tensor.of(tensor.data)


def node_attributes(call: Call) -> dict[str, Any]:
    attributes = dict(call.attrs)
    if "auto_broadcast" in attributes or "axis" in attributes:
        # C++ defaults the axis of pdpd to -1. The factory, like the IR reader, would leave it at 0.
        attributes["auto_broadcast.auto_broadcast_axis"] = attributes.pop("axis", -1)
    return attributes


def run(call: Call) -> list[Tensor]:
    inputs = [to_openvino(tensor) for tensor in call.tensors]
    parameters = [parameter(tensor.shape, tensor.element_type) for tensor in inputs]
    with refusals(REFUSALS):
        node = NodeFactory("opset13").create(
            call.name, [p.output(0) for p in parameters], node_attributes(call)
        )
        outputs = [ov.Tensor(output.element_type, output.shape) for output in node.outputs()]
        if not ov.Model(node.outputs(), parameters).evaluate(outputs, inputs):
            raise RuntimeError("Model.evaluate returned false")
    return [from_openvino(output) for output in outputs]
