"""The table of NumPy's elementwise operators, other than its divisions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from generators.casts import fits
from generators.dtypes import SIGNED, is_float, rounded
from generators.elementwise import Operator, with_condition, within
from generators.operands import ARITHMETIC, BOUNDED, ORDER, POWER, SHIFT, UNARY, Operands
from runners.protocol import Call, Tensor

NOWHERE = np.array(False)


def _promoted(tensors: Sequence[Tensor]) -> list[NDArray[Any]] | None:
    """The operands in their common type, if that is float32 or float64: only those have several loops."""
    dtype = np.result_type(*(tensor.array.item() if tensor.weak else tensor.array for tensor in tensors)).name
    return (
        [rounded(tensor.array, dtype).array for tensor in tensors]
        if dtype in ("float32", "float64")
        else None
    )


def _loop_is_in_doubt(call: Call, parameters: Sequence[Tensor]) -> bool:
    """Some loops have a variant for constant parameters; partial broadcasting picks by the buffer's size."""
    shape = np.broadcast_shapes(*(tensor.shape for tensor in call.tensors))
    size = math.prod(shape)
    constant = all(not tensor.shape or tensor.array.size == 1 < size for tensor in parameters)
    varying = any(tensor.shape and tensor.array.size == size for tensor in parameters)
    return not constant and not (varying and (size > 1 or len(shape) == 1))


def _opposite_zeros(x: NDArray[Any], y: NDArray[Any]) -> Mask:
    return np.asarray((x == 0) & (y == 0) & (np.signbit(x) != np.signbit(y)))


def _zeros_of_fmax(call: Call) -> Mask:
    operands = _promoted(call.tensors)
    return _opposite_zeros(*operands) if operands else NOWHERE


def _roots_of_power(call: Call) -> Mask:
    operands = _promoted(call.tensors)
    if not operands or not _loop_is_in_doubt(call, call.tensors[1:]):
        return NOWHERE
    x, y = operands
    return np.asarray((y == 0.5) & np.signbit(x) & ((x == 0) | np.isinf(x)))


def _zeros_of_clip(call: Call) -> Mask:
    # A Python scalar is not weak as the first operand.
    operands = _promoted([replace(call.tensors[0], weak=False), *call.tensors[1:]])
    if not operands or len(operands) < 3 or not _loop_is_in_doubt(call, call.tensors[1:]):
        return NOWHERE
    x, low, high = operands
    floored = np.where(x < low, low, x)
    ties_keep_x = np.where(floored > high, high, floored)
    floored = np.where(x <= low, low, x)
    ties_take_bound = np.where(floored >= high, high, floored)
    return np.asarray(_opposite_zeros(ties_keep_x, ties_take_bound) & ~np.isnan(low) & ~np.isnan(high))


def _out_of_range(call: Call) -> Mask:
    (x,), target = call.tensors, call.attrs["dtype"]
    if not is_float(x.dtype) or is_float(target) or target == "bool":
        return NOWHERE
    with np.errstate(invalid="ignore"):
        return ~fits(np.trunc(x.array.astype(float)), target)


def _without_negative_powers(operands: Sequence[Tensor]) -> list[Tensor]:
    """One negative integer exponent would have the whole call refused."""
    x, y = operands
    if is_float(x.dtype) or y.dtype not in SIGNED:
        return [x, y]
    return [x, replace(y, array=np.where(y.array < 0, ~y.array, y.array))]


def _operators(names: str, operands: Operands, **options: Any) -> list[Operator]:
    return [Operator(f"numpy.{name}", operands, **options) for name in names.split()]


def astype(dtype: str) -> Operator:
    return Operator("numpy.astype", UNARY, {"dtype": dtype}, undefined=_out_of_range)


ARITHMETICS = _operators("add subtract multiply", ARITHMETIC)
EXTREMES = _operators("maximum minimum", ORDER) + _operators("fmax fmin", ORDER, undefined=_zeros_of_fmax)
UNARIES = _operators("round rint floor ceil trunc sign absolute negative logical_not", UNARY)
SHIFTS = _operators("left_shift right_shift", SHIFT)
COMPARISONS = _operators("equal not_equal less less_equal greater greater_equal", ORDER)
LOGICALS = _operators("logical_and logical_or logical_xor", ORDER)

ANY_POWER = Operator(
    "numpy.power", POWER, undefined=_roots_of_power, tolerance=lambda _, result: within(result, 2)
)
SAFE_POWER = replace(ANY_POWER, arrange=_without_negative_powers)
WHERE = Operator("numpy.where", ORDER, arrange=with_condition)
ANY_WHERE = Operator("numpy.where", BOUNDED)  # Its condition is of any type and shape.
CLIP = Operator("numpy.clip", BOUNDED, undefined=_zeros_of_clip)
CLIP_BELOW = Operator("numpy.clip", ORDER, arrange=lambda operands: [*operands, None])
CLIP_ABOVE = Operator("numpy.clip", ORDER, arrange=lambda operands: [operands[0], None, operands[1]])
CLIP_NOTHING = Operator("numpy.clip", UNARY, arrange=lambda operands: [*operands, None, None])

PROMOTING = [*ARITHMETICS, SAFE_POWER, *EXTREMES, *SHIFTS, WHERE]
TABLE = [*PROMOTING, *UNARIES, *COMPARISONS, *LOGICALS, CLIP]
VARIANTS = [ANY_WHERE, CLIP_BELOW, CLIP_ABOVE, CLIP_NOTHING]
ALIASES = [*_operators("divide mod", ARITHMETIC), *_operators("abs", UNARY)]
BY_NAME = {op.name.removeprefix("numpy."): op for op in TABLE}
