"""Runs one-node models on OpenVINO: on the core kernels through Model.evaluate, or on the CPU plugin."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, Sequence

import numpy as np
import openvino as ov
from openvino.opset13 import parameter
from openvino.utils.node_factory import NodeFactory

from runners.protocol import Call, Tensor, refusals

VERSION = ov.__version__.partition("-")[0]

REFUSALS = {
    r"integer division by zero|Check .y != T\{0\}. failed": "division_by_zero",
    "integer division overflow": "value",
    "do not have the same element type|does not support inputs? with element type": "dtype",
    "must be integer number|must have boolean element type|type must be numeric": "dtype",
    "element types must match": "dtype",
    "unsupported src_prc": "dtype",  # The CPU plugin has no kernel for the type.
    "-1 assigned value out of range": "dtype",  # It turns Negative into a product with -1.
    # A valid model, but the core has no kernel for its type.
    r"Evaluation failed on|evaluate\(\) is not implemented": "dtype",
    "is_pointer_representable": "dtype",  # FakeQuantize reads its ranges as the type of its data.
    "Argument shapes are inconsistent|tensor shape is not broadcastable": "shape",
    "is not a member of enum|must be less or equal than 'max'": "attribute",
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

CPU_SETTINGS = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}

Signature = tuple[tuple[str, tuple[int, ...]], ...]  # Each input's type and shape.
Attributes = tuple[tuple[str, Any], ...]


def to_openvino(tensor: Tensor) -> Any:
    tensor = tensor.quieted()
    result = ov.Tensor(TYPES[tensor.dtype], ov.Shape(tensor.shape))
    if tensor.dtype == "bfloat16":
        result.data.view(np.uint16)[...] = tensor.array.view(np.uint32) >> 16
    elif tensor.dtype == tensor.array.dtype.name:
        result.data[...] = tensor.array
    elif tensor.array.size:
        # A Constant knows how to encode and pack the 4-bit and 8-bit types. It refuses a lone value that is
        # not finite, so it is given every value twice.
        values = tensor.array.ravel().tolist() * 2
        constant = ov.op.Constant(result.element_type, ov.Shape([len(values)]), values)
        encoded = constant.get_tensor_view().data.view(np.uint8)[: result.byte_size]
        result.data.reshape(-1).view(np.uint8)[...] = encoded
    return result


def from_openvino(tensor: Any) -> Tensor:
    dtype = DTYPES[tensor.element_type.get_type_name()]
    if dtype == "bfloat16":
        return Tensor.of((tensor.data.view(np.uint16).astype(np.uint32) << 16).view(np.float32), dtype)
    if dtype == tensor.data.dtype.name:
        return Tensor.of(tensor.data)
    values = ov.op.Constant(tensor).get_data(dtype=np.float32) if tensor.size else []
    return Tensor.of(np.reshape(values, tuple(tensor.shape)), dtype)


def node_attributes(call: Call) -> dict[str, Any]:
    attributes = dict(call.attrs)
    if "auto_broadcast" in attributes or "axis" in attributes:
        # C++ defaults the axis of pdpd to -1. The factory, like the IR reader, would leave it at 0.
        attributes["auto_broadcast.auto_broadcast_axis"] = attributes.pop("axis", -1)
    if "destination_type" in attributes:
        attributes["destination_type"] = TYPES[attributes["destination_type"]].get_type_name()
    for name in attributes.keys() & {"min", "max", "alpha"}:
        attributes[name] = float(attributes[name])
    return attributes


def one_node_model(name: str, inputs: Signature, attributes: Attributes) -> Any:
    parameters = [parameter(shape, TYPES[dtype]) for dtype, shape in inputs]
    factory = NodeFactory("opset15" if name.endswith("Shift") else "opset13")
    node = factory.create(name, [each.output(0) for each in parameters], dict(attributes))
    return ov.Model(node.outputs(), parameters)


@cache
def runtime() -> Any:
    """Made on first use, since its threads would not survive the worker's fork."""
    return ov.Core()


@lru_cache(maxsize=16)
def cpu_request(name: str, inputs: Signature, attributes: Attributes, _spelling: str) -> Any:
    """`_spelling` keeps 0.0 and -0.0 apart in the cache."""
    model = one_node_model(name, inputs, attributes)
    return runtime().compile_model(model, "CPU", CPU_SETTINGS).create_infer_request()


def infer(request: Any, inputs: Sequence[Any]) -> list[Tensor]:
    request.set_input_tensors(dict(enumerate(inputs)))
    request.infer(share_outputs=True)
    return [from_openvino(output) for output in request.output_tensors]


def run_model(model: Any, inputs: Sequence[Any], backend: str | None) -> list[Tensor]:
    if backend == "cpu":
        return infer(runtime().compile_model(model, "CPU", CPU_SETTINGS).create_infer_request(), inputs)
    outputs = [ov.Tensor(output.element_type, output.shape) for output in model.outputs]
    if not model.evaluate(outputs, inputs):
        raise RuntimeError("Model.evaluate returned false")
    return [from_openvino(output) for output in outputs]


def run(call: Call) -> list[Tensor]:
    inputs = [to_openvino(tensor) for tensor in call.tensors]
    signature = tuple((tensor.dtype, tensor.shape) for tensor in call.tensors)
    attributes = tuple(node_attributes(call).items())
    with refusals(REFUSALS):
        if call.backend == "cpu":
            return infer(cpu_request(call.name, signature, attributes, repr(attributes)), inputs)
        return run_model(one_node_model(call.name, signature, attributes), inputs, call.backend)
