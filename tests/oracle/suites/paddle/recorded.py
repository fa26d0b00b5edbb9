"""The cases to commit. Releases get the same inputs where they can, so that their files can be diffed."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.division import Pair, hard_pairs, without_traps
from generators.dtypes import float_limits, is_float, rounded, short_name
from generators.shapes import HARD_SHAPE_PAIRS, Shape, shape_name
from generators.values import concatenated, reshaped
from runners.protocol import Tensor
from suites.paddle import quantize
from suites.paddle.elementwise import recorded as elementwise
from suites.paddle.release import FUNCTIONS, OPERATORS, TYPES, WIDE_FLOATS, Release, broadcast_case

AXIS_CASES: Sequence[tuple[Shape, Shape, int]] = (
    # The operand of lower rank, x or y, is placed at the axis, and a 1 on either side stretches.
    ((2, 2), (2,), 0),
    ((2,), (2, 2), 0),
    ((2, 3, 2), (3,), 1),
    ((3,), (2, 3, 2), 1),
    ((2, 2, 3, 2), (2, 3), 1),
    ((2, 3, 2), (2, 1), 0),
    ((2, 1, 2), (3,), 1),
    ((1, 3), (2, 1, 2), 0),
    ((2, 3), (3,), 0),
    # Equal shapes, and equal ranks.
    ((2,), (2,), 4),
    ((2,), (2,), -2),
    ((2, 1), (1, 3), 0),
    ((2, 3), (3, 1), 1),
    ((2, 3), (1, 3), -2),
    # Out of range. Shape inference takes -2, and the kernel does not.
    ((2, 3), (1,), 2),
    ((2, 3), (2,), -2),
    ((2, 3), (2,), -3),
    # 0-d and empty operands.
    ((2, 2), (), 0),
    ((), (2, 2), 1),
    ((2, 2), (), 2),
    ((2, 0), (2, 0), 1),
    ((2, 0), (2,), 0),
    ((2, 0), (2,), -2),
    ((2, 1), (0,), 1),
    ((2, 1), (0,), -1),
    ((0,), (), -2),
)

MIXED_TYPES = (
    ("int32", "int64"),
    ("int64", "float32"),
    ("float32", "float64"),
    ("float16", "bfloat16"),
    ("float32", "float16"),
)
MIXED_WITH_0D = (
    ("int32", "int64"),
    ("uint8", "int8"),
    ("bool", "int32"),
    ("int64", "float16"),
    ("int32", "float64"),
    ("float32", "float64"),
)

# Integers that an inexact promotion rounds: ties, overflow, and two roundings in a row.
HARD_PROMOTIONS = {
    "float16": [2049, 2051, -2051, 65504, 65505, 65520],
    "bfloat16": [257, 259, -259, 2**24 + 2**16 + 1],
    "float32": [2**24 + 1, 2**60 + 2**36 + 1],
}

# The tensor's type and a Python scalar divisor.
SCALAR_DIVISORS = (
    ("int32", 2),
    ("int32", -2.5),
    ("int32", 0.5),
    ("int32", 2**32 + 4),
    ("int64", True),
    ("float16", 3),
    ("float32", 2**60 + 2**36 + 1),
    ("float64", 0.1),
)


def rounding_pairs(dtype: str) -> Pair:
    """Quotients that the type cannot hold, and operands and results around the least normal number."""
    least_normal = float(float_limits(dtype).tiny)
    pairs = [(5000, 0.7), (-5000, 0.7), (1000, 0.3), (16376, 0.25 - 2**-13), (-(2.0**-40), 3)]
    if dtype in WIDE_FLOATS:
        just_below_twice = least_normal * (2 - float(float_limits(dtype).eps))
        pairs += [
            (just_below_twice, 2),
            (-1.5 * least_normal, least_normal),
            (-least_normal, 1.5 * least_normal),
        ]
    x, y = zip(*pairs, strict=True)
    return rounded(x, dtype), rounded(y, dtype)


def dividends(dtype: str, shape: Shape) -> Tensor:
    """Distinct and of both signs, so that a misplaced or swapped element shows."""
    return rounded(np.resize([-47, 59, 71, -83, 95, -38, 26], shape), dtype)


def divisors(dtype: str, shape: Shape) -> Tensor:
    return rounded(np.resize([3, -7, 11, 5, -13, 4], shape), dtype)


def value_cases(release: Release) -> Iterator[Case]:
    for op, dtype in product(release.operators_and_functions, TYPES):
        if release.depends_on_cpu(op, dtype, dtype):
            continue
        if dtype not in release.kernel_types(op):
            x, y = dividends(dtype, (1,)), divisors(dtype, (1,))
        elif is_float(dtype):
            x, y = map(concatenated, hard_pairs(dtype), rounding_pairs(dtype))
        else:
            x, y = without_traps(*hard_pairs(dtype), overflow=False)
        yield release.paired_case(op, short_name(dtype), x, y)


def rank_cases(release: Release) -> Iterator[Case]:
    """When y has the higher rank Paddle runs a second kernel, with its own checks and mistakes."""
    for op in release.operators_and_functions:
        for dtype in ("int32", "bool") if "bool" in release.kernel_types(op) else ("int32",):
            x, y = rounded([7, 7, 0], dtype), rounded([2, 0, 2], dtype)
            yield release.paired_case(op, f"{short_name(dtype)}-by-zero", x, y)
            yield release.paired_case(
                op, f"{short_name(dtype)}-by-zero-of-higher-rank", x, reshaped(y, (1, 3))
            )
    for op in OPERATORS:
        x, y = rounded([-7, 2, -(2**63), -1], "int64"), rounded([[2, -7, -1, -(2**63)]], "int64")
        yield release.paired_case(op, "i64-by-higher-rank", x, y)
        x, y = rounded([-7.5, 2, 1], "float32"), rounded([[2, -7.5, 0]], "float32")
        yield release.paired_case(op, "f32-by-higher-rank", x, y)
        yield broadcast_case(op, "empty-by-zero", dividends("int32", (0,)), rounded([0], "int32"))


def broadcast_cases(release: Release) -> Iterator[Case]:
    ops = release.operators_and_functions
    without_axis = [(op, x, y, None) for op, (x, y) in zip(cycle(ops), HARD_SHAPE_PAIRS)]
    with_axis = [(op, *each) for op, each in zip(cycle(OPERATORS), AXIS_CASES)]
    # In 3.0 only division, and only without an axis, returns early on an empty operand.
    early_returns = [(op, (3, 1), (0,), axis) for op in OPERATORS for axis in (-1, 1)]
    # An explicit axis selects a kernel with fewer types.
    for dtype in ("int8", "bool") if release.number >= (2, 6) else ():
        one = Tensor.of([1], dtype)
        yield broadcast_case("elementwise_div", f"{short_name(dtype)}-axis(0)", one, one, 0)
    for op, x, y, axis in (*without_axis, *with_axis, *early_returns):
        if release.is_well_defined(x, y, axis or -1):
            label = f"{shape_name(x)}-{shape_name(y)}" + ("" if axis is None else f"-axis({axis})")
            yield broadcast_case(op, label, dividends("int32", x), divisors("int32", y), axis)


def promotion_cases(release: Release) -> Iterator[Case]:
    def mixed(op: str, x: Tensor, y: Tensor) -> Case:
        label = "-".join(short_name(each.dtype) + ("" if each.shape else "(0d)") for each in (x, y))
        return release.paired_case(op, label, x, y)

    promotes = release.number >= (3, 0)
    for op, (x, y) in product(
        release.operators_and_functions, MIXED_TYPES if promotes else MIXED_TYPES[:3:2]
    ):
        yield mixed(op, dividends(x, (1,)), divisors(y, (1,)))
    if not promotes:
        return
    for op, (x, y) in product(FUNCTIONS, MIXED_WITH_0D):
        yield mixed(op, dividends(x, (1,)), divisors(y, ()))
    for op, (x, y) in product(FUNCTIONS, [("int64", "int32"), ("float64", "float32")]):
        yield mixed(op, dividends(x, ()), divisors(y, (1,)))
        yield mixed(op, dividends(y, ()), divisors(x, ()))
    for op, (x, y) in zip(
        OPERATORS, [("int32", "int64"), ("int32", "float32"), ("float32", "float64")], strict=True
    ):
        yield mixed(op, dividends(x, (1,)), divisors(y, ()))
    for dtype, integers in HARD_PROMOTIONS.items():
        yield release.paired_case(
            "floor_divide", f"to-{short_name(dtype)}", Tensor.of(integers), rounded(1, dtype)
        )
    yield release.paired_case("remainder", "narrowed-to-zero", dividends("int32", (1,)), Tensor.of(2**32))


def scalar_cases(release: Release) -> Iterator[Case]:
    for op in release.functions:
        takes_scalars = release.number >= (3, 3) and op != "divide"
        for dtype, value in SCALAR_DIVISORS if takes_scalars else SCALAR_DIVISORS[:1]:
            label = f"{short_name(dtype)}-weak({value})"
            yield release.paired_case(op, label, dividends(dtype, (2,)), Tensor.scalar(value))
        yield release.paired_case(op, "weak(7)-i32", Tensor.scalar(7), divisors("int32", (1,)))


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    for family in (value_cases, rank_cases, broadcast_cases, promotion_cases, scalar_cases):
        yield from family(Release.of(environment))
    yield from quantize.recorded(rng, Release.of(environment))
    yield from elementwise.recorded(Release.of(environment))
