"""Answers for opsem's bare kernels, without opsem: from a real runtime where one has the scheme and the type.

The derivation that answers for the rest is checked against the runtime whenever both apply.
"""

from __future__ import annotations

from typing import Any, Callable

import numpy as np

from runners.protocol import Call, Tensor
from runners.requantize_convolutions import onnxruntime_qlinear_conv, tflite_reference_conv
from runners.requantize_problem import Problem

# Bare kernels have no release, so their family names the environment and the case file.
VERSION = "requantize"


def real_runtime(problem: Problem) -> Callable[[Problem], Any] | None:
    if problem.accumulators.size == 0:
        return None
    if problem.scheme == "float32" and problem.dtype != "int16":
        return onnxruntime_qlinear_conv
    # TFLite's int16 is symmetric, and its uint8 kernel composes the scales in another way.
    in_tflite = problem.dtype == "int8" or (problem.dtype == "int16" and problem.zero_point == 0)
    return tflite_reference_conv if problem.scheme == "double_rounding" and in_tflite else None


def run(call: Call) -> list[Tensor]:
    problem = Problem.of(call)
    values = np.array(problem.derive(), problem.dtype)
    runtime = real_runtime(problem)
    if runtime:
        derived, values = values, runtime(problem)
        disputed = np.flatnonzero((values != derived) & ~problem.overflows())
        if disputed.size:
            raise AssertionError(f"{runtime.__name__} and the derivation differ at {disputed}")
    limits = np.iinfo(problem.dtype)
    values = values.clip(call.attrs.get("output_min", limits.min), call.attrs.get("output_max", limits.max))
    return [Tensor.of(values.reshape(call.tensors[0].shape), problem.dtype)]
