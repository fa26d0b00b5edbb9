"""The standard's MatMul and Gemm, at each opset that changed them."""

from collections.abc import Iterator, Sequence

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.matmul.products import (
    Product,
    Rng,
    all_cases,
    filled,
    integer_cases,
    random_cases,
)
from generators.dtypes import is_float, short_name
from generators.shapes import shape_name
from runners.protocol import Call

OLD_TYPES = ("float16", "float32", "float64")
WIDE_INTEGERS = ("int32", "int64", "uint32", "uint64")


def types_at(opset: int) -> Sequence[str]:
    return (*OLD_TYPES, *WIDE_INTEGERS * (opset >= 9), *["bfloat16"] * (opset >= 13))


def scaled_integers(call: Call) -> Sequence[Mask]:
    """The text does not say how a fraction of an integer is rounded."""
    scales = [call.attrs.get(name, 1) for name in ("alpha", "beta")[: len(call.tensors) - 1]]
    return (
        () if is_float(call.tensors[0].dtype) or all(scale % 1 == 0 for scale in scales) else [np.array(True)]
    )


def matmul(framework: str, opset: int) -> Product:
    return Product(f"{framework}.MatMul", types_at(opset), attrs={"opset": opset})


def gemm(framework: str, opset: int, **attrs: int) -> Product:
    return Product(
        f"{framework}.Gemm",
        types_at(opset),
        ranks=[2],
        transposes=("transA", "transB"),
        addend="optional" if opset >= 11 else "last",
        scales=True,
        attrs={"opset": opset, **attrs},
        undefined=scaled_integers,
    )


def gemm_attribute_cases(rng: Rng, framework: str) -> Iterator[Case]:
    shapes = (2, 3), (3, 1), (2, 1)
    yield gemm(framework, 13).drawn(rng, "any-flag", "float32", shapes, transA=2, transB=-1)
    yield gemm(framework, 13).case("no-C", [filled((1, 1), 0, "float32")] * 2, alpha=-1.0)
    yield gemm(framework, 9).drawn(rng, "no-C", "float32", shapes[:2])
    yield gemm(framework, 7, broadcast=1).drawn(rng, "late", "float32", shapes)


MATMULS = [matmul("onnx", opset) for opset in (1, 8, 9, 12, 13)]
LEGACY_GEMMS = [gemm("onnx", opset, broadcast=flag) for opset in (1, 6) for flag in (0, 1)]
GEMMS = [*LEGACY_GEMMS, *(gemm("onnx", opset) for opset in (6, 7, 9, 11, 13))]


def recorded(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMULS[-1], GEMMS[-1]):
        yield from all_cases(rng, product)
    for product in (*MATMULS[:-1], *GEMMS[:-1]):
        for dtype in ("float16", "int32", "bfloat16"):
            yield product.drawn(rng, short_name(dtype), dtype, product.plain_shapes(1, 2, 1))
    for product in (*LEGACY_GEMMS, GEMMS[4]):
        for addend in ((3,), (2, 1), (2, 3)):
            yield product.drawn(
                rng, f"plus-{shape_name(addend)}", "float32", ((2, 1), (1, 3), addend), beta=2.0
            )
    yield from gemm_attribute_cases(rng, "onnx")
    yield from integer_cases(MATMULS[-1], WIDE_INTEGERS)
    for dtype in WIDE_INTEGERS:
        for alpha in (-3.0, 0.5):
            yield GEMMS[-1].drawn(
                rng, f"{dtype}-alpha{alpha}", dtype, ((1, 2), (2, 2), (2,)), "real", alpha=alpha
            )


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (*MATMULS, *GEMMS, matmul("onnx", 26), gemm("onnx", 26)):
        yield from random_cases(rng, product, 60)
