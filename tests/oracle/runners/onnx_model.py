"""Turns a call into a model of one ONNX node."""

from __future__ import annotations

from typing import Any

import numpy as np
from onnx import defs, helper, numpy_helper

from runners.protocol import Call, Tensor

# Attributes that name a type. Importing onnx teaches NumPy the names that it lacks.
TYPE_ATTRIBUTES = ("to", "output_dtype", "precision")

# A case may write these as whole numbers.
FLOAT_ATTRIBUTES = ("alpha", "min", "max")

IR_VERSION = 13

# ONNX Runtime's own operators, which have one output and a domain with a single version.
CONTRIB_OPERATORS = ("QLinearAdd", "QLinearMul")
CONTRIB_DOMAIN = "com.microsoft"


def node_attributes(call: Call) -> dict[str, Any]:
    attrs = {
        name: helper.np_dtype_to_tensor_dtype(np.dtype(value)) if name in TYPE_ATTRIBUTES else value
        for name, value in call.attrs.items()
    }
    attrs.update({name: float(attrs[name]) for name in FLOAT_ATTRIBUTES if name in attrs})
    attrs.pop("opset", None)
    return attrs


def initializer(name: str, tensor: Tensor) -> Any:
    return numpy_helper.from_array(tensor.array.astype(tensor.dtype), name)


def make_model(call: Call, newest_opset: int) -> Any:
    """The inputs become initializers, the one way to hand every runtime 4-bit and float8 tensors."""
    attrs = node_attributes(call)
    inputs = [f"input{number}" if tensor else "" for number, tensor in enumerate(call.inputs)]
    opsets = [helper.make_opsetid("", call.attrs.get("opset", newest_opset))]
    if call.name in CONTRIB_OPERATORS:
        outputs, attrs["domain"] = ["C"], CONTRIB_DOMAIN
        opsets.append(helper.make_opsetid(CONTRIB_DOMAIN, 1))
    else:
        outputs = [output.name for output in defs.get_schema(call.name).outputs]
    initializers = [
        initializer(inputs[number], tensor) for number, tensor in enumerate(call.inputs) if tensor
    ]
    node = helper.make_node(call.name, inputs, outputs, **attrs)
    untyped_outputs = [helper.make_empty_tensor_value_info(name) for name in outputs]
    graph = helper.make_graph([node], call.name, [], untyped_outputs, initializers)
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
