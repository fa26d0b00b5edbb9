"""A reduction as every framework has it, and how a framework spells and answers one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from runners.protocol import Call, Tensor

SUMS = ("sum", "squares", "mean")
EXTREMES = ("max", "min")
INDICES = ("argmax", "argmin")
HALVES = ("float16", "bfloat16")
ALL_FLOATS = (*HALVES, "float32", "float64")


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    kind: str  # One of the groups above, or "softmax".
    x: Tensor
    listed: Sequence[int]  # The axes as the call gives them.
    keep: bool = False
    backend: str | None = None
    result: str = ""  # The type that the call converts to, or else that of x.

    @property
    def axes(self) -> tuple[int, ...]:
        """Those that are reduced, if the call is valid."""
        rank = len(self.x.shape)
        return tuple(sorted({axis % rank for axis in self.listed if -rank <= axis < rank}))

    @property
    def terms(self) -> int:
        return prod(self.x.shape[axis] for axis in self.axes)

    @property
    def takes_one_axis(self) -> bool:
        return self.kind in (*INDICES, "softmax")

    def over_all(self) -> "Question":
        return replace(self, listed=range(len(self.x.shape)))

    def any(self, elements: NDArray[Any]) -> Mask:
        """For each set, whether one of its elements is true."""
        return np.asarray(elements.any(self.axes, keepdims=True))

    def runs(self, drop_ones: bool = True) -> tuple[str, list[int]]:
        """Merges neighbouring axes that are Reduced or Kept: ("KR", [6, 4])."""
        pattern = ""
        sizes: list[int] = []
        for axis, size in enumerate(self.x.shape):
            letter = "R" if axis in self.axes else "K"
            if size == 1 and drop_ones:
                continue
            if pattern.endswith(letter):
                sizes[-1] *= size
            else:
                pattern, sizes = pattern + letter, [*sizes, size]
        return pattern, sizes


def widened(dtype: str) -> str:
    return "float32" if dtype in HALVES else dtype


@dataclass(frozen=True)
class Dialect:
    framework: str
    operators: Mapping[str, str]  # The kind of each.
    types: Callable[[str, str | None], Sequence[str]]  # By kind and backend, those that it has kernels for.
    other_types: Sequence[str]  # To be refused, where they are not among those.
    # A call in one of the ways that the framework can say it, and the question that this call asks.
    spell: Callable[[np.random.Generator, Question], tuple[Call, Question]]
    # With the reduced dims kept: the results that depend on the position, or that are left open.
    unsteady: Callable[[Question], Mask | bool]
    # The narrowest type of a partial sum, by the question and the result's type.
    precision: Callable[[Question, str], str] = lambda _question, result: widened(result)
    # Whether it reduces this question's integers as float32, which opsem follows only while that is exact.
    rounds_integers: Callable[[Question], bool] = lambda _question: False
    backends: Sequence[str | None] = (None,)
