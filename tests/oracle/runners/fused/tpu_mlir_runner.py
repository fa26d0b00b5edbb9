"""Interprets one convolution, matrix product or pool of TPU-MLIR's Top or Tpu dialect."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from runners import tpu_mlir_text as text
from runners import tpu_mlir_tools as tools
from runners.protocol import Call, RefusalError, Tensor

VERSION = tools.VERSION


def _window_counts(call: Call) -> list[int]:
    kernel, strides, pads = (call.attrs[name] for name in ("kernel_shape", "strides", "pads"))
    dilations = call.attrs.get("dilations", [1] * len(kernel))
    return [
        (length + pads[axis] + pads[len(kernel) + axis] - (kernel[axis] - 1) * dilations[axis] - 1)
        // strides[axis]
        + 1
        for axis, length in enumerate(call.tensors[0].shape[2:])
    ]


def _result_shape(call: Call) -> list[int]:
    """A Tpu operator is given its result's type, which it does not infer."""
    x, *others = (tensor.shape for tensor in call.tensors)
    if call.name == "tpu.MatMul":
        if call.attrs.get("right_transpose"):
            others[0] = (*others[0][:-2], others[0][-1], others[0][-2])
        return [*np.broadcast_shapes(x[:-2], others[0][:-2]), *x[-2:-1], others[0][-1]]
    if call.name == "tpu.Slice":
        return [end - first for first, end in zip(call.attrs["offset"], call.attrs["ends"])]
    if call.name == "tpu.Concat":
        return list(np.concatenate([tensor.array for tensor in call.tensors], call.attrs["axis"]).shape)
    if call.name == "tpu.RequantIntAxis":
        return list(x)
    return [x[0], others[0][0] if others else x[1], *_window_counts(call)]


def run(call: Call) -> list[Tensor]:
    weights = [] if call.name == "tpu.Concat" else [1, 2]
    if call.name.startswith("tpu."):
        if "Conv" in call.name:
            call = replace(call, attrs={"with_bias": len(call.tensors) > 2, **call.attrs})
        result = tools.evaluate(call, _result_shape(call), weights)
        if result.dtype == "bfloat16":  # A maximum starts from this, and is not rounded to its type.
            result.array[result.array == np.finfo(np.float32).min] = -np.inf
        return [result]
    with tools.scratch_folder():
        try:
            module = tools.optimize(tools.write_module(call, None, weights), "--shape-infer")
        except tools.ToolError as error:
            raise RefusalError("shape", str(error)) from error
        array = tools.interpret(module, call.inputs)[text.OUTPUT]
    return [tools.as_tensor(array, text.operations(module)[-1].result)]
