"""One round of random cases. Each has at most one fault, so the order of Paddle's checks is free."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.division import edge_pairs, random_pairs, without_traps
from generators.dtypes import is_float
from generators.shapes import random_axis_shapes, random_shape_pair
from generators.values import random_values, reshaped, small_values
from runners.protocol import Tensor
from suites.paddle import quantize
from suites.paddle.elementwise import live as elementwise
from suites.paddle.release import OPERATORS, TYPES, Release, broadcast_case

SHAPES_PER_OPERATOR = 30
MIXTURES_PER_OPERATOR = 20


def value_cases(rng: np.random.Generator, release: Release, op: str) -> Iterator[Case]:
    for dtype in release.kernel_types(op):
        yield release.paired_case(op, "edges", *without_traps(*edge_pairs(dtype), overflow=False))
        x, y = without_traps(*random_pairs(rng, dtype, int(rng.integers(1, 12000))))
        yield release.paired_case(op, "random", x, y)

        # 1.8 swaps the operands when y has the higher rank, so both must be safe as divisors.
        x, y = without_traps(*random_pairs(rng, dtype, int(rng.integers(1, 2000))))
        y, x = without_traps(y, x)
        yield release.paired_case(op, "higher-rank", x, reshaped(y, (1, -1)))

        if not is_float(dtype):
            by_zero = Tensor.of(
                rng.permutation([1, 1, 0]).reshape((3,) if rng.random() < 0.5 else (1, 3)), dtype
            )
            yield release.paired_case(op, "by-zero", small_values(rng, dtype, [3]), by_zero)


def shape_cases(rng: np.random.Generator, release: Release, op: str) -> Iterator[Case]:
    for _ in range(SHAPES_PER_OPERATOR):
        x, y, axis = random_axis_shapes(rng) if op in OPERATORS else (*random_shape_pair(rng), None)
        if rng.random() < 0.3:
            x, y = y, x
        if release.is_well_defined(x, y, axis or -1):
            dtype = str(rng.choice(release.kernel_types(op, axis)))
            operands = small_values(rng, dtype, x), small_values(rng, dtype, y, limit=20)
            yield broadcast_case(op, "broadcast", *operands, axis)


def type_cases(rng: np.random.Generator, release: Release, op: str) -> Iterator[Case]:
    # Before 2.5 a 0-d operand is a fault of its own.
    shapes = [(20,), ()] if release.number >= (2, 5) else [(20,)]
    for _ in range(MIXTURES_PER_OPERATOR):
        x, y = (random_values(rng, str(rng.choice(TYPES)), shapes[rng.integers(len(shapes))]) for _ in "xy")
        if not release.depends_on_cpu(op, x.dtype, y.dtype):
            yield release.paired_case(op, "mixed", *without_traps(x, y))
        if op not in OPERATORS:
            scalar = rng.choice(np.array([True, int(rng.integers(-300, 300)), rng.normal(scale=9)], object))
            yield release.paired_case(op, "weak-divisor", x, Tensor.scalar(scalar))


def live(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    release = Release.of(environment)
    for op in release.operators_and_functions:
        for family in (value_cases, shape_cases, type_cases):
            yield from family(rng, release, op)
    yield from quantize.live(rng, release)
    yield from elementwise.live(rng, release)
