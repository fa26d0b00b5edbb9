"""The recorded cases of PyTorch's elementwise operators other than div."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

import numpy as np

from driver.suite import Case
from generators.casts import hard_cast_values
from generators.dtypes import rounded, short_name
from generators.elementwise import shape_cases, type_cases, value_cases
from generators.operands import ACTIVATION, ARITHMETIC, INF, NAN, ORDER
from generators.values import small_values
from runners.protocol import Tensor
from suites._torch_operators import (
    CAST,
    CAST_TYPES,
    CLAMP_ABOVE,
    CLAMP_BELOW,
    COMMON,
    FUNCTIONS,
    NUMBERS,
    PROMOTING,
    REALS,
    WIDE_UNSIGNED,
    Function,
    describe,
    prelu_case,
)
from suites._torch_unstable import HALVES

weak = Tensor.scalar


def with_scalars(op: Function, x: Tensor, *scalars: float, label: str = "") -> Case:
    words = [label, short_name(x.dtype), "weak", *map(str, scalars)]
    return op.case("-".join(filter(None, words)), x, *map(weak, scalars))


def value_and_type_cases() -> Iterator[Case]:
    """The operators take turns at the wide unsigned types."""
    for op, wide in zip(FUNCTIONS.values(), cycle(WIDE_UNSIGNED)):
        turn = (*COMMON, wide)
        yield from value_cases(op, (dtype for dtype in turn if dtype in op.accepts))
        yield from type_cases(op, (dtype for dtype in turn if dtype not in op.accepts))


def promotion_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Also shows where each operator takes a Python scalar."""
    shapes = cycle((([2], [2]), ([2], []), ([], [2])))
    for name, op in PROMOTING.items():
        if name == "clamp":
            continue
        x = Tensor.of([100, -3], "int8")
        pairs = [(x, weak(3)), (weak(3), x), (weak(7), weak(2)), (x, weak(2.5)), (x, Tensor.of(258, "int64"))]
        first, second = map(small_values, [rng] * 2, rng.choice(COMMON, 2).tolist(), next(shapes), [5, 5])
        for pair in [*pairs, (first, second)]:
            yield op.case(describe(*pair), *pair)
    for name in ("abs", "elu"):
        yield FUNCTIONS[name].case("weak", weak(2.5))
    for name in ("add", "lt"):
        yield with_scalars(FUNCTIONS[name], Tensor.of([100, -3], "int8"), 300)
        yield with_scalars(FUNCTIONS[name], rounded([1, 2048, INF], "float16"), 1 + 2**-11 + 2**-40)
    for other in ("int8", "float16"):
        yield FUNCTIONS["eq"].case(f"u16-{other}", Tensor.of([1], "uint16"), Tensor.of([1], other))
    yield with_scalars(FUNCTIONS["sub"], rounded([1], "float32"), True)
    yield FUNCTIONS["logical_and"].case("wraps-to-false", Tensor.of([1], "int8"), Tensor.of(256, "int64"))


def arithmetic_cases() -> Iterator[Case]:
    for name, dtype in product(("true_divide", "floor_divide", "mul", "remainder", "add"), HALVES):
        x = rounded([6, 4100, 9.6875, -143, 2**-10], dtype)
        yield with_scalars(FUNCTIONS[name], x, 0.3)
        yield FUNCTIONS[name].case(f"{short_name(dtype)}-one-wide-integer", x, Tensor.of([100_001], "int64"))
    for name in ("floor_divide", "remainder", "fmod"):
        op = FUNCTIONS[name].as_given()
        yield op.case("zero-divisor", Tensor.of([7, 7], "int32"), Tensor.of([1, 0], "int32"))
        yield op.case("empty-by-zero", Tensor.of([], "int32"), Tensor.of(0, "int32"))
        yield op.case("lowest-by-minus-1", Tensor.of([-(2**63)], "int64"), Tensor.of([-1], "int64"))
    add, sub = FUNCTIONS["add"], FUNCTIONS["sub"]
    for op, dtype in zip(cycle((add, sub)), REALS):
        yield op.having(alpha=0.3).case(short_name(dtype), *ARITHMETIC.hard(dtype))
    alphas = {"bool": (False, 2, 1.5), "uint8": (-255, -256), "int8": (3, 128, -128, 1.5, True)}
    for dtype, values in {**alphas, "float16": (70000,), "float32": (0, 1e300, True)}.items():
        for op, alpha in product((add, sub) if dtype == "int8" else (add,), values):
            pair = Tensor.of([0, 1], dtype), Tensor.of([1, 1], dtype)
            yield op.having(alpha=alpha).case(short_name(dtype), *pair)


def power_cases() -> Iterator[Case]:
    op = FUNCTIONS["pow"]
    bases = [0.0, -0.0, 3, -1.5, INF, -INF, NAN]
    for dtype, exponent in [*product(REALS, (0.5, -0.5)), *zip(cycle(REALS), (0, 1, 0.3, 2, 3, -1, -2, 1e6))]:
        yield with_scalars(op, rounded(bases, dtype), exponent)
    yield with_scalars(op, rounded([1e20, 1e-20], "float32"), 1.7)
    yield with_scalars(op, rounded([1], "float16"), 70000)
    for dtype, whole in (("int32", -1), ("bool", -1), ("bool", 2), ("int8", 300), ("uint8", 255)):
        yield with_scalars(op, Tensor.of([0, 1], dtype), whole)
    x, y = Tensor.of([1, -1, -1, 0, 2], "int32"), Tensor.of([-3, -3, -2, -1, -1], "int32")
    yield op.case("negative-exponents", x, y)
    yield op.case("base-wraps", weak(300), Tensor.of([1, 2], "int8"))


def selection_cases() -> Iterator[Case]:
    where, clamp = FUNCTIONS["where"], FUNCTIONS["clamp"]
    for dtype, scalar in (("int8", 300), ("uint8", -1), ("float16", 1e6), ("float32", 1e300)):
        x = Tensor.of([1, 9], dtype)
        yield where.case(f"weak-{scalar}-{short_name(dtype)}", weak(scalar), x)
        yield with_scalars(CLAMP_ABOVE, x, scalar, label="above")
    x = rounded([0.0, -0.0, 3.5, -7, NAN], "float32")
    for condition in (Tensor.of([[2], [0]], "uint8"), Tensor.of([1], "int32"), weak(True)):
        yield where.as_given().case(f"condition-{describe(condition)}", condition, x, weak(1))
    for low, high in ((0, 1), (-0.0, 0.3), (-1, -0.0), (5, 2), (NAN, 1), (0, NAN)):
        yield with_scalars(clamp, x, low, high)
    for label, op in (("below", CLAMP_BELOW), ("above", CLAMP_ABOVE)):
        yield with_scalars(op, x, NAN, label=label)
        yield with_scalars(op, x, 0, label=label)
        for dtype in ("bool", "float32"):
            yield op.case(f"{label}-{short_name(dtype)}", *ORDER.hard(dtype))
    whole = Tensor.of([100, -3, 1], "int8")
    yield with_scalars(clamp, whole, 0.5, 2)
    yield with_scalars(clamp, Tensor.of([True, False]), 0, 5)
    yield with_scalars(CLAMP_BELOW, Tensor.of([True, False]), True)
    yield clamp.case("0d-bounds", x, rounded(0, "float32"), rounded(6, "float32"))
    yield clamp.case("0d-nan-bound", x, rounded(0, "float32"), rounded(NAN, "float32"))
    yield clamp.case("no-bounds", x)
    yield clamp.case("weak-and-tensor", x, weak(0), x)
    yield clamp.case("weak-value", weak(0), x, x)
    yield clamp.case("0d-bounds-wrap", whole, Tensor.of(0, "int64"), Tensor.of(300, "int64"))
    yield clamp.case("three-types", whole, Tensor.of([[2], [200]], "uint8"), Tensor.of(150.5, "float16"))


def activation_cases(rng: np.random.Generator) -> Iterator[Case]:
    hardtanh, leaky_relu, elu = (FUNCTIONS[name] for name in ("hardtanh", "leaky_relu", "elu"))
    for dtype, number in zip(REALS, (0.3, -0.3, 0, 1.7), strict=True):
        ops = leaky_relu.having(negative_slope=number), elu.having(alpha=number)
        for op in (*ops, hardtanh.having(min_val=number, max_val=3.3)):
            yield op.case(short_name(dtype), *ACTIVATION.hard(dtype))
    bounds = [("int8", -1.5, 2.5), ("int8", 0, 300), ("uint8", -0.5, 2), ("uint8", -1, 2), ("float32", 2, 1)]
    for dtype, low, high in [*bounds, ("float16", 0, 1e6)]:
        yield hardtanh.having(min_val=low, max_val=high).case(short_name(dtype), rounded([-7, 1, 7], dtype))
    for dtype, number in (("float16", 1e6), ("float32", 1e300)):
        for op in (leaky_relu.having(negative_slope=number), elu.having(alpha=number)):
            yield op.case(short_name(dtype), rounded([-0.001], dtype))
    fitting = [((), ()), ((), (1,)), ((3,), (1,)), ((2, 3, 2), (3,)), ((2, 3), ()), ((2, 0), (0,))]
    for shapes in [*fitting, ((), (2,)), ((3,), (3,)), ((1, 2, 3), (3,)), ((2, 1), (3,)), ((2, 3), (1, 1))]:
        x, slopes = (small_values(rng, "float32", shape, limit=9) for shape in shapes)
        yield prelu_case(describe(x, slopes), x, slopes)
    for slopes in (rounded([2], "float16"), weak(0.5)):
        yield prelu_case(describe(slopes), rounded([-1], "float32"), slopes)


def cast_cases() -> Iterator[Case]:
    """Every conversion from the widest types and to float32, and half of the others."""
    for number, (source, target) in enumerate(product(CAST_TYPES, CAST_TYPES)):
        if source in ("float64", "int64") or target == "float32" or number % 2 == 0:
            yield CAST.having(dtype=target).case(short_name(source), hard_cast_values(source, target))
    for source, target in (("int4", "int8"), ("uint4", "float32"), ("int8", "int4"), ("uint8", "uint4")):
        yield from type_cases(CAST.having(dtype=target), [source])


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    yield from value_and_type_cases()
    yield from shape_cases(rng, list(PROMOTING.values())[::-1], "int32")
    for name, shape in (("neg", ()), ("floor", (2, 0)), ("relu", (2, 1, 2))):
        x = small_values(rng, "float32", shape)
        yield FUNCTIONS[name].case(describe(x), x)
    yield from promotion_cases(rng)
    yield from arithmetic_cases()
    yield from power_cases()
    yield from selection_cases()
    yield from activation_cases(rng)
    yield from cast_cases()


def recorded_of_old_release(op: Function) -> Iterator[Case]:
    yield from value_cases(op, (dtype for dtype in NUMBERS if dtype != "int16"))
    yield from type_cases(op, ["bool"])
    raw = replace(op.as_given(), undefined=None)
    x = Tensor.of([-9, -(2**31)], "int32")
    for label, y in (("zero", [1, 0]), ("minus-1", [2, -1]), ("unfit", [1, 2, 3]), ("column", [[2], [-4]])):
        yield raw.case(f"by-{label}", x, Tensor.of(y, "int32"))
    yield with_scalars(raw, Tensor.of([-9, 100], "int8"), 300)
    yield with_scalars(raw, x, 2.5)
    for dtype in HALVES:
        yield with_scalars(raw, rounded([6, -6, 9.6875, -143], dtype), 0.3)
