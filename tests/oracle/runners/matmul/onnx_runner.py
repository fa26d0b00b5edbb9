"""The standard's MatMul and Gemm, restated from the text where the evaluator departs from it.

Its MatMul fails on bfloat16, and lets BLAS skip 0 times NaN. Its Gemm ignores beta without `broadcast`,
drops a NaN in C if beta is 0, rounds a half before it scales it, and takes integers through float64.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from runners import onnx_runner
from runners.onnx_model import make_model
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = onnx_runner.VERSION

REFUSALS = {
    "has input size 2 not in range|is marked single but has an empty": "attribute",
    "does not have rank 2|expected to have rank 2|Dimension mismatch": "shape",
}


def gemm(call: Call) -> Tensor:
    first, second, *rest = call.tensors
    opset = call.attrs.get("opset", onnx_runner.NEWEST_OPSET)
    if opset < 6:  # Its schema has no inference, so the checker has not looked at the types.
        dtypes = {tensor.dtype for tensor in call.tensors}
        if len(dtypes) > 1 or not dtypes <= {"float16", "float32", "float64"}:
            raise RefusalError("dtype")
    is_float = first.array.dtype.kind == "f"
    wide = float if is_float else object
    a, b = first.array.astype(wide), second.array.astype(wide)
    a, b = a.T if call.attrs.get("transA") else a, b.T if call.attrs.get("transB") else b
    c = rest[0].array.astype(wide) if rest else np.zeros((), wide)
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != b.shape[0]:
        raise RefusalError("shape")
    shape = a.shape[0], b.shape[1]
    stretches = c.ndim <= 2 and all(dim in (1, full) for dim, full in zip(c.shape[::-1], shape[::-1]))
    if not (stretches if opset >= 7 or call.attrs.get("broadcast") else c.shape == shape):
        raise RefusalError("shape")

    number: Any = float if is_float else int
    alpha, beta = (number(np.float32(call.attrs.get(name, 1))) for name in ("alpha", "beta"))
    total = np.zeros(shape, wide)
    for column, row in zip(a.T, b):
        total = total + np.outer(column, row)
    total = alpha * total + beta * c
    return Tensor.of(
        (total if is_float else (total % 2**64).astype(np.uint64)).astype(first.dtype), first.dtype
    )


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS), refusals(onnx_runner.REFUSALS), np.errstate(all="ignore"):
        onnx_runner.check(make_model(call, onnx_runner.NEWEST_OPSET))
        if call.name == "Gemm":
            return [gemm(call)]
        a, b = call.tensors
        if a.dtype != "bfloat16" and np.isfinite(a.array).all() and np.isfinite(b.array).all():
            return onnx_runner.evaluate(call)
        product = np.matmul(a.array.astype(np.longdouble), b.array.astype(np.longdouble))  # Avoids BLAS.
        return [Tensor.of(product.astype(float).astype(a.dtype), a.dtype)]
