"""OpenVINO's MatMul, on the core and on the CPU plugin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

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


def rounded_integers(call: Call) -> Sequence[Mask]:
    """The plugin holds all integers but bytes as int32, and multiplies them in float32."""
    if call.tensors[0].dtype not in set(INTEGERS) - {"int8", "uint8"}:
        return ()
    try:
        return [order_matters_in_float32(*(factor.astype(np.int32) for factor in factors(call, TRANSPOSES)))]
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
    undefined=rounded_integers,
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
