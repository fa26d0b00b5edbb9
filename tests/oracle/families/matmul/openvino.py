"""OpenVINO's MatMul, on the core and on the CPU plugin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.matmul.products import (
    FLOAT_TYPES,
    HALVES,
    Product,
    Rng,
    all_cases,
    factors,
    integer_cases,
    order_matters_in_float32,
    random_cases,
    type_cases,
)
from generators.dtypes import INTEGERS
from runners.protocol import Call

RELEASES = ("2026.4.0", "2026.5.1")

TRANSPOSES = ("transpose_a", "transpose_b")


def opposite_overflows(a: Any, b: Any) -> Mask:
    """Whether both the positive and the negative terms reach the end of float32."""
    largest = float(np.finfo(np.float32).max)
    a, b = (np.nan_to_num(factor.astype(float), posinf=largest, neginf=-largest) for factor in (a, b))
    return np.asarray(np.abs(a) @ np.abs(b) - np.abs(a @ b) >= largest)


def order_dependent(call: Call) -> Sequence[Mask]:
    """The plugin multiplies in float32: float64 after clamping it, and integers but bytes by way of int32."""
    dtype, (a, b) = call.tensors[0].dtype, factors(call, TRANSPOSES)
    try:
        if dtype in set(INTEGERS) - {"int8", "uint8"}:
            return [order_matters_in_float32(a.astype(np.int32), b.astype(np.int32))]
        return [opposite_overflows(a, b)] if dtype == "float64" else ()
    except ValueError:
        return ()


CORE = Product(
    "openvino.MatMul",
    (*HALVES, "float32", "int32", "int64", "uint32", "uint64"),
    transposes=TRANSPOSES,
    backend="core",
)
CPU = replace(
    CORE,
    dtypes=(*FLOAT_TYPES, *INTEGERS, "bool"),
    backend="cpu",
    precision=lambda _call: "float32",
    undefined=order_dependent,
)


def recorded(rng: Rng, environment: Environment) -> Iterator[Case]:
    for product in (CORE, CPU):
        if environment.release == RELEASES[-1]:
            yield from all_cases(rng, product)
            yield from integer_cases(product, INTEGERS)
        else:
            yield from type_cases(rng, product)
        for name, dtype, swap in (
            ("plain", "float32", False),
            ("swapped", "float32", True),
            ("int32", "int32", False),
            ("float16", "float16", False),
        ):
            yield product.drawn(rng, f"empty-{name}", dtype, ((2, 0), (0, 2)), transpose_a=swap)


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    yield from random_cases(rng, CORE, 400)
    yield from random_cases(rng, CPU, 400)
