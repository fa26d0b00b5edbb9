"""Slices and gathers on ONNX Runtime."""

from __future__ import annotations

from runners import onnxruntime_runner
from runners.index.faults import onnx_refusals
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = onnxruntime_runner.VERSION


def run(call: Call) -> list[Tensor]:
    with refusals(onnx_refusals(call)):
        try:
            return onnxruntime_runner.run(call)
        except RefusalError as error:
            # The shared runner takes every axis for an attribute.
            if "is not in valid range" in str(error):
                raise ValueError(str(error)) from error
            raise
