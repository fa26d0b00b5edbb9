"""OpenVINO's suite. This file has the cases of Divide, Mod and FloorMod on the core kernels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import cycle, product
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask, Suite, elementwise
from generators.division import edge_pairs, hard_pairs, random_pairs, without_traps
from generators.dtypes import ALL_TYPES, INTEGERS, SIGNED, integer_limits, short_name
from generators.shapes import HARD_SHAPE_PAIRS, Shape, random_axis_shapes, random_shape_pair, shape_name
from generators.values import concatenated, random_values, small_values
from runners.protocol import Call, Tensor
from suites import _openvino_convert, _openvino_elementwise, _openvino_quantize
from suites._openvino_shapes import may_overrun


@dataclass(frozen=True)
class Operator:
    label: str
    name: str
    # The types worth many values. Every other type is tried too, so a wrong list cannot hide a kernel.
    dtypes: tuple[str, ...]
    attrs: Mapping[str, Any] = field(default_factory=dict)

    def call(self, x: Tensor, y: Tensor, **attrs: Any) -> Call:
        return Call(f"openvino.{self.name}", [x, y], {**self.attrs, **attrs})


RELEASES = ("2026.4.0", "2026.5.1")
WIDE_TYPES = ("int32", "int64", "uint32", "uint64", "float16", "bfloat16", "float32")
DIVIDE = Operator("Divide", "Divide", WIDE_TYPES)
OPERATORS = (
    DIVIDE,
    Operator("Divide-truncating", "Divide", WIDE_TYPES, {"m_pythondiv": False}),
    Operator("Mod", "Mod", INTEGERS),
    Operator("FloorMod", "FloorMod", ("int8", "uint8", *WIDE_TYPES)),
)

# Shapes of x and y, and the axes at which to place y. None leaves the axis out.
PDPD_SHAPES: tuple[tuple[Shape, Shape, tuple[int | None, ...]], ...] = (
    ((2, 3, 4, 2), (3, 4), (1,)),
    ((2, 2, 2), (2,), (None, -2, -1, 0, 1, 2, 3)),
    ((2, 2, 2), (2, 1), (-1, 0, 1, 2)),
    ((2, 3, 2), (1, 3), (0, 1)),
    ((2, 3), (2, 3), (-1, 0, 1)),
    ((2, 3), (3, 1), (-1, 1)),
    ((2, 1), (2, 3), (0,)),
    ((3,), (2, 3), (-1, 0)),
    ((3,), (), (-2, -1, 0, 1, 2)),
    ((), (), (-1, 0, 1)),
    ((), (1,), (-1, 0)),
    ((0,), (0,), (0,)),
    ((0,), (), (-1,)),
    ((0,), (1,), (0,)),
    ((2,), (0,), (0,)),
    ((2, 0), (2,), (0,)),
    ((0, 3), (3,), (1,)),
)


def out_of_range_casts(call: Call, environment: Environment) -> list[Mask]:
    """Before 2026.5 a signed FloorMod is computed in double, and cast back unchecked."""
    x, y = call.tensors
    if call.name != "FloorMod" or x.dtype not in SIGNED or not environment.release.startswith("2026.4."):
        return []
    low, high = integer_limits(x.dtype)
    dividend, divisor = x.array.astype(float), y.array.astype(float)
    with np.errstate(all="ignore"):
        remainder = dividend - divisor * np.floor(dividend / divisor)
    return [~((float(low) <= remainder) & (remainder < float(high + 1)))]


def value_case(op: Operator, label: str, x: Tensor, y: Tensor, environment: Environment) -> Case:
    call = op.call(x, y)
    return elementwise(
        f"{op.label}-{short_name(x.dtype)}-{label}", call, out_of_range_casts(call, environment)
    )


def trap_cases(op: Operator, dtype: str, environment: Environment) -> Iterator[Case]:
    """Each trap has a case of its own, since it may make the whole call a refusal."""
    if dtype in INTEGERS:
        yield value_case(op, "zero", Tensor.of([7, 7, 0], dtype), Tensor.of([2, 0, 0], dtype), environment)
    if dtype in SIGNED:
        x = Tensor.of([-7, integer_limits(dtype)[0]], dtype)
        yield value_case(op, "overflow", x, Tensor.of([2, -1], dtype), environment)


def refused_type_cases(op: Operator) -> Iterator[Case]:
    pairs = [(dtype, dtype) for dtype in ALL_TYPES if dtype not in op.dtypes]
    for first, second in (*pairs, ("int32", "int64"), ("float32", "float16")):
        call = op.call(Tensor.of([1], first), Tensor.of([1], second))
        yield Case(f"{op.label}-types-{short_name(first)}-{short_name(second)}", call)


def shape_case(
    rng: np.random.Generator, op: Operator, x: Shape, y: Shape, dtype: str = "int32", **attrs: Any
) -> Case:
    attrs = {name: value for name, value in attrs.items() if value is not None}
    call = op.call(small_values(rng, dtype, x), small_values(rng, dtype, y, limit=9), **attrs)
    return Case("-".join([op.label, shape_name(x), shape_name(y), *map(str, attrs.values())]), call)


def broadcast_cases(rng: np.random.Generator) -> Iterator[Case]:
    turns = cycle(OPERATORS)
    for rule, (x, y) in product((None, "none"), HARD_SHAPE_PAIRS):
        if not may_overrun(x, y, rule or "numpy"):
            yield shape_case(rng, next(turns), x, y, auto_broadcast=rule)
    for x, y, axes in PDPD_SHAPES:
        for axis in axes:
            yield shape_case(rng, next(turns), x, y, auto_broadcast="pdpd", axis=axis)
    yield shape_case(rng, DIVIDE, (2, 2), (2,), auto_broadcast="numpy", axis=0)
    yield shape_case(rng, DIVIDE, (2,), (2,), auto_broadcast="none", axis=5)
    yield shape_case(rng, DIVIDE, (2,), (2,), auto_broadcast="bidirectional")
    for op, rule in product(OPERATORS, ("numpy", "pdpd")):
        call = op.call(Tensor.of([], "int32"), Tensor.of(0, "int32"), auto_broadcast=rule)
        yield Case(f"{op.label}-empty-by-zero-{rule}", call)
    # The smallest overrun: one float, which cannot trap and stays inside the allocator's least block.
    yield shape_case(rng, DIVIDE, (1,), (0,), "float32", auto_broadcast="pdpd", axis=0)


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    for op in OPERATORS:
        for dtype in op.dtypes:
            x, y = map(concatenated, hard_pairs(dtype), random_pairs(rng, dtype, 24))
            yield value_case(op, "hard", *without_traps(x, y), environment)
            yield from trap_cases(op, dtype, environment)
        yield from refused_type_cases(op)
    yield from broadcast_cases(rng)
    yield from _openvino_quantize.recorded(rng)
    if environment.release == RELEASES[-1]:
        yield from _openvino_elementwise.recorded(rng)
        yield from _openvino_convert.recorded()
    else:
        yield from _openvino_elementwise.recorded_briefly()
        yield from _openvino_convert.recorded_briefly()


def random_shape_cases(rng: np.random.Generator, op: Operator, dtype: str) -> Iterator[Case]:
    x, y = random_shape_pair(rng)
    rule = str(rng.choice(["numpy", "none"], p=[0.8, 0.2]))
    if not may_overrun(x, y, rule):
        yield shape_case(rng, op, x, y, dtype, auto_broadcast=rule)
    x, y, axis = random_axis_shapes(rng)
    if not may_overrun(x, y, "pdpd"):
        yield shape_case(rng, op, x, y, dtype, auto_broadcast="pdpd", axis=axis)


def live(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    for op in OPERATORS:
        for dtype in op.dtypes:
            pairs = {
                "edges": edge_pairs(dtype),
                "random": random_pairs(rng, dtype, int(rng.integers(1, 12000))),
                "one-divisor": (
                    random_values(rng, dtype, [int(rng.integers(1, 300))]),
                    random_values(rng, dtype, []),
                ),
            }
            for label, pair in pairs.items():
                yield value_case(op, label, *without_traps(*pair), environment)
            yield from trap_cases(op, dtype, environment)
            for _ in range(4):
                yield from random_shape_cases(rng, op, dtype)
        yield from refused_type_cases(op)
    yield from _openvino_quantize.live(rng)
    yield from _openvino_elementwise.live(rng)
    yield from _openvino_convert.live(rng)


SUITE = Suite(
    environments=[
        Environment(
            "openvino",
            release,
            python="3.12",
            pip=[f"openvino=={release}", "numpy==2.4.6"],
            variables={"CI": "true"},  # Otherwise importing openvino sends a usage event to its makers.
            isa_levels=[{"ONEDNN_MAX_CPU_ISA": level} for level in ("AVX2", "AVX512_CORE")],
        )
        for release in RELEASES
    ],
    recorded=recorded,
    live=live,
)
