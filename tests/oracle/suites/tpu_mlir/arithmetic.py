"""Arithmetic and activations, in floats and in bytes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import rounded
from generators.elementwise import within
from generators.values import edge_values, random_values
from suites.tpu_mlir.drawing import BACKENDS, BYTES, REALS, Drawing, case

ARITHMETIC = ("Add", "Sub", "Mul", "Div")
RELUS: dict[str, dict[str, Any]] = {
    "plain": {},
    "relu": {"do_relu": True},
    "limit": {"do_relu": True, "relu_limit": 6.1},
}
TOP_ACTIVATIONS = {"Sigmoid": (2, 2**-30), "Tanh": (2, 0), "SiLU": (2, 2**-30)}
APPROXIMATE_MODES = ("SIGMOID", "TANH", "SILU")
EXACT_MODES = ("ABSVAL", "ROUND", "CEIL", "FLOOR")
TABLE = (1, 1, 1, 256)
SLOPE_RANGES: list[dict[str, Any]] = [
    {},
    {"min_range": -12, "max_range": 12},
    {"min_range": -3, "max_range": 7.1},
]

# The dialect, the backend and the type.
FLOAT_KINDS = [*product(["top"], BACKENDS, ["float32"]), *product(["tpu"], BACKENDS, REALS)]
DISTINCT_KINDS = [kind for kind in FLOAT_KINDS if kind[:2] != ("tpu", "cv18xx") or kind[2] == "bfloat16"]


def float_cases(draw: Drawing) -> Iterator[Case]:
    for dialect, backend, dtype in FLOAT_KINDS if draw.is_live else DISTINCT_KINDS:
        for op, (label, relu) in product(ARITHMETIC, RELUS.items()):
            if draw.is_live or dialect == "top" or label == "plain" or op == "Add":
                inputs = [draw.reals(dtype, shape) for shape in draw.shape_pair()]
                reverse = {"is_reverse": True} if op in ("Sub", "Div") and draw.rng.random() < 0.5 else {}
                yield case(f"{dialect}.{op}", backend, label, inputs, relu | reverse)
        for label, coeff in (("coeff-subtracts", [1, -1]), ("coeff-ignored", [2, 3])):
            inputs = [draw.moderate(dtype, (3,), 4) for _ in range(2)]
            yield case(f"{dialect}.Add", backend, label, inputs, {"coeff": coeff})
        edges = edge_values(dtype)
        yield case(f"{dialect}.Mul", backend, "edges", [edges, rounded([0.75], dtype)], {})
        yield case(f"{dialect}.Relu", backend, "edges", [edges], {})
        x = draw.reals(dtype, draw.shape())
        yield case(f"{dialect}.Relu", backend, "limit", [x], {"relu_limit": draw.pick([0, 0.5, 6])})
        if dialect == "top":
            for op, bound in TOP_ACTIVATIONS.items():
                for label, x in (("edges", edges), ("random", draw.moderate(dtype, draw.shape(), 40))):
                    yield case(f"top.{op}", backend, label, [x], {}, tolerance=within(dtype, *bound))
            continue
        constant = {"const_val": draw.rng.normal() * 2.0 ** draw.integer(-12, 12)}
        yield case("tpu.MulConst", backend, "", [x], constant)
        for label, relu in RELUS.items():
            yield case(
                "tpu.AddConst", backend, label, [draw.moderate(dtype, draw.shape(), 4)], constant | relu
            )
        yield case("tpu.Clip", backend, "", [x], {"min": draw.pick([0, -0.3]), "max": draw.pick([6, 0.7])})
        for mode in (*APPROXIMATE_MODES, *EXACT_MODES):
            if draw.is_live or dtype == "float32" or mode == "SILU":
                tolerance = within(dtype, 1) if mode in APPROXIMATE_MODES else None
                x = draw.moderate(dtype, draw.shape(), draw.pick([4, 64]))
                yield case("tpu.Active", backend, mode, [x], {"mode": mode}, tolerance=tolerance)


def fraction(draw: Drawing, op: str, backend: str, mode: str) -> dict[str, Any]:
    if op != "Mul":
        multipliers = [draw.integer(-30, 127), draw.pick([1, 64, draw.integer(1, 127)])]
        return {
            "multipliers": multipliers,
            "rshifts": [draw.integer(5, 8) for _ in range(1 + (backend == "bm1684x"))],
        }
    if mode in ("MultiplierShift", "OnlyShift"):
        multiplier = draw.pick([1, draw.integer(1, 127), draw.integer(1, 2**20)])
        return {
            "multiplier": multiplier,
            "rshift": multiplier.bit_length() + draw.integer(0, 6),
            "quant_mode": mode,
        }
    shift = draw.integer(-1, 7) * (1 if backend == "cv18xx" else -1)
    return {
        "multiplier": draw.pick([2**30, draw.integer(2**30, 2**31 - 1)]),
        "rshift": shift,
        "quant_mode": mode,
    }


def byte_cases(draw: Drawing) -> Iterator[Case]:
    modes = [("Add", ""), ("Sub", "")]
    modes += [("Mul", mode) for mode in ("MultiplierShift", "OnlyShift", "QDM", "TFLite", "TFLite_LShift")]
    for backend, asymmetric in (("bm1684x", False), ("bm1684x", True), ("cv18xx", False)):
        for (op, mode), (label, relu) in product(modes, RELUS.items()):
            if not draw.is_live and label != "plain" and mode not in ("", "MultiplierShift"):
                continue
            x, y = (draw.quantized(draw.pick(BYTES), shape, asymmetric) for shape in draw.shape_pair())
            attrs = fraction(draw, op, backend, mode) | relu | draw.output(draw.pick(BYTES), asymmetric)
            if op == "Sub" and x.shape == y.shape:
                attrs["is_reverse"] = draw.pick([False, True])
            yield case(f"tpu.{op}", backend, f"{mode}-{label}-{'asymmetric' * asymmetric}", [x, y], attrs)
        for dtype, limit in zip(BYTES, (-1, 6.5), strict=True):
            x = draw.quantized(dtype, draw.shape(), asymmetric)
            attrs = {"relu_limit": limit} | draw.output(draw.pick(BYTES), asymmetric)
            yield case("tpu.Relu", backend, "asymmetric" * asymmetric, [x], attrs)
        # 1 + 1 with both ratios 0.5, and its neighbours.
        x = replace(rounded([1, -1, 1, 3, -3, 127], "int8"), quantization={"scale": [1], "zero_point": [0]})
        halves = {"multipliers": [64, 64], "rshifts": [7] * (1 + (backend == "bm1684x")), "output_scale": 2}
        if not asymmetric:
            yield case("tpu.Add", backend, "ties", [x, x], halves)


def constant_cases(draw: Drawing) -> Iterator[Case]:
    for backend, asymmetric, (label, relu) in product(BACKENDS, (False, True), RELUS.items()):
        x = draw.quantized(draw.pick(BYTES), draw.shape(), asymmetric)
        attrs = {"multiplier": draw.integer(-126, 126), "rshift": draw.integer(4, 8)}
        attrs |= draw.output(draw.pick(BYTES), asymmetric)
        name = label + "-asymmetric" * asymmetric
        yield case("tpu.MulShift", backend, name, [x], attrs)
        yield case(
            "tpu.AddConst", backend, name, [x], attrs | relu | {"const_val": draw.integer(-9999, 9999) / 4}
        )


def table_cases(draw: Drawing) -> Iterator[Case]:
    for backend, dtype in zip(BACKENDS, BYTES, strict=True):
        result = draw.pick([*BYTES, *REALS] if draw.is_live else BYTES)
        attrs = draw.output(result) if result in BYTES else {"output_dtype": result}
        table = random_values(draw.rng, result, TABLE) if result in BYTES else draw.reals(result, TABLE)
        yield case("tpu.Lut", backend, "", [draw.quantized(dtype, draw.shape()), table], attrs)
    for mode in ("Slope", "Mantissa", "Log"):
        tables = [
            draw.moderate("bfloat16", TABLE, 2)
            if draw.is_live
            else rounded(draw.rng.integers(-9, 99, TABLE), "bfloat16")
            for _ in range(2)
        ]
        x = draw.moderate("bfloat16", draw.shape() if draw.is_live else (24,), 8)
        attrs = {"lut_mode": mode}
        if mode == "Slope":
            attrs |= draw.pick(SLOPE_RANGES)
        else:
            # Beyond these exponents the interpreter may read outside its table.
            inside = (np.abs(x.array) >= 2.0**-63) & (np.abs(x.array) < 2.0**65)
            x = rounded(np.where(inside, x.array, 0), "bfloat16")
        yield case("tpu.LutBF16", "cv18xx", mode, [x, *tables], attrs)


def cases(draw: Drawing) -> Iterator[Case]:
    yield from float_cases(draw)
    yield from byte_cases(draw)
    yield from constant_cases(draw)
    yield from table_cases(draw)
