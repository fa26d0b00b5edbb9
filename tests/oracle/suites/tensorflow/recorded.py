"""The cases to commit."""

from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.casts import hard_cast_values
from generators.dtypes import ALL_TYPES, INTEGERS, float_limits, is_float, rounded, short_name
from generators.elementwise import shape_cases, type_cases, value_cases
from generators.shapes import Shape, shape_name
from generators.values import small_values
from runners.protocol import Tensor
from suites.tensorflow.operators import (
    INTEGER_DIVISIONS,
    OPERATORS,
    REALS,
    ROWS,
    TYPES,
    as_given,
    cast,
    leaky_relu,
)

SCALARS = [
    ("int8", 300), ("uint8", -3), ("int32", 2**31), ("int64", 2**53 + 1), ("int32", 2.0), ("bool", 1),
    ("float16", 1 + 2**-11 + 2**-40), ("float16", 70000), ("bfloat16", 1 + 2**-8 + 2**-40), ("float32", 0.1),
    ("float32", 2**60 + 2**36 + 1), ("float32", 1e300), ("float32", 1e-40), ("float64", -0.0), ("bool", True),
]  # fmt: skip


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from values_and_types()
    yield from shapes(rng)
    yield from faults()
    yield from scalars()
    yield from subnormals()
    below_one, exponents = rounded([1 - 2**-24] * 3, "float32"), rounded([2**29, 2**30, 2**31], "float32")
    yield OPERATORS["Pow"].case("huge-exponent", below_one, exponents)
    yield from casts()


def values_and_types() -> Iterator[Case]:
    for turn, (op, accepted) in enumerate(ROWS):
        # Operators that accept every integer type take turns at them.
        skipped = INTEGERS[turn % 2 :: 2] if set(INTEGERS) <= set(accepted) else ()
        yield from value_cases(op, [dtype for dtype in accepted if dtype not in skipped])
        refused = [dtype for dtype in TYPES if dtype not in accepted]
        yield from type_cases(op, refused if len(refused) < 3 else refused[turn % 3 :: 3])
    for dtype, alpha in zip(REALS, (0.3, -0.3, 2.7, 0.0), strict=True):
        yield from value_cases(leaky_relu(alpha), [dtype])
    yield from type_cases(OPERATORS["AddV2"], ["int4", "float8_e5m2"])


def shapes(rng: np.random.Generator) -> Iterator[Case]:
    yield from shape_cases(
        rng, [OPERATORS[name] for name in ("Sub", "FloorDiv", "Equal", "SelectV2")], "int32"
    )
    listed: list[tuple[str, *tuple[Shape, ...]]] = [
        ("Sub", (2, 1, 2, 1, 2), (2, 1, 2, 1)),
        ("Sub", (2, 1, 2, 1, 2, 1), (2, 1, 2, 1, 2)),  # Six runs of dimensions that stretch alike.
        ("Sub", (2, 2, 1, 1, 1, 1, 2), (2, 1, 1, 2)),
        ("Sub", (0, 1, 2, 1, 2, 1), (2, 1, 2, 1, 2)),
        ("Neg", ()),
        ("Relu", (2, 0)),
        ("ClipByValue", (2, 2), (), ()),
        ("ClipByValue", (3,), (3,), ()),
        ("ClipByValue", (3,), (), (3,)),
        ("ClipByValue", (3,), (1,), (1,)),
        ("ClipByValue", (), (3,), (3,)),
        ("ClipByValue", (0,), (), ()),
        ("SelectV2", (2, 1), (3,), ()),
        ("SelectV2", (), (2, 1), (3,)),
        ("SelectV2", (2,), (2, 3), (2, 3)),
        ("SelectV2", (2, 1, 2, 1, 2, 1), (2, 1, 2, 1, 2), ()),
        ("SelectV2", (1,) * 8, (2,), ()),
        ("SelectV2", (1,) * 9, (2,), ()),
    ]
    for name, *each in listed:
        inputs = [small_values(rng, "int32", shape, limit=9) for shape in each]
        if name == "SelectV2":
            inputs[0] = Tensor.of(inputs[0].array > 0)
        yield as_given(name).case("ranks-" + "-".join(shape_name(x.shape) for x in inputs), *inputs)


def faults() -> Iterator[Case]:
    for name, dtype in zip(INTEGER_DIVISIONS, cycle(("uint8", "int16", "int64", "int8", "int32", "int64"))):
        yield as_given(name).case("zero", Tensor.of([7, 7], dtype), Tensor.of([1, 0], dtype))
    empty, one = Tensor.of([], "int32"), Tensor.of([1], "int32")
    yield as_given("Div").case("zero-empty", empty, Tensor.of(0, "int32"))
    yield as_given("Pow").case("negative", one, Tensor.of([-1], "int32"))
    yield as_given("Pow").case("negative-empty", empty, Tensor.of(-1, "int32"))
    yield as_given("AddV2").case("mixed", one, Tensor.of([1], "int64"))
    yield as_given("Less").case("mixed", Tensor.of([1], "float32"), Tensor.of(1, "float64"))
    yield as_given("SelectV2").case("integer-condition", one, one, one)


def scalars() -> Iterator[Case]:
    for number, (dtype, value) in enumerate(SCALARS):
        inputs = Tensor.of([False]), Tensor.of([1], dtype), Tensor.scalar(value)
        yield as_given("SelectV2").case(f"scalar-{short_name(dtype)}-{number}", *inputs)
    x = Tensor.of([-7, 2, 9], "int16")
    yield OPERATORS["Sub"].case("scalar-first", Tensor.scalar(3), x)
    yield OPERATORS["ClipByValue"].case("scalars", x, Tensor.scalar(0), Tensor.scalar(6))


def subnormals() -> Iterator[Case]:
    """Where flushing shows: fmod works on the bits, and a product is rounded before it is flushed."""
    for dtype in ("bfloat16", "float32"):
        tiny, step = float(float_limits(dtype).tiny), float(float_limits(dtype).eps)
        x = rounded([1.5 * tiny, -1.5 * tiny, -tiny / 2, tiny, tiny * (1 + step)], dtype)
        y = rounded([tiny, tiny, 1, 1 - step / 2, 1 - step], dtype)
        for name in ("Sub", "Mul", "FloorMod", "Mod"):
            yield OPERATORS[name].case(f"subnormal-{short_name(dtype)}", x, y)


def casts() -> Iterator[Case]:
    for (row, source), (column, target) in product(enumerate(ALL_TYPES), repeat=2):
        both_real = is_float(source) and is_float(target)
        if both_real or (row + column) % 2 == 0 or (target == "bool" and source in REALS):
            yield cast(target).case(short_name(source), hard_cast_values(source, target))
        if both_real and float_limits(source).nmant > float_limits(target).nmant:
            yield cast(target, truncate=True).case(short_name(source), hard_cast_values(source, target))
    yield cast("int32", truncate=True).case("f32", Tensor.of([-2.75, 2.75], "float32"))
    for source, target in product(REALS[1:], repeat=2):
        x = rounded([1e-39, -1e-39, 1e-310, 2.0**-126 * (1 - 2.0**-24)], source)
        yield cast(target).case(f"subnormal-{short_name(source)}", x)
