"""ONNX Runtime's CPU provider. Elements that rest on an out-of-range C++ cast are undefined."""

import math
from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask, Suite
from generators.casts import fits
from generators.dtypes import rounded
from runners.protocol import Tensor
from suites import _onnxruntime_binary, _onnxruntime_elementwise
from suites._onnx import OnnxCases, halves, matrix
from suites._onnx_conv import ConvCases
from suites._onnx_dequantize import DequantizeCases
from suites._onnx_matmul import MatMulCases
from suites._onnx_quantize import Quantization
from suites.onnx import ONNX_PINS

FOUR_BIT = ("int4", "uint4")

ONNXRUNTIME_PINS = ("onnxruntime==1.24.2", *ONNX_PINS)


def undefined_in_cast(x: Tensor, to: str) -> Mask:
    values = x.array.astype(np.float64)
    if to in FOUR_BIT:
        # Rounded half away from zero to an int, which then wraps.
        return ~fits(np.trunc(values + np.copysign(0.5, values)), "int32")
    return ~fits(np.trunc(values), to)


def undefined_in_quantize(question: Quantization) -> Mask:
    """The vector kernel clamps before it converts. The scalar loops convert to int32 first."""
    layout = question.layout
    blocks_are_rows = math.prod(layout.shape[layout.axis :][1:]) == 1
    has_vector_kernel = question.x.dtype == "float32" and question.zero_point.dtype not in FOUR_BIT
    if has_vector_kernel and (not layout.block_size or blocks_are_rows):
        return np.array(False)
    steps = np.rint(question.quotients("float32"))
    return ~fits(steps, "int32") | ~fits(steps + layout.spread(question.zero_point), "int32")


def undefined_in_dynamic(x: Tensor) -> bool:
    """Depending on its position, a NaN is skipped, erases the extremes before it, or becomes the scale."""
    return bool(np.isnan(x.array).any())


CASES = OnnxCases(
    "onnxruntime", ("float32", "float16"), undefined_in_cast, undefined_in_quantize, undefined_in_dynamic
)
INT8_CASES = (
    DequantizeCases("onnxruntime", CASES.input_types),
    MatMulCases("onnxruntime"),
    ConvCases("onnxruntime"),
)


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    yield from CASES.recorded(rng)
    yield CASES.dynamic("empty", halves(0))
    plain, x = CASES.quantize_plainly, matrix()
    yield plain("bf16", rounded([1], "bfloat16"), rounded(1, "bfloat16"))
    yield plain("i32", Tensor.of([1], "int32"), halves(), opset=13)
    yield plain("mixed-types", x, rounded(1, "float16"))
    yield plain(
        "precision-ignored", rounded([2049], "float32"), halves(), output_dtype="int16", precision="float16"
    )
    yield plain("float8-zero-point-ignored", x, halves(), rounded(2, "float8_e4m3fn"))
    yield plain("per-axis-opset10", x, Tensor.of([1, 2, 0.5], "float32"), opset=10)
    yield plain("per-tensor-with-block-size", x, halves(), block_size=2)
    yield plain("single-block-of-a-vector", halves(3), halves(1), axis=0, block_size=3)
    yield plain("scale-1x1", x, halves(1, 1))
    yield plain("too-many-blocks", x, halves(2, 3), block_size=2)
    yield plain("zero-point-longer-than-scale", x, halves(), Tensor.of([1, 2, 3], "int8"))
    yield plain("zero-point-shorter-than-scale", x, halves(3), Tensor.of(1, "int8"))
    for cases in INT8_CASES:
        yield from cases.recorded(rng)
    yield from _onnxruntime_binary.recorded(rng)
    yield from _onnxruntime_elementwise.recorded(rng)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for cases in (CASES, *INT8_CASES):
        yield from cases.live(rng)
    yield from _onnxruntime_binary.live(rng)
    yield from _onnxruntime_elementwise.live(rng)


SUITE = Suite(
    environments=[Environment("onnxruntime", "1.24.2", python="3.12", pip=ONNXRUNTIME_PINS)],
    recorded=recorded,
    live=live,
)
