"""Hard and random shapes, pads, targets, orders and axes, in no framework's spelling."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from driver.suite import Case, Mask
from generators.dtypes import ALL_TYPES, integer_limits, is_float, rounded
from generators.shapes import Shape
from generators.values import random_values
from runners.protocol import Call, Tensor

Item = TypeVar("Item")
Pads = Sequence[tuple[int, int]]
Question = tuple[Shape, list[int]]

NIBBLES = ("int4", "uint4")
WHOLE_BYTE_TYPES = tuple(dtype for dtype in ALL_TYPES if dtype not in NIBBLES)

# Within reach, beyond it, removing with and without adding, and on empty and single axes.
HARD_PADS: Sequence[tuple[Shape, Pads]] = (
    ((3,), [(2, 1)]),
    ((3,), [(3, 3)]),
    ((3,), [(2, 5)]),
    ((3,), [(4, 0)]),
    ((4,), [(-1, 2)]),
    ((3,), [(1, -2)]),
    ((3,), [(-3, 2)]),
    ((3,), [(-2, -1)]),
    ((3,), [(-2, -2)]),
    ((2, 3), [(1, 0), (-1, 1)]),
    ((1, 2), [(1, 0), (0, 0)]),
    ((2, 1, 2), [(-1, 0), (0, 1), (0, 0)]),
    ((0, 2), [(0, 0), (1, 1)]),
    ((0, 2), [(1, 0), (0, 0)]),
)

HARD_TARGETS: Sequence[Question] = (
    ((1,), []),
    ((), [-1]),
    ((2, 3), [0, -1]),
    ((2, 3), [0, 0, 0]),
    ((2, 3), [-1, -1]),
    ((2, 3), [-2, 3]),
    ((2, 3), [4, -1]),
    ((2, 3), [4]),
    ((2, 3), [0, 2]),
    ((0, 3), [0, -1]),
    ((0, 4), [0, 3, -1]),
    ((0, 3), [-1, 0]),
    ((0, 3), [-1, 2]),
    ((0, 3), [3, 0]),
    ((2, 0, 3), [0, 0, -1]),
)

HARD_ORDERS: Sequence[Question] = (
    ((), []),
    ((2, 3), []),
    ((2, 1, 3), [2, 0, 1]),
    ((2, 3), [-2, -1]),
    ((2, 3), [1, 1]),
    ((2, 3), [2, 0]),
    ((2, 3), [0, 1, 2]),
    ((2, 3, 1), [1, 0]),
    ((0, 3), [1, 0]),
)

HARD_AXES: Sequence[Question] = (
    ((), [-1]),
    ((2,), []),
    ((2, 3), [0, 0]),
    ((2, 3), [3, 0]),
    ((2, 3), [2, 1]),
    ((2, 3), [-1, -2]),
    ((2, 3), [-1, 3]),
    ((2, 3), [3]),
    ((2, 3), [-4]),
)

# They truncate, overflow some type, or round differently by way of float32.
HARD_FILLS = (-0.0, -0.5, 2.7, 0.1, 127.5, -129.0, 460.0, 65510.0, 2.0**24 + 1, 2.0**31, 1e39, "-inf", "nan")
TWICE_ROUNDED_FILLS = (1 + 2**-11 + 2**-30, 1 + 2**-8 + 2**-30, 1 + 2**-4 + 2**-30)


def ramp(shape: Sequence[int], dtype: str = "float32") -> Tensor:
    values = np.arange(1, math.prod(shape) + 1).reshape(shape)
    return rounded(values % 2 if dtype == "bool" else values, dtype)


def integers(values: Any, dtype: str = "int64") -> Tensor:
    return Tensor.of(values, dtype)


def numbered(questions: Iterable[Call | tuple[Call, Mask]]) -> Iterator[Case]:
    """A call may come with the elements that are undefined by a rule."""
    for number, question in enumerate(questions):
        call, *undefined = question if isinstance(question, tuple) else (question,)
        yield Case(f"{call.name.rpartition('.')[2]}-{number}", call, undefined=undefined)


def padded_shape(shape: Shape, pads: Pads) -> Shape:
    return tuple(max(dim + begin + end, 0) for dim, (begin, end) in zip(shape, pads, strict=True))


def outside(defined: Sequence[Sequence[bool]]) -> Mask:
    """The elements whose index along some axis is not a defined one."""
    mask = np.ones([len(axis) for axis in defined], bool)
    mask[np.ix_(*(np.array(axis, bool) for axis in defined))] = False
    return mask


def undefined_fill(data: Tensor, pads: Pads, value: float) -> Mask:
    """The pads, if C++ leaves the conversion of their value undefined."""
    is_integer = not is_float(data.dtype) and data.dtype != "bool"
    low, high = integer_limits(data.dtype) if is_integer else (0, 0)
    fits = not is_integer or (math.isfinite(value) and low <= int(value) <= high)
    sides = zip(data.shape, pads, padded_shape(data.shape, pads), strict=True)
    return outside([[fits or 0 <= at - pad[0] < dim for at in range(size)] for dim, pad, size in sides])


@dataclass(frozen=True)
class Dice:
    """Draws that are usually valid. `small` keeps them short enough to record."""

    rng: np.random.Generator
    small: bool = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, lowest: int, highest: int) -> int:
        return int(self.rng.integers(lowest, highest + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shape(self, rank: int | None = None) -> Shape:
        if rank is None:
            rank = self.between(5, 10) if self.chance(0.08) else self.between(0, 4)
        longest = 2 if rank > 4 or (self.small and rank > 2) else 4
        shape = [self.between(1, longest) if self.chance(4 / max(rank, 4) ** 1.1) else 1 for _ in range(rank)]
        if 0 < rank < 3 and not self.small and self.chance(0.05):
            shape[self.between(0, rank - 1)] = self.between(100, 600)
        return tuple(0 if self.chance(0.03) else dim for dim in shape)

    def data(self, shape: Sequence[int], dtype: str) -> Tensor:
        if self.small:
            return ramp(shape, dtype)
        if dtype in NIBBLES:
            return rounded(self.rng.integers(0, 16, shape), dtype)
        return random_values(self.rng, dtype, shape)

    def pads(self, dims: Sequence[int], negative: float = 0.15) -> list[tuple[int, int]]:
        def one(dim: int) -> int:
            if self.chance(negative):
                return -self.between(1, max(dim // 2, 1) if self.chance(0.7) else dim + 1)
            if len(dims) > 4:
                return self.between(0, 1) if self.chance(0.3) else 0
            beyond = self.chance(0.12)
            return self.between(0, min(2 * dim + 1, 9) if beyond else max(min(dim - 1, 3), 0))

        return [(one(dim), one(dim)) for dim in dims]

    def fill(self) -> float | str:
        hard: list[float | str] = [*HARD_FILLS, *TWICE_ROUNDED_FILLS]
        return self.pick(hard) if self.chance(0.4) else self.between(-9, 99) / 2

    def spoiled(self, entries: list[int], lowest: int, highest: int) -> list[int]:
        """Now and then with an entry replaced, added or dropped."""
        if self.chance(0.85):
            return entries
        place = self.between(0, len(entries))
        middle = [self.between(lowest, highest)] if self.chance(0.8) else []
        return entries[:place] + middle + entries[place + self.between(0, 1) :]

    def target(self) -> Question:
        shape = self.shape()
        if self.chance(0.15):
            shape = tuple(dim * self.between(0, 1) for dim in shape)
        copied = self.between(0, len(shape)) if self.chance(0.4) else 0
        rest = [1] * self.between(int(copied < len(shape)), 3)
        for dim in shape[copied:]:
            for factor in (2, 2) if dim == 4 else (dim,):
                rest[self.between(0, len(rest) - 1)] *= factor
        target = [dim * self.between(0, 1) for dim in shape[:copied]] + rest
        if target and self.chance(0.5):
            target[self.between(0, len(target) - 1)] = -1
        return shape, self.spoiled(target, -2, 4)

    def order(self, negative: float = 0.1) -> Question:
        shape = self.shape()
        rank = len(shape)
        order = [axis - rank * self.chance(negative) for axis in self.rng.permutation(rank).tolist()]
        return shape, self.spoiled(order, -rank - 1 if negative else 0, rank)

    def axes(self) -> Question:
        shape, count = self.shape(), self.between(1, 3)
        rank = len(shape) + count
        axes = [axis - rank * self.chance(0.3) for axis in self.rng.permutation(rank)[:count].tolist()]
        return shape, self.spoiled(axes, -rank - 1, rank)
