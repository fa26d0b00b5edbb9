"""Dividends and divisors, as pairs of 1-D tensors of equal length."""

import math
from dataclasses import replace

import numpy as np

from generators.dtypes import float_limits, integer_limits, is_float, rounded
from generators.values import edge_values, random_values
from runners.protocol import Tensor

Pair = tuple[Tensor, Tensor]


def hard_pairs(dtype: str) -> Pair:
    """A few dozen pairs that tell the known ways of dividing apart. Includes the traps of `without_traps`."""
    signs = [(7, 2), (-7, 2), (7, -2), (-7, -2), (-3, 2), (6, 3), (-6, 3), (6, -3), (0, 5), (0, -5), (1, -3)]
    zeros = [(7, 0), (-7, 0), (0, 0)]
    if is_float(dtype):
        limits = float_limits(dtype)
        least, most, inf, nan = float(limits.smallest_subnormal), float(limits.max), math.inf, math.nan
        rounding = [(1, 0.1), (5.5, 0.1), (6, 0.3), (41, 41), (5, 3), (4100, 3), (-(2.0**-26), 1)]
        extremes = [(most, 0.5), (-most, 3), (least, 2), (-least, most), (1, least), (-0.0, 3), (7, -0.0)]
        non_finite = [(1, inf), (-1, inf), (1, -inf), (0, -inf), (inf, 2), (inf, inf), (nan, 1), (1, nan)]
        x, y = zip(*signs, *zeros, *rounding, *extremes, *non_finite, strict=True)
        return rounded(x, dtype), rounded(y, dtype)
    low, high = integer_limits(dtype)
    at_limits = [(high, 1), (high, 2), (high, -1), (high, high), (high - 1, high), (1, high), (-1, high)]
    at_limits += [(low, 1), (low, -1), (low, 3), (low, low), (low, high), (high, low), (1, low), (-1, low)]
    inexact = [(sign * (2**bits + 1), y) for bits in (24, 53) for sign, y in ((1, 1), (1, 2), (-1, 2))]
    pairs = dict.fromkeys([*signs, *zeros, *at_limits, *inexact, (high, high // 2 + 1)])
    x, y = zip(*(pair for pair in pairs if low <= min(pair) and max(pair) <= high), strict=True)
    return Tensor.of(x, dtype), Tensor.of(y, dtype)


def edge_pairs(dtype: str) -> Pair:
    """Every edge value against every other: up to 625 pairs."""
    edges = edge_values(dtype).array
    return Tensor.of(np.repeat(edges, edges.size), dtype), Tensor.of(np.tile(edges, edges.size), dtype)


def random_pairs(rng: np.random.Generator, dtype: str, count: int) -> Pair:
    """In a quarter of the pairs the quotient is a whole number or very near one, where rounding shows."""
    x, y = random_values(rng, dtype, [count]), random_values(rng, dtype, [count])
    if dtype == "bool":
        return x, y
    with np.errstate(all="ignore"):
        if is_float(dtype):
            multiples = y.array.astype(float) * rng.integers(-300, 301, count)
        else:
            nudges = rng.integers(-1, 2, count).astype(x.array.dtype)
            multiples = x.array - np.fmod(x.array, y.array) + nudges
    return Tensor.of(np.where(rng.random(count) < 0.25, rounded(multiples, dtype).array, x.array), dtype), y


def without_traps(x: Tensor, y: Tensor, *, zero: bool = True, overflow: bool = True) -> Pair:
    """Puts 1 in place of the integer divisors that are zero, and those that are -1 under the lowest value."""
    if is_float(y.dtype):
        return x, y
    traps = zero & (y.array == 0)
    if overflow and not is_float(x.dtype):
        lowest = x.array == integer_limits(x.dtype)[0]
        traps |= (y.array == -1) & (lowest if x.shape == y.shape else lowest.any())
    return x, replace(y, array=np.where(traps, np.ones_like(y.array), y.array))
