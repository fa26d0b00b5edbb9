"""Float8 values as bits. Paddle's own conversions are under test, so they cannot carry the values."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from runners.protocol import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The mantissa's width, the exponent's bias, and the values of the last codes.
FLOAT8_TYPES = {"float8_e4m3fn": (3, 7, [np.nan]), "float8_e5m2": (2, 15, [np.inf, np.nan, np.nan, np.nan])}


def _magnitudes(dtype: str) -> NDArray[np.float64]:
    """By code, and so in ascending order."""
    width, bias, last = FLOAT8_TYPES[dtype]
    exponent, mantissa = np.divmod(np.arange(128 - len(last)), 2**width)
    finite = np.ldexp(mantissa + (exponent > 0) * 2.0**width, np.maximum(exponent, 1) - bias - width)
    return np.append(finite, last)


def float8_bits(tensor: Tensor) -> NDArray[np.uint8]:
    codes = np.searchsorted(_magnitudes(tensor.dtype), np.abs(tensor.array))
    return np.array(codes + 128 * np.signbit(tensor.array), np.uint8)


def from_float8_bits(bits: NDArray[np.uint8], dtype: str) -> Tensor:
    magnitudes = _magnitudes(dtype)
    return Tensor.of(np.append(magnitudes, -magnitudes)[bits], dtype)
