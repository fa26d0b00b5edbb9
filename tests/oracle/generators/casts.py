"""Values of one type that are hard to convert to another."""

import math

import numpy as np
from numpy.typing import NDArray

from generators.dtypes import float_limits, integer_limits, is_float, rounded
from generators.values import concatenated, random_values
from runners.protocol import Tensor

# Around the overflow of each float8 type, where implementations slip.
FLOAT8_OVERFLOWS = {"float8_e4m3fn": [464, 465, 480, -495, 496], "float8_e5m2": [61439, 61440, -65280, 65536]}


def hard_cast_values(source: str, target: str) -> Tensor:
    """The target's ties and limits, as nearly as the source can express them."""
    candidates = [0, 1, -1, *(_float_landmarks(target) if is_float(target) else _integer_landmarks(target))]
    if is_float(source):
        values = rounded([*map(float, candidates), -0.0, math.inf, -math.inf, math.nan], source).array
        return Tensor.of(list({repr(value): value for value in values.tolist()}.values()), source)
    low, high = integer_limits(source)
    whole = {int(value) for value in candidates if value == int(value) and low <= value <= high}
    return Tensor.of(sorted({low, high, *whole}), source)


def random_cast_values(rng: np.random.Generator, source: str, target: str, count: int) -> Tensor:
    """Half are of any kind; the others lie on or beside a tie of the target."""
    ties = _random_ties(rng, target, count // 2)
    nudges = rng.integers(-1, 2, ties.size)
    if is_float(source):
        near_ties = rounded(ties * (1 + nudges * 2.0 ** -float_limits(source).nmant), source)
    else:
        near_ties = rounded(np.clip(ties, -(2.0**62), 2.0**62).astype(np.int64) + nudges, source)
    return concatenated(random_values(rng, source, [count - ties.size]), near_ties)


def fits(whole_numbers: NDArray[np.float64], dtype: str) -> NDArray[np.bool_]:
    """False for NaN, too."""
    low, high = integer_limits(dtype)
    return (whole_numbers >= float(low)) & (whole_numbers < float(high + 1))


def _float_landmarks(dtype: str) -> list[int | float]:
    if dtype == "float64":
        return [0.1, 2**53 + 1, 2**53 + 3]
    limits = float_limits(dtype)
    half_step = 2.0 ** -(limits.nmant + 1)
    least, most = float(limits.smallest_subnormal), float(limits.max)
    overflows = FLOAT8_OVERFLOWS.get(dtype, [-(most + half_step * 2.0 ** (limits.maxexp - 1))])
    # Just above a tie: going through a type in between rounds these down instead of up.
    above_ties = [1 + half_step + 2**-40, *(2**bits + int(2**bits * half_step) + 1 for bits in (30, 60))]
    return [1 + half_step, 1 + 3 * half_step, least / 2, -1.5 * least, most, *overflows, *above_ties]


def _integer_landmarks(dtype: str) -> list[int | float]:
    if dtype == "bool":
        return [0.25, 2, 256, 2**32, 1e-45]
    low, high = integer_limits(dtype)
    return [0.5, -0.5, -0.75, 1.5, 2.5, -2.5, low - 1, low, high, high + 0.5, high + 1, 200]


def _random_ties(rng: np.random.Generator, dtype: str, count: int) -> NDArray[np.float64]:
    if not is_float(dtype):
        low, high = integer_limits(dtype)
        return np.floor(rng.uniform(low - 1.0, high + 1.0, count) / 2.0 ** rng.integers(0, 4, count)) + 0.5
    limits = float_limits(dtype)
    significands = (rng.integers(0, 2 ** (limits.nmant + 1), count) + 0.5) * rng.choice([-1, 1], count)
    exponents = rng.integers(max(limits.minexp, -130), min(limits.maxexp, 130) + 1, count)
    return np.asarray(np.ldexp(significands, exponents - limits.nmant))
