"""The elements that are undefined in C++, or that differ between a vector loop's body and its tail."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from generators.casts import fits
from generators.dtypes import is_float
from runners.protocol import Call, Tensor
from suites.paddle.elementwise.table import POWERS
from suites.paddle.release import WIDE_FLOATS, WIDE_INTEGERS, Release


def unspecified(release: Release, call: Call) -> list[Mask]:
    """For operands that are 0-d or of one size, and for any bounds of clip."""
    x, y = call.tensors[0], call.tensors[-1]
    mask = None
    with np.errstate(all="ignore"):
        flushes = release.flushes_subnormals and x.dtype in WIDE_FLOATS and not x.weak
        if call.name in POWERS:
            mask = _scalar_power(release, x, y) if y.weak else _power(release, x, y)
            if flushes and call.name == "pow":
                # libm reads a subnormal's bits, but its arithmetic sees a zero.
                subnormal = _is_subnormal(x.array) | _is_subnormal(_exponent(x, y))
                mask = subnormal if mask is None else subnormal | mask
        elif call.name in ("fmax", "fmin") and x.dtype == y.dtype and x.dtype in WIDE_INTEGERS:
            chosen = getattr(np, call.name)(x.array, y.array)
            mask = _beyond(chosen.astype(x.dtype.replace("int", "float")), x.dtype)
        elif call.name == "trunc" and x.dtype == "int64":
            mask = _beyond(x.array, x.dtype)
        elif call.name == "cast" and is_float(x.dtype) and "int" in call.attrs["dtype"]:
            mask = _beyond(x.array, call.attrs["dtype"])
        elif flushes and call.name == "clip":
            mask = _clips_to_subnormal(x.array, call.inputs[1:])
        elif flushes and x.dtype == y.dtype:
            mask = _selects_subnormal(call.name, x.array, y.array)
    return [] if mask is None else [mask]


def _beyond(values: NDArray[Any], dtype: str) -> Mask:
    return ~fits(np.trunc(values.astype(float)), dtype)


def _is_subnormal(values: NDArray[Any]) -> Mask:
    return np.asarray((values != 0) & (np.abs(values) < np.finfo(values.dtype).tiny))


def _flushed(values: NDArray[Any]) -> NDArray[Any]:
    return np.where(_is_subnormal(values), 0, values)


def _clips_to_subnormal(x: NDArray[Any], bounds: Sequence[Tensor | None]) -> Mask:
    """The tail flushes the value that it selects, and the vector body copies it."""
    low, high = (
        np.array(bound.array.item() if bound else default, np.float32)
        for bound, default in zip(bounds, (-np.inf, np.inf), strict=True)
    )
    chosen = np.where(_flushed(x) > _flushed(high), high, x)
    return _is_subnormal(np.where(_flushed(x) < _flushed(low), low, chosen))


def _selects_subnormal(name: str, x: NDArray[Any], y: NDArray[Any]) -> Mask | None:
    """The vector body flushes the operand that it selects, and the tail copies it."""
    if name == "nn.functional.leaky_relu":
        return _is_subnormal(x)
    if name not in ("maximum", "minimum"):
        return None
    first, second = (y, x) if y.ndim > x.ndim else (x, y)
    a, b = _flushed(first), _flushed(second)
    return _is_subnormal(np.where(a > b if name == "maximum" else a < b, first, second))


def _exponent(x: Tensor, y: Tensor) -> NDArray[Any]:
    """In the base's float type. A Python scalar is a float32 first, and widening flushes it."""
    if not y.weak:
        return y.array.astype(x.dtype)
    narrow = y.array.astype(np.float32)
    return narrow if x.dtype == "float32" else _flushed(narrow)


def _is_near_tie(base: NDArray[Any], exponent: NDArray[Any]) -> Mask:
    """Whether an integer power is so nearly halfway between two doubles that C libraries disagree."""
    exact = np.abs(base.astype(float).astype(np.longdouble) ** exponent)
    nearest = exact.astype(float)
    return np.asarray((exact > 2**53) & (np.abs(exact - nearest) > 7 / 16 * np.spacing(nearest)))


def _power(release: Release, x: Tensor, y: Tensor) -> Mask | None:
    if is_float(x.dtype) or is_float(y.dtype):
        return None
    # A 0-d integer takes the type of an integer tensor.
    ranked = [each.dtype for each in (x, y) if each.shape and each.dtype != "bool"]
    dtype = ranked[0] if ranked else np.promote_types(x.dtype, y.dtype).name
    base, exponent = x.array.astype(dtype), y.array.astype(dtype)
    if release.number < (2, 5) and exponent.ndim > base.ndim:
        base, exponent = exponent, base
    mask = _beyond(np.float_power(base, exponent), dtype) | _is_near_tie(base, exponent)
    return mask & (base != 0) if release.number >= (3, 1) else mask


def _scalar_power(release: Release, x: Tensor, y: Tensor) -> Mask | None:
    """Eigen's vector power drops the sign of -0 and of minus infinity."""
    if x.dtype not in WIDE_FLOATS or release.number < (2, 1):
        return None
    exponent = y.array.astype(np.float32)
    is_odd = (exponent % 2 == 1) & (exponent != 1)
    return np.asarray(is_odd & np.signbit(x.array) & ((x.array == 0) | np.isinf(x.array)))
