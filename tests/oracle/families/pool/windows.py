"""Random windows and values, and the rounds of cases that every framework's suite makes of them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from driver.suite import Case
from generators.dtypes import ALL_TYPES, is_float, rounded, short_name
from generators.sums import sum_tolerance
from generators.values import random_values
from runners.protocol import Call, Tensor

Option = TypeVar("Option")

# Sums of the first two are exact. `odd` has many ties, zeros and non-finite values. An average of `real`
# values has a tolerance.
STYLES = ("whole", "odd", "real")
ODD_VALUES = (math.nan, math.inf, -math.inf, -math.inf, 0.0, 0.0, -0.0, -0.0, -0.0, -1.0, -1.0, 2.0)

HALF_FLOATS = ("float16", "bfloat16")
ALL_FLOATS = (*HALF_FLOATS, "float32", "float64")


@dataclass(frozen=True)
class Windows:
    """Lists with an entry for each spatial axis."""

    lengths: list[int]
    taps: list[int]
    strides: list[int]
    dilations: list[int]
    before: list[int]
    after: list[int]
    batch: int
    channels: int

    def shape(self, *, channels_last: bool = False) -> list[int]:
        if channels_last:
            return [self.batch, *self.lengths, self.channels]
        return [self.batch, self.channels, *self.lengths]


@dataclass(frozen=True)
class Draw:
    """The source of one random case."""

    rng: np.random.Generator
    op: str
    dtype: str
    style: str
    is_small: bool

    @property
    def averages(self) -> bool:
        return any(word in self.op.lower() for word in ("avg", "average"))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def pick(self, *options: Option) -> Option:
        return options[self.rng.integers(len(options))]

    def sizes(self, rank: int, low: int, high: int) -> list[int]:
        return [int(size) for size in self.rng.integers(low, high, rank, endpoint=True)]

    def windows(self, rank: int, *, dilates: bool = False, most_padding: Callable[[int], int]) -> Windows:
        """Now and then a window does not fit."""
        longest = ((9, 4, 3) if self.is_small else (30, 9, 5))[rank - 1]
        lengths = self.sizes(rank, 1 if self.chance(0.3) else 2, longest)
        if not self.is_small and self.chance(0.2):
            lengths[-1] += 20
        slack = 3 if self.chance(0.1) else 0
        taps = [self.sizes(1, 1, min(length, 3 if rank == 3 else 4) + slack)[0] for length in lengths]
        dilations = self.sizes(rank, 1, 3 if dilates and self.chance(0.3) else 1)
        is_padded = self.chance(0.7)
        before, after = ([self.sizes(1, 0, most_padding(n) * is_padded)[0] for n in taps] for _ in range(2))
        batch, channels = self.pick((1, 1), (1, 1), (1, 2), (2, 1)) if self.is_small else self.sizes(2, 1, 2)
        if not self.is_small and self.chance(0.1):
            channels = self.pick(5, 9, 19)
        strides = self.sizes(rank, 1, self.pick(1, 2, 3, 4))
        if self.chance(0.05):
            taps, strides, before, after = lengths, [1] * rank, [0] * rank, [0] * rank
        return Windows(lengths, taps, strides, dilations, before, after, batch, channels)

    def values(self, shape: Sequence[int], terms: int = 1) -> Tensor:
        """A sum of `terms` whole ones is exact in the type."""
        if self.style == "real" and not (self.averages and is_float(self.dtype)):
            return random_values(self.rng, self.dtype, shape)
        if self.style == "real":
            return rounded(self.rng.normal(size=shape) * 4, self.dtype)
        if self.style == "odd" and is_float(self.dtype):
            common = self.rng.choice(ODD_VALUES, self.pick(2, 4, 12))
            return rounded(self.rng.choice(common, tuple(shape)), self.dtype)
        limit = (
            2 if self.style == "odd" else min(20, 256 // max(terms, 1)) if self.dtype in HALF_FLOATS else 20
        )
        low = 0 if self.dtype.startswith("u") else -limit
        return rounded(self.rng.integers(low, limit, shape, endpoint=True), self.dtype)

    def case(
        self,
        shape: Sequence[int],
        attrs: Mapping[str, Any],
        taps: Sequence[int],
        precision: str | None = None,
    ) -> Case:
        """`precision` is that of the framework's sums, if it is not float32 or wider."""
        terms = math.prod(taps)
        x = self.values(shape, terms)
        case = Case(
            f"{self.op.split('.')[-1]}-{short_name(self.dtype)}-{self.style}", Call(self.op, [x], attrs)
        )
        if self.style != "real" or not self.averages:
            return case
        precision = precision or ("float64" if self.dtype == "float64" else "float32")
        weight = 1 / (attrs.get("divisor_override") or max(terms, 1))
        return replace(case, tolerance=sum_tolerance(terms, precision, [x], weight))

    def adaptive_case(
        self,
        shape: Sequence[int],
        lengths: Sequence[int],
        attrs: Mapping[str, Any],
        *,
        sums_in_type: bool = False,
    ) -> Case:
        counts = self.sizes(len(lengths), 1, self.pick(1, 3, 3, 3 if self.is_small else 7))
        size = counts[0] if len(set(counts)) == 1 and self.chance(0.5) else counts
        longest = [
            max(-(-(index + 1) * length // count) - index * length // count for index in range(count))
            for length, count in zip(lengths, counts, strict=True)
        ]
        precision = self.dtype if sums_in_type and max(counts) > 1 else None
        return self.case(shape, {"output_size": size, **attrs}, longest, precision)

    def number_or_list(self, sizes: list[int]) -> int | list[int]:
        return sizes[0] if len(set(sizes)) == 1 and self.chance(0.5) else sizes

    def some_of(self, **attrs: Any) -> dict[str, Any]:
        """Leaves some attributes at their defaults."""
        return {name: value for name, value in attrs.items() if self.chance(0.7)}


Maker = Callable[[Draw], Case]


def numbered(cases: Iterable[Case]) -> Iterator[Case]:
    return (replace(case, id=f"{case.id}-{number}") for number, case in enumerate(cases))


def random_cases(
    rng: np.random.Generator, make: Maker, types: Mapping[str, Sequence[str]], extra: int, *, is_small: bool
) -> Iterator[Case]:
    """For each operator: every type on real values, and `extra` more, mostly of float32."""
    for op, dtypes in types.items():
        for dtype in dtypes:
            yield make(Draw(rng, op, dtype, "real", is_small))
        for _ in range(extra):
            dtype = str(rng.choice(dtypes)) if rng.random() < 0.4 else "float32"
            yield make(Draw(rng, op, dtype, str(rng.choice(STYLES, p=[0.65, 0.35, 0])), is_small))


def given(name: str, op: str, x: Any, dtype: str = "float32", **attrs: Any) -> Case:
    """`x` is nested lists of values, or a tuple: the shape of 1, 2, 3 and so on."""
    values = np.arange(1, math.prod(x) + 1).reshape(x) if isinstance(x, tuple) else x
    return Case(f"{op.split('.')[-1]}-{name}", Call(op, [rounded(values, dtype)], attrs))


def bounded(op: str, shape: tuple[int, ...], dtype: str, precision: str | None = None, **attrs: Any) -> Case:
    """An average of three real values in each window, which is sure to have an output and a tolerance."""
    return Draw(np.random.default_rng(0), op, dtype, "real", is_small=True).case(shape, attrs, [3], precision)


def other_types(
    rng: np.random.Generator, accepted: Sequence[str], count: int, among: Sequence[str] = ALL_TYPES[:13]
) -> list[str]:
    others = [dtype for dtype in among if dtype not in accepted]
    return [str(dtype) for dtype in rng.permutation(others)[:count]]
