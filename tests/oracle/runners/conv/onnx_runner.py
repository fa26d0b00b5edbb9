"""Answers for Conv and ConvTranspose from the standard's text, much of which its checker does not enforce.

The evaluator sums Conv once the padding is explicit. ConvTranspose is restated whole.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from runners import onnx_runner
from runners.onnx_model import make_model
from runners.protocol import Call, RefusalError, Tensor, refusals

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = onnx_runner.VERSION


def require(holds: Any, kind: str, message: str) -> None:
    if not holds:
        raise RefusalError(kind, message)


@dataclass(frozen=True)
class Node:
    call: Call

    @property
    def opset(self) -> int:
        return int(self.call.attrs.get("opset", onnx_runner.NEWEST_OPSET))

    @property
    def auto_pad(self) -> str:
        return str(self.call.attrs.get("auto_pad", "NOTSET"))

    @property
    def lengths(self) -> NDArray[Any]:
        return np.array(self.call.tensors[0].shape[2:])

    @property
    def spans(self) -> Any:
        return (np.array(self.call.tensors[1].shape[2:]) - 1) * self.listed("dilations", 1) + 1

    def listed(self, name: str, least: int, each: int = 1) -> NDArray[Any]:
        """Each list's default is also its least value."""
        values = np.array(self.call.attrs.get(name, [least] * each * self.lengths.size))
        require(values.size == each * self.lengths.size and values.min() >= least, "attribute", name)
        return values


def check(node: Node) -> None:
    x, weights = node.call.tensors[:2]
    ones = [
        Tensor.of(np.ones((1, 1, 1)[: 3 if n < 2 else 1]), t.dtype) for n, t in enumerate(node.call.tensors)
    ]
    with refusals(onnx_runner.REFUSALS):
        onnx_runner.check(make_model(replace(node.call, inputs=ones, attrs={}), node.opset))
    require(len(x.shape) == len(weights.shape) > 2, "shape", "ranks")
    require(node.auto_pad in ("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"), "attribute", "auto_pad")
    require(node.auto_pad == "NOTSET" or "pads" not in node.call.attrs, "attribute", "pads with auto_pad")
    require(node.call.attrs.get("group", 1) > 0, "attribute", "group")
    require(weights.shape[0] % node.call.attrs.get("group", 1) == 0, "shape", "group")
    require(0 not in weights.shape[2:], "shape", "no taps")
    if "kernel_shape" in node.call.attrs:
        require(tuple(node.listed("kernel_shape", 0)) == weights.shape[2:], "shape", "kernel_shape")


def conv(node: Node, x: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    require(x.shape[1] == weights.shape[1] * node.call.attrs.get("group", 1), "shape", "channels")
    strides = node.listed("strides", 1)
    before, after = node.listed("pads", 0, 2).reshape(2, -1)
    if node.auto_pad.startswith("SAME"):
        counts = -(-node.lengths // strides)
        total = np.maximum((counts - 1) * strides + node.spans - node.lengths, 0)
        before = total // 2 if node.auto_pad == "SAME_UPPER" else total - total // 2
        after = total - before
    room = node.lengths + before + after - node.spans
    require(room.min() >= 0, "shape", "no window fits")
    padded = np.pad(x, [(0, 0), (0, 0), *zip(before, after)])
    if padded.size == 0 or weights.size == 0:
        return np.zeros((x.shape[0], weights.shape[0], *(room // strides + 1)))
    attrs = {name: value for name, value in node.call.attrs.items() if name in ("strides", "group")}
    dilations = node.listed("dilations", 1)
    if dilations.max() > 1:
        # The evaluator dilates by putting zeros into the weights, which an infinite input turns into NaN.
        windows = np.lib.stride_tricks.sliding_window_view(padded, node.spans, tuple(range(2, x.ndim)))
        windows = windows[tuple(slice(None, None, step) for step in (1, 1, *strides, *dilations))]
        rank, taps = strides.size, int(np.prod(weights.shape[2:]))
        padded = windows.reshape(*windows.shape[: rank + 1], -1)
        weights = weights.reshape(*weights.shape[:2], *[1] * (rank - 1), taps)
        attrs["strides"] = [1] * (rank - 1) + [taps]
    restated = replace(node.call, inputs=[Tensor.of(padded), Tensor.of(weights)], attrs=attrs)
    return onnx_runner.evaluate(restated)[0].array


def crops(node: Node, uncropped: NDArray[Any]) -> tuple[Any, Any]:
    """What ConvTranspose takes from the start of each axis, and the length that is left."""
    before, after = node.listed("pads", 0, 2).reshape(2, -1)
    is_requested = "output_shape" in node.call.attrs
    if not is_requested and not node.auto_pad.startswith("SAME"):
        return before, uncropped - before - after
    lengths = node.listed("output_shape", 0) if is_requested else node.lengths * node.listed("strides", 1)
    total = uncropped - lengths
    # The node test convtranspose_output_shape has a total of -1: / must floor, or truncate in the old text.
    is_old = is_requested and node.opset < 11
    half = np.trunc(total / 2).astype(int) if is_old else total // 2
    return half if (node.auto_pad == "SAME_UPPER") != is_old else total - half, lengths


def conv_transpose(node: Node, x: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    require(x.shape[1] == weights.shape[0], "shape", "channels")
    strides, dilations = node.listed("strides", 1), node.listed("dilations", 1)
    extra = node.listed("output_padding", 0)
    require(node.opset < 11 or np.all(extra < np.maximum(strides, dilations)), "attribute", "output_padding")
    before, lengths = crops(node, strides * (node.lengths - 1) + extra + node.spans)
    require(lengths.min() >= 0, "shape", "a negative length")
    groups = node.call.attrs.get("group", 1)
    y = np.zeros((x.shape[0], groups, weights.shape[1], *lengths))
    for pixel in np.ndindex(*x.shape[2:]):
        column = x[(..., *pixel)].reshape(x.shape[0], groups, x.shape[1] // groups, 1)
        for tap in np.ndindex(*weights.shape[2:]):
            place = strides * pixel + dilations * tap - before
            if np.all((place >= 0) & (place < lengths)):
                matrix = weights[(..., *tap)].reshape(groups, x.shape[1] // groups, weights.shape[1])
                y[(..., *place)] += (column * matrix).sum(axis=2)
    return y.reshape(x.shape[0], groups * weights.shape[1], *lengths)


def run(call: Call) -> list[Tensor]:
    node = Node(call)
    check(node)
    x, weights, *bias = (tensor.array.astype(np.float64) for tensor in call.tensors)
    with np.errstate(all="ignore"):
        y = (conv if call.name == "Conv" else conv_transpose)(node, x, weights)
        if bias:
            require(bias[0].shape == y.shape[1:2], "shape", "the bias")
            y = y + bias[0].reshape(-1, *[1] * (y.ndim - 2))
        return [Tensor.of(y.astype(call.tensors[0].dtype), call.tensors[0].dtype)]
