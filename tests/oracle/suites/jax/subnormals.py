"""The subnormal operands on which JAX has no stable answer.

Kernels run with subnormals read as zero, but a test or a copy that works on the bits still sees them. Which
of the two LLVM emits can change with the shapes, and the C library mixes both.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from generators.dtypes import float_limits, is_float, rounded
from runners.protocol import Call, Tensor

NOWHERE = np.array(False)


def _float_type(call: Call) -> str:
    """The promoted type, provided that it is a float."""
    floats = {tensor.dtype for tensor in call.tensors if is_float(tensor.dtype) and not tensor.weak}
    if not floats or "float64" in floats:
        return "float64"
    return floats.pop() if len(floats) == 1 else "float32"


def _is_tiny(values: NDArray[Any], dtype: str) -> Mask:
    return np.asarray(np.abs(values) < float(float_limits(dtype).tiny))


def _subnormal(tensor: Tensor, dtype: str) -> Mask:
    """After conversion to `dtype`, which flushes unless it only copies bits. float16 is never flushed."""
    if dtype == "float16" or (tensor.dtype != dtype and (tensor.dtype, dtype) != ("bfloat16", "float32")):
        return NOWHERE
    return np.asarray(_is_tiny(tensor.array, dtype) & (tensor.array != 0))


def _result_shape(call: Call) -> tuple[int, ...]:
    return np.broadcast_shapes(*(tensor.shape for tensor in call.tensors))


def of_power(call: Call) -> Mask:
    """The C library misreads a subnormal base. A 0-d integer exponent multiplies instead."""
    x, y = call.tensors
    is_index = not y.shape and not is_float(y.dtype) and (y.weak or y.dtype != "bool")
    return NOWHERE if is_index and call.name == "numpy.power" else _subnormal(x, _float_type(call))


def of_floor_divide(call: Call) -> Mask:
    x, y = call.tensors
    dtype = _float_type(call)
    alone = x.shape and x.array.size == 1 and not y.shape
    return _subnormal(y, dtype) if alone and dtype != "bfloat16" else NOWHERE


def of_fmax(call: Call) -> Mask:
    """Once the test of y for NaN is out of the loop, the selection may become an instruction that flushes."""
    x, y = call.tensors
    if is_float(y.dtype) and y.array.size >= math.prod(_result_shape(call)):
        return NOWHERE
    dtype = _float_type(call)
    a, b = (rounded(tensor.array, dtype).array for tensor in (x, y))
    a, b = (np.where(_is_tiny(values, dtype), 0, values) for values in (a, b))
    takes_x = (a > b if call.name == "numpy.fmax" else a < b) | np.isnan(b)
    return np.where(takes_x, _subnormal(x, dtype), _subnormal(y, dtype))
