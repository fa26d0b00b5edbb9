"""The table of PyTorch's elementwise operators other than div."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from driver.suite import Case, Tolerance
from generators.division import without_traps
from generators.dtypes import FLOATS, SIGNED, is_float, rounded, short_name
from generators.elementwise import Operator, with_condition, within
from generators.operands import ACTIVATION, ARITHMETIC, BOUNDED, DIVISION, ORDER, POWER, SHIFT, SLOPED, UNARY
from generators.shapes import shape_name
from generators.values import reshaped
from runners.protocol import Call, Tensor
from suites import _torch_unstable as unstable
from suites._torch_unstable import HALVES

INTEGERS = ("uint8", *SIGNED)
WIDE_UNSIGNED = ("uint16", "uint32", "uint64")
REALS = (*FLOATS, "bfloat16")
NUMBERS = (*INTEGERS, *REALS)
COMMON = ("bool", *NUMBERS)
TYPES = (*COMMON, *WIDE_UNSIGNED)
CAST_TYPES = (*TYPES, "float8_e4m3fn", "float8_e5m2")


@dataclass(frozen=True)
class Function(Operator):
    accepts: Sequence[str] = NUMBERS
    # With 16-bit floats a second operand of one element selects another formula.
    single_y_differs: bool = False

    def case(self, label: str, *operands: Tensor) -> Case:
        made = super().case(label, *operands)
        if self.single_y_differs and unstable.float_type(made.call) in HALVES:
            made = replace(made, expanded=None)  # So no element can be rerun alone.
        return replace(made, id=made.id.removeprefix("nn.functional."))

    def having(self, **attrs: Any) -> "Function":
        return replace(self, attrs=attrs)

    def as_given(self) -> "Function":
        return replace(self, arrange=list)


def describe(*tensors: Tensor) -> str:
    kinds = ("weak" if tensor.weak else shape_name(tensor.shape) for tensor in tensors)
    return "-".join(f"{short_name(t.dtype)}_{kind}" for t, kind in zip(tensors, kinds, strict=True))


def with_odd_integers(tensor: Tensor) -> Tensor:
    """An odd integer is neither zero nor the lowest value, in whichever type it is wrapped to."""
    if is_float(tensor.dtype):
        return tensor
    return Tensor(tensor.dtype, np.asarray(tensor.array | np.ones_like(tensor.array)), tensor.weak)


def _divisible(*, overflow_traps: bool) -> Callable[[Sequence[Tensor]], Sequence[Tensor]]:
    def arrange(operands: Sequence[Tensor]) -> Sequence[Tensor]:
        x, y = operands
        if x.dtype == y.dtype:
            return without_traps(x, y, overflow=overflow_traps)
        return with_odd_integers(x), with_odd_integers(y)

    return arrange


def _plain_exponent(operands: Sequence[Tensor]) -> Sequence[Tensor]:
    """Keeps out a Python exponent that is whole only in float32, and one that lets a bool through."""
    x, y = operands
    if not y.weak:
        return operands
    narrow = rounded(y.array, "float32").array
    turns_whole = narrow.item() != y.array.item() and narrow == np.floor(narrow)
    return (x, Tensor.scalar(2.5)) if turns_whole or x.dtype == y.dtype == "bool" else operands


def _power_tolerance(call: Call, result: str) -> Tolerance | None:
    """Some Python exponents become products. Only the vector loop rounds the others to float32."""
    if call.tensors[1].weak:
        return within(result, 64 if result == "float32" else 4)
    return within(result, 2)


def _exponential_tolerance(_call: Call, result: str) -> Tolerance | None:
    return within(result, 1 if result in HALVES else 2)


def _as_channels(operands: Sequence[Tensor]) -> Sequence[Tensor]:
    x, slopes = operands
    return [reshaped(x, (1, -1)) if len(x.shape) == 1 and x.shape == slopes.shape else x, slopes]


def _functions(names: str, *arguments: Any, **keywords: Any) -> Mapping[str, Function]:
    return {
        name.rpartition(".")[2]: Function(f"torch.{name}", *arguments, **keywords) for name in names.split()
    }


_SAFE = _divisible(overflow_traps=False)

# Those whose operands are broadcast and promoted.
PROMOTING = {
    **_functions("true_divide", DIVISION, accepts=TYPES, single_y_differs=True),
    **_functions("floor_divide", DIVISION, arrange=_SAFE, single_y_differs=True),
    **_functions("remainder fmod", DIVISION, arrange=_SAFE, undefined=unstable.huge_quotient),
    **_functions("add", ARITHMETIC, accepts=COMMON, undefined=unstable.fusing_shows),
    **_functions("sub", ARITHMETIC, undefined=unstable.fusing_shows),
    **_functions("mul", ARITHMETIC, accepts=TYPES, single_y_differs=True),
    **_functions("pow", POWER, arrange=_plain_exponent, tolerance=_power_tolerance),
    **_functions("maximum minimum", ORDER, accepts=COMMON, undefined=unstable.tied_zeros),
    **_functions("fmax fmin", ORDER, accepts=COMMON, undefined=unstable.tied_float16_zeros),
    **_functions("bitwise_left_shift bitwise_right_shift", SHIFT, accepts=INTEGERS),
    **_functions("eq ne", ORDER, accepts=TYPES),
    **_functions("lt le gt ge logical_and logical_or logical_xor", ORDER, accepts=COMMON),
    **_functions("where", ORDER, accepts=COMMON, arrange=with_condition),
    **_functions("clamp", BOUNDED, undefined=unstable.clamped_zeros),
}

FUNCTIONS = {
    **PROMOTING,
    **_functions("round floor ceil trunc", UNARY, accepts=(*NUMBERS, *WIDE_UNSIGNED)),
    **_functions("sign logical_not", UNARY, accepts=COMMON),
    **_functions("abs neg", UNARY),
    **_functions("relu nn.functional.relu6 nn.functional.hardtanh", ACTIVATION),
    **_functions("sigmoid", ACTIVATION, accepts=TYPES, tolerance=_exponential_tolerance),
    **_functions("nn.functional.leaky_relu", ACTIVATION, accepts=REALS),
    **_functions("nn.functional.elu", ACTIVATION, accepts=REALS, tolerance=_exponential_tolerance),
    **_functions("nn.functional.prelu", SLOPED, accepts=REALS, arrange=_as_channels),
}

CAST = Function("torch.Tensor.to", UNARY, undefined=unstable.out_of_range)

# Each takes the value and one bound.
CLAMP_BELOW = replace(FUNCTIONS["clamp"], operands=ORDER, arrange=lambda pair: [*pair, None])
CLAMP_ABOVE = replace(CLAMP_BELOW, arrange=lambda pair: [pair[0], None, pair[1]])

_OLD_FLOOR_DIVIDE = Function("torch.floor_divide", DIVISION, arrange=_divisible(overflow_traps=True))
OLD_FLOOR_DIVIDES = {
    "1.12.1": _OLD_FLOOR_DIVIDE,
    "1.13.1": replace(_OLD_FLOOR_DIVIDE, undefined=unstable.huge_quotient),
}


def prelu_case(label: str, x: Tensor, slopes: Tensor) -> Case:
    """Its slopes do not line up as they do in NumPy."""
    return Case(f"prelu-{label}", Call(FUNCTIONS["prelu"].name, [x, slopes]))
