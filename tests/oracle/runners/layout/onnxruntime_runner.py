"""Runs ONNX Runtime's Pad, Reshape, Transpose and Unsqueeze."""

from __future__ import annotations

import onnxruntime
from onnx import TensorProto, helper

from runners import onnxruntime_runner
from runners.layout.arguments import with_numeric_value
from runners.layout.onnx_refusals import onnx_refusals
from runners.onnx_model import make_model
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime_runner.VERSION

KERNEL_REFUSALS = {
    "Invalid 'mode'|perm size|perm of Transpose|duplicate axis|is not in valid range": "attribute",
    "Size\\(\\) must be >= 0|data_rank > 0": "shape",
    "zero effective input|requires axis length|Unexpected mode": "shape",
    "to pad dimension with a value of 0|Value tensor should|Axes tensor should|Pads tensor size": "shape",
    "cannot be reshaped|must be a vector tensor|dimension with value zero|dimension cannot be less": "shape",
    "At most one dimension can be -1|'pads' has wrong number": "shape",
}


def run(call: Call) -> list[Tensor]:
    model = make_model(with_numeric_value(call), onnxruntime_runner.NEWEST_OPSET)
    feeds = {}
    axes = call.inputs[3] if len(call.inputs) > 3 else None
    if axes and axes.dtype == "int32":  # Shape inference cannot read them from an initializer.
        name = model.graph.initializer.pop().name
        model.graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT32, axes.shape))
        feeds[name] = onnxruntime.OrtValue.ortvalue_from_numpy(axes.array)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    with refusals(onnxruntime_runner.REFUSALS), refusals(onnx_refusals(call) | KERNEL_REFUSALS):
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        return [onnxruntime_runner.from_ort(output) for output in session.run_with_ort_values(None, feeds)]
