"""Operands of quantized products, with scales that put many results on a tie or within a few ulps of one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generators.dtypes import integer_limits, rounded
from generators.shapes import Shape
from runners.protocol import Tensor

T = TypeVar("T")
Floats = NDArray[np.float64]

BYTES = ("uint8", "int8")
ODD_SCALES = (0.0, -0.5, math.inf, math.nan)

# How far values stray from their zero point. Small sums meet ties often; large ones fill the accumulator.
SPREADS = (3, 3, 12, 255)


def pick(rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def as_float32(values: ArrayLike) -> Floats:
    return rounded(values, "float32").array.astype(np.float64)


def any_integers(rng: np.random.Generator, dtype: str, shape: Shape = ()) -> Tensor:
    return Tensor.of(rng.integers(*integer_limits(dtype), shape, endpoint=True), dtype)


def central_zero_point(rng: np.random.Generator, dtype: str) -> Tensor:
    """Leaves room for results on both sides. Most are odd: an even one commutes with rounding to even."""
    middle = (sum(integer_limits(dtype)) + 1) // 2
    return Tensor.of(middle + 2 * rng.integers(-15, 15) + (rng.random() < 0.75), dtype)


def around(rng: np.random.Generator, zero_point: Tensor, shape: Shape, spread: int) -> Tensor:
    """Values within `spread` of a zero point that broadcasts to `shape`."""
    low, high = integer_limits(zero_point.dtype)
    centre = np.broadcast_to(zero_point.array.astype(np.int64), shape)
    values = rng.integers(np.maximum(centre - spread, low), np.minimum(centre + spread, high) + 1)
    return Tensor.of(values, zero_point.dtype)


def offsets(values: Tensor, zero_point: Tensor) -> NDArray[np.int64]:
    return np.asarray(values.array.astype(np.int64) - zero_point.array)


def typical_sum(x: NDArray[Any], w: NDArray[Any], terms: int) -> float:
    """The size to expect of a sum of so many products."""
    if not x.size or not w.size:
        return 1
    return float(np.sqrt(np.mean(x**2) * np.mean(w**2) * terms) + abs(x.mean() * w.mean()) * terms)


@dataclass(frozen=True)
class Scales:
    """Of the input, the weights and the output. Each is a float32 value, unless a suite alters it."""

    x: Floats
    w: Floats
    y: Floats


def near_tie_scales(rng: np.random.Generator, magnitude: float, weight_shape: Shape = ()) -> Scales:
    """The multiplier is about 1/n for an even n, so one sum in n is near a tie; exactly, for powers of 2."""
    n = 2 * max(1, round(magnitude / rng.uniform(8, 100)))
    if rng.random() < 0.2:
        x, w = 2.0 ** rng.integers(-7, 1, 2)
        n, ratios = 1 << n.bit_length(), rng.choice([1, 0.5, 2], weight_shape)
    else:
        x, w = as_float32(2.0 ** rng.uniform(-7, 0, 2))
        n, ratios = pick(rng, (n, n + 4, n + 8)), rng.choice([1, 1, 3, 1 / 3, 0.6], weight_shape)
    return Scales(as_float32(x), as_float32(w * ratios), as_float32(x * w * n))


def tuned_scales(rng: np.random.Generator, sums: NDArray[np.int64]) -> Scales:
    """A weight scale for each of the sums, none of them zero, that puts it near a tie."""
    x, y = as_float32(2.0 ** rng.uniform(-7, 0, 2))
    ties = rng.integers(0, 90, sums.shape) + 0.5
    return Scales(as_float32(x), as_float32(ties * y / (x * np.abs(sums))), as_float32(y))


def with_odd_scale(rng: np.random.Generator, scales: Scales, odd: Sequence[float] = ODD_SCALES) -> Scales:
    """Spoils one of the three, or one channel of the weights."""
    arrays = [scales.x.copy(), scales.w.copy(), scales.y.copy()]
    target = pick(rng, [array for array in arrays if array.size])
    target.flat[rng.integers(target.size)] = pick(rng, odd)
    return Scales(*arrays)


def ones(dtype: str, *shape: int) -> Tensor:
    """For cases whose subject is the shapes, the types or the attributes."""
    return rounded(np.ones(shape), dtype)


def counting(dtype: str, *shape: int) -> Tensor:
    """Small values that differ from their neighbours."""
    return rounded(np.arange(math.prod(shape)).reshape(shape) % 7, dtype)
