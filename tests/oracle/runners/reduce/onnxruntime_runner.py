"""Runs ONNX Runtime's reductions and Softmax."""

from __future__ import annotations

from runners import onnxruntime_runner
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime_runner.VERSION

REFUSALS = {
    "has input size 2 not in range": "attribute",
    "Shape mismatch attempting to re-use buffer": "shape",
    "An axes tensor must be a vector|running (ArgM|ReduceM).* Status Message:\\s*$": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals({"axis'? must be in": "value" if len(call.tensors) > 1 else "attribute", **REFUSALS}):
        return onnxruntime_runner.run(call)
