"""Slices and gathers for the ONNX standard: its checker refuses, and its text is restated here.

The evaluator clamps a slice as NumPy does, loses the shape of empty indices, and wraps any index in
GatherElements. It is held against the restatement wherever none of that applies.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from runners import onnx_runner
from runners.index.faults import axis_fault, onnx_refusals
from runners.onnx_model import make_model
from runners.onnx_runner import NEWEST_OPSET, check, evaluate
from runners.protocol import Call, RefusalError, Tensor, refusals

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = onnx_runner.VERSION

# The opset that first lets a Slice's axes and a Gather's indices be negative.
NEGATIVES_SINCE = 11


def require(holds: bool | np.bool_, kind: str, message: str) -> None:
    if not holds:
        raise RefusalError(kind, message)


def slice_lists(call: Call) -> list[list[int] | None]:
    if len(call.inputs) == 1:
        return [call.attrs["starts"], call.attrs["ends"], call.attrs.get("axes"), None]
    require(all(each.array.ndim == 1 for each in call.tensors[1:]), "shape", "the bounds are 1-D")
    return [each.array.tolist() if each else None for each in [*call.inputs, None, None][1:5]]


def sliced(call: Call, opset: int) -> tuple[NDArray[Any], bool]:
    """The result, and whether the evaluator should agree."""
    data = call.tensors[0].array
    starts, ends, axes, steps = slice_lists(call)
    assert starts is not None
    assert ends is not None
    axes = axes or list(range(len(starts)))
    fault = "value" if len(call.inputs) > 1 else "attribute"
    require(data.ndim > 0, "shape", "there is no axis")
    lowest = -data.ndim if opset >= NEGATIVES_SINCE else 0
    require(all(lowest <= axis < data.ndim for axis in axes), fault, "an axis is out of range")
    require(len({axis % data.ndim for axis in axes}) == len(axes), fault, "an axis is repeated")
    require(0 not in (steps or ()), "value", "a step is zero")
    as_numpy = True
    for axis, start, end, step in zip(axes, starts, ends, steps or [1] * len(axes)):
        size = data.shape[axis]
        first, past = (bound + size if bound < 0 else bound for bound in (start, end))
        as_numpy = as_numpy and (step > 0 or first >= 0)
        if step > 0:
            first, past = min(max(first, 0), size), min(max(past, 0), size)
        else:
            first, past = min(max(first, 0), size - 1), min(max(past, -1), size - 1)
        data = data.take(np.array(range(first, past, step), np.intp), axis)
    return data, as_numpy


def gathered(call: Call, opset: int) -> tuple[NDArray[Any], bool]:
    data, indices = (tensor.array for tensor in call.tensors)
    axis = call.attrs.get("axis", 0)
    require(-data.ndim <= axis < data.ndim, axis_fault(call, "attribute"), "the axis is out of range")
    axis %= data.ndim
    if call.name == "GatherElements":
        require(indices.ndim == data.ndim, "shape", "the ranks differ")
        fits = all(indices.shape[each] <= data.shape[each] for each in range(data.ndim) if each != axis)
        require(fits, "shape", "the equations would read outside the data")
    lowest = -data.shape[axis] if opset >= NEGATIVES_SINCE else 0
    require(np.all((indices >= lowest) & (indices < data.shape[axis])), "value", "an index is out of bounds")
    if call.name == "Gather":
        return np.asarray(data[(slice(None),) * axis + (indices,)]), indices.size > 0 and indices.ndim > 0
    coordinates = list(np.indices(indices.shape))
    coordinates[axis] = indices
    # The evaluator also needs the axis counted from the start, and no more choices than np.choose takes.
    whole = np.array_equal(np.delete(indices.shape, axis), np.delete(data.shape, axis))
    plain = call.attrs.get("axis", 0) >= 0 and data.shape[axis] < 32
    return data[tuple(coordinates)], indices.size > 0 and whole and plain


def run(call: Call) -> list[Tensor]:
    with refusals(onnx_runner.REFUSALS), refusals(onnx_refusals(call)):
        check(make_model(call, NEWEST_OPSET))
    restate = sliced if call.name == "Slice" else gathered
    result, evaluator_agrees = restate(call, call.attrs.get("opset", NEWEST_OPSET))
    if evaluator_agrees:
        np.testing.assert_array_equal(evaluate(call)[0].array, result, strict=True)
    return [Tensor.of(result, call.tensors[0].dtype)]
