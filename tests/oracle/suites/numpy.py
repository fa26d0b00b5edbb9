"""NumPy's division and remainder ufuncs, followed by its other elementwise operators."""

from collections.abc import Iterator
from itertools import combinations, cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite, elementwise
from generators.division import edge_pairs, hard_pairs, random_pairs
from generators.dtypes import INTEGERS, NUMPY_TYPES, integer_limits, rounded, short_name
from generators.shapes import HARD_SHAPE_PAIRS, random_shape_pair, shape_name
from generators.values import concatenated, random_values, small_values
from runners.protocol import Call, Tensor
from suites import _numpy_elementwise

# These three choose their result type alike, so they take turns in the cases about types.
ROUNDING_OPERATORS = ("floor_divide", "remainder", "fmod")
OPERATORS = ("true_divide", *ROUNDING_OPERATORS)

RELEASES = ("2.5.4", "2.5.5")
ISA_LEVELS = [{"NPY_DISABLE_CPU_FEATURES": "X86_V4"}, {"NPY_DISABLE_CPU_FEATURES": "X86_V4 X86_V3"}]

# Python scalars whose conversion to the array's type rounds once, rounds twice, or overflows.
HARD_CONVERSIONS = (
    ("float16", 1 + 2**-11 + 2**-40),
    ("float16", 2049),
    ("float16", 65520),
    ("float32", 2**60 + 2**36 + 1),
    ("float32", 2**63 + 2**39 + 1),
    ("float32", 1e300),
    ("uint8", -2),
    ("int8", 300),
    ("bool", 2**63),
)


def case(op: str, label: str, x: Tensor, y: Tensor) -> Case:
    return elementwise(f"{op}-{label}", Call(f"numpy.{op}", [x, y]))


def operand_name(tensor: Tensor) -> str:
    return f"weak({tensor.array.item()})" if tensor.weak else short_name(tensor.dtype)


def type_case(op: str, x: Tensor, y: Tensor) -> Case:
    return case(op, f"{operand_name(x)}-{operand_name(y)}", x, y)


def value_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, dtype in product(OPERATORS, NUMPY_TYPES):
        x, y = map(concatenated, hard_pairs(dtype), random_pairs(rng, dtype, 4))
        yield case(op, short_name(dtype), x, y)


def promotion_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, pair in zip(cycle(ROUNDING_OPERATORS), combinations(NUMPY_TYPES, 2)):
        first, second = rng.permutation(pair).tolist()
        # The divisor is 0-d, which NumPy 1 promoted by value and NumPy 2 does not.
        yield type_case(op, random_values(rng, first, [2]), small_values(rng, second, [], limit=9))
        yield type_case("true_divide", small_values(rng, second, [1]), small_values(rng, first, [1], limit=9))


def weak_scalar_cases(rng: np.random.Generator) -> Iterator[Case]:
    turns = cycle(OPERATORS)
    for dtype, value in product(NUMPY_TYPES, (True, 3, -2.5)):
        yield type_case(next(turns), small_values(rng, dtype, [2]), Tensor.scalar(value))
    for dtype in INTEGERS:
        low, high = integer_limits(dtype)
        for value in (low - 1, high, high + 1):
            if -(2**63) <= value < 2**64:
                op = ROUNDING_OPERATORS[value % 3]
                yield type_case(op, Tensor.scalar(value), small_values(rng, dtype, [1]))
    for op, (dtype, value) in product(("true_divide", "floor_divide"), HARD_CONVERSIONS):
        yield type_case(op, Tensor.scalar(value), rounded([1], dtype))
    for x, y in product((True, -7, 2**63, 7.5), (True, 2, -2.0)):
        yield type_case(next(turns), Tensor.scalar(x), Tensor.scalar(y))
    yield case("floor_divide", "empty-i8-weak(300)", Tensor.of([], "int8"), Tensor.scalar(300))


def broadcast_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, (first, second) in zip(cycle(OPERATORS), HARD_SHAPE_PAIRS):
        x, y = small_values(rng, "int32", first), small_values(rng, "int32", second, limit=9)
        yield case(op, f"broadcast-{shape_name(first)}-{shape_name(second)}", x, y)


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    for family in (value_cases, promotion_cases, weak_scalar_cases, broadcast_cases):
        yield from family(rng)
    if environment.release == RELEASES[-1]:
        yield from _numpy_elementwise.recorded(rng)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    def any_values(shape: tuple[int, ...]) -> Tensor:
        return random_values(rng, str(rng.choice(NUMPY_TYPES)), shape)

    def any_scalar() -> Tensor:
        return Tensor.scalar(any_values(()).array.item())

    for op, dtype in product(OPERATORS, NUMPY_TYPES):
        yield case(op, "edges", *edge_pairs(dtype))
        yield case(op, "random", *random_pairs(rng, dtype, int(rng.integers(1, 8000))))
        values = random_values(rng, dtype, [int(rng.integers(1, 100))])
        yield case(op, "one-divisor", values, random_values(rng, dtype, []))
        yield case(op, "weak-divisor", values, any_scalar())
        yield case(op, "weak-dividend", any_scalar(), values)
        yield case(op, "both-weak", any_scalar(), any_scalar())
        yield case(op, "broadcast", *map(any_values, random_shape_pair(rng)))
        for other in rng.choice(NUMPY_TYPES, 3).tolist():
            yield case(op, "mixed", values, random_values(rng, other, values.shape))
    yield from _numpy_elementwise.live(rng)


SUITE = Suite(
    environments=[
        Environment("numpy", release, python="3.12", pip=[f"numpy=={release}"], isa_levels=ISA_LEVELS)
        for release in RELEASES
    ],
    recorded=recorded,
    live=live,
)
