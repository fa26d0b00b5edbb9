"""The standard's elementwise operators: what its text leaves open, and the forms of its early opsets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product
from typing import Any

import numpy as np

from driver.suite import Case, Mask, Tolerance
from generators.dtypes import integer_limits, is_float
from generators.elementwise import within
from generators.quantized_operands import ones, pick
from generators.shapes import Shape, random_axis_shapes, shape_name
from generators.values import small_values
from runners.protocol import Call, Tensor
from suites._onnx_elementwise import ElementwiseCases, is_negative_zero, zeros_tie
from suites._onnx_operators import OPERANDS, STANDARD

LEGACY_OPERATORS = ("Add", "Sub", "Mul", "Div", "Pow", "Equal", "Less", "Greater", "And", "Or", "Xor")

CONSUMING_OPERATORS = (
    *("Add", "Sub", "Mul", "Div", "Max", "Min", "Floor", "Ceil", "Abs", "Neg"),
    *("Clip", "Relu", "LeakyRelu", "Elu", "PRelu", "Sigmoid"),
)

LEGACY_SHAPES: tuple[tuple[Shape, Shape, dict[str, int]], ...] = (
    ((2, 3), (2, 3), {}),
    ((2, 3), (3,), {}),
    ((3,), (), {"broadcast": 0}),
    ((2, 3), (2,), {"axis": 0}),
    ((2, 3), (), {"broadcast": 1}),
    ((2, 3), (1, 1), {"broadcast": 1}),
    ((3,), (1, 1), {"broadcast": 1}),
    ((2, 3), (3,), {"broadcast": 1}),
    ((2, 3), (2,), {"broadcast": 1}),
    ((2, 2), (2,), {"broadcast": 1, "axis": 0}),
    ((2, 3, 2), (3,), {"broadcast": 1, "axis": 1}),
    ((2, 3), (2, 1), {"broadcast": 1, "axis": 0}),
    ((2, 3), (1, 3), {"broadcast": 1, "axis": 0}),
    ((2, 3), (3, 1), {"broadcast": 1, "axis": 1}),
    ((2, 3), (3,), {"broadcast": 1, "axis": 2}),
    ((2, 1), (3,), {"broadcast": 1}),
    ((0, 3), (3,), {"broadcast": 1}),
)

SLOPE_SHAPES: tuple[tuple[Shape, Shape], ...] = (
    ((1, 2, 2), (2,)),
    ((1, 2, 3), (2,)),
    ((1, 2, 3), (3,)),
    ((1, 2, 3), (2, 1)),
    ((1, 2, 3), (1,)),
    ((3,), (3,)),
)


def _no_integer_power(x: int, y: int | float, dtype: str) -> bool:
    """The text does not say how to round a fraction, or what becomes of a result that does not fit."""
    if not float(y).is_integer() or (y < 0 and abs(x) != 1):
        return True
    low, high = integer_limits(dtype)
    return not low <= x ** min(abs(int(y)), 64) <= high


def undefined(call: Call) -> Mask:
    name, dtype = call.name, call.tensors[0].dtype
    x, y = call.tensors[0].array, call.tensors[-1].array
    mask: Any = False
    if is_float(dtype):
        if name in ("Max", "Min") and len(call.tensors) > 1:
            mask = zeros_tie(call) | np.isnan(np.broadcast_arrays(*(t.array for t in call.tensors))).any(0)
        elif name in ("Sign", "Relu"):
            mask = np.isnan(x) | (is_negative_zero(x) & (name == "Relu"))
        elif name == "Mod":
            mask = is_negative_zero(x) & (y > 0)
    elif name in ("Div", "Mod"):
        mask = (y == 0) | ((x == integer_limits(dtype)[0]) & (y == -1) & (name == "Div"))
    elif name == "BitShift":
        mask = y >= 8 * x.itemsize
    elif name == "Pow":
        mask = np.frompyfunc(_no_integer_power, 3, 1)(x, y, dtype)
    return np.asarray(mask, bool)


def tolerance(call: Call, result: str) -> Tolerance | None:
    bounds = {"Pow": (2, 0), "Sigmoid": (4, 0), "Elu": (1, 4 if result == "float32" else 2)}
    return within(result, *bounds[call.name]) if call.name in bounds else None


CASES = ElementwiseCases("onnx", 26, STANDARD, undefined, tolerance)


def _legacy(rng: np.random.Generator, name: str, x: Shape, y: Shape, **attrs: Any) -> Case:
    """The values are tame, since the masks line operands up as NumPy does."""
    dtype = pick(rng, CASES.accepted(name, attrs["opset"]))
    inputs = [small_values(rng, dtype, shape, limit=4) for shape in (x, y)]
    if dtype == "bool":
        inputs = [Tensor.of(rng.random(shape) < 0.5) for shape in (x, y)]
    return CASES.case(name, f"legacy-{shape_name(x)}-{shape_name(y)}", *inputs, **attrs)


def _settled(case: Case) -> Case:
    """A text has no vector loop, so no element needs the position test."""
    call = case.call
    if call.name == "Pow" and not is_float(call.tensors[0].dtype):
        # An integer's exponent is restated as an int64.
        x, y = call.tensors
        with np.errstate(invalid="ignore"):  # a signalling NaN
            huge = np.isfinite(y.array) & (np.abs(y.array.astype(float)) >= 2.0**63)
        if huge.any():
            tame = replace(y, array=np.where(huge, np.ones_like(y.array), y.array))
            case = replace(CASES.case("Pow", "", x, tame, **call.attrs), id=case.id)
    return replace(case, expanded=None)


def _recorded(rng: np.random.Generator) -> Iterator[Case]:
    yield from CASES.recorded(rng)
    for (x, y, attrs), name in zip(LEGACY_SHAPES, cycle(("Sub", "Mul", "Less")), strict=False):
        yield _legacy(rng, name, x, y, opset=6, **attrs)
    for name in LEGACY_OPERATORS:
        yield _legacy(rng, name, (2, 3), (2,), opset=1, broadcast=1, axis=0)
    for (x, y), opset in product(SLOPE_SHAPES, (6, 7)):
        yield _legacy(rng, "PRelu", x, y, opset=opset)
    for name in CONSUMING_OPERATORS:
        count = 1 if name == "Clip" else OPERANDS[name].count
        yield CASES.case(name, "consumed", *[ones("float32", 1)] * count, opset=1, consumed_inputs=[0])


def _live(rng: np.random.Generator) -> Iterator[Case]:
    yield from CASES.live(rng)
    for name in (*LEGACY_OPERATORS, "PRelu") * 20:
        x, y, axis = random_axis_shapes(rng)
        attrs = {"opset": pick(rng, (1, 6))}
        if name != "PRelu":
            attrs["broadcast"] = int(rng.random() < 0.9)
            # The text says nothing of a negative axis, or of one that misplaces a single element.
            if axis >= 0 and rng.random() < 0.8 and (np.prod(y) != 1 or axis + len(y) <= len(x)):
                attrs["axis"] = axis
        yield _legacy(rng, name, x, y, **attrs)


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    return map(_settled, _recorded(rng))


def live(rng: np.random.Generator) -> Iterator[Case]:
    return map(_settled, _live(rng))
