"""Cases of OpenVINO's broadcasting: auto_broadcast, Select's condition and PRelu's slope."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from driver.suite import Case
from generators.dtypes import INTEGERS, UNSIGNED, rounded, short_name
from generators.elementwise import Operator
from generators.shapes import (
    HARD_SHAPE_PAIRS,
    Shape,
    random_axis_shapes,
    random_shape,
    random_shape_pair,
    shape_name,
)
from generators.values import random_values, small_values
from runners.protocol import Tensor
from suites._openvino_operators import (
    AS_INT32,
    COMPARISONS,
    LOGICAL,
    SHIFTS,
    TABLE,
    find,
    name_of,
    with_attrs,
)

# Of the data and of the slope.
SLOPE_SHAPES: Sequence[tuple[Shape, Shape]] = (
    ((2, 2, 2), (2,)),
    ((2, 3, 2), (2,)),
    ((1, 3, 2), (3,)),
    ((2, 2, 2), (2, 1)),
    ((2, 2), (1,)),
    ((3,), ()),
    ((), ()),
    ((0, 2), (0, 2)),
)

# Of the condition and of the two choices.
SELECT_SHAPES: Sequence[tuple[Shape, Shape, Shape]] = (
    ((), (), ()),
    ((2,), (2, 2), (2, 2)),
    ((2, 2), (2,), ()),
    ((2, 1), (1,), (2,)),
    ((2,), (3,), (3,)),
    ((0,), (0,), (0,)),
)


def may_overrun(x: Shape, y: Shape, rule: str) -> bool:
    """Some empty broadcasts read and write out of bounds, so their answer depends on stray memory."""
    if rule == "pdpd":
        return 0 in y and 0 not in x
    is_safe = x == y or 0 in (*x[-1:], *y[-1:]) or 1 in (math.prod(x), math.prod(y))
    return rule == "numpy" and 0 in (*x, *y) and not is_safe


def stretches_to(y: Shape, x: Shape) -> bool:
    return len(y) <= len(x) and all(dim in (1, whole) for dim, whole in zip(y[::-1], x[::-1], strict=False))


def drops_axis(op: Operator, dtype: str) -> bool:
    """Whether the CPU plugin checks the shapes by pdpd, and then lines them up as NumPy does."""
    name = name_of(op)
    is_rewritten = dtype not in UNSIGNED if name == "Subtract" else name == "Divide" and dtype not in INTEGERS
    return op.backend == "cpu" and (is_rewritten or name in (*COMPARISONS, *LOGICAL, *SHIFTS))


def is_erratic(op: Operator, dtype: str, x: Shape, y: Shape) -> bool:
    """Whether the answer depends on stray memory, on the ISA level or on an internal error."""
    name, rule = name_of(op), op.attrs.get("auto_broadcast", "numpy")
    if rule != "pdpd" or x == y:
        return may_overrun(x, y, rule)
    if op.backend is None:
        # These two swap their operands, which pdpd does not allow.
        return may_overrun(x, y, rule) or name in ("Greater", "GreaterEqual")
    if drops_axis(op, dtype):
        return 0 in (*x, *y) or not stretches_to(y, x)
    return 0 in (*x, *y) or (dtype == "bfloat16" and name in ("Maximum", "Minimum"))


def shaped_case(op: Operator, *inputs: Tensor) -> Case:
    """The inputs need not line up as they do in NumPy, so the driver is not to rerun single elements."""
    label = "-".join([short_name(inputs[-1].dtype), *(shape_name(tensor.shape) for tensor in inputs)])
    return replace(replace(op, arrange=list, undefined=None).case(label, *inputs), expanded=None)


def harmless_pair(
    rng: np.random.Generator, op: Operator, dtype: str, shapes: Sequence[Shape], *, any_x: bool
) -> list[Tensor]:
    """No pair of these values traps or is undefined, wherever the two operands meet."""
    if dtype == "bool":
        return [rounded(rng.integers(0, 2, shape), dtype) for shape in shapes]
    is_free = any_x and name_of(op) != "Power"
    x = random_values(rng, dtype, shapes[0]) if is_free else small_values(rng, dtype, shapes[0], limit=9)
    if name_of(op) == "Power":
        x = rounded(np.abs(x.array), dtype)
    return [x, rounded(rng.integers(2, 8, shapes[1]), dtype)]


def binary_cases(
    rng: np.random.Generator, op: Operator, dtype: str, x: Shape, y: Shape, *, any_x: bool = False
) -> Iterator[Case]:
    if not is_erratic(op, dtype, x, y):
        yield shaped_case(op, *harmless_pair(rng, op, dtype, (x, y), any_x=any_x))


def slope_case(rng: np.random.Generator, op: Operator, dtype: str, x: Shape, slope: Shape) -> Case:
    return shaped_case(op, small_values(rng, dtype, x, limit=9), small_values(rng, dtype, slope, limit=9))


def select_case(rng: np.random.Generator, op: Operator, dtype: str, shapes: Sequence[Shape]) -> Case:
    condition = rounded(rng.integers(0, 2, shapes[0]), "bool")
    return shaped_case(op, condition, *(small_values(rng, dtype, shape) for shape in shapes[1:]))


def recorded(rng: np.random.Generator, backend: str | None) -> Iterator[Case]:
    binary = [
        (op, "int32" if "int32" in dtypes else "bool")
        for op, dtypes in TABLE
        if op.backend == backend and op.operands.count == 2 and name_of(op) not in ("Select", "PRelu")
    ]
    for (op, dtype), (x, y) in zip(cycle(binary), HARD_SHAPE_PAIRS):
        yield from binary_cases(rng, op, dtype, x, y)
    for (op, dtype), y in zip(binary, cycle([(2,), (2,), (1,)])):
        yield from binary_cases(rng, with_attrs(op, auto_broadcast="pdpd", axis=0), dtype, (2, 2), (2,))
        yield from binary_cases(rng, with_attrs(op, auto_broadcast="none"), dtype, (2,), y)
    add = with_attrs(find("Add", backend), auto_broadcast="pdpd")
    yield from binary_cases(rng, add, "float32", (2,), (2, 2))
    subtract = with_attrs(find("Subtract", backend), auto_broadcast="pdpd", axis=0)
    yield from binary_cases(rng, subtract, "uint32", (2, 2), (2,))
    for dtype in ("float32", "int32"):
        less = with_attrs(find("Less", backend), auto_broadcast="pdpd", axis=1)
        yield from binary_cases(rng, less, dtype, (2, 2), (2,))
    for x, slope in SLOPE_SHAPES:
        yield slope_case(rng, find("PRelu", backend), "float32", x, slope)
    select = find("Select", backend)
    for shapes in SELECT_SHAPES:
        yield select_case(rng, select, "float32", shapes)
        yield select_case(rng, with_attrs(select, auto_broadcast="none"), "float32", shapes)
    for shapes in (((2,), (2, 2), (2,)), ((2, 2), (2,), (2,)), ((2,), (2,), (2, 2))):
        yield select_case(rng, with_attrs(select, auto_broadcast="pdpd", axis=0), "int32", shapes)


def live_slope_cases(rng: np.random.Generator, op: Operator, dtype: str) -> Iterator[Case]:
    """OpenVINO does not check the slope's shape, so it always fits here."""
    x = tuple(max(dim, 1) for dim in random_shape(rng))
    slope = tuple(int(rng.choice([dim, 1])) for dim in x[rng.integers(len(x) + 1) :])
    for shape in (slope, x[1:2]):
        yield slope_case(rng, op, dtype, x, shape)


def live_select_cases(rng: np.random.Generator, op: Operator, dtype: str) -> Iterator[Case]:
    pair = [tuple(max(dim, 1) for dim in shape) for shape in random_shape_pair(rng)]
    shapes = [*pair, pair[0][rng.integers(3) :]]
    rule = str(rng.choice(["numpy", "none"], p=[0.8, 0.2]))
    shuffled = [shapes[index] for index in rng.permutation(3)]
    yield select_case(rng, with_attrs(op, auto_broadcast=rule), dtype, shuffled)
    x, y, axis = random_axis_shapes(rng)
    if 0 not in (*x, *y) and (op.backend is None or dtype in AS_INT32):
        # At axis -1 the kernel places the condition by the rank of the last input, so the two ranks agree.
        condition = tuple(int(rng.choice([dim, 1])) for dim in y)
        yield select_case(rng, with_attrs(op, auto_broadcast="pdpd", axis=axis), dtype, (condition, x, y))


def live(rng: np.random.Generator, op: Operator, dtype: str) -> Iterator[Case]:
    if op.operands.count == 1:
        yield op.case("shape", random_values(rng, dtype, random_shape(rng)))
    elif name_of(op) == "PRelu":
        yield from live_slope_cases(rng, op, dtype)
    elif name_of(op) == "Select":
        yield from live_select_cases(rng, op, dtype)
    else:
        rule = str(rng.choice(["numpy", "none"], p=[0.8, 0.2]))
        x, y = random_shape_pair(rng)
        yield from binary_cases(rng, with_attrs(op, auto_broadcast=rule), dtype, x, y, any_x=True)
        x, y, axis = random_axis_shapes(rng)
        # A shape that does not fit would be a second fault where the fallback has no kernel for the type.
        start = len(x) - len(y) if axis == -1 else axis
        if op.backend is None or (0 <= start <= len(x) - len(y) and stretches_to(y, x[: start + len(y)])):
            by_axis = with_attrs(op, auto_broadcast="pdpd", axis=axis)
            yield from binary_cases(rng, by_axis, dtype, x, y, any_x=True)
