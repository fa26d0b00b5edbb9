"""Makes real runtimes requantize given accumulators.

A 1x1 convolution of zeros has a channel for each accumulator, and that accumulator as the channel's bias.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from runners import litert_runner, onnxruntime_runner
from runners.protocol import Call, Tensor
from runners.requantize_problem import Problem


def onnxruntime_qlinear_conv(problem: Problem) -> Any:
    channels = problem.accumulators.size
    inputs = [
        Tensor.of(np.zeros((1, 1, 1, 1)), problem.dtype),
        Tensor.of(problem.input_scale, "float32"),
        Tensor.of(0, problem.dtype),
        Tensor.of(np.ones((channels, 1, 1, 1)), "int8"),
        Tensor.of(problem.weight_scales),
        Tensor.of(0, "int8"),
        Tensor.of(problem.output_scale, "float32"),
        Tensor.of(problem.zero_point, problem.dtype),
        Tensor.of(problem.accumulators),
    ]
    return onnxruntime_runner.run(Call("onnxruntime.QLinearConv", inputs))[0].array.ravel()


def tflite_reference_conv(problem: Problem) -> Any:
    def quantized(values: Any, dtype: str, scales: list[float]) -> Tensor:
        fields = {"scale": scales, "zero_point": [0] * len(scales)}
        return replace(Tensor.of(values, dtype), quantization=fields)

    channels = problem.accumulators.size
    inputs = [
        quantized(np.zeros((1, 1, 1, 1)), problem.dtype, [problem.input_scale]),
        quantized(np.ones((channels, 1, 1, 1)), "int8", problem.weight_scales.tolist()),
        quantized(problem.accumulators, "int32", (problem.input_scale * problem.weight_scales).tolist()),
    ]
    options = {"stride_h": 1, "stride_w": 1, "quantized_bias_type": "int32"}
    output = {"output_scale": problem.output_scale, "output_zero_point": problem.zero_point}
    return litert_runner.run(Call("litert.CONV_2D", inputs, {**options, **output}))[0].array.ravel()
