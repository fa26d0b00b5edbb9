"""Cases for NumPy's elementwise operators, other than its divisions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, product

import numpy as np

from driver.suite import Case
from generators.casts import hard_cast_values, random_cast_values
from generators.dtypes import FLOATS, INTEGERS, NUMPY_TYPES, rounded, short_name
from generators.elementwise import Operator, live_cases, shape_cases, value_cases
from generators.shapes import random_shape_pair, shape_name
from generators.values import random_values, reshaped, small_values
from runners.protocol import Tensor
from suites import _numpy_operators as ops

# An operand in the tables below: a Python scalar, or a type and its values.
Spec = bool | int | float | tuple[str, Sequence[int | float]]

EXACT_COMPARISONS: Sequence[Sequence[Spec]] = (
    (("int64", [2**53 + 1, 2**53, -1]), ("uint64", [2**53, 2**53 + 1, 2**64 - 1])),
    (("uint8", [0, 255]), -1),
    (300, ("int8", [44])),
)

QUIRKS: Sequence[tuple[Operator, Sequence[Sequence[Spec]]]] = (
    (ops.BY_NAME["add"], [(("int8", [1]), 300), (("bool", [1]), True), (("bool", [1]), 2), (1, 2**63),
                          (("float32", [0]), 2**60 + 2**36 + 1), (("float16", [0]), 1 + 2**-11 + 2**-40)]),
    (ops.BY_NAME["subtract"], [(("bool", [1]), True), (("bool", [1]), ("int8", [3])), (2, 7.5)]),
    (ops.BY_NAME["left_shift"], [(("int64", [1]), ("uint64", [1])), (("int8", [1]), 2.0),
                                 (("uint8", [1]), -1)]),
    (ops.ANY_POWER, [(("int32", [1, 2]), ("int32", [-1, 2])), (("int8", [1]), -1), (("int8", []), -1),
                     (("uint64", [2]), ("int8", [-1])), (("float32", [2]), -2), (("bool", [1]), 2),
                     *(((dtype, [-0.0, -np.inf, 2]), 0.5) for dtype in FLOATS)]),
    *((op, EXACT_COMPARISONS) for op in ops.COMPARISONS),
    (ops.BY_NAME["less"], [(("int64", [2**63 - 1]), 2**63), (("bool", [1]), 2**63), (-1, 2**63),
                           (True, 2**63), (("uint64", [2**64 - 1]), ("int8", [-1])),
                           (("float16", [np.inf]), 70000)]),
    (ops.BY_NAME["equal"], [(("float32", [0.1]), 0.1), (("int64", [2**53 + 1]), 2.0**53)]),
    (ops.BY_NAME["logical_and"], [(("int8", [1]), 256), (("float16", [1]), 1e-30), (("uint64", [1]), 2**63),
                                  (("float32", [1]), 2**63), (("uint8", [2, 0]), ("float64", [0.5, 1]))]),
    (ops.BY_NAME["negative"], [(2**63,), (True,), (3,)]),
    (ops.BY_NAME["rint"], [(True,), (2.5,)]),
    (ops.BY_NAME["logical_not"], [(2**63,)]),
    (ops.ANY_WHERE, [(("float32", [np.nan, -0.0, 1e-45]), 1, 2.5), (2**63, ("int8", [1]), 2),
                     (False, ("int8", [1]), 300), (("int8", [0, 2]), ("uint8", [1]), ("int8", [-1]))]),
    (ops.CLIP, [(("int8", [1]), -300, 300), (("int8", [1]), 300, 400), (("uint8", [9]), -1, 2.5),
                (("int8", [1]), ("int16", [400]), 300), (3, ("int8", [1]), ("int8", [2])),
                (("bool", [1]), 0, 1), (("uint8", [9]), ("int8", [1]), ("float16", [5])),
                (("uint16", [9]), ("int16", [1]), ("float16", [5])),
                *(((dtype, [-0.0, 0.0, -1, 1]), 0.0, -0.0) for dtype in FLOATS)]),
    (ops.CLIP_BELOW, [(("float32", [-0.0, np.nan, -1]), 0), (("uint8", [1]), -1), (("float16", [-0.0]), 0)]),
    (ops.CLIP_ABOVE, [(("float64", [-0.0, np.nan, 1]), 0), (("uint8", [1]), -1), (("int8", [1]), 127)]),
    (ops.CLIP_NOTHING, [(("bool", [1]),), (("float32", [-0.0, np.inf]),)]),
)  # fmt: skip

# Shapes of the first operand and of the others, which select the loop for constant parameters or do not.
LOOP_SHAPES = (((), ()), ((1,), (1,)), ((2,), (1,)), ((), (2,)), ((1, 1), (1,)), ((2, 2), (2, 1)))


def quirk_cases() -> Iterator[Case]:
    rows = ((op, row) for op, table in QUIRKS for row in table)
    for number, (op, row) in enumerate(rows):
        operands = (
            Tensor.of(spec[1], spec[0]) if isinstance(spec, tuple) else Tensor.scalar(spec) for spec in row
        )
        yield op.case(f"quirk-{number}", *operands)
    for first, other in LOOP_SHAPES:
        label = f"loop-{shape_name(first)}-{shape_name(other)}"
        x = rounded(np.full(first, -0.0), "float32")
        half, zero = (rounded(np.full(other, value), "float32") for value in (0.5, 0))
        yield ops.ANY_POWER.case(label, x, half)
        yield ops.CLIP.case(label, x, zero, half)


def table_cases() -> Iterator[Case]:
    """Operators take turns at the integer types, and at float32 and float64."""
    integers, wide_floats = cycle(INTEGERS), cycle(FLOATS[1:])
    for op in ops.TABLE:
        floats = ["float32"] if op in ops.SHIFTS else ["float16", next(wide_floats)]
        if op in (*ops.EXTREMES, ops.SAFE_POWER, ops.CLIP):
            floats = list(FLOATS)
        whole = (
            INTEGERS
            if op in (*ops.SHIFTS, ops.BY_NAME["rint"])
            else sorted([next(integers) for _ in range(5)][::2])
        )
        yield from value_cases(op, ["bool", *whole, *floats])
    for op in ops.ALIASES:
        yield from value_cases(op, ["int8"])


def cast_cases() -> Iterator[Case]:
    for (row, source), (column, target) in product(enumerate(NUMPY_TYPES), repeat=2):
        if source == "float64" or target in FLOATS[:2] or (row + column) % 4 == 0:
            yield ops.astype(target).case(short_name(source), hard_cast_values(source, target))


def promotion_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, pair in zip(cycle([*ops.PROMOTING, *ops.COMPARISONS[2:4]]), combinations(NUMPY_TYPES, 2)):
        first, second = rng.permutation(pair).tolist()
        label = f"{short_name(first)}-{short_name(second)}"
        yield op.case(label, small_values(rng, first, [2]), small_values(rng, second, [], limit=3))


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    yield from table_cases()
    yield from cast_cases()
    yield from quirk_cases()
    yield from promotion_cases(rng)
    yield from shape_cases(rng, [*ops.PROMOTING, ops.CLIP, ops.COMPARISONS[2], ops.UNARIES[0]], "int32")


def live(rng: np.random.Generator) -> Iterator[Case]:
    def any_values(shape: Sequence[int]) -> Tensor:
        return random_values(rng, str(rng.choice(NUMPY_TYPES)), shape)

    def any_scalar() -> Tensor:
        return Tensor.scalar(any_values(()).array.item())

    for op, dtype in product([*ops.TABLE, *ops.VARIANTS], NUMPY_TYPES):
        for case in live_cases(rng, op, dtype):
            # A refused type, with shapes that do not fit, would be two faults.
            if case.expanded or dtype in INTEGERS:
                yield case
        count, values = op.operands.count, random_values(rng, dtype, [int(rng.integers(1, 100))])
        yield op.case("weak", *(any_scalar() for _ in range(count)))
        if count > 1:
            yield op.case("mixed", values, *(any_values(values.shape) for _ in range(count - 1)))
            yield op.case("weak-second", values, *(any_scalar() for _ in range(count - 1)))
            yield op.case("weak-first", any_scalar(), *[values, any_values(())][: count - 1])
    for source, target in product(NUMPY_TYPES, repeat=2):
        yield ops.astype(target).case("hard", hard_cast_values(source, target))
        yield ops.astype(target).case("random", random_cast_values(rng, source, target, 1000))
    for dtype in INTEGERS:
        yield ops.ANY_POWER.case("negative", *ops.ANY_POWER.operands.random(rng, dtype, 8))
    yield from live_loop_cases(rng)


def live_loop_cases(rng: np.random.Generator) -> Iterator[Case]:
    """The values on which the loops of power and clip differ, in shapes that select either loop."""

    def among(values: Sequence[float], shape: Sequence[int]) -> Tensor:
        return reshaped(rounded(rng.choice(values, int(np.prod(shape))), str(rng.choice(FLOATS))), shape)

    zeros = [0.0, -0.0, 0.0, -0.0, 1, -1, np.nan]
    for _ in range(200):
        first, second = random_shape_pair(rng)
        yield ops.ANY_POWER.case("loop", among([-0.0, -np.inf, 2], first), among([0.5, 0.5, 2, -1], second))
        yield ops.CLIP.case(
            "loop", among(zeros, first), among(zeros, second), among(zeros, second[rng.integers(3) :])
        )
