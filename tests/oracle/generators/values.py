"""Hard and random values of any element type."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generators.dtypes import float_limits, integer_limits, is_float, rounded
from runners.protocol import Tensor, storage_type


def edge_values(dtype: str) -> Tensor:
    """Zeros, limits, non-finite values, and the first integers that float32 and float64 cannot hold."""
    if is_float(dtype):
        limits = float_limits(dtype)
        extremes = [float(value) for value in (limits.smallest_subnormal, limits.tiny, limits.max)]
        magnitudes = [0.0, 0.1, 0.5, 1.0, 2.0, 3.0, 7.0, 2.0 ** (limits.nmant + 1), *extremes, math.inf]
        return rounded([*magnitudes, *(-value for value in magnitudes), math.nan], dtype)
    low, high = integer_limits(dtype)
    positive = [1, 2, 3, 7, 2**24 + 1, 2**53 + 1, high // 2 + 1, high - 1, high]
    candidates = {0, low, *positive, *(-value for value in positive)}
    return Tensor.of(sorted(value for value in candidates if low <= value <= high), dtype)


def random_values(rng: np.random.Generator, dtype: str, shape: Sequence[int]) -> Tensor:
    """A mixture of edge values, small numbers, and numbers of every magnitude."""
    size = math.prod(shape)
    if is_float(dtype):
        width = np.dtype(dtype).itemsize
        wide = rounded(np.frombuffer(rng.bytes(size * width), dtype), dtype).array
        moderate = rounded(rng.normal(size=size) * 2.0 ** rng.integers(-8, 12, size), dtype).array
        small = rounded(rng.integers(-80, 81, size) / 4, dtype).array
    else:
        low, high = integer_limits(dtype)
        wide = rng.integers(low, high, size, storage_type(dtype), endpoint=True)
        moderate = (wide >> rng.integers(0, high.bit_length(), size, np.uint8)).astype(wide.dtype)
        small = rng.integers(max(low, -20), min(high, 20), size, wide.dtype, endpoint=True)
    edges = rng.choice(edge_values(dtype).array, size)
    source = rng.choice(4, size, p=[0.1, 0.2, 0.4, 0.3])
    return Tensor.of(np.choose(source, [edges, small, moderate, wide]).reshape(shape), dtype)


def small_values(rng: np.random.Generator, dtype: str, shape: Sequence[int], limit: int = 99) -> Tensor:
    """Non-zero whole numbers, which are short in a case file and safe as divisors."""
    low, high = (-limit, limit) if is_float(dtype) else integer_limits(dtype)
    choices = [value for value in range(max(low + 1, -limit), min(high, limit) + 1) if value != 0]
    return rounded(rng.choice(choices, tuple(shape)), dtype)


def reshaped(tensor: Tensor, shape: Sequence[int]) -> Tensor:
    return replace(tensor, array=tensor.array.reshape(shape))


def concatenated(*tensors: Tensor) -> Tensor:
    return replace(tensors[0], array=np.concatenate([tensor.array.ravel() for tensor in tensors]))
