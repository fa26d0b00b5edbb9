"""Restates ONNX's integer products as calls that its evaluator gets right.

The evaluator takes per-row vectors for per-column ones, derives automatic padding from the wrong dimensions,
and has per-channel parameters only in two dimensions. It still does all the multiplying and rounding.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable, Mapping, Sequence

import numpy as np

from runners.protocol import Call, Tensor

Evaluate = Callable[[Call], Tensor]


def matmul_integer(call: Call, evaluate: Evaluate) -> Tensor:
    return evaluate(_with_row_parameters(call, [2]))


def qlinear_matmul(call: Call, evaluate: Evaluate) -> Tensor:
    """The text rounds before it adds the zero point. It saturates, but the node tests of int8 wrap."""
    *others, zero_point = _with_row_parameters(call, [1, 2]).tensors
    # As matrices, vector operands keep the axis that the other operand's scales lie along.
    a, b = others[0].array, others[3].array
    matrices = {0: np.atleast_2d(a), 3: b[:, None] if b.ndim == 1 else b}
    steps = evaluate(_with_arrays(replace(call, inputs=[*others, Tensor.of(0, "int32")]), matrices)).array
    steps = steps.squeeze((-2,) * (a.ndim == 1) + (-1,) * (b.ndim == 1))
    result = steps.astype(np.int64) + zero_point.array.item()
    if zero_point.dtype == "uint8":
        result = np.clip(result, 0, 255)
    return Tensor.of(np.asarray(result).astype(zero_point.dtype))


def conv_integer(call: Call, evaluate: Evaluate) -> Tensor:
    return _filter_by_filter(call, evaluate, weights=1, per_filter=[3])


def qlinear_conv(call: Call, evaluate: Evaluate) -> Tensor:
    return _filter_by_filter(call, evaluate, weights=3, per_filter=[4, 5, 8])


RESTATEMENTS = {
    "MatMulInteger": matmul_integer,
    "QLinearMatMul": qlinear_matmul,
    "ConvInteger": conv_integer,
    "QLinearConv": qlinear_conv,
}


def _present(call: Call, indices: Sequence[int]) -> dict[int, Tensor]:
    return {index: tensor for index, tensor in enumerate(call.inputs) if tensor and index in indices}


def _with_arrays(call: Call, arrays: Mapping[int, Any]) -> Call:
    inputs = [
        Tensor.of(arrays[index], tensor.dtype) if tensor and index in arrays else tensor
        for index, tensor in enumerate(call.inputs)
    ]
    return replace(call, inputs=inputs)


def _with_row_parameters(call: Call, indices: Sequence[int]) -> Call:
    vectors = {index: t.array for index, t in _present(call, indices).items() if len(t.shape) == 1}
    return _with_arrays(call, {index: v[:, None] for index, v in vectors.items() if v.size != 1})


def _pads(attrs: Mapping[str, Any], sizes: Sequence[int], kernel: Sequence[int]) -> list[tuple[int, int]]:
    rank, mode = len(sizes), attrs.get("auto_pad", "NOTSET")
    if not mode.startswith("SAME"):
        pads = attrs.get("pads", [0] * 2 * rank)
        return list(zip(pads[:rank], pads[rank:]))
    strides, dilations = (np.array(attrs.get(name, 1)) for name in ("strides", "dilations"))
    last_starts = (np.array(sizes) - 1) // strides * strides
    totals = np.maximum(last_starts + (np.array(kernel) - 1) * dilations + 1 - sizes, 0)
    heads = (totals + (mode == "SAME_LOWER")) // 2
    return list(zip(heads, totals - heads))


def _filter_by_filter(call: Call, evaluate: Evaluate, weights: int, per_filter: Sequence[int]) -> Tensor:
    x, w = call.tensors[0].array, call.tensors[weights].array
    group, (filters, depth) = call.attrs.get("group", 1), w.shape[:2]
    parameters = {index: tensor.array for index, tensor in _present(call, per_filter).items()}
    misfit = any(array.shape not in ((), (1,), (filters,)) for array in parameters.values())
    if misfit or not filters or filters % group or x.shape[1] != depth * group:
        return evaluate(call)

    zero_point = _present(call, [2]).get(2, Tensor.of(0)).array.item()
    x = np.pad(x, [(0, 0), (0, 0), *_pads(call.attrs, x.shape[2:], w.shape[2:])], constant_values=zero_point)
    attrs = {name: value for name, value in call.attrs.items() if name not in ("group", "pads", "auto_pad")}
    channels = []
    for number in range(filters):
        first = number // (filters // group) * depth
        arrays = {index: np.broadcast_to(array, filters)[number] for index, array in parameters.items()}
        arrays.update({0: x[:, first : first + depth], weights: w[number : number + 1]})
        channels.append(evaluate(_with_arrays(replace(call, attrs=attrs), arrays)).array)
    return Tensor.of(np.concatenate(channels, axis=1))
