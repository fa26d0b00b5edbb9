"""The ONNX text's pools, restated with NumPy alone.

The evaluator miscounts SAME_LOWER and dilated SAME windows, and drops NaN from an average.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Mapping, Sequence

import numpy as np

from runners.protocol import RefusalError

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Pooled:
    values: NDArray[Any]
    indices: NDArray[np.int64]
    left_open: NDArray[np.bool_]


def axis_windows(shape: Sequence[int], attrs: Mapping[str, Any], axis: int) -> list[list[int]]:
    """For each window, the positions of its taps in the input or its padding."""
    rank, length = len(shape), shape[axis]
    taps, mode = attrs["kernel_shape"][axis], attrs.get("auto_pad", "NOTSET")
    stride, dilation = (attrs.get(name, [1] * rank)[axis] for name in ("strides", "dilations"))
    before, after = attrs.get("pads", [0] * 2 * rank)[axis::rank]
    span = (taps - 1) * dilation + 1
    if mode.startswith("SAME"):
        count = math.ceil(length / stride)
        total = max((count - 1) * stride + span - length, 0)
        before = total // 2 if mode == "SAME_UPPER" else total - total // 2
        after = total - before
    elif mode == "NOTSET" and attrs.get("ceil_mode"):
        count = math.ceil((length + before + after - span) / stride + 1)
        count -= attrs.get("opset", 22) >= 22 and (count - 1) * stride >= before + length
    else:
        count = math.floor((length + before + after - span) / stride + 1)
    if count < 0:
        raise RefusalError("shape", "the output's length is negative")
    starts = (index * stride - before for index in range(count))
    return [list(range(start, min(start + span, length + after), dilation)) for start in starts]


def all_windows(name: str, shape: Sequence[int], attrs: Mapping[str, Any]) -> list[list[list[int]]]:
    if name.startswith("Global"):
        return [[list(range(length))] for length in shape]
    sizes = [size for key in ("kernel_shape", "strides", "dilations") for size in attrs.get(key, ())]
    if min(sizes) < 1 or min(attrs.get("pads", [0])) < 0:
        raise RefusalError("attribute", "a size is out of range")
    if "pads" in attrs and attrs.get("auto_pad", "NOTSET") != "NOTSET":
        raise RefusalError("attribute", "pads cannot be used with auto_pad")
    return [axis_windows(shape, attrs, axis) for axis in range(len(shape))]


def pool(name: str, x: NDArray[Any], attrs: Mapping[str, Any]) -> Pooled:
    lengths = x.shape[2:]
    windows = all_windows(name, lengths, attrs)
    shape = (*x.shape[:2], *map(len, windows))
    result = Pooled(np.zeros(shape), np.zeros(shape, np.int64), np.zeros(shape, bool))
    for place in np.ndindex(shape):
        taps = list(itertools.product(*(each[index] for each, index in zip(windows, place[2:]))))
        inside = [tap for tap in taps if all(0 <= at < length for at, length in zip(tap, lengths))]
        values = np.array([x[place[:2] + tap] for tap in inside], np.float64)
        if "Average" in name:
            divisor = len(taps if attrs.get("count_include_pad") else inside)
            result.left_open[place] = divisor == 0
            result.values[place] = sum(values.tolist(), 0.0) / max(divisor, 1)
        elif not inside or np.isnan(values).any() or len(set(np.signbit(values[values == values.max()]))) > 1:
            result.left_open[place] = True
        else:
            result.values[place] = values.max()
            order = reversed if attrs.get("storage_order") else list
            index = 0
            for at, length in order(list(zip(inside[values.argmax()], lengths))):
                index = index * length + at
            result.indices[place] = (place[0] * shape[1] + place[1]) * math.prod(lengths) + index
    return result
