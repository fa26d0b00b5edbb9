"""OpenVINO's MatMul."""

from __future__ import annotations

from runners import openvino_runner
from runners.protocol import Call, Tensor, refusals

VERSION = openvino_runner.VERSION

REFUSALS = {
    "Scalars are not supported|Incompatible MatMul|object is not initialized": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return openvino_runner.run(call)
