"""Turns a table of elementwise operators into cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any

import numpy as np

from driver.suite import Case, Mask, Tolerance, elementwise
from generators.dtypes import float_limits, is_float, short_name
from generators.operands import Operands
from generators.shapes import HARD_SHAPE_PAIRS, Shape, random_shape, random_shape_pair, shape_name
from generators.values import random_values, small_values
from runners.protocol import Call, Tensor


def within(dtype: str, epsilons: float, absolute: float = 0) -> Tolerance | None:
    """So many times the type's epsilon, relative; and `absolute` epsilons, or else its least normal value."""
    if not is_float(dtype):
        return None
    limits = float_limits(dtype)
    return Tolerance(epsilons * float(limits.eps), absolute * float(limits.eps) or float(limits.tiny))


def _no_tolerance(_call: Call, _result: str) -> Tolerance | None:
    return None


@dataclass(frozen=True)
class Operator:
    name: str  # With its framework.
    operands: Operands
    attrs: Mapping[str, Any] = field(default_factory=dict)
    backend: str | None = None
    # Turns the operands into the call's inputs: adds a condition, or keeps crashes and refusals out.
    arrange: Callable[[Sequence[Tensor]], Sequence[Tensor | None]] = list
    # The elements that are undefined by a rule, or that change with something that the driver does not vary.
    undefined: Callable[[Call], Mask] | None = None
    # Of an approximate operator, from the call and the result's type.
    tolerance: Callable[[Call, str], Tolerance | None] = _no_tolerance

    def case(self, label: str, *operands: Tensor) -> Case:
        call = Call(self.name, self.arrange(operands), self.attrs, self.backend)
        words = [call.name, self.backend, *map(str, self.attrs.values()), label]
        made = elementwise("-".join(filter(None, words)), call)
        masks = [self.undefined(call)] if self.undefined and made.expanded else []
        return replace(made, undefined=masks, tolerance=lambda result: self.tolerance(call, result))


def with_condition(operands: Sequence[Tensor]) -> list[Tensor]:
    """Puts a condition before the two operands of `where`, shaped like the second."""
    shape = operands[1].shape
    return [Tensor.of((np.arange(np.prod(shape)) % 3 != 1).reshape(shape)), *operands]


def value_cases(op: Operator, dtypes: Iterable[str]) -> Iterator[Case]:
    for dtype in dtypes:
        yield op.case(short_name(dtype), *op.operands.hard(dtype))


def type_cases(op: Operator, dtypes: Iterable[str]) -> Iterator[Case]:
    """One element of each type: the cheap way to record whether it is refused."""
    for dtype in dtypes:
        yield op.case(f"one-{short_name(dtype)}", *[Tensor.of([1], dtype)] * op.operands.count)


def shape_cases(rng: np.random.Generator, ops: Sequence[Operator], dtype: str) -> Iterator[Case]:
    """The operators take turns at the hard shapes."""
    for op, pair in zip(cycle(ops), HARD_SHAPE_PAIRS):
        shapes = [*pair, pair[1]][: op.operands.count]
        label = "shapes-" + "-".join(map(shape_name, pair))
        yield op.case(label, *(small_values(rng, dtype, shape, limit=9) for shape in shapes))


def live_cases(rng: np.random.Generator, op: Operator, dtype: str, longest: int = 2000) -> Iterator[Case]:
    """Edge values, random ones, 0-d operands on either side, and random shapes."""
    count = op.operands.count
    yield op.case("edges", *op.operands.edges(dtype))
    yield op.case("random", *op.operands.random(rng, dtype, int(rng.integers(1, longest))))
    if count > 1:
        first, *others = op.operands.random(rng, dtype, int(rng.integers(1, 100)))
        zero_dim = [Tensor.of(operand.array[0], dtype) for operand in (first, *others)]
        yield op.case("0d-second", first, *zero_dim[1:])
        yield op.case("0d-first", zero_dim[0], *others)
    yield op.case("shapes", *(random_values(rng, dtype, shape) for shape in _random_shapes(rng, count)))


def _random_shapes(rng: np.random.Generator, count: int) -> Sequence[Shape]:
    if count == 1:
        return [random_shape(rng)]
    pair = random_shape_pair(rng)
    return [*pair, pair[rng.integers(2)][rng.integers(3) :]][:count]
