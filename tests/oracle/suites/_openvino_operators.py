"""OpenVINO's elementwise operators, and the types that each backend has a kernel for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from driver.suite import Mask, Tolerance
from generators import operands
from generators.casts import fits
from generators.dtypes import INTEGERS, NUMPY_TYPES, SIGNED, float_limits, is_float
from generators.elementwise import Operator, with_condition, within
from runners.protocol import Call

FLOATS = ("float32", "float16", "bfloat16")
WIDE = (*FLOATS, "int32", "int64", "uint32", "uint64")
NUMBERS = (*FLOATS, *INTEGERS)
EVERY_TYPE = (*NUMPY_TYPES, "bfloat16")
CPU_NUMBERS = (*NUMBERS, "float64")
# The CPU plugin computes all of these in int32.
AS_INT32 = tuple(dtype for dtype in INTEGERS if dtype not in ("int8", "uint8"))

COMPARISONS = ("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")
LOGICAL = ("LogicalAnd", "LogicalOr", "LogicalXor")
SHIFTS = ("BitwiseLeftShift", "BitwiseRightShift")


@dataclass(frozen=True)
class Row:
    name: str
    operands: operands.Operands
    core: Sequence[str] | None  # None where the suite of division has the core's cases.
    cpu: Sequence[str] = CPU_NUMBERS
    attrs: Mapping[str, Any] = field(default_factory=dict)


ROWS = (
    Row("Divide", operands.DIVISION, None),
    Row("Divide", operands.DIVISION, None, attrs={"m_pythondiv": False}),
    Row("Mod", operands.DIVISION, None),
    Row("FloorMod", operands.DIVISION, None),
    Row("Add", operands.ARITHMETIC, NUMBERS),
    Row("Subtract", operands.ARITHMETIC, (*WIDE, "int8", "uint8")),
    Row("Multiply", operands.ARITHMETIC, (*WIDE, "float64")),
    Row("Power", operands.POWER, WIDE),
    Row("Maximum", operands.ORDER, WIDE),
    Row("Minimum", operands.ORDER, (*WIDE, "uint8", "uint16")),
    *(Row(name, operands.SHIFT, ("int32",), INTEGERS) for name in SHIFTS),
    Row("Equal", operands.ORDER, EVERY_TYPE, EVERY_TYPE),
    *(Row(name, operands.ORDER, (*WIDE, "bool"), EVERY_TYPE) for name in COMPARISONS[1:]),
    *(Row(name, operands.ORDER, ("bool",), ("bool",)) for name in LOGICAL),
    Row("LogicalNot", operands.UNARY, ("bool", *WIDE, "uint8"), EVERY_TYPE),
    Row("Select", operands.ORDER, EVERY_TYPE, EVERY_TYPE),
    Row("Round", operands.UNARY, (*NUMBERS, "bool"), EVERY_TYPE, {"mode": "half_to_even"}),
    Row("Round", operands.UNARY, (*NUMBERS, "bool"), EVERY_TYPE, {"mode": "half_away_from_zero"}),
    Row("Floor", operands.UNARY, NUMBERS),
    Row("Ceiling", operands.UNARY, ("float32", "float16", *INTEGERS)),
    Row("Sign", operands.UNARY, WIDE),
    Row("Abs", operands.UNARY, WIDE),
    Row("Negative", operands.UNARY, (*FLOATS, "int32", "int64"), (*FLOATS, *SIGNED, "float64")),
    Row("Clamp", operands.ACTIVATION, NUMBERS, attrs={"min": -2.5, "max": 6.7}),
    Row("Relu", operands.ACTIVATION, WIDE),
    Row("PRelu", operands.SLOPED, (*FLOATS, "int8"), EVERY_TYPE),
    Row("Elu", operands.ACTIVATION, (), EVERY_TYPE, {"alpha": 1.7}),
    Row("Sigmoid", operands.ACTIVATION, WIDE),
)

# In float32 epsilons, by operator and backend: relative, and absolute.
ERRORS = {
    ("Power", None): (1, 0),
    ("Power", "cpu"): (1, 0),
    ("Sigmoid", None): (2, 0),
    ("Sigmoid", "cpu"): (4, 2.0**-102),
    ("Elu", "cpu"): (1, 2),
}


def tolerance(call: Call, result: str) -> Tolerance | None:
    if (call.name, call.backend) not in ERRORS or not is_float(result):
        return None
    epsilons, absolute = ERRORS[call.name, call.backend]
    if result == "float16":
        return within(result, 1)
    if result == "bfloat16":
        return within(result, 1, absolute * float(float_limits("float32").eps / float_limits(result).eps))
    return within("float32", epsilons, absolute)  # The CPU plugin computes float64 in float32.


def undefined(call: Call) -> Mask:
    """Shifts and casts that C++ leaves undefined. The driver itself finds what changes with the ISA level."""
    x, y = call.tensors[0], call.tensors[-1]
    if call.name in SHIFTS:
        count = y.array.astype(np.int32)
        return (count < 0) | (count > 31)
    if call.backend is None and x.dtype in INTEGERS:
        with np.errstate(all="ignore"):
            if call.name == "Power":
                return ~fits(np.trunc(x.array.astype(float) ** y.array.astype(float)), x.dtype)
            if call.name == "Sigmoid":
                return ~fits(np.exp(-x.array.astype(x.dtype.removeprefix("u")).astype(float)), x.dtype)
    return np.zeros((), bool)


def _operator(row: Row, backend: str | None) -> Operator:
    op = Operator(
        f"openvino.{row.name}", row.operands, row.attrs, backend, undefined=undefined, tolerance=tolerance
    )
    return replace(op, arrange=with_condition) if row.name == "Select" else op


def name_of(op: Operator) -> str:
    return op.name.removeprefix("openvino.")


def with_attrs(op: Operator, **attrs: Any) -> Operator:
    return replace(op, attrs={**op.attrs, **attrs})


# Each operator on each backend, with the types that it accepts there.
TABLE: Sequence[tuple[Operator, Sequence[str]]] = (
    *((_operator(row, None), row.core) for row in ROWS if row.core is not None),
    *((_operator(row, "cpu"), row.cpu) for row in ROWS),
)


def find(name: str, backend: str | None) -> Operator:
    return next(op for op, _ in TABLE if (name_of(op), op.backend) == (name, backend))
