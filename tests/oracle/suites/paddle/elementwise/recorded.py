"""The cases to commit: all of them at the newest release, and at the others those that pin a change."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from math import inf, nan
from typing import Any

import numpy as np

from driver.suite import Case
from generators.casts import hard_cast_values
from generators.dtypes import rounded, short_name
from generators.operands import SLOPED
from generators.shapes import HARD_SHAPE_PAIRS, Shape, shape_name
from generators.values import reshaped
from runners.protocol import Tensor
from suites.paddle.elementwise.cases import case
from suites.paddle.elementwise.table import (
    BINARIES,
    BY_NAME,
    CAST,
    CLIP,
    COMPARISONS,
    PRELU,
    UNARIES,
    WHERE,
    Entry,
    Number,
    depends_on_cpu,
    present,
)
from suites.paddle.environments import ENVIRONMENTS
from suites.paddle.release import TYPES, WIDE_FLOATS, Release

NUMBERS = [Release.of(environment).number for environment in ENVIRONMENTS]
FLUSHING = ((2, 1), (2, 4))  # Where it starts, and where it has stopped.

# One operator of each kind of kernel.
SAMPLES = (
    "elementwise_sub",
    "elementwise_max",
    "subtract",
    "pow",
    "fmin",
    "bitwise_left_shift",
    "less_than",
    "logical_or",
)

# The type of x and a bound on either side.
CLIP_BOUNDS: Sequence[tuple[str, float | None, float | None]] = (
    ("float64", None, None),
    ("float64", -0.3, 0.7),
    ("float32", 0, None),
    ("int32", None, None),
    ("int64", None, None),
    ("int32", -1.5, 2.5),
    ("int64", 2**24 + 1, 2**53 + 1),
    ("int32", 2.4, 2.5),
    ("float32", 2, 1),
    ("float32", nan, 1),
)

# The shapes of x and of the weight, and the layout.
PRELU_SHAPES: Sequence[tuple[Shape, Shape, str | None]] = (
    ((1, 2, 2), (2,), None),
    ((1, 2, 2), (2,), "NLC"),
    ((1, 2), (2,), "CN"),
    ((2,), (1,), None),
    ((2,), (), None),
    ((2,), (2,), None),
    ((1, 3), (2,), None),
    ((1, 2), (1, 1), None),
)


def pins(release: Release, *changes: Number) -> bool:
    """Whether the release is the newest, or on either side of one of the changes."""
    index = NUMBERS.index(release.number)
    return index == len(NUMBERS) - 1 or any(number in changes for number in NUMBERS[index : index + 2])


def has(release: Release, name: str, dtype: str) -> bool:
    return dtype in BY_NAME[name].types(release)


def usual_type(release: Release, entry: Entry) -> str:
    return next(dtype for dtype in ("float32", "int32", "bool") if dtype in entry.types(release))


def distinct(dtype: str, shape: Shape, values: Sequence[float] = (2, -3, 5, -1, 4)) -> Tensor:
    return rounded(np.resize(values, shape), dtype)


def alternating(shape: Shape) -> Tensor:
    return distinct("bool", shape, (1, 0))


def typed_case(release: Release, entry: Entry, dtype: str, **attrs: Any) -> Case:
    """Hard values, or one element of a type that is refused."""
    operands = SLOPED if entry is PRELU else entry.operands
    accepted = dtype in entry.types(release)
    inputs = list(operands.hard(dtype) if accepted else [Tensor.of([1], dtype)] * operands.count)
    if entry is WHERE:
        inputs.insert(0, alternating(inputs[0].shape))
    elif entry is PRELU:
        inputs[0] = reshaped(inputs[0], (1, -1))
    elif entry is CLIP:
        inputs += [Tensor.scalar(0), Tensor.scalar(5)]
    return case(release, entry.name, short_name(dtype), *inputs, **attrs)


def value_cases(release: Release) -> Iterator[Case]:
    for entry in present([*BINARIES, *UNARIES, WHERE, CLIP, PRELU], release):
        first, *later = sorted(entry.history)
        changed = {dtype for since in later if pins(release, since) for dtype in entry.history[since]}
        for dtype in TYPES:
            is_new = release.number == first and dtype in entry.history[first] and dtype != "int32"
            wanted = pins(release) or is_new or dtype in changed or dtype == usual_type(release, entry)
            if wanted and not depends_on_cpu(entry, release, dtype):
                yield typed_case(release, entry, dtype)
        if pins(release, first, (3, 0)):
            dtypes = cycle(entry.types(release)[::-1])
            for attrs, dtype in zip(entry.attributes(release), dtypes, strict=False):
                yield typed_case(release, entry, dtype, **attrs)
    if pins(release):
        for dtype in ("uint8", "int8"):
            yield typed_case(release, BY_NAME["bitwise_right_shift"], dtype, is_arithmetic=False)


def quirk_cases(release: Release) -> Iterator[Case]:
    """Each row names the releases at which its answer changes."""
    tiny, most = 2.0**-140, float(np.finfo(float).max)
    rows: Sequence[tuple[str, str, str, Sequence[Any], Sequence[Number]]] = (
        ("equal", "near", "float64", [[0, 0, 0, 1e300], [9e-9, 2e-8, 9e-16, 1e300]], [(2, 4), (3, 1)]),
        ("not_equal", "near", "bfloat16", [[0, 0, 0, inf], [9e-9, 2e-8, 9e-16, inf]], [(2, 5), (3, 1)]),
        ("less_than", "single-higher-rank", "int32", [[2], [[3]]], [(2, 1)]),
        ("add", "subnormal", "float64", [[1e-310, 3e-308], [1e-310, -2.9e-308]], FLUSHING),
        ("multiply", "broadcast-subnormal", "float32", [[tiny, -(2.0**-126)], [0.5]], FLUSHING),
        ("multiply", "inexact", "bfloat16", [[1.0234375, -tiny * 256], [1.2578125, 1]], [(2, 4), (3, 0)]),
        ("subtract", "inexact", "bfloat16", [[256], [-1.5]], [(3, 0)]),
        ("pow", "zero-base", "int32", [[0, 2, -1, 1], [-1, -1, -3, -2]], [(3, 1)]),
        ("pow", "near-overflow", "float64", [[most, most * (1 - 2**-18)], [1, 1]], [(3, 3)]),
        ("pow", "broadcast-near-overflow", "float64", [[most, -most], [1]], []),
        ("nn.functional.leaky_relu", "slope", "float64", [[-1]], [(3, 3)]),
    )
    for name, label, dtype, columns, changes in rows:
        if pins(release, *changes) and has(release, name, dtype):
            yield case(release, name, label, *(rounded(column, dtype) for column in columns))


def rank_cases(release: Release) -> Iterator[Case]:
    """When y has the higher rank the loop swaps the operands, and not every operator swaps them back."""
    changes = {
        **dict.fromkeys(("elementwise_pow", "pow"), ((2, 0), (2, 5))),
        **dict.fromkeys(("elementwise_max", "elementwise_min", "maximum", "minimum"), ((2, 0), (3, 1))),
        **dict.fromkeys(("fmax", "fmin"), ((2, 3),)),
        **dict.fromkeys(COMPARISONS[2:], ((2, 1),)),
    }
    for entry in present(BINARIES, release):
        if pins(release, *changes.get(entry.name, ())):
            dtype = usual_type(release, entry)
            count = 5 if dtype == "float32" else 1
            x, y = [2, nan, 1, 0.0, -0.0][:count], [3, 1, nan, -0.0, 0.0][:count]
            yield case(release, entry.name, "higher-rank", rounded(x, dtype), rounded([y], dtype))


def shape_cases(release: Release) -> Iterator[Case]:
    def shaped(entry: Entry, x: Shape, y: Shape, **attrs: int) -> Case:
        dtype = usual_type(release, entry).replace("float", "int")
        label = f"shapes-{shape_name(x)}-{shape_name(y)}"
        return case(release, entry.name, label, distinct(dtype, x), distinct(dtype, y, (1, 3, 2)), **attrs)

    binaries = present(BINARIES, release)
    operators = [entry for entry in binaries if entry.is_operator]
    if pins(release):
        for entry, (x, y) in zip(cycle(binaries[1::2]), HARD_SHAPE_PAIRS):
            yield shaped(entry, x, y)
        for entry, shape in zip(UNARIES, cycle([(), (2, 0)])):
            yield case(release, entry.name, shape_name(shape), distinct("float32", shape))
    if pins(release, (2, 0)):
        for entry in operators:
            yield shaped(entry, (2, 2), (2,), axis=0)
            yield shaped(entry, (2,), (2, 2), axis=0)
    for entry in binaries:
        if pins(release, (2, 5)) and entry.name in SAMPLES:
            yield shaped(entry, (2,), ())
        # In 3.0 only some kernels, and only without an axis, return early on an empty operand.
        if (3, 0) <= release.number <= (3, 1) or (pins(release, (3, 0)) and entry.name in SAMPLES):
            yield shaped(entry, (3, 1), (0,))
            if entry.is_operator:
                yield shaped(entry, (3, 1), (0,), axis=1)


def promotion_cases(release: Release) -> Iterator[Case]:
    def mixed(name: str, x: Tensor, y: Tensor) -> Case:
        label = "-".join(short_name(each.dtype) + ("" if each.shape else "(0d)") for each in (x, y))
        return case(release, name, label, x, y)

    for entry in present(BINARIES, release):
        if pins(release, (3, 0)) or (pins(release, (2, 6)) and entry.name in ("add", "subtract", "multiply")):
            yield mixed(entry.name, rounded([3], "float32"), rounded(2.1, "float64"))
        if pins(release) or (release.number == (3, 0) and entry.name in SAMPLES):
            yield mixed(entry.name, rounded([3], "int32"), rounded(2**32 + 3, "int64"))
    if pins(release):
        for name, (x, y) in product(SAMPLES, [("int32", "int64"), ("float16", "bfloat16")]):
            yield mixed(name, rounded([3], x), rounded([2], y))
        yield mixed("add", rounded([3], "int64"), rounded(0.5, "float32"))
        yield mixed("elementwise_add", rounded(3, "bfloat16"), rounded([2], "int16"))
        yield mixed("add", rounded(200, "uint8"), rounded(100, "int8"))
    if pins(release, (3, 2)) and release.number >= (3, 0):
        yield mixed("equal", rounded([2050, 2052], "float16"), rounded(2051, "int32"))


def scalar_cases(release: Release) -> Iterator[Case]:
    rows: Sequence[tuple[str, str, Sequence[float], float, Sequence[Number]]] = (
        ("pow", "float32", [-0.0, -inf, -2, 1.5, nan], -3, [(2, 1)]),
        ("pow", "float64", [1e300, -2], 0.1, [(2, 1), (3, 3)]),
        ("pow", "float64", [0, 2], 1e-40, FLUSHING),
        ("pow", "int64", [3, -3, 0], 41, [(2, 1)]),
        ("pow", "int32", [3, -3], 2.9, [(2, 1)]),
        ("pow", "bfloat16", [3], 2, [(2, 5)]),
        ("equal", "int32", [2, 3], 2.5, [(2, 2)]),
        ("equal", "float64", [0.1, 0.5], 0.1, [(2, 2)]),
        ("equal", "int64", [2**53, 2**53 + 1], 2**53 + 1, [(2, 3), (3, 0)]),
        ("equal", "int32", [2, 3], 2**32 + 2, []),
        ("equal", "bool", [0, 1], 0.5, []),
        ("not_equal", "int32", [2], 2, []),
        ("add", "float32", [2], 2.5, []),
        ("maximum", "float32", [2], 2.5, []),
    )
    for name, dtype, x, y, changes in rows:
        if pins(release, *changes) and release.functions:
            yield case(release, name, f"{short_name(dtype)}-weak({y})", rounded(x, dtype), Tensor.scalar(y))
    if pins(release):
        yield case(release, "pow", "weak(2)-i32", Tensor.scalar(2), rounded([3], "int32"))


def where_cases(release: Release) -> Iterator[Case]:
    def where(label: str, condition: Shape, x: Tensor, y: Tensor) -> Case:
        return case(release, "where", label, alternating(condition), x, y)

    x, y = rounded([-0.0, inf, 1, 2], "float32"), rounded([-1, 3, nan, -0.0], "float32")
    wide = rounded([0.1, 3], "float64")
    if pins(release, (2, 2), (2, 3), (3, 0)):
        yield where("higher-rank", (4,), x, reshaped(y, (1, 4)))
        yield where("higher-condition", (1, 4), x, y)
        yield where("empty", (1,), distinct("int32", (0,)), distinct("int32", (1,)))
    if pins(release, (2, 5)):
        yield where("0d", (2,), wide, distinct("float64", ()))
    if pins(release, (2, 6)):
        yield where("f32-f64", (2,), distinct("float32", (2,)), wide)
    if pins(release, (2, 3), (3, 0), (3, 2)):
        yield where("f64-weak", (2,), wide, Tensor.scalar(0.1))
        yield where("weak-weak", (2,), Tensor.scalar(2**53 + 1), Tensor.scalar(2))
    if pins(release):
        yield where("i32-weak", (2,), distinct("int32", (2,)), Tensor.scalar(2))
        yield where("ill-fitting", (3,), wide, wide)
        yield case(release, "where", "i32-condition", distinct("int32", (2,)), wide, wide)


def clip_cases(release: Release) -> Iterator[Case]:
    if not pins(release, (2, 1), (2, 2), (2, 4), (3, 1), (3, 2)):
        return
    for dtype, *bounds in CLIP_BOUNDS:
        if has(release, "clip", str(dtype)):
            values = [-inf, -0.0, 0.5, 1e300, nan] if dtype in WIDE_FLOATS else [np.iinfo(dtype).max, -7, 1]
            low, high = (None if bound is None else Tensor.scalar(bound) for bound in bounds)
            label = f"{short_name(dtype)}-from({bounds[0]})-to({bounds[1]})"
            yield case(release, "clip", label, rounded(values, dtype), low, high)
    low, high = rounded([-1.5], "float64"), rounded(3, "int32")
    yield case(release, "clip", "tensor-bounds", distinct("float32", (3,)), low, high)


def prelu_cases(release: Release) -> Iterator[Case]:
    for x, weight, layout in PRELU_SHAPES if pins(release, (2, 2), (2, 5)) else ():
        if layout is None or release.number >= (2, 2):
            attrs = {"data_format": layout} if layout else {}
            operands = distinct("float32", x, (-2, -3, 5)), distinct("float32", weight, (0.5, 4))
            yield case(release, PRELU.name, f"{shape_name(x)}-{shape_name(weight)}", *operands, **attrs)


def cast_cases(release: Release) -> Iterator[Case]:
    accepted = CAST.types(release)
    pairs = {("float32", "int32"), ("float32", "float16"), ("float32", "bfloat16")}
    if pins(release):
        pairs |= set(product(accepted, accepted))
    if pins(release, *FLUSHING):
        pairs |= {("float64", "float32"), ("float32", "float64"), ("float32", "bool"), ("bfloat16", "bool")}
    if pins(release, (3, 0), (3, 2)):
        pairs |= set(product(("int32", "float64"), ("float16", "bfloat16")))
    for since, added in CAST.history.items():
        if pins(release, since):
            pairs |= {pair for dtype in added for pair in ((dtype, "float32"), ("float32", dtype))}
    for source, target in sorted(pairs):
        if {source, target} <= {*TYPES, *accepted}:
            values = hard_cast_values(source, target) if source in accepted else Tensor.of([1], source)
            yield case(release, "cast", f"from-{short_name(source)}", values, dtype=target)
    if pins(release, *FLUSHING) and "bfloat16" in accepted:
        yield case(release, "cast", "subnormal", rounded([2.0**-133], "bfloat16"), dtype="bool")
    if pins(release, (3, 2)):
        yield case(release, "cast", "tiny", rounded([2.0**-80, -3 * 2.0**-85], "float32"), dtype="float16")


def recorded(release: Release) -> Iterator[Case]:
    for family in (value_cases, quirk_cases, rank_cases, shape_cases, promotion_cases, scalar_cases):
        yield from family(release)
    if release.functions:
        for family in (where_cases, clip_cases, prelu_cases, cast_cases):
            yield from family(release)
