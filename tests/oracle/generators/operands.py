"""Values for each kind of elementwise operator: 1-D tensors of one type and one length."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from generators.division import hard_pairs, random_pairs
from generators.dtypes import float_limits, integer_limits, is_float, rounded
from generators.values import edge_values, random_values
from runners.protocol import Tensor

Row = Sequence[int | float]
INF, NAN = math.inf, math.nan


@dataclass(frozen=True)
class Operands:
    count: int
    hard: Callable[[str], Sequence[Tensor]]  # Few enough to record.
    random: Callable[[np.random.Generator, str, int], Sequence[Tensor]]

    def edges(self, dtype: str) -> list[Tensor]:
        """Every combination of edge values; of three operands, every seventh."""
        rows = list(product(edge_values(dtype).array, repeat=self.count))[:: 7 if self.count > 2 else 1]
        return [Tensor.of(column, dtype) for column in zip(*rows, strict=True)]


def _table(
    whole: Callable[[int, int], Sequence[Row]], real: Callable[[float, float, float], Sequence[Row]]
) -> Callable[[str], list[Tensor]]:
    """`whole` takes the limits; `real` the least subnormal, the largest value and the step above 1."""

    def columns(dtype: str) -> list[Tensor]:
        if is_float(dtype):
            limits = float_limits(dtype)
            rows = real(float(limits.smallest_subnormal), float(limits.max), float(limits.eps))
            return [rounded(np.array(column, float), dtype) for column in zip(*rows, strict=True)]
        low, high = integer_limits(dtype)
        fitting = dict.fromkeys(tuple(row) for row in whole(low, high) if low <= min(row) <= max(row) <= high)
        return [Tensor.of(column, dtype) for column in zip(*fitting, strict=True)]

    return columns


def _independent(count: int) -> Callable[[np.random.Generator, str, int], list[Tensor]]:
    return lambda rng, dtype, size: [random_values(rng, dtype, [size]) for _ in range(count)]


def _mixed(rng: np.random.Generator, share: float, special: Tensor, usual: Tensor) -> Tensor:
    return Tensor.of(np.where(rng.random(usual.shape) < share, special.array, usual.array), usual.dtype)


def _often_equal(rng: np.random.Generator, dtype: str, size: int) -> list[Tensor]:
    x, y = _independent(2)(rng, dtype, size)
    return [x, _mixed(rng, 0.2, x, y)]


def _with_small_second(low: int, high: int) -> Callable[[np.random.Generator, str, int], list[Tensor]]:
    def pairs(rng: np.random.Generator, dtype: str, size: int) -> list[Tensor]:
        x, y = _independent(2)(rng, dtype, size)
        return [
            x,
            _mixed(rng, 0.8, rounded(rng.integers(low, high, size) >> rng.integers(0, 4, size), dtype), y),
        ]

    return pairs


def _near_ties(rng: np.random.Generator, dtype: str, size: int) -> list[Tensor]:
    x = random_values(rng, dtype, [size])
    if not is_float(dtype):
        return [x]
    limits = float_limits(dtype)
    ties = np.floor(rng.normal(size=size) * 2.0 ** rng.integers(0, limits.nmant + 1, size)) + 0.5
    return [_mixed(rng, 0.4, rounded(ties * (1 + rng.integers(-1, 2, size) * float(limits.eps)), dtype), x)]


ZEROS: Sequence[Row] = [(0.0, -0.0), (-0.0, 0.0), (-0.0, -0.0), (0.0, 0.0)]

DIVISION = Operands(2, hard_pairs, random_pairs)

ARITHMETIC = Operands(
    2,
    _table(
        lambda low, high: [(7, 2), (2, 7), (-7, 2), (0, 0), (0, 1), (1, 0), (1, 1), (high, 1), (high, high),
                           (low, 1), (low, -1), (low, high), (2**24 + 1, 2), (2**53 + 1, 2)],
        lambda least, most, step: [(7, -2.5), *ZEROS, (1, step / 2), (1 + step, step / 2),
                                   (1 + step, 1 + step), (least, least), (least, 0.5), (most, -most),
                                   (most, 2), (INF, 2), (INF, -INF), (INF, 0), (NAN, 1)],
    ),
    _independent(2),
)  # fmt: skip

# For maximum, minimum, comparisons and logical operators.
ORDER = Operands(
    2,
    _table(
        lambda low, high: [(0, 0), (0, 1), (1, 0), (1, 1), (-7, 2), (low, high), (high, low),
                           (high, high - 1), (2**24, 2**24 + 1), (2**53 + 1, 2**53)],
        lambda least, most, _: [(-7, 2), (2, -7), (2, 2), *ZEROS[:2], (least, 0), (-least, least),
                                (most, INF), (-INF, -INF), (NAN, 1), (1, NAN), (NAN, NAN)],
    ),
    _often_equal,
)  # fmt: skip

POWER = Operands(
    2,
    _table(
        lambda low, high: [(0, 0), (0, 1), (1, 0), (2, 3), (-2, 3), (3, 4), (3, 19), (3, 39), (2, 7), (2, 64),
                           (2, 65), (high, 1), (high, 2), (low, 1), (94906267, 2)],
        lambda least, most, _: [(2, 3), (-2, 3), (-2, 0.5), (3, -1), (1.5, 2.5), (0, 0), (-0.0, -1),
                                (-0.0, 0.5), (-INF, 0.5), (-1, INF), (1, NAN), (NAN, 0), (NAN, 2),
                                (least, 1), (most, 2)],
    ),
    _with_small_second(-4, 70),
)  # fmt: skip

SHIFT = Operands(
    2,
    _table(
        lambda low, high: [(1, 0), (1, 1), (5, 2), (-5, 1), (5, -1), (-5, -1), (high, 1), (low, 1), (1, high),
                           *((x, high.bit_length() + more) for x in (1, high, low) for more in (-1, 0, 1))],
        lambda *_: [(1, 1), (-5, 2)],
    ),
    _with_small_second(-4, 70),
)  # fmt: skip

# For rounding, sign, abs and negation.
UNARY = Operands(
    1,
    _table(
        lambda low, high: [(x,) for x in (0, 1, -1, 7, low, high, 2**24 + 1, 2**53 + 1)],
        lambda least, most, step: [(x,) for x in (0.0, -0.0, 0.5, -0.5, 1.5, -2.5, -0.25, 0.5 - step / 4,
                                                  1 / step + 1, least, -least, -most, INF, -INF, NAN)],
    ),
    _near_ties,
)  # fmt: skip

ACTIVATION = Operands(
    1,
    _table(
        lambda low, high: [(x,) for x in (0, 1, -1, 7, low, high, 2**24 + 1)],
        lambda least, most, _: [(x,) for x in (0.0, -0.0, 0.75, 1, -0.3, -3, 7, -20, least, -least, most,
                                               -most, INF, -INF, NAN)],
    ),
    _independent(1),
)  # fmt: skip

# A value and its slope.
SLOPED = Operands(
    2,
    _table(
        lambda low, high: [(7, 2), (-7, 2), (-7, -2), (0, 1), (1, 0), (low, 2), (high, 2)],
        lambda least, most, _: [(7, 0.25), (-7, 0.3), (-7, -2), (0.0, -2), (-0.0, 2), (-0.0, -2), (0, INF),
                                (2, NAN), (-2, 0), (-least, 1), (least, 2), (-most, 2), (INF, 0), (NAN, 1)],
    ),
    _independent(2),
)  # fmt: skip

# A value, its lower bound and its upper bound.
BOUNDED = Operands(
    3,
    _table(
        lambda low, high: [(0, 1, 1), (1, 0, 0), (1, 1, 0), (3, 2, 5), (7, 2, 5), (-7, -2, 5), (3, 5, 2),
                           (low, low, high), (high, low, high), (2**24 + 1, 0, high), (2**53 + 1, 0, high)],
        lambda least, most, _: [(3.5, 2, 5), (-7, 2, 5), (INF, 2, 5), (3.5, 5, 2), (NAN, 2, 5), (3.5, NAN, 5),
                                (3.5, 2, NAN), (-0.0, 0, 1), (0, -0.0, 1), (0, -1, -0.0), (-0.0, -1, 0),
                                (least, 0, 1), (-INF, -most, most)],
    ),
    _independent(3),
)  # fmt: skip
