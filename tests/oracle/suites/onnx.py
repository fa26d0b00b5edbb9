"""The ONNX standard. Elements that its text leaves open, or that its evaluator gets wrong, are undefined."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask, Suite
from generators.casts import fits
from generators.dtypes import rounded
from runners.protocol import Tensor
from suites import _onnx_standard_elementwise
from suites._onnx import OnnxCases
from suites._onnx_conv import ConvCases
from suites._onnx_dequantize import DequantizeCases
from suites._onnx_matmul import MatMulCases
from suites._onnx_quantize import QUANTIZED_TYPES, Layout, Quantization, random_layout, random_quantization

SCALE_TYPES = ("float32", "float16", "bfloat16")
PRECISIONS = (*SCALE_TYPES, "float64")

# The evaluator's conversions are those of ml_dtypes, so its release matters too.
ONNX_PINS = ("onnx==1.21.0", "ml_dtypes==0.7.0", "numpy==2.4.6")


def undefined_in_cast(x: Tensor, to: str) -> Mask:
    return ~fits(np.trunc(x.array.astype(np.float64)), to)


def undefined_in_quantize(question: Quantization) -> Mask:
    """The text is silent on NaN. It saturates whatever is large, but the evaluator overflows int32 first."""
    steps = np.rint(question.quotients(question.attrs.get("precision", question.scale.dtype)))
    undefined = ~fits(steps, "int32") | ~fits(steps + question.layout.spread(question.zero_point), "int32")
    if question.x.dtype == "int32" and question.attrs.get("opset", 23) < 23:
        # Only opset 23 names the precision. Before it the evaluator divides an integer in float64.
        undefined |= steps != np.rint(question.quotients("float64"))
    return undefined


def undefined_in_dynamic(x: Tensor) -> bool:
    """The text's formula divides by the scale, whatever that is."""
    scale = (x.array.max(initial=0) - x.array.min(initial=0)) / np.float32(255)
    return not 0 < scale < np.inf


CASES = OnnxCases("onnx", SCALE_TYPES, undefined_in_cast, undefined_in_quantize, undefined_in_dynamic)
INT8_CASES = DequantizeCases("onnx", SCALE_TYPES), MatMulCases("onnx"), ConvCases("onnx")


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    yield from CASES.recorded(rng)
    # Each of these is rounded otherwise by one of the precisions.
    values = [257, 1027, 2049, -4099, 100.5 + 2**-10, 7.5 - 2**-21, 10500]
    layout, zero_point = Layout((len(values),)), Tensor.of(1, "int16")
    for x_type, scale_type in product(("float32", "float16", "int32"), SCALE_TYPES):
        question = Quantization(layout, rounded(values, x_type), rounded(3, scale_type), zero_point)
        yield CASES.quantize("scale-decides-precision", question)
    for precision, scale in product(PRECISIONS, (1, 0.2)):
        x, attrs = rounded(values, "float32"), {"opset": 23, "precision": precision}
        question = Quantization(layout, x, rounded(scale, "float32"), zero_point, attrs)
        yield CASES.quantize(f"by-{scale}", question)
    for opset in (10, 13):
        question = random_quantization(rng, Layout((12,)), ("int32", "float32", "int8"), opset=opset)
        yield CASES.quantize("integers", question)
    for cases in INT8_CASES:
        yield from cases.recorded(rng)
    yield from _onnx_standard_elementwise.recorded(rng)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    yield from CASES.live(rng)
    for x_type, scale_type, precision in product((*SCALE_TYPES, "int32"), SCALE_TYPES, (None, *PRECISIONS)):
        types = x_type, scale_type, str(rng.choice(QUANTIZED_TYPES))
        attrs = {"precision": precision} if precision else {}
        yield CASES.quantize("mixed", random_quantization(rng, random_layout(rng), types, **attrs))
    for cases in INT8_CASES:
        yield from cases.live(rng)
    yield from _onnx_standard_elementwise.live(rng)


SUITE = Suite([Environment("onnx", "1.21.0", python="3.12", pip=ONNX_PINS)], recorded, live)
