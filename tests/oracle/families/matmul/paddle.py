"""Paddle's matrix products."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from driver.environment import Environment
from driver.suite import Case, Mask
from families.matmul.products import (
    Product,
    Rng,
    all_cases,
    draw,
    factors,
    integer_cases,
    order_matters_in_float32,
    random_cases,
)
from generators.dtypes import NUMPY_TYPES, is_float
from runners.protocol import Call

TYPES = ("float32", "float64", "int32", "int64")
# Paddle takes a uint16 array as bfloat16.
OTHER_TYPES = [dtype for dtype in (*NUMPY_TYPES, "bfloat16") if dtype != "uint16"]
TRANSPOSES = ("transpose_x", "transpose_y")


def rounded_integers(call: Call) -> Sequence[Mask]:
    if is_float(call.tensors[0].dtype):
        return ()
    try:
        mask = order_matters_in_float32(*factors(call, TRANSPOSES))
    except ValueError:
        return ()
    return [mask] if mask.any() else ()


def overruns_output(case: Case) -> bool:
    """An integer product keeps the batch dims of its factor of higher rank, even if they should stretch."""
    a, b = sorted((tensor.shape for tensor in case.call.tensors[:2]), key=len)
    stretches = len(a) < len(b) and any(
        low > 1 == high for low, high in zip(a[-3::-1], b[-3::-1], strict=False)
    )
    return stretches and not is_float(case.call.tensors[0].dtype) and 0 not in (*a, *b)


MATMUL = Product(
    "paddle.matmul",
    TYPES,
    transposes=TRANSPOSES,
    other_types=OTHER_TYPES,
    undefined=rounded_integers,
    zero_signs_vary=True,
)
LINEAR = replace(MATMUL, op="paddle.nn.functional.linear", transposes=(), addend="optional")
ADDMM = Product(
    "paddle.addmm",
    TYPES[:2],
    ranks=[2],
    addend="first",
    scales=True,
    other_types=OTHER_TYPES,
    zero_signs_vary=True,
)


def recorded(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMUL, LINEAR, ADDMM):
        yield from (case for case in all_cases(rng, product) if not overruns_output(case))
    yield from integer_cases(MATMUL, TYPES[2:])
    for a, b in (("float32", "int64"), ("int32", "float32"), ("float64", "int32")):
        yield MATMUL.case(f"{a}-by-{b}", [draw(rng, a, (1, 2), "whole"), draw(rng, b, (2, 2), "whole")])
    yield MATMUL.drawn(rng, "empty-stretches", "float32", ((2, 1, 1, 0), (3, 0, 1)))
    yield LINEAR.drawn(rng, "product-stretches", "float32", ((1, 2), (2, 1), (2, 3)))
    for dtype in ("float32", "int32"):
        yield MATMUL.drawn(rng, f"{dtype}-empty-first", dtype, ((0, 2, 3), (1, 2, 3, 1)))
        yield MATMUL.drawn(rng, f"{dtype}-empty-second", dtype, ((2, 1, 1, 3), (0, 3, 2)))


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMUL, LINEAR, ADDMM):
        yield from (case for case in random_cases(rng, product, 400) if not overruns_output(case))
