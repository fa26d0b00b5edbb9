"""Cases of torch.quantize_per_tensor, torch.quantize_per_channel and torch.dequantize."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case, Mask
from generators.casts import fits
from generators.dtypes import integer_limits, rounded, short_name
from generators.quantized_operands import BYTES, Floats, any_integers, as_float32, counting, ones, pick
from generators.shapes import Shape, shape_name
from generators.values import random_values
from runners.protocol import Call, Tensor

QUANTIZED_TYPES = (*BYTES, "int32")
EXTREME_STEPS = (-0.0, 1e5, -1e5, 2**24 + 2, 2**31 - 128, 3e9, -3e9, math.inf, -math.inf, math.nan)

# A case file has no infinite or NaN attribute. The last two of these are infinite and zero in float32.
ODD_SCALES = (0.0, -0.5, 1e-40, 1e39, 1e-50)

LAYOUTS: tuple[tuple[Shape, int | None], ...] = (
    ((37,), None),
    ((3, 11), 0),
    ((11, 3), 1),
    ((2, 3, 2, 2), 1),
    ((), None),
    ((2, 0), None),
    ((2, 0), 0),
    ((0, 2), 0),
)


def quantized(values: Tensor, scale: Any, zero_point: Any, axis: int | None = None) -> Tensor:
    fields = {"scale": np.ravel(scale).tolist(), "zero_point": np.ravel(zero_point).tolist()}
    return replace(values, quantization=fields if axis is None else {**fields, "axis": axis})


def along(parameter: Any, rank: int, axis: int | None) -> Floats:
    values = np.asarray(parameter, np.float64)
    return values if axis is None else values.reshape((values.size,) + (1,) * (rank - axis - 1))


def undefined_in_quantize(x: Tensor, dtype: str, scale: Floats, zero_point: Floats, vector: bool) -> Mask:
    """A NaN is cast to an integer. The vector kernel also converts to int32, and adds, before it clamps."""
    with np.errstate(all="ignore"):
        steps = np.rint(as_float32(x.array * as_float32(1 / as_float32(scale))))
    if vector and dtype in BYTES:
        return ~fits(steps, "int32") | ~fits(steps + zero_point, "int32")
    return np.asarray(np.isnan(steps))


def plain(label: str, x: Tensor, dtype: str, scale: Any, zero_point: Any, axis: int | None = None) -> Case:
    attrs = {"output_scale": scale, "output_zero_point": zero_point, "output_dtype": dtype}
    name = "quantize_per_tensor" if axis is None else "quantize_per_channel"
    call = Call(f"torch.{name}", [x], attrs if axis is None else {**attrs, "axis": axis})
    return Case(f"{name}-{label}-{short_name(dtype)}", call)


def quantize(label: str, x: Tensor, dtype: str, scale: Any, zero_point: Any, axis: int | None = None) -> Case:
    spread = (along(each, x.array.ndim, axis) for each in (scale, zero_point))
    mask = undefined_in_quantize(x, dtype, next(spread), next(spread), vector=axis is None)
    return replace(plain(label, x, dtype, scale, zero_point, axis), undefined=[mask])


def dequantize(label: str, x: Tensor) -> Case:
    case = Case(f"dequantize-{label}-{short_name(x.dtype)}", Call("torch.dequantize", [x]))
    if x.dtype != "int32" or not x.quantization or "axis" in x.quantization:
        return case
    # The zero point is subtracted in int32, where an overflow is undefined.
    return replace(case, undefined=[~fits(x.array - np.float64(x.quantization["zero_point"][0]), "int32")])


def random_cases(
    rng: np.random.Generator, label: str, dtype: str, shape: Shape, axis: int | None
) -> Iterator[Case]:
    """Most inputs are near a tie. A scale is a power of two, another float32, or needs all of float64."""
    channels = () if axis is None else (shape[axis],)
    exact = 2.0 ** rng.uniform(-9, 3, channels)
    scale = pick(rng, (exact, exact, as_float32(exact), 2.0 ** np.rint(np.log2(exact))))
    zero_point = any_integers(rng, dtype, channels).array >> (dtype == "int32") * pick(rng, (0, 6, 24))
    low, high = integer_limits(dtype) if dtype in BYTES else (-3000, 3000)
    offset = along(zero_point, len(shape), axis) * (dtype in BYTES)
    fractions = 0.5 if rng.random() < 0.7 else rng.random(shape)
    steps = rng.integers(low - 9, high + 9, shape) - offset + fractions
    steps = np.where(rng.random(shape) < 0.03, rng.choice(EXTREME_STEPS, shape), steps)
    x = rounded(steps * along(scale, len(shape), axis), "float32")
    scale = np.where(rng.random(channels) < 0.03, rng.choice(ODD_SCALES, channels), scale)
    yield quantize(label, x, dtype, scale.tolist(), zero_point.tolist(), axis)
    yield dequantize(label, quantized(random_values(rng, dtype, shape), scale, zero_point, axis))


def faults() -> Iterator[Case]:
    x, pair = counting("float32", 2, 3), [0.5, 1.0]
    for dtype in ("float16", "float64", "int32"):
        yield plain(f"of-{short_name(dtype)}", ones(dtype, 2), "int8", 0.5, 0)
        yield plain(f"of-{short_name(dtype)}", ones(dtype, 2), "int8", pair, [0, 0], 0)
    for dtype in ("int16", "float32"):
        yield plain("to", x, dtype, 0.5, 0)
        yield plain("to", x, dtype, pair, [0, 0], 0)
    for dtype in QUANTIZED_TYPES:
        low, high = integer_limits(dtype)
        for zero_point in (low - 1, high + 1):
            label = f"zero-point-{zero_point}"
            yield plain(label, x, dtype, 0.5, zero_point)
            yield plain(label, x, dtype, pair, [0, zero_point], 0)
            if dtype in BYTES:
                yield dequantize(label, quantized(ones(dtype, 2), 0.5, zero_point))
    for axis in (-1, 1, 2):
        yield plain(f"2-scales-on-axis-{axis}", x, "int8", pair, [0, 0], axis)
    yield plain("too-few-zero-points", x, "int8", pair, [0], 0)
    yield plain("0d", ones("float32"), "int8", [0.5], [0], 0)


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    for dtype, (shape, axis) in product(QUANTIZED_TYPES, LAYOUTS):
        for number in range(2 if math.prod(shape) > 1 else 1):
            yield from random_cases(rng, f"{shape_name(shape)}-axis-{axis}-{number}", dtype, shape, axis)
    for dtype, scale in product(QUANTIZED_TYPES, (0.1, 0.7)):
        # These tell dividing from multiplying by the reciprocal.
        yield quantize(f"ties-by-{scale}", rounded((np.arange(32) + 0.5) * scale, "float32"), dtype, scale, 3)
    x = rounded([[-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, *EXTREME_STEPS]], "float32")
    for dtype, scale in [*product(QUANTIZED_TYPES, [1.0]), *product(["int8"], ODD_SCALES)]:
        yield quantize(f"hard-by-{scale}", x, dtype, scale, 3)
        yield quantize(f"hard-by-{scale}", x, dtype, [scale], [3], 0)
        values = Tensor.of([[0, 3, *integer_limits(dtype)]], dtype)
        yield dequantize(f"hard-by-{scale}", quantized(values, scale, 3))
        yield dequantize(f"hard-by-{scale}-per-channel", quantized(values, scale, 3, 0))
    for dtype in ("float32", "float64", "float16", "bfloat16", "int8", "int64", "bool"):
        yield dequantize("unquantized", random_values(rng, dtype, [4]))
    yield from faults()


def live(rng: np.random.Generator) -> Iterator[Case]:
    for dtype in QUANTIZED_TYPES * 6:
        yield from random_cases(rng, "random", dtype, (int(rng.integers(1, 2000)),), None)
        shape = tuple(rng.choice([1, 2, 3, 8, 17, 33], rng.integers(1, 4)).tolist())
        yield from random_cases(rng, "random", dtype, shape, int(rng.integers(len(shape))))
