"""Cast, the requantizations and DequantInt, in every mode that the interpreter has."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import float_limits, rounded, short_name
from generators.values import concatenated, edge_values, random_values
from runners.protocol import Tensor
from suites.tpu_mlir.drawing import BACKENDS, BYTES, REALS, Drawing, case

FLOAT_ROUNDINGS = ("HalfAwayFromZero", "HalfUp", "HalfDown", "HalfToEven", "TowardsZero", "Up", "Down")
ROUNDINGS = (*FLOAT_ROUNDINGS, "HalfToOdd", "HalfTowardsZero")
NARROW = (*BYTES, "int16", "uint16")

# Quarters, once shifted by 2.
RAMP = [-10, -7, -6, -5, -2, 2, 5, 6, 7, 10]


def near_ties(draw: Drawing, dtype: str) -> Tensor:
    """Floats around the ties of a narrower type, those beside its least and largest among them."""
    limits = float_limits(dtype)
    ends = np.array([limits.tiny, limits.max, limits.smallest_subnormal, 1], np.float32)
    below = np.append(ends, draw.reals(dtype, (400 if draw.is_live else 2,)).array.astype(np.float32))
    half = 1 << (22 - limits.nmant)
    steps = [-half - 1, -half, half, half + 1] + [-2 * half, 1 - half, half - 1] * draw.is_live
    bits = below[np.isfinite(below) & (below != 0)].view(np.int32)[:, None] + np.array(steps, np.int32)
    return Tensor.of(np.nan_to_num(bits.view(np.float32), posinf=np.inf, neginf=-np.inf).ravel())


def cast_cases(draw: Drawing) -> Iterator[Case]:
    attrs: dict[str, Any]
    for backend in BACKENDS:
        for half in REALS[1:]:
            x = concatenated(
                near_ties(draw, half), rounded([np.inf, -np.inf, np.nan, -0.0, -1e-39], "float32")
            )
            yield case("tpu.Cast", backend, f"to-{short_name(half)}", [x], {"output_dtype": half})
            yield case(
                "tpu.Cast", backend, "to-f32", [draw.reals(half, draw.shape())], {"output_dtype": "float32"}
            )
        for real, integer in product(REALS, NARROW if draw.is_live else BYTES):
            asymmetric = draw.rng.random() < 0.5
            attrs = draw.output(integer, asymmetric) | {"round_mode": draw.pick(FLOAT_ROUNDINGS)}
            x = draw.moderate(real, draw.shape(), 64 * attrs["output_scale"])
            yield case("tpu.Cast", backend, f"to-{short_name(integer)}", [x], attrs)
            if (backend, real) != ("cv18xx", "float16"):
                x = draw.quantized(integer, draw.shape(), asymmetric)
                yield case("tpu.Cast", backend, f"to-{short_name(real)}", [x], {"output_dtype": real})
        attrs = {"output_dtype": "int8", "output_scale": 2}
        yield case("tpu.Cast", backend, "edges", [edge_values("float32")], attrs)
        for rounding in FLOAT_ROUNDINGS if draw.is_live or backend == "bm1684x" else ["Up"]:
            x = (
                draw.moderate("float32", draw.shape(), 64)
                if draw.is_live
                else rounded(np.divide(RAMP, 4), "float32")
            )
            attrs = {"output_dtype": draw.pick(NARROW) if draw.is_live else "int8", "round_mode": rounding}
            yield case("tpu.Cast", backend, f"unscaled-{rounding}", [x], attrs)
        x = random_values(draw.rng, draw.pick(BYTES), draw.shape())
        yield case("tpu.Cast", backend, "unscaled", [x], {"output_dtype": draw.pick(REALS[::2])})
        attrs = draw.output("int8")
        attrs |= {"cpu_op_name": "quant", "scale": float(np.float32(1 / attrs["output_scale"]))}
        x = draw.moderate("float32", draw.shape(), 64 * attrs["output_scale"])
        yield case("tpu.GenericCpu", backend, "", [x], attrs)


def roundings_of(draw: Drawing, backend: str, in_float: bool) -> list[str]:
    modes = FLOAT_ROUNDINGS if in_float else ROUNDINGS
    return list(modes) if draw.is_live or backend == "bm1684x" else ["HalfUp", "Down"]


def ramp(dtype: str = "int32") -> Tensor:
    return rounded([RAMP], dtype)


def requant_int_cases(draw: Drawing, backend: str) -> Iterator[Case]:
    for mode in ("MultiplierShift", "TFLite", "TFLite_LShift"):
        plain = mode == "MultiplierShift"
        roundings = roundings_of(draw, backend, plain and backend == "cv18xx")
        quarter = {"multiplier": 1, "rshift": 2} if plain else {"multiplier": 2**30, "rshift": 1}
        for rounding in roundings if mode != "TFLite_LShift" else []:
            attrs = quarter | {
                "quant_mode": mode,
                "round_mode": rounding,
                "output_dtype": "int8",
                "output_scale": 1,
            }
            yield case("tpu.RequantInt", backend, f"{mode}-{rounding}", [ramp()], attrs)
        for number in range(8 if draw.is_live else 2):
            multiplier = (
                draw.integer(1, 2 ** draw.pick([7, 31]) - 1) if plain else draw.integer(2**30, 2**31 - 1)
            )
            shift = multiplier.bit_length() * plain + draw.integer(-3, 24)
            shift = int(np.clip(shift, 0, 30)) if plain and backend == "cv18xx" else shift
            x = random_values(draw.rng, "int32", draw.shape(2))
            if plain and number % 2:
                x = draw.quantized(draw.pick(NARROW), x.shape, True)
            attrs = {
                "multiplier": multiplier,
                "rshift": shift,
                "quant_mode": mode,
                "round_mode": draw.pick(roundings),
            }
            yield case(
                "tpu.RequantInt",
                backend,
                f"{mode}-{number}",
                [x],
                attrs | draw.output(draw.pick(NARROW), True),
            )


def requant_fp_cases(draw: Drawing, backend: str) -> Iterator[Case]:
    for mode, rounding in product(("MultiplierShift", "TFLite", "TFLite_LShift"), FLOAT_ROUNDINGS):
        if draw.is_live or (backend == "bm1684x" and mode == "MultiplierShift") or rounding == "HalfToEven":
            x = draw.pick(
                [random_values(draw.rng, "int32", draw.shape()), draw.quantized("int8", draw.shape(), True)]
            )
            attrs: dict[str, Any] = {
                "scale": draw.scale() * draw.pick([1, 8]),
                "offset": draw.integer(-40, 40) / 4,
            }
            attrs |= {"quant_mode": mode, "round_mode": rounding} | draw.output(draw.pick(NARROW), True)
            yield case("tpu.RequantFp", backend, f"{mode}-{rounding}", [x], attrs)


def dequant_int_cases(draw: Drawing, backend: str) -> Iterator[Case]:
    for mode in ("Normal", "TFLite"):
        roundings = roundings_of(draw, backend, mode == "Normal" and backend == "cv18xx")
        for rounding in roundings if draw.is_live else roundings[:4]:
            x = draw.quantized(draw.pick(NARROW if mode == "Normal" else BYTES), draw.shape(), True)
            attrs: dict[str, Any] = {"multiplier": draw.integer(1, 2**14), "shift": -draw.integer(0, 6)}
            if mode == "TFLite":
                attrs |= {"multiplier": draw.integer(2**30, 2**31 - 1), "lshift": draw.pick([0, 20])}
            attrs |= {"quant_mode": mode, "round_mode": rounding, "output_dtype": "int32"}
            yield case("tpu.DequantInt", backend, f"{mode}-{rounding}", [x], attrs)


def unwritten_cases() -> Iterator[Case]:
    attrs = {"multiplier": 1, "rshift": 2, "output_dtype": "int8", "output_scale": 1}
    flat = replace(ramp(), array=ramp().array[0])
    for label, x, mode in (
        ("1d", flat, "MultiplierShift"),
        ("QDM", ramp(), "QDM"),
        ("OnlyShift", ramp(), "OnlyShift"),
    ):
        yield case("tpu.RequantInt", None, label, [x], attrs | {"quant_mode": mode}, [np.ones(x.shape, bool)])


def cases(draw: Drawing) -> Iterator[Case]:
    yield from cast_cases(draw)
    for backend in BACKENDS:
        yield from requant_int_cases(draw, backend)
        yield from requant_fp_cases(draw, backend)
        yield from dequant_int_cases(draw, backend)
    yield from unwritten_cases()
