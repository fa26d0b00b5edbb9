"""ONNX Runtime's MatMul and Gemm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.matmul.onnx import OLD_TYPES, WIDE_INTEGERS, gemm, gemm_attribute_cases, matmul
from families.matmul.products import (
    Product,
    Rng,
    all_cases,
    integer_cases,
    random_cases,
)
from generators.dtypes import short_name
from runners.protocol import Call


def never_written(call: Call) -> Sequence[Mask]:
    """With no terms the kernel clears one matrix, however many the output has."""
    a, b = (tensor.array for tensor in call.tensors)
    is_one_product = a.ndim >= b.ndim >= 2
    if a.shape[-1:] != (0,) or is_one_product:
        return ()
    try:
        mask = np.ones(np.matmul(a, b).shape, bool)
    except ValueError:
        return ()
    mask.flat[: 1 if b.ndim == 1 else b.shape[-1] * (a.shape[-2] if a.ndim > 1 else 1)] = False
    return [mask]


def runtime_matmul(opset: int) -> Product:
    dtypes = (*OLD_TYPES[opset < 6 :], *WIDE_INTEGERS * (opset >= 9))
    return replace(matmul("onnxruntime", opset), dtypes=dtypes, undefined=never_written)


MATMULS = [runtime_matmul(opset) for opset in (1, 5, 6, 8, 9, 13)]
GEMMS = [replace(gemm("onnxruntime", opset), dtypes=OLD_TYPES) for opset in (7, 9, 11, 13)]


def recorded(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMULS[-1], GEMMS[-1]):
        yield from all_cases(rng, product)
    for product in (*MATMULS[:-1], gemm("onnxruntime", 6), *GEMMS):
        for dtype in ("float16", "float32", "int32", "bfloat16"):
            yield product.drawn(rng, f"has-{short_name(dtype)}", dtype, product.plain_shapes(1, 2, 1))
    for name, shapes in (
        ("folded", ((1, 2, 0), (3, 0, 1))),
        ("unwritten", ((2, 0), (3, 0, 1))),
        ("folded-empty", ((1, 2, 0), (0, 0, 1))),
    ):
        yield MATMULS[-1].drawn(rng, name, "float32", shapes)
    for rows in (0, 2):
        yield MATMULS[-1].drawn(rng, f"unsigned-{rows}x0", "uint32", ((rows, 0), (0, 2)))
    yield from gemm_attribute_cases(rng, "onnxruntime")
    yield from integer_cases(MATMULS[-1], WIDE_INTEGERS)


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (*MATMULS, runtime_matmul(25), *GEMMS):
        yield from random_cases(rng, product, 100)
