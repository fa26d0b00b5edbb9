"""Answers for the standard's Resize: its checker refuses, and a restatement in exact fractions computes.

The evaluator misses ties, as it rounds the ratio of two sizes; it leaves roi out of the output's length; it
puts a single output of pytorch_half_pixel at -0.5; and it lacks opset 10, negative axes and
tf_half_pixel_for_nn. On integers the text is silent, and they are rounded and saturated as it does, once
the rounding errors that would decide a tie are taken off.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Mapping

import numpy as np

from runners import onnx_runner
from runners.onnx_model import make_model
from runners.protocol import Call, RefusalError, Tensor, refusals

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = onnx_runner.VERSION
HALF = Fraction(1, 2)

REFUSALS = {
    "is marked single|Unexpected axis|more than once|axis must be in": "attribute",
    "Either .?(sizes|scales)": "value",
    "Number of elements": "shape",
    "ParseData type mismatch": "dtype",
    **onnx_runner.REFUSALS,
}

ROUNDINGS = {
    "round_prefer_floor": lambda at: math.ceil(at - HALF),
    "round_prefer_ceil": lambda at: math.floor(at + HALF),
    "floor": math.floor,
    "ceil": math.ceil,
}


@dataclass
class Axis:
    input: int
    output: int = 0
    scale: Fraction = Fraction(1)
    start: Fraction = Fraction(0)
    end: Fraction = Fraction(1)

    def coordinate(self, mode: str, index: int) -> Fraction:
        centred = (index + HALF) / self.scale - HALF
        if mode == "half_pixel_symmetric":
            return centred + HALF * self.input * (1 - self.output / (self.scale * self.input))
        if mode == "align_corners":  # The node tests take the length before it is rounded.
            return index * (self.input - 1) / (self.scale * self.input - 1) if index else Fraction(0)
        if mode == "tf_crop_and_resize":
            share = Fraction(index, self.output - 1) if self.output > 1 else HALF
            return (self.start + share * (self.end - self.start)) * (self.input - 1)
        return {
            "half_pixel": centred,
            "pytorch_half_pixel": centred if self.output > 1 else Fraction(0),
            "asymmetric": index / self.scale,
            "tf_half_pixel_for_nn": centred + HALF,
        }[mode]


def require(holds: bool, kind: str) -> None:
    if not holds:
        raise RefusalError(kind)


def named_axes(call: Call, attrs: Mapping[str, Any]) -> dict[int, Axis]:
    image, rest = call.tensors[0], [*call.inputs[1:], None, None, None]
    roi, scales, sizes = (None, rest[0], None) if attrs["opset"] == 10 else rest[:3]
    numbers = attrs.get("axes", range(len(image.shape)))
    axes = {number % len(image.shape): Axis(image.shape[number]) for number in numbers}
    if roi and attrs["coordinate_transformation_mode"] == "tf_crop_and_resize":
        require(roi.array.size == 2 * len(axes), "shape")
        for axis, start, end in zip(axes.values(), *roi.array.reshape(2, -1).tolist()):
            axis.start, axis.end = Fraction(start), Fraction(end)
    if sizes is None:
        assert scales is not None
        for axis, scale in zip(axes.values(), scales.array.tolist()):
            require(scale > 0 and axis.end >= axis.start, "value")
            axis.scale = Fraction(scale)
            axis.output = math.floor(axis.input * (axis.end - axis.start) * axis.scale)
        return axes
    for axis, size in zip(axes.values(), sizes.array.tolist()):
        require(size == 0 or (size > 0 and axis.input > 0), "value")
        axis.output, axis.scale = size, Fraction(size, axis.input) if axis.input else Fraction(1)
    policy = attrs.get("keep_aspect_ratio_policy", "stretch")
    if policy != "stretch":
        common = (min if policy == "not_larger" else max)(axis.scale for axis in axes.values())
        for axis in axes.values():
            axis.output, axis.scale = math.floor(common * axis.input + HALF), common
    return axes


def weight(attrs: Mapping[str, Any], x: Fraction) -> Fraction:
    if attrs["mode"] == "linear":
        return max(1 - x, Fraction(0))
    a = Fraction(float(np.float32(attrs.get("cubic_coeff_a", -0.75))))
    if x <= 1:
        return (a + 2) * x**3 - (a + 3) * x**2 + 1
    return a * (x**3 - 5 * x**2 + 8 * x - 4) if x < 2 else Fraction(0)


def resampled(values: NDArray[Any], axis: Axis, at: Fraction, attrs: Mapping[str, Any]) -> NDArray[Any]:
    """One output, along the first axis."""
    if attrs["mode"] == "nearest":
        fallback = "round_prefer_floor" if attrs["opset"] > 10 else "ceil" if axis.scale < 1 else "floor"
        nearest = ROUNDINGS[attrs.get("nearest_mode", fallback)](at)
        return np.asarray(values[min(max(nearest, 0), axis.input - 1)])
    scale = min(axis.scale, Fraction(1)) if attrs.get("antialias") else Fraction(1)
    taps = range(math.floor(at - 2 / scale), math.ceil(at + 2 / scale))
    kept = [tap for tap in taps if 0 <= tap < axis.input or not attrs.get("exclude_outside")]
    shares = {tap: weight(attrs, abs(tap - at) * scale) for tap in kept}
    weights = {tap: share for tap, share in shares.items() if share}
    total = sum(weights.values()) or 1
    terms = [
        float(share / total) * values[min(max(tap, 0), axis.input - 1)] for tap, share in weights.items()
    ]
    return np.asarray(sum(terms[1:], terms[0]) if terms else np.zeros(values.shape[1:]))


def check_words(attrs: Mapping[str, Any]) -> None:
    """The checker does not look at the value of a text attribute."""
    opset, mode = attrs.get("opset", onnx_runner.NEWEST_OPSET), attrs.get("coordinate_transformation_mode")
    filters = ("nearest", "linear", "cubic") if opset > 10 else ("nearest", "linear")
    require(
        attrs.get("mode", "nearest") in filters and attrs.get("nearest_mode", "floor") in ROUNDINGS,
        "attribute",
    )
    require(mode != "tf_half_pixel_for_nn" or opset < 13, "attribute")
    require(mode != "half_pixel_symmetric" or opset >= 19, "attribute")


def restated(call: Call) -> NDArray[Any]:
    """In float64, unless it only picks elements."""
    attrs = {"opset": onnx_runner.NEWEST_OPSET, "mode": "nearest", **call.attrs}
    mode = attrs.setdefault(
        "coordinate_transformation_mode", "half_pixel" if attrs["opset"] > 10 else "asymmetric"
    )
    values = call.tensors[0].array
    axes = named_axes(call, attrs)
    shape = [axes[number].output if number in axes else length for number, length in enumerate(values.shape)]
    if 0 in shape:
        return np.zeros(shape, values.dtype)
    values = values if attrs["mode"] == "nearest" else values.astype(np.float64)
    outside = np.zeros(shape, bool)
    for number, axis in sorted(axes.items(), reverse=True):
        places = [axis.coordinate(mode, index) for index in range(axis.output)]
        lines = np.moveaxis(values, number, 0)
        values = np.stack([resampled(lines, axis, at, attrs) for at in places], number)
        if mode == "tf_crop_and_resize":
            np.moveaxis(outside, number, 0)[[not 0 <= at <= axis.input - 1 for at in places]] = True
    values[outside] = np.array(attrs.get("extrapolation_value", 0), np.float32).astype(call.tensors[0].dtype)
    return values


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS), np.errstate(all="ignore"):
        check_words(call.attrs)
        onnx_runner.check(make_model(call, onnx_runner.NEWEST_OPSET))
        values, dtype = restated(call), call.tensors[0].dtype
        if values.dtype == np.float64 and np.dtype(dtype).kind in "iu":
            values = np.clip(
                np.round(np.round(values * 2.0**32) / 2.0**32), np.iinfo(dtype).min, np.iinfo(dtype).max
            )
        return [Tensor.of(values.astype(dtype), dtype)]
