"""The elements on which PyTorch's vector loops, its scalar loops and its instruction sets disagree."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.results import differing
from driver.suite import Mask
from generators.casts import fits
from generators.dtypes import is_float, rounded
from runners.protocol import Call, Tensor

HALVES = ("float16", "bfloat16")

Floats = NDArray[np.floating[Any]]


def float_type(call: Call) -> str | None:
    """The promoted type, if it is a float. Tensors with dimensions outrank 0-d ones, and those scalars."""
    floats = [tensor for tensor in call.tensors if is_float(tensor.dtype)]
    deciding = {t.dtype for t in floats if t.shape} or {t.dtype for t in floats if not t.weak}
    if len(deciding) == 1:
        return deciding.pop()
    if "float64" in deciding:
        return "float64"
    return "float32" if floats else None


def _converted(values: NDArray[Any], dtype: str) -> Floats:
    """Rounded as PyTorch does it, and held in the type that it computes in."""
    if dtype in HALVES:
        return rounded(rounded(values, "float32").array, dtype).array.astype(np.float32)
    return rounded(values, dtype).array


def _on_floats(call: Call, predicate: Callable[..., Mask]) -> Mask:
    dtype = float_type(call)
    if dtype is None:
        return np.array(False)
    with np.errstate(all="ignore"):
        return predicate(*(_converted(tensor.array, dtype) for tensor in call.tensors))


def _opposite_zeros(x: Floats, y: Floats) -> Mask:
    return np.asarray((x == 0) & (y == 0) & (np.signbit(x) != np.signbit(y)))


def huge_quotient(call: Call) -> Mask:
    """The vector fmod gives NaN for nearly all of these."""
    return _on_floats(call, lambda x, y: np.isfinite(x) & (y != 0) & np.isinf(x / y))


def tied_zeros(call: Call) -> Mask:
    """On a tie the scalar loop takes the first operand, and the vector loop the second."""
    return _on_floats(call, _opposite_zeros)


def tied_float16_zeros(call: Call) -> Mask:
    return tied_zeros(call) & (float_type(call) == "float16")


def clamped_zeros(call: Call) -> Mask:
    def differ(x: Floats, low: Floats, high: Floats) -> Mask:
        first, second = np.where(x < low, low, x), np.where(x > low, x, low)
        first, second = np.where(first > high, high, first), np.where(second < high, second, high)
        return _opposite_zeros(first, second) & ~np.isnan(x) & ~np.isnan(low) & ~np.isnan(high)

    if len(call.tensors) == 1 or any(tensor.weak for tensor in call.tensors):
        return np.array(False)
    if len(call.tensors) == 2:
        return tied_zeros(call)
    # A vector loop takes only one operand that stands still.
    return _on_floats(call, differ) & any(bound.array.size != 1 for bound in call.tensors[1:])


def _fused(alpha: float, y: float, x: float, *, to_odd: bool) -> float:
    """alpha * y + x, rounded once. Rounded to odd, it can be narrowed to float32 without harm."""
    if not math.isfinite(alpha) or not math.isfinite(y):
        return alpha * y + x
    if not math.isfinite(x):
        return x
    exact = Fraction(alpha) * Fraction(y) + Fraction(x)
    try:
        nearest = float(exact) if exact else alpha * y + x
    except OverflowError:
        return math.inf if exact > 0 else -math.inf
    if to_odd and nearest != exact and nearest / math.ulp(nearest) % 2 == 0:
        return math.nextafter(nearest, math.inf if exact > nearest else -math.inf)
    return nearest


def fusing_shows(call: Call) -> Mask:
    """Only some loops of add and sub round the product of alpha and y."""
    dtype = float_type(call)
    if dtype is None or "alpha" not in call.attrs:
        return np.array(False)
    alpha = _converted(np.array(call.attrs["alpha"]), dtype) * (-1 if call.name == "sub" else 1)

    def differ(x: Floats, y: Floats) -> Mask:
        fuse = np.vectorize(partial(_fused, to_odd=dtype != "float64"), otypes=[float])
        fused = _converted(fuse(float(alpha), y.astype(float), x.astype(float)), dtype)
        stepwise = _converted(x + _converted(alpha * y, dtype), dtype)
        return differing(Tensor.of(fused), Tensor.of(stepwise)).reshape(fused.shape)

    return _on_floats(call, differ)


def out_of_range(call: Call) -> Mask:
    x, target = call.tensors[0], call.attrs["dtype"]
    if not is_float(x.dtype) or is_float(target) or target == "bool":
        return np.array(False)
    with np.errstate(all="ignore"):
        return ~fits(np.trunc(x.array.astype(np.float64)), target)
