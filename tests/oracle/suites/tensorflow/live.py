"""One round of random cases."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.casts import hard_cast_values, random_cast_values
from generators.dtypes import ALL_TYPES, is_float
from generators.elementwise import Operator, live_cases, type_cases
from generators.shapes import random_shape_pair
from generators.values import concatenated, edge_values, random_values, small_values
from runners.protocol import Tensor
from suites.tensorflow.operators import INTEGER_DIVISIONS, REALS, ROWS, TYPES, as_given, cast, leaky_relu


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    for op, accepted in ROWS:
        for dtype in accepted:
            yield from live_cases(rng, op, dtype)
        yield from type_cases(op, [dtype for dtype in ALL_TYPES if dtype not in accepted])
        if op.operands.count > 1:
            yield from other_operands(rng, op, accepted)
    for dtype in REALS:
        yield from live_cases(rng, leaky_relu(float(np.float32(rng.normal()))), dtype)
    yield from faults(rng)
    yield from high_ranks(rng)
    for source, target in product(ALL_TYPES, repeat=2):
        hard = hard_cast_values(source, target), edge_values(source)
        x = concatenated(*hard, random_cast_values(rng, source, target, int(rng.integers(2, 600))))
        for truncate in (False, True):
            yield cast(target, truncate).case("values", x)


def other_operands(rng: np.random.Generator, op: Operator, accepted: Sequence[str]) -> Iterator[Case]:
    """A Python scalar, and a tensor of another type, beside each type."""
    for dtype in accepted:
        x = random_values(rng, dtype, [20])
        others = [python_scalar(rng, dtype) for _ in range(op.operands.count - 1)]
        first = op.operands.count == 2 and rng.random() < 0.5
        yield op.case("scalar", *((*others, x) if first else (x, *others)))
        other = Tensor.of([1], str(rng.choice(TYPES)))
        yield op.case("mixed", x, *[other] * len(others))


def python_scalar(rng: np.random.Generator, beside: str) -> Tensor:
    """Whether a bool converts to a number, or a negative int to uint64, depends on TensorFlow's shortcuts."""
    if beside == "bool" and rng.random() < 0.7:
        return Tensor.scalar(bool(rng.integers(2)))
    if rng.random() < (0.7 if is_float(beside) else 0.15):
        return Tensor.scalar(random_values(rng, str(rng.choice(REALS)), []).array.item())
    value = random_values(rng, "int64", []).array.item()
    return Tensor.scalar(~value if beside == "uint64" and value < 0 else value)


def faults(rng: np.random.Generator) -> Iterator[Case]:
    """Zero divisors and negative exponents, which an empty result hides."""
    for name, dtype in product((*INTEGER_DIVISIONS, "Pow"), ("int32", "int64")):
        first, second = random_shape_pair(rng)
        if all(m == n or 1 in (m, n) for m, n in zip(first[::-1], second[::-1], strict=False)):
            y = Tensor.of(rng.integers(-1, 3, second), dtype)
            yield as_given(name).case("fault", small_values(rng, dtype, first), y)


def high_ranks(rng: np.random.Generator) -> Iterator[Case]:
    for _ in range(15):
        x, y, z = (
            small_values(rng, "int32", rng.integers(1, 3, rng.integers(5, 12)).tolist()) for _ in "xyz"
        )
        yield as_given("Sub").case("ranks", x, y)
        yield as_given("SelectV2").case("ranks", Tensor.of(z.array > 0), x, y)
