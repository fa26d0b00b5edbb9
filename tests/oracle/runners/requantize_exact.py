"""The requantization schemes, derived in rational arithmetic."""

from __future__ import annotations

import math
from fractions import Fraction

HALF = Fraction(1, 2)


def ties_up(value: Fraction) -> int:
    return math.floor(value + HALF)


def ties_away(value: Fraction) -> int:
    return ties_up(value) if value >= 0 else -ties_up(-value)


def to_float32(value: Fraction) -> Fraction:
    """Rounds to 24 bits, ties to even. The suite keeps clear of float32's subnormals and overflow."""
    step = Fraction(2) ** (math.frexp(value)[1] - 24)
    return round(value / step) * step


def q31(input_scale: float, weight_scale: float, output_scale: float) -> tuple[int, int]:
    """The float64 multiplier as significand * 2 ** (exponent - 31), with a significand of 31 bits."""
    fraction, exponent = math.frexp(input_scale * weight_scale / output_scale)
    significand = ties_away(Fraction(fraction) * 2**31)
    if significand == 2**31:
        significand, exponent = 2**30, exponent + 1
    return (significand, exponent) if exponent >= -31 else (0, 0)


def double_rounding(accumulator: int, *scales: float) -> int:
    significand, exponent = q31(*scales)
    high_half = ties_up(Fraction(accumulator * significand * 2 ** max(exponent, 0), 2**31))
    return ties_away(Fraction(high_half, 2 ** max(-exponent, 0)))


def single_rounding(accumulator: int, *scales: float) -> int:
    significand, exponent = q31(*scales)
    if exponent > 30:
        significand, exponent = 2**31 - 1, 30
    return ties_up(Fraction(accumulator * significand, 2 ** (31 - exponent)))


def float32(accumulator: int, *scales: float) -> int:
    input_scale, weight_scale, output_scale = map(Fraction, scales)
    multiplier = to_float32(to_float32(input_scale * weight_scale) / output_scale)
    return round(to_float32(to_float32(Fraction(accumulator)) * multiplier))


SCHEMES = {scheme.__name__: scheme for scheme in (double_rounding, single_rounding, float32)}
