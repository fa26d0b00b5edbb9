"""FULLY_CONNECTED, CONV_2D and DEPTHWISE_CONV_2D."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from generators.compositions import compositions_differ
from generators.dtypes import integer_limits
from generators.shapes import Shape
from runners.protocol import Tensor
from suites.tflite.quantized import (
    STYLES,
    TYPES,
    base_scale,
    factor,
    fused,
    output,
    pick,
    quantized,
    random_activation,
    random_tensor,
    scale_of,
    zero_point,
)
from suites.tflite.question import Question


@dataclass(frozen=True)
class Geometry:
    op: str
    input: Shape
    filter: Shape
    attrs: dict[str, Any] = field(default_factory=dict)

    @property
    def axis(self) -> int:
        """Of the output channels in the filter."""
        return 3 if self.op == "DEPTHWISE_CONV_2D" else 0

    @property
    def channels(self) -> int:
        return self.filter[self.axis]


@dataclass(frozen=True)
class Numbers:
    dtype: str = "int8"
    style: str = "free"
    # Of the multiplier. With one, the products are small and the bias moves each channel to a tie. Without,
    # the operands fill their types and the multiplier brings the sums into range.
    exponent: int | None = None
    per_channel: bool = False
    bias: str | None = "int32"

    @property
    def label(self) -> str:
        words = [self.style, "full" if self.exponent is None else f"shift{-self.exponent}"]
        return "-".join([*words, *["per-channel"] * self.per_channel, f"bias-{self.bias}".lower()])


def dense(shape: Shape, units: int, **attrs: Any) -> Geometry:
    return Geometry("FULLY_CONNECTED", shape, (units, shape[-1]), attrs)


def convolution(
    op: str, x: Shape, w: Shape, padding: str = "VALID", strides: Shape = (1, 1), dilations: Shape = (1, 1)
) -> Geometry:
    attrs: dict[str, Any] = {"padding": padding, "stride_h": strides[0], "stride_w": strides[1]}
    if dilations != (1, 1):
        attrs |= {"dilation_h_factor": dilations[0], "dilation_w_factor": dilations[1]}
    if op == "DEPTHWISE_CONV_2D":
        attrs["depth_multiplier"] = w[3] // x[3]
    return Geometry(op, x, w, attrs)


def weights(rng: np.random.Generator, geometry: Geometry, numbers: Numbers, scales: np.ndarray) -> Tensor:
    limit = 127 if numbers.exponent is None else 3
    values = rng.integers(-limit, limit, geometry.filter, endpoint=True)
    if numbers.dtype == "uint8":
        zero = zero_point(rng, "uint8")
        return quantized((values + zero).clip(0, 255), "uint8", scales, zero)
    return quantized(values, "int8", scales, 0, geometry.axis if scales.size > 1 else None)


def linear(rng: np.random.Generator, geometry: Geometry, numbers: Numbers, label: str = "") -> Question:
    dtype, style, exponent = numbers.dtype, numbers.style, numbers.exponent
    terms = math.prod(geometry.filter) // geometry.channels
    spread = None if exponent is None else 4
    exponent = -7 - terms.bit_length() // 2 if exponent is None else exponent
    count = geometry.channels if numbers.per_channel else 1
    multipliers = np.array([factor(rng, style, exponent - channel % 2) for channel in range(count)])
    input_scale, output_scale = base_scale(rng, style), base_scale(rng, style)
    x = random_tensor(rng, dtype, geometry.input, input_scale, spread)
    w = weights(rng, geometry, numbers, multipliers * output_scale / input_scale)

    bias = None
    attrs = geometry.attrs | output(output_scale, zero_point(rng, dtype))
    if numbers.bias:
        scales = input_scale * np.array(w.quantization["scale"])
        low, high = integer_limits(dtype)
        largest = 2**40 if numbers.bias == "int64" else 2**30
        reach = max(1, int(min((high - low) * 0.4, largest * multipliers.min())))
        ties = (rng.integers(-reach, reach, geometry.channels) + 0.5) * output_scale / scales
        bias = quantized(
            ties.round().clip(-largest, largest), numbers.bias, scales, 0, 0 if count > 1 else None
        )
        if (dtype, numbers.bias) == ("int16", "int32"):
            attrs["quantized_bias_type"] = "int32"
    question = Question(geometry.op, label or numbers.label, [x, w, bias], attrs)
    # The optimized 8-bit depthwise kernels read a bias even when there is none, and crash.
    crashes = geometry.op == "DEPTHWISE_CONV_2D" and bias is None and dtype != "int16"
    return question.on("reference") if crashes else question


def recorded_numbers(op: str) -> Iterator[Numbers]:
    for per_channel in (False, True):
        yield Numbers("int8", "dyadic", -2, per_channel)
        yield Numbers("int8", "free", -23, per_channel)
    yield Numbers("int8", "dyadic", 1)
    yield Numbers("uint8", "dyadic", -2)
    yield Numbers("uint8", "free", -23)
    yield Numbers("int16", "dyadic", -2, bias="int64")
    yield Numbers("int16", "free", -18, per_channel=True, bias="int64")
    if op != "DEPTHWISE_CONV_2D":
        yield Numbers("int16", "dyadic", -2)
        yield Numbers("int16", "free", -14)
    if op != "CONV_2D":
        yield Numbers("int8", "dyadic", -2, bias=None)
    if op == "FULLY_CONNECTED":
        yield Numbers("int16", "dyadic", -2, bias=None)


def composition_ties(rng: np.random.Generator, geometry: Geometry, dtype: str) -> Question:
    while True:
        question = linear(rng, geometry, Numbers(dtype, "free", -23), "compositions")
        x, w = scale_of(question.tensor(0)), scale_of(question.tensor(1))
        if compositions_differ(x, w, question.attrs["output_scale"]):
            break
    # Each composition has its tie at a slightly different accumulator.
    bias = question.tensor(2)
    spread = (bias.array * (1 + rng.uniform(-1, 1, bias.shape) * 2**-23)).astype(np.int32)
    return question.with_input(question.label, 2, replace(bias, array=spread))


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    conv, depthwise = "CONV_2D", "DEPTHWISE_CONV_2D"
    for geometry in (
        dense((5, 2), 5),
        convolution(conv, (1, 1, 5, 2), (5, 1, 1, 2)),
        convolution(depthwise, (1, 1, 6, 1), (1, 1, 2, 5)),
    ):
        yield from (linear(rng, geometry, numbers).frugal() for numbers in recorded_numbers(geometry.op))
    for label, geometry, activation in (
        ("flattened", replace(dense((2, 2, 3), 3), filter=(3, 6)), "RELU"),
        ("keep-dims", dense((2, 2, 3), 3, keep_num_dims=True), "RELU6"),
        ("same-strided", convolution(conv, (1, 4, 5, 2), (2, 3, 2, 2), "SAME", (2, 3)), "RELU6"),
        # TensorFlow's XNNPACK ignores the input when SAME would need less than no padding.
        ("same-sparse", convolution(conv, (1, 4, 5, 1), (2, 1, 2, 1), "SAME", (2, 2)), "NONE"),
        ("dilated", convolution(conv, (2, 4, 4, 1), (2, 2, 2, 1), "VALID", (1, 1), (2, 3)), "RELU_N1_TO_1"),
        ("same-dilated", convolution(conv, (1, 3, 4, 1), (2, 2, 3, 1), "SAME", (1, 2), (3, 2)), "NONE"),
        ("same-strided", convolution(depthwise, (1, 4, 5, 2), (1, 3, 3, 2), "SAME", (2, 2)), "RELU6"),
        ("multiplied", convolution(depthwise, (1, 3, 3, 2), (1, 2, 2, 4), "SAME", (1, 2), (2, 1)), "NONE"),
    ):
        yield linear(rng, geometry, Numbers(per_channel=True)).but(label, **fused(activation))
    unbiased = linear(rng, dense((5, 2), 5), Numbers("int16", "dyadic", -2, bias=None)).frugal()
    yield from (unbiased.but(f"sums-in-{dtype}", quantized_bias_type=dtype) for dtype in ("int32", "int64"))
    for dtype in ("int8", "uint8"):
        ties = Numbers(dtype, "dyadic", -2)
        yield linear(rng, convolution(conv, (1, 2, 3, 4), (4, 1, 1, 2)), ties, "groups")
        yield linear(rng, dense((1, 2), 21), ties, "one-row")
        yield linear(rng, convolution(depthwise, (1, 1, 2, 17), (1, 1, 1, 17)), ties, "wide")
    for geometry in (
        convolution(conv, (1, 1, 1, 1), (28, 1, 1, 1)),
        convolution(depthwise, (1, 1, 1, 1), (1, 1, 1, 28)),
    ):
        yield from (composition_ties(rng, geometry, dtype) for dtype in ("int8", "uint8"))


def random_geometry(rng: np.random.Generator, op: str) -> Geometry:
    depth, channels = (pick(rng, (1, 2, 3, 4, 8, 16, 17, 32, 37)) for _ in "dc")
    if op == "FULLY_CONNECTED":
        batch = rng.integers(1, 8, rng.integers(0, 4)).tolist()
        return dense((*batch, depth), channels, keep_num_dims=bool(rng.integers(2)))
    window = pick(rng, [(1, 1), (3, 3), tuple(rng.integers(1, 6, 2).tolist())])
    strides = pick(rng, [(1, 1), (2, 2), tuple(rng.integers(1, 4, 2).tolist())])
    dilations = pick(rng, [(1, 1), (1, 1), tuple(rng.integers(1, 4, 2).tolist())])
    padding = pick(rng, ("SAME", "VALID"))
    least = (np.array(window) - 1) * dilations + 1 if padding == "VALID" else 1
    image = (int(rng.integers(1, 3)), *(least + rng.integers(0, 9, 2)).tolist())
    if op == "CONV_2D":
        groups = pick(rng, (1, 1, 1, 2, 3))
        x, w = (*image, depth * groups), (channels * groups, *window, depth)
    else:
        x, w = (*image, depth), (1, *window, depth * pick(rng, (1, 1, 2, 3, 8)))
    return convolution(op, x, w, padding, strides, dilations)


def random_numbers(rng: np.random.Generator, op: str, dtype: str) -> Numbers:
    biases: list[str | None] = ["int64" if dtype == "int16" else "int32"] * 2
    biases += ["int32"] * (op != "DEPTHWISE_CONV_2D") + [None] * (op != "CONV_2D")
    exponent = pick(rng, [None, int(rng.integers(-4, 2)), int(rng.integers(-26, -4))])
    return Numbers(
        dtype, pick(rng, STYLES), exponent, dtype != "uint8" and rng.random() < 0.5, pick(rng, biases)
    )


def live(rng: np.random.Generator) -> Iterator[Question]:
    for op, dtype in [*product(("FULLY_CONNECTED", "CONV_2D", "DEPTHWISE_CONV_2D"), ("int8", *TYPES))] * 3:
        question = linear(rng, random_geometry(rng, op), random_numbers(rng, op, dtype))
        yield question.but(question.label, **fused(random_activation(rng)))
