"""NumPy's division and remainder ufuncs."""

from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite, elementwise
from generators.division import hard_pairs, random_pairs
from generators.dtypes import NUMPY_TYPES, short_name
from generators.shapes import HARD_SHAPE_PAIRS, shape_name
from generators.values import concatenated, small_values
from runners.protocol import Call, Tensor

OPERATORS = ("true_divide", "floor_divide", "remainder", "fmod")

ISA_LEVELS = [{"NPY_DISABLE_CPU_FEATURES": "X86_V4"}, {"NPY_DISABLE_CPU_FEATURES": "X86_V4 X86_V3"}]


def case(op: str, label: str, x: Tensor, y: Tensor) -> Case:
    return elementwise(f"{op}-{label}", Call(f"numpy.{op}", [x, y]))


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for op, dtype in product(OPERATORS, NUMPY_TYPES):
        x, y = map(concatenated, hard_pairs(dtype), random_pairs(rng, dtype, 4))
        yield case(op, short_name(dtype), x, y)
    for op, (first, second) in zip(cycle(OPERATORS), HARD_SHAPE_PAIRS):
        x, y = small_values(rng, "int32", first), small_values(rng, "int32", second, limit=9)
        yield case(op, f"broadcast-{shape_name(first)}-{shape_name(second)}", x, y)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for op, dtype in product(OPERATORS, NUMPY_TYPES):
        yield case(op, "random", *random_pairs(rng, dtype, int(rng.integers(1, 8000))))


SUITE = Suite(
    environments=[
        Environment("numpy", release, python="3.12", pip=[f"numpy=={release}"], isa_levels=ISA_LEVELS)
        for release in ("2.5.4", "2.5.5")
    ],
    recorded=recorded,
    live=live,
)
