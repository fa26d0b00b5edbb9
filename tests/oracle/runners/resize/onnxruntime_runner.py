"""Runs ONNX Runtime's Resize."""

from __future__ import annotations

import onnxruntime

from runners import onnxruntime_runner
from runners.protocol import Call, Tensor, refusals

VERSION = onnxruntime_runner.VERSION

REFUSALS = {
    "mode attribute is|nearest_mode:|exclude_outside can|when anti-aliasing is set": "attribute",
    "is marked single|Unexpected axis|[Aa]xis .* more than once|axis must be in": "attribute",
    "Either .?(sizes|scales)|Only one of scales|Scale value should|Input dim is zero": "value",
    "mode only support|Number of elements|size of roi array": "shape",
}

# It logs every refusal, and warns where its output's shape is not the inferred one.
onnxruntime.set_default_logger_severity(4)


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return onnxruntime_runner.run(call)
