"""The elements on which Eigen's vector code and its scalar tail disagree, or which C++ leaves undefined."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from generators.casts import fits
from generators.dtypes import INTEGERS, is_float, rounded
from runners.protocol import Call

Array = NDArray[Any]

# The kernels run with subnormals flushed, but float16's are normal in the float32 that computes them.
FLUSHED = ("bfloat16", "float32", "float64")


def _on_flushed_types(rule: Callable[..., Mask]) -> Callable[[Call], Mask]:
    """`rule` takes the type's name and the operands, with Python scalars converted to that type."""

    def mask(call: Call) -> Mask:
        dtype = next(tensor.dtype for tensor in call.tensors if not tensor.weak)
        if dtype not in FLUSHED:
            return np.zeros((), bool)
        return rule(dtype, *(rounded(tensor.array, dtype).array for tensor in call.tensors))

    return mask


def _subnormal(x: Array) -> Mask:
    return np.asarray((x != 0) & (np.abs(x) < np.finfo(x.dtype).tiny))


def _flushed(x: Array) -> Array:
    return np.where(_subnormal(x), 0, x)


def _extremum(second_wins: Callable[[Array, Array], Mask]) -> Callable[[Call], Mask]:
    def rule(dtype: str, x: Array, y: Array) -> Mask:
        if dtype == "bfloat16":
            return _subnormal(np.where(np.isnan(y) | second_wins(_flushed(x), _flushed(y)), y, x))
        return np.asarray((_flushed(x) == 0) & (_flushed(y) == 0) & (np.signbit(x) != np.signbit(y)))

    return _on_flushed_types(rule)


maximum = _extremum(np.less)
minimum = _extremum(np.greater)


@_on_flushed_types
def sign(_dtype: str, x: Array) -> Mask:
    return _subnormal(x)


@_on_flushed_types
def power(_dtype: str, x: Array, y: Array) -> Mask:
    # The vector code takes a huge exponent for infinite, which is too early for the base just below 1.
    limits = np.finfo(x.dtype)
    huge = limits.maxexp / limits.eps
    too_early = (np.abs(x) == 1 - limits.epsneg) & (np.abs(y) > huge / 2) & (np.abs(y) < huge * 2)
    return np.asarray(_subnormal(x) | _subnormal(y) | too_early)


@_on_flushed_types
def relu(dtype: str, x: Array) -> Mask:
    return np.asarray(_subnormal(x) | ((dtype != "bfloat16") & (x == 0) & np.signbit(x)))


@_on_flushed_types
def clip(dtype: str, x: Array, low: Array, high: Array) -> Mask:
    capped = np.where(_flushed(high) < _flushed(x), high, x)
    return (dtype == "bfloat16") & _subnormal(np.where(_flushed(capped) < _flushed(low), low, capped))


def cast(call: Call) -> Mask:
    x, target = call.tensors[0], call.attrs["DstT"]
    if not is_float(x.dtype) or target not in INTEGERS:
        return np.zeros((), bool)
    with np.errstate(invalid="ignore"):
        return ~fits(np.trunc(x.array.astype(float)), target)
