"""QUANTIZE, from float32 and between quantized types, and DEQUANTIZE."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from generators.dtypes import integer_limits, short_name
from generators.shapes import Shape, random_shape
from runners.protocol import Tensor
from suites.tflite.quantized import (
    STYLES,
    TYPES,
    base_scale,
    centered,
    factor,
    nearest_ties,
    output,
    pick,
    quantized,
    random_tensor,
    scale_of,
    single,
    zero_point,
)
from suites.tflite.question import Question

REQUANTIZATIONS = (
    *product(("int8", "uint8"), TYPES),
    *product(("int16",), ("int8", "int16", "int32")),
    *product(("int32",), ("int8", "int16")),
)


def floats_near_ties(rng: np.random.Generator, dtype: str, shape: Shape, scales: np.ndarray) -> Tensor:
    low, high = integer_limits(dtype)
    reach = (high - low) * 9 // 16
    ties = np.asarray((rng.integers(-reach, reach, shape) + 0.5) * scales, np.float32)
    return Tensor.of(ties + np.spacing(ties) * rng.choice([-1, 0, 0, 1, 1000], shape), "float32")


def quantize(rng: np.random.Generator, dtype: str, style: str, shape: Shape) -> Question:
    scale = base_scale(rng, style)
    zero = int(rng.integers(-9, 9)) if dtype == "int16" else zero_point(rng, dtype)
    x = floats_near_ties(rng, dtype, shape, np.array(scale))
    attrs = {"output_dtype": dtype} | output(scale, zero)
    return Question("QUANTIZE", f"to-{short_name(dtype)}-{style}", [x], attrs, is_elementwise=True)


def quantize_per_axis(rng: np.random.Generator, dtype: str, shape: Shape, axis: int) -> Question:
    scales = [base_scale(rng, pick(rng, STYLES)) for _ in range(shape[axis])]
    x = floats_near_ties(rng, dtype, shape, np.array(scales)[np.indices(shape)[axis]])
    zeros = [zero_point(rng, dtype) for _ in scales]
    attrs = {"output_dtype": dtype, "output_scale": single(scales), "output_zero_point": zeros, "axis": axis}
    return Question("QUANTIZE", f"to-{short_name(dtype)}-axis{axis}", [x], attrs)


def requantize(
    rng: np.random.Generator, types: tuple[str, str], style: str, exponent: int, size: int
) -> Question:
    source, target = types
    scale, multiplier = base_scale(rng, style), factor(rng, style, exponent)
    target_limit = min(integer_limits(target)[1], 2**20)
    pool = random_tensor(rng, source, [3 * size], scale, min(int(target_limit / multiplier) + 2, 2**30))
    ties = pool.array[nearest_ties(centered(pool) * multiplier, target, size // 2)]
    x = replace(pool, array=np.concatenate([ties, pool.array[: size - ties.size]]))
    zero = 0 if target == "int32" else zero_point(rng, target)
    attrs = {"output_dtype": target} | output(scale_of(x) / multiplier, zero)
    label = f"to-{short_name(target)}-{style}{exponent:+}"
    return Question("QUANTIZE", label, [x], attrs, is_elementwise=True)


def dequantize(rng: np.random.Generator, dtype: str, shape: Shape) -> Question:
    x = random_tensor(rng, dtype, shape, base_scale(rng, "free"))
    return Question("DEQUANTIZE", "free", [x], {}, is_elementwise=True)


def dequantize_per_axis(rng: np.random.Generator, dtype: str, shape: Shape, axis: int) -> Question:
    scales = [base_scale(rng, "free") for _ in range(shape[axis])]
    zeros = [zero_point(rng, dtype) for _ in scales]
    x = quantized(random_tensor(rng, dtype, shape, 1).array, dtype, scales, zeros, axis)
    return Question("DEQUANTIZE", f"axis{axis}", [x], {})


def extremes(dtype: str) -> Question:
    """The quotient is cast to int32, so those beyond its range are undefined."""
    x = Tensor.of([0.0, -0.0, 1e-40, 0.49999997, 4e4, -4e4, 2e9, -2e9, 3e9, -3e9, np.inf, np.nan], "float32")
    attrs = {"output_dtype": dtype} | output(1, 3)
    label, undefined = f"to-{short_name(dtype)}-extremes", ~(np.abs(x.array) < 2**31)
    return Question("QUANTIZE", label, [x], attrs, is_elementwise=True, undefined=[undefined])


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    for dtype in TYPES:
        yield from (quantize(rng, dtype, style, (19,)) for style in ("dyadic", "free"))
        yield dequantize(rng, dtype, (11,)).frugal()
    yield extremes("int8")
    yield quantize_per_axis(rng, "int8", (3, 4), 0)
    yield quantize_per_axis(rng, "int16", (2, 3, 2), 1).on("reference")
    yield dequantize_per_axis(rng, "int8", (2, 3, 2), 1)
    yield dequantize_per_axis(rng, "uint8", (2, 3), 0).on("reference")
    for types in REQUANTIZATIONS:
        yield requantize(rng, types, "dyadic", -2, 19).frugal()
    for dtype in ("int8", "uint8"):
        yield from (requantize(rng, (dtype, dtype), "free", exponent, 19) for exponent in (-1, 2))
    for exponent in (-13, -14):
        yield requantize(rng, ("int32", "int16"), "ratio", exponent, 19).on("reference")
    # XNNPACK rounds the multiplier to 256ths, and this one is a tie.
    ramp = quantized(np.arange(-128, 128, 17), "int8", 129 / 512)
    yield Question("QUANTIZE", "multiplier-at-tie", [ramp], output(1, 0)).on("xnnpack")
    yield requantize(rng, ("int8", "int8"), "dyadic", -8, 19).on("optimized", "xnnpack")


def live(rng: np.random.Generator) -> Iterator[Question]:
    for dtype in TYPES:
        # A disputed element costs the driver a call, and many of these depend on their position.
        yield from (quantize(rng, dtype, style, (int(rng.integers(1, 300)),)) for style in STYLES)
        yield dequantize(rng, dtype, (int(rng.integers(1, 300)),))
        yield pick(rng, (quantize(rng, dtype, "free", random_shape(rng)), extremes(dtype)))
        shape = tuple(rng.integers(2, 7, rng.integers(1, 5)).tolist())
        yield quantize_per_axis(rng, dtype, shape, int(rng.integers(len(shape))))
        yield dequantize_per_axis(rng, dtype, shape, int(rng.integers(len(shape))))
    for types in (*REQUANTIZATIONS, *[("int8", "int8"), ("uint8", "uint8")] * 2):
        exponent = int(rng.integers(-3, 2) if rng.random() < 0.6 else rng.integers(-10, 10))
        yield requantize(rng, types, pick(rng, STYLES), exponent, int(rng.integers(1, 300)))
