"""Runs one node on ONNX Runtime's CPU provider, with graph optimizations off."""

from __future__ import annotations

import ctypes
from typing import Any

import onnxruntime
from onnx import TensorProto, numpy_helper

from runners.onnx_model import make_model
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime.__version__
NEWEST_OPSET = 25

REFUSALS = {
    "Unrecognized attribute|Required attribute|saturate is only used": "attribute",
    "is not in valid range|block_size'? must be": "attribute",
    "Type Error|Could not find an implementation|Tensor type mismatch|does not match y_zero_point": "dtype",
    "(scale|zero_point|and x) must (be|have)": "shape",
    "has incorrect size|Unknown AutoPadType|both 'auto_pad' and 'pads'|Dilation not supported": "attribute",
    "Input data type does not match|the types are incompatible": "dtype",
    "Incompatible dimensions|wrong rank|cannot broadcast|Can broadcast 0 by|Invalid input shape": "shape",
    "channels . is not|kernel_shape is not compatible|shape invalid|zero point is not valid": "shape",
    "[Mm]ust be a scalar|Non per-tensor quantization": "shape",
    "all zero points should be 0|per-channel filter must be same": "value",
    "No Op registered|fmod (attribute )?must|Invalid direction|min_ <= max_": "attribute",
    # A float16 node has been cast to float32, at an opset that lacks that kernel too, or that form of Cast.
    "Failed to find kernel|Mismatched attribute type in 'InsertedPrecisionFreeCast": "dtype",
    "Attempting to broadcast|should be a scalar|must have the same shape": "shape",
}


def from_ort(value: Any) -> Tensor:
    """Goes through the raw bytes, because OrtValue.numpy() handles only NumPy's own types."""
    data = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
    proto = TensorProto(data_type=value.element_type(), dims=value.shape(), raw_data=data)
    return Tensor.of(numpy_helper.to_array(proto))


def session_of(model: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def run_model(model: Any) -> list[Tensor]:
    """Its inputs are initializers."""
    return [
        from_ort(output) for output in session_of(model.SerializeToString()).run_with_ort_values(None, {})
    ]


def run(call: Call) -> list[Tensor]:
    model = make_model(call, NEWEST_OPSET)
    with refusals(REFUSALS):
        return run_model(model)
