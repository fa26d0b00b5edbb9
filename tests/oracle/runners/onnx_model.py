"""Turns a call into a model of one ONNX node."""

from __future__ import annotations

from typing import Any

import numpy as np
from onnx import defs, helper, numpy_helper

from runners.protocol import Call

# Attributes that name a type. Importing onnx teaches NumPy the names that it lacks.
TYPE_ATTRIBUTES = ("to", "output_dtype", "precision")

IR_VERSION = 13


def make_model(call: Call, newest_opset: int) -> Any:
    """The inputs become initializers, the one way to hand every runtime 4-bit and float8 tensors."""
    attrs = {
        name: helper.np_dtype_to_tensor_dtype(np.dtype(value)) if name in TYPE_ATTRIBUTES else value
        for name, value in call.attrs.items()
    }
    opset = attrs.pop("opset", newest_opset)
    inputs = [f"input{number}" if tensor else "" for number, tensor in enumerate(call.inputs)]
    outputs = [output.name for output in defs.get_schema(call.name).outputs]
    initializers = [
        numpy_helper.from_array(tensor.array.astype(tensor.dtype), inputs[number])
        for number, tensor in enumerate(call.inputs)
        if tensor
    ]
    node = helper.make_node(call.name, inputs, outputs, **attrs)
    untyped_outputs = [helper.make_empty_tensor_value_info(name) for name in outputs]
    graph = helper.make_graph([node], call.name, [], untyped_outputs, initializers)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=IR_VERSION)
