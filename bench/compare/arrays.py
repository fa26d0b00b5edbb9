"""Seeded inputs. Every array starts on a cache line."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

SIZES = {16: "16", 4096: "4,096", 65_536: "65,536", 16_000_000: "16 million"}

_random = np.random.default_rng(0)


def empty(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    dims = (shape,) if isinstance(shape, int) else shape
    size = prod(dims) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(dims)


def aligned(values: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    array = empty(values.shape, dtype)
    array[...] = values
    return array


def integers(shape: int | tuple[int, ...], largest: int, dtype: DTypeLike = np.int32) -> NDArray[Any]:
    """Of either sign, and never zero."""
    magnitudes = _random.integers(1, largest, shape, endpoint=True)
    return aligned(magnitudes * (2 * _random.integers(0, 2, shape) - 1), dtype)


def floats(shape: int | tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    return aligned(_random.standard_normal(shape, np.float32), dtype)
