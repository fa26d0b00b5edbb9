"""Runs a pool on ONNX Runtime's CPU provider, with graph optimizations off."""

from __future__ import annotations

from runners import onnxruntime_runner as base
from runners.pool.onnx_model import pool_model
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "Pad should be smaller|kernel_shape.dim. > 0|has output size": "attribute",
    "at least 2 dimensions|cannot be less than 3|Unsupported pooling size|Only N can be zero": "shape",
    "negative value|OutputMLValue|Unsupported kernel dimension": "shape",
    **base.REFUSALS,
}


def run(call: Call) -> list[Tensor]:
    model = pool_model(call, base.NEWEST_OPSET)
    with refusals(REFUSALS):
        return base.run_model(model)
