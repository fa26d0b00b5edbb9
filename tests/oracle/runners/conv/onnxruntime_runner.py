"""Names ONNX Runtime's refusals of a convolution."""

from __future__ import annotations

from runners import onnxruntime_runner
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime_runner.VERSION

REFUSALS = {
    "cannot be used simultaneously": "attribute",
    "filter number not equal|is not divisible by group|kernel shape should have": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return onnxruntime_runner.run(call)
