"""Random data, bounds and indices, with at most one fault a call."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from driver.suite import Case
from generators.dtypes import integer_limits, rounded
from generators.values import random_values
from runners.protocol import Call, Tensor

T = TypeVar("T")

INT32_MAX, INT64_MAX, INT64_MIN = 2**31 - 1, 2**63 - 1, -(2**63)
EXTREMES = (INT32_MAX - 1, INT32_MAX, 2**31, 2**32 + 1, 2**62, INT64_MAX - 3, INT64_MAX - 1, INT64_MAX)
INDEX_TYPES = ("int32", "int64")


def counting(*shape: int, dtype: str = "float32") -> Tensor:
    """1, 2, 3 and so on, so that a result shows where each element came from."""
    return rounded(np.arange(1, math.prod(shape) + 1).reshape(shape), dtype)


def integers(values: Any, dtype: str = "int64") -> Tensor:
    return Tensor.of(values, dtype)


def zeros(*shape: int, dtype: str = "int64") -> Tensor:
    return Tensor.of(np.zeros(shape), dtype)


def call_of(op: str, *inputs: Any, backend: str | None = None, **attrs: Any) -> Call:
    """A number or a list stands for an int64 tensor."""
    tensors = [each if each is None or isinstance(each, Tensor) else integers(each) for each in inputs]
    return Call(op, tensors, attrs, backend)


def numbered(calls: Iterable[Call], describe: Callable[[str, Call], Case] = Case) -> Iterator[Case]:
    for number, call in enumerate(calls):
        yield describe("-".join(filter(None, [call.name, call.backend, str(number)])), call)


@dataclass(frozen=True)
class Bounds:
    """Lists of equal length, one entry a sliced axis."""

    axes: list[int]
    starts: list[int]
    stops: list[int]
    steps: list[int]


@dataclass(frozen=True)
class Subscript:
    """The lists of a masked slice, and by each mask's name a 0 or 1 for every entry."""

    begins: list[int]
    ends: list[int]
    strides: list[int]
    masks: dict[str, list[int]]


@dataclass(frozen=True)
class Draw:
    rng: np.random.Generator
    small: bool  # For cases that are kept on disk.

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def between(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high, endpoint=True))

    def one_of(self, choices: Sequence[T]) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def fault(self, *names: str) -> str | None:
        return self.one_of(names) if self.chance(0.2) else None

    def dim(self) -> int:
        return 0 if self.chance(0.04) else self.between(1, 3 if self.small else 5)

    def shape(self, lowest_rank: int = 1, highest_rank: int = 5) -> list[int]:
        rank = self.between(lowest_rank, max(lowest_rank, min(highest_rank, 3 if self.small else 5)))
        shape = [self.dim() for _ in range(rank)]
        if not self.small and 0 < rank < 3 and self.chance(0.1):  # Long enough for the vector loops.
            shape[self.between(0, rank - 1)] = self.between(16, 200)
        return shape

    def data(self, dtypes: Sequence[str], shape: Sequence[int]) -> Tensor:
        dtype = self.one_of(dtypes)
        if dtype != "bool" and (self.small or self.chance(0.3)):
            return counting(*shape, dtype=dtype)
        return random_values(self.rng, dtype, shape)

    def axis(self, rank: int) -> int:
        return self.between(-rank, rank - 1)

    def axis_beyond(self, rank: int) -> int:
        return self.one_of([rank, rank + 1, -rank - 1, 2**31 - 2])

    def extreme(self, dtype: str = "int64") -> int:
        low, high = integer_limits(dtype)
        value = self.one_of(EXTREMES)
        return max(low, min(high, self.one_of([value, -value, -value - 1])))

    def step(self, dtype: str = "int64") -> int:
        value = self.extreme(dtype) if self.chance(0.06) else self.one_of([1, 1, 1, 2, 3, -1, -1, -2, -3])
        return value or 1

    def span(self, length: int, step: int, dtype: str = "int64") -> tuple[int, int]:
        """A start and a stop: as often as not with something between them, and else anywhere."""
        if length and self.chance(0.6):
            ends = sorted(self.between(0, length - 1) for _ in range(2))
            start, last = ends if step > 0 else ends[::-1]
            stop = last + 1 if step > 0 else last - 1 - length
            return start - length * self.chance(0.3), stop
        start, stop = (
            self.extreme(dtype) if self.chance(0.25) else self.between(-length - 2, length + 2)
            for _ in range(2)
        )
        return start, stop

    def bounds(
        self, shape: Sequence[int], dtype: str = "int64", *, stepped: bool = True, leading: bool = False
    ) -> Bounds:
        rank, count = len(shape), self.between(1, len(shape))
        chosen = range(count) if leading else self.rng.permutation(rank)[:count].tolist()
        steps = [self.step(dtype) if stepped else 1 for _ in chosen]
        spans = [self.span(shape[axis], step, dtype) for axis, step in zip(chosen, steps, strict=True)]
        axes = [axis - rank * self.chance(0.2) for axis in chosen]
        return Bounds(axes, [start for start, _ in spans], [stop for _, stop in spans], steps)

    def subscript(self, shape: Sequence[int], dtype: str = "int64") -> Subscript:
        """Entries for some leading and, after an ellipsis, some trailing axes, with new axes among them."""
        named = self.between(0, len(shape))
        leading = self.between(0, named) if self.chance(0.4) else None
        entries: list[int | str] = list(shape[:named])
        if leading is not None:
            entries = [*shape[:leading], "ellipsis", *shape[len(shape) - named + leading :]]
        for _ in range(self.one_of([0, 0, 1, 2])):
            entries.insert(self.between(0, len(entries)), "new_axis")
        result = Subscript(
            [],
            [],
            [],
            {f"{name}_mask": [] for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")},
        )
        for entry in entries:
            length = entry if isinstance(entry, int) else 3
            stride = self.step(dtype)
            begin, end = self.span(length, stride, dtype)
            shrinks = length > 0 and entry != "ellipsis" and self.chance(0.2)
            if shrinks:
                begin, stride = self.between(-length, length - 1), self.one_of([1, 1, 2])
            result.begins.append(begin)
            result.ends.append(end)
            result.strides.append(stride)
            marks = self.chance(0.25), self.chance(0.25), entry == "ellipsis", entry == "new_axis", shrinks
            for mask, marked in zip(result.masks.values(), marks, strict=True):
                mask.append(int(marked))
        return result

    def indices(
        self, shape: Sequence[int], length: int, dtype: str, *, negative: bool, stray: bool = False
    ) -> Tensor:
        """`stray` puts one anywhere. On an empty axis all are out of range."""
        low, high = integer_limits(dtype)
        lowest = max(low, -length) if negative else 0
        values = self.rng.integers(lowest, max(min(length, high), 1), tuple(shape))
        if stray and values.size:
            wild = self.one_of([length, -length - 1, -1, min(self.extreme(dtype), INT64_MAX)])
            values.flat[self.between(0, values.size - 1)] = max(low, min(high, wild))
        return Tensor.of(values, dtype)

    def shape_within(self, shape: Sequence[int], axis: int) -> list[int]:
        """Of the indices of a gather of elements."""
        dims = [dim if self.chance(0.7) else self.between(min(dim, 1), dim) for dim in shape]
        dims[axis] = self.dim()
        return dims

    def batched_gather(
        self, op: str, dtypes: Sequence[str], index_types: Sequence[str], *, negative: bool
    ) -> Call:
        fault = self.fault("index", "index", "axis", "batch_dims", "batch shape")
        shape = self.shape()
        axis = self.between(0, len(shape) - 1)
        batch = self.between(0, axis) if self.chance(0.6) else 0
        index_shape = [*shape[:batch], *self.shape(0, 1 if self.small else 2)]
        if fault == "batch shape" and batch:
            index_shape[0] += 1
        indices = self.indices(
            index_shape, shape[axis], self.one_of(index_types), negative=negative, stray=fault == "index"
        )
        if fault == "batch_dims":
            batch = min(axis, len(index_shape)) + 1
        elif batch < len(index_shape) and self.chance(0.3):
            batch -= len(index_shape)
        axis = self.axis_beyond(len(shape)) if fault == "axis" else axis - len(shape) * self.chance(0.3)
        return call_of(
            op, self.data(dtypes, shape), indices, integers(axis, self.one_of(INDEX_TYPES)), batch_dims=batch
        )


# Start, stop and step on five elements: where the frameworks' clamping differs.
CLAMPING_CORNERS = (
    (-9, -10, -1),
    (-6, -6, -1),
    (4, INT32_MAX, -1),
    (4, INT32_MAX - 1, -1),
    (4, INT64_MAX, -2),
    (-1, INT64_MIN, -1),
    (4, -1, -1),
    (INT64_MIN, INT64_MAX, 2),
    (0, 5, INT64_MAX),
    (3, 5, INT64_MAX),
    (4, INT64_MIN, INT64_MIN),
    (0, 5, 0),
)
