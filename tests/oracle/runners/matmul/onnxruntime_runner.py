"""ONNX Runtime's matrix products."""

from __future__ import annotations

from runners import onnxruntime_runner
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime_runner.VERSION

REFUSALS = {
    "does not have rank 2|Dimension mismatch|Invalid bias shape": "shape",
    "has input size 2 not in range|is marked single but has an empty": "attribute",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return onnxruntime_runner.run(call)
