"""The elementwise operators, and the types that each accepts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from driver.suite import Tolerance
from generators import operands
from generators.division import without_traps
from generators.dtypes import INTEGERS, SIGNED, is_float
from generators.elementwise import Operator, with_condition, within
from generators.operands import ACTIVATION, ARITHMETIC, BOUNDED, DIVISION, ORDER, POWER, SHIFT, UNARY
from runners.protocol import Call, Tensor
from suites.tensorflow import unstable

REALS = ("float16", "bfloat16", "float32", "float64")
NUMBERS = (*INTEGERS, *REALS)
TYPES = ("bool", *NUMBERS)
WIDE = ("int32", "int64", "float32", "float64")

# In epsilons of the result's type.
POWER_ERRORS = {"float16": 1, "bfloat16": 1, "float32": 2, "float64": 512}
SIGMOID_ERRORS = {"float16": 2, "bfloat16": 2, "float32": 8, "float64": 4}

Row = tuple[Operator, Sequence[str]]


def _rows(names: str, values: operands.Operands, dtypes: Sequence[str], **fields: Any) -> list[Row]:
    return [(Operator(f"tensorflow.{name}", values, **fields), dtypes) for name in names.split()]


def _relative(errors: dict[str, int]) -> Callable[[Call, str], Tolerance | None]:
    return lambda _, result: within(result, errors.get(result, 0))


def _without_zero_divisors(pair: Sequence[Tensor]) -> Sequence[Tensor]:
    x, y = pair
    if y.weak and not is_float(y.dtype) and x.dtype in INTEGERS:  # It wraps to the tensor's type.
        return x, y if y.array.astype(x.dtype) else Tensor.scalar(1)
    return without_traps(x, y, overflow=False)


def _without_negative_exponents(pair: Sequence[Tensor]) -> Sequence[Tensor]:
    x, y = pair
    if is_float(y.dtype):
        return pair
    return x, replace(y, array=np.where(y.array < 0, ~y.array, y.array))


ROWS = [
    *_rows("Div FloorDiv TruncateDiv FloorMod", DIVISION, NUMBERS, arrange=_without_zero_divisors),
    *_rows("Mod TruncateMod", DIVISION, WIDE, arrange=_without_zero_divisors),
    *_rows("RealDiv DivNoNan", DIVISION, REALS),
    *_rows("AddV2 Sub Mul", ARITHMETIC, NUMBERS),
    *_rows(
        "Pow",
        POWER,
        (*SIGNED, *REALS),
        arrange=_without_negative_exponents,
        undefined=unstable.power,
        tolerance=_relative(POWER_ERRORS),
    ),
    *_rows("Maximum", ORDER, NUMBERS, undefined=unstable.maximum),
    *_rows("Minimum", ORDER, NUMBERS, undefined=unstable.minimum),
    *_rows("Round", UNARY, ("float16", "bfloat16", *WIDE)),
    *_rows("Rint", UNARY, ("float32", "float64")),
    *_rows("Floor Ceil", UNARY, REALS),
    *_rows("Sign", UNARY, (*SIGNED, *REALS), undefined=unstable.sign),
    *_rows("Abs Neg", UNARY, (*SIGNED, *REALS)),
    *_rows("LeftShift RightShift", SHIFT, INTEGERS),
    *_rows("Equal NotEqual", ORDER, TYPES),
    *_rows("Less LessEqual Greater GreaterEqual", ORDER, NUMBERS),
    *_rows("LogicalAnd LogicalOr", ORDER, ["bool"]),
    *_rows("LogicalNot", UNARY, ["bool"]),
    *_rows("SelectV2", ORDER, TYPES, arrange=with_condition),
    *_rows("ClipByValue", BOUNDED, (*SIGNED, "uint8", "uint16", *REALS), undefined=unstable.clip),
    *_rows("Relu Relu6", ACTIVATION, NUMBERS, undefined=unstable.relu),
    *_rows("LeakyRelu", ACTIVATION, REALS),
    # It subtracts 1 from an exponential, so its error is absolute.
    *_rows("Elu", ACTIVATION, REALS, tolerance=lambda _, result: within(result, 0, 1)),
    *_rows("Sigmoid", ACTIVATION, REALS, tolerance=_relative(SIGMOID_ERRORS)),
]
OPERATORS = {op.name.partition(".")[2]: op for op, _ in ROWS}

INTEGER_DIVISIONS = ("Div", "FloorDiv", "TruncateDiv", "FloorMod", "Mod", "TruncateMod")


def as_given(name: str) -> Operator:
    """The operator without its arrangement of operands, which would keep refusals out."""
    return replace(OPERATORS[name], arrange=list)


def leaky_relu(alpha: float) -> Operator:
    return replace(OPERATORS["LeakyRelu"], attrs={"alpha": alpha})


def cast(target: str, truncate: bool = False) -> Operator:
    attrs = {"DstT": target, **({"Truncate": True} if truncate else {})}
    return Operator("tensorflow.Cast", UNARY, attrs, undefined=unstable.cast)
