"""What every framework's resize cases share: lengths, scales, pixels and the error bound."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from driver.suite import Case, Tolerance
from generators.dtypes import integer_limits, is_float, rounded
from generators.sums import sum_tolerance
from runners.protocol import Call, Tensor

Item = TypeVar("Item")
Bound = Callable[[str], Tolerance | None]

# Pairs of lengths whose coordinates come within a rounding error of a tie.
NEAR_TIES = ((14, 46), (26, 22), (2, 41), (6, 9), (10, 15), (30, 18), (14, 6), (20, 6), (21, 27), (3, 141))
SCALES = (
    0.3,
    0.4,
    0.5,
    0.6,
    0.7,
    0.75,
    0.9,
    1.0,
    1.0,
    1.1,
    1.2,
    1.3,
    1.5,
    1.7,
    2.0,
    2.1,
    2.3,
    3.0,
    1 / 3,
    10 / 3,
)


def pick(rng: np.random.Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


@dataclass(frozen=True)
class Axis:
    """One way to resize an axis, by `size` or else by `scale`."""

    input: int
    size: int
    scale: float


@dataclass(frozen=True)
class Draw:
    """The source of one case. An exact one has weights and pixels on which no float rounds."""

    rng: np.random.Generator
    small: bool
    exact: bool

    def pick(self, *items: Item) -> Item:
        return pick(self.rng, items)

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def axes(self, count: int, corners: bool = False) -> list[Axis]:
        if self.exact:
            return [self._dyadic_axis(corners, count) for _ in range(count)]
        limit = (4 if self.small else 9) if count < 3 else (2 if self.small else 4)
        axes = [self._axis(limit) for _ in range(count)]
        if self.chance(0.15 if self.small else 0.3):
            axes = [self._axis(1 if self.small else 2) for _ in range(count)]
            length, size = pick(self.rng, NEAR_TIES[:-1] if self.small else NEAR_TIES)
            if not self.small and self.chance(0.5):
                length, size = (int(each) for each in self.rng.integers(1, 160, 2))
            axes[int(self.rng.integers(count))] = Axis(
                length, size, self.pick(size / length, 1.01, 2.005, *SCALES[:9])
            )
        return axes

    def _axis(self, limit: int) -> Axis:
        length = int(self.rng.integers(1, limit + 1))
        scales = [scale for scale in SCALES if 1 <= scale * length < 2 * limit + 1]
        return Axis(length, int(self.rng.integers(1, limit + 3)), pick(self.rng, scales))

    def _dyadic_axis(self, corners: bool, count: int) -> Axis:
        pairs = ((2, 3), (3, 5), (3, 2), (2, 2)) if corners else ((2, 4), (3, 6), (4, 2), (2, 2), (1, 2))
        length, size = pick(self.rng, pairs if count < 3 else (pairs[0], *pairs[2:]))
        return Axis(length, size, size / length)

    def other_dim(self) -> int:
        return self.pick(1, 1, 1, 1, 2) if self.small else self.pick(1, 1, 2, 3, 5)

    def pixels(self, dtype: str, shape: Sequence[int]) -> Tensor:
        if not is_float(dtype):
            low, high = integer_limits(dtype)
            limit = 255 if self.small or self.chance(0.7) else 2**30
            return Tensor.of(
                self.rng.integers(max(low, -limit), min(high, limit), shape, endpoint=True), dtype
            )
        values = self.rng.integers(-9, 10, shape) if self.exact else self.rng.integers(-99, 100, shape)
        pixels = values.astype(np.float64)
        if not (self.small or self.exact) and self.chance(0.5):
            pixels = self.rng.normal(size=shape) * 10.0 ** self.rng.integers(-3, 3)
        if pixels.size and self.chance(0.12):
            pixels.flat[self.rng.integers(pixels.size)] = self.pick(math.inf, -math.inf, math.nan)
        return rounded(pixels, dtype)


def shrinking(axes: Sequence[Axis], by_size: bool) -> int:
    """The most inputs to an output, rounded up."""
    return max(1, *(math.ceil(axis.input / axis.size if by_size else 1 / axis.scale) for axis in axes))


def resize_bound(
    mode: str, image: Tensor, precision: str, axes: int, stretch: int = 1, a: float = -0.75
) -> Bound:
    """Restates op/families/resize/call.hpp."""
    if "nearest" in mode.lower() or not is_float(precision):
        return lambda _result: None
    is_cubic = "cubic" in mode.lower()
    terms = (4 if is_cubic else 2) * axes * stretch
    gain = 8 * max(abs(a), 1) if is_cubic else 2
    return sum_tolerance(terms, precision, [image], gain / terms)


def drawn_cases(
    rng: np.random.Generator, count: int, small: bool, make: Callable[[Draw], tuple[Call, Bound]]
) -> Iterator[Case]:
    """Every third case is exact, and has no tolerance."""
    for number in range(count):
        draw = Draw(rng, small, exact=number % 3 == 0)
        call, bound = make(draw)
        name = f"resize-{number}"
        yield Case(name, call) if draw.exact else Case(name, call, tolerance=bound)


def ramp(*shape: int, dtype: str = "float32") -> Tensor:
    return rounded(np.arange(math.prod(shape)).reshape(shape), dtype)
