"""The cases that the ONNX standard and ONNX Runtime share. They differ in what they leave undefined."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case, Mask, elementwise
from generators.casts import FLOAT8_OVERFLOWS, hard_cast_values, random_cast_values
from generators.dtypes import ALL_TYPES, is_float, rounded, short_name
from generators.shapes import Shape
from runners.protocol import Call, Tensor
from suites._onnx_quantize import (
    DYNAMIC_INPUTS,
    ODD_SCALES,
    QUANTIZED_TYPES,
    RECORDED_LAYOUTS,
    Layout,
    Quantization,
    dynamic_inputs,
    hard_quantization,
    random_layout,
    random_quantization,
)

FLOAT8 = tuple(FLOAT8_OVERFLOWS)

# Besides float32 to and from every type: narrowing that may round twice, wrapping, and the small types.
RECORDED_CASTS = (
    *product(("float64", "int32", "int64", "uint64"), ("float16", "bfloat16", "float8_e4m3fn")),
    *product(("float16", "bfloat16", *FLOAT8), ("bool", "int4", "float16", "float8_e5m2")),
    *product(("int8", "int64", "uint64"), ("bool", "uint4", "int8", "uint32", "float64")),
    *product(("float64", "int4", "bool"), ("uint4", "int64", "uint64", "float8_e5m2")),
)

# Each type, with an opset that lacks it and the one that brought it.
CAST_ARRIVALS = (("bfloat16", 12, 13), ("float8_e4m3fn", 18, 19), ("int4", 20, 21))
QUANTIZE_ARRIVALS = (("float8_e5m2", 18, 19), ("int16", 20, 21), ("uint4", 20, 21))


def saturations(dtype: str) -> list[dict[str, int]]:
    return [{}, {"saturate": 0}] if dtype in FLOAT8 else [{}]


def halves(*shape: int) -> Tensor:
    return rounded(np.full(shape, 0.5), "float32")


def matrix() -> Tensor:
    return Tensor.of([[1, 2, 3], [4, 5, -6]], "float32")


@dataclass(frozen=True)
class OnnxCases:
    framework: str
    input_types: Sequence[str]  # That QuantizeLinear takes, with a scale of the same type.
    undefined_in_cast: Callable[[Tensor, str], Mask]  # From a float to the named integer type.
    undefined_in_quantize: Callable[[Quantization], Mask]  # To an integer type.
    undefined_in_dynamic: Callable[[Tensor], bool]

    def cast(self, label: str, x: Tensor, to: str, **attrs: Any) -> Case:
        to_integer = is_float(x.dtype) and not is_float(to) and to != "bool"
        with np.errstate(all="ignore"):
            undefined = [self.undefined_in_cast(x, to)] if to_integer else []
        call = Call(f"{self.framework}.Cast", [x], {"to": to, **attrs})
        return elementwise(_name("Cast", label, [x.dtype, to], attrs), call, undefined)

    def quantize(self, label: str, question: Quantization) -> Case:
        types = [question.x.dtype, question.scale.dtype, question.zero_point.dtype]
        with np.errstate(all="ignore"):
            undefined = [] if is_float(types[2]) else [self.undefined_in_quantize(question)]
        case_id, call = _name("QuantizeLinear", label, types, question.attrs), question.call(self.framework)
        if question.layout.axis is None:
            return elementwise(case_id, call, undefined)
        return Case(case_id, call, undefined=undefined)

    def quantize_plainly(self, label: str, *inputs: Tensor | None, **attrs: Any) -> Case:
        """For tame values, when the subject is the shapes, the types or the attributes."""
        return Case(f"QuantizeLinear-{label}", Call(f"{self.framework}.QuantizeLinear", inputs, attrs))

    def dynamic(self, label: str, x: Tensor, **attrs: Any) -> Case:
        with np.errstate(all="ignore"):
            undefined = [np.array(self.undefined_in_dynamic(x))] * 3
        call = Call(f"{self.framework}.DynamicQuantizeLinear", [x], attrs)
        return Case(f"DynamicQuantizeLinear-{label}", call, undefined=undefined)

    def recorded(self, rng: np.random.Generator) -> Iterator[Case]:
        yield from self._recorded_casts()
        yield from self._recorded_quantize_values(rng)
        yield from self._recorded_quantize_signatures()
        for label, values in DYNAMIC_INPUTS.items():
            yield self.dynamic(label, rounded(values, "float32"))
        for number, x in enumerate(dynamic_inputs(rng, 5, 40)):
            yield self.dynamic(f"random-{number}", x, opset=11)
        yield self.dynamic("f16", rounded([1], "float16"))

    def live(self, rng: np.random.Generator) -> Iterator[Case]:
        for source, target in product(ALL_TYPES, ALL_TYPES):
            for attrs in saturations(target):
                x = random_cast_values(rng, source, target, int(rng.integers(1, 600)))
                yield self.cast("random", x, target, **attrs)
        for x_type, dtype in list(product(self.input_types, QUANTIZED_TYPES)) * 6:
            attrs_choices: list[dict[str, Any]] = [*saturations(dtype), {"output_dtype": dtype}]
            chosen = attrs_choices[rng.integers(len(attrs_choices))]
            types = x_type, x_type, dtype
            yield self.quantize("random", random_quantization(rng, random_layout(rng), types, **chosen))
        for x in dynamic_inputs(rng, 60, 1500):
            yield self.dynamic("random", x)

    def _recorded_casts(self) -> Iterator[Case]:
        with_float32 = [pair for other in ALL_TYPES for pair in (("float32", other), (other, "float32"))]
        for source, target in dict.fromkeys([*with_float32, *RECORDED_CASTS]):
            for attrs in saturations(target):
                yield self.cast("hard", hard_cast_values(source, target), target, **attrs)
        for dtype, *opsets in CAST_ARRIVALS:
            for opset in opsets:
                yield self.cast("source", rounded([1], dtype), "float32", opset=opset)
                yield self.cast("target", rounded([1], "float32"), dtype, opset=opset)
        x = Tensor.of([1, -2], "int32")
        yield self.cast("0d", Tensor.of(3, "int32"), "int8", opset=6)
        yield self.cast("empty", Tensor.of(np.zeros((2, 0)), "int32"), "int8")
        yield self.cast("needless", x, "int8", saturate=0)
        yield self.cast("early", x, "int8", opset=18, saturate=1)
        for opset in (23, 24):
            yield self.cast("needless", x, "float16", opset=opset, round_mode="down")
        yield Case("Cast-without-to", Call(f"{self.framework}.Cast", [x]))

    def _recorded_quantize_values(self, rng: np.random.Generator) -> Iterator[Case]:
        for x_type, dtype in product(self.input_types, QUANTIZED_TYPES):
            types = x_type, x_type, dtype
            for attrs in saturations(dtype):
                yield self.quantize("hard", hard_quantization(types, 0.5, **attrs))
            if x_type == "float32" or dtype in ("int8", "uint4"):
                for label, layout in RECORDED_LAYOUTS.items():
                    yield self.quantize(label, random_quantization(rng, layout, types))
        for x_type in self.input_types:
            # A scale that is no power of two tells dividing from multiplying by the reciprocal.
            x = rounded((np.arange(8, 24) + 0.5) * 0.1, x_type)
            tenth = Quantization(Layout(x.shape), x, rounded(0.1, x_type), Tensor.of(-3, "int8"))
            yield self.quantize("tenths", tenth)
        for scale in ODD_SCALES:
            yield self.quantize(f"scale-{scale}", hard_quantization(("float32", "float32", "int8"), scale))
        for dtype in ("int16", "int4", "float8_e4m3fn"):
            yield self.quantize(
                "hard", hard_quantization(("float32", "float32", dtype), 2, output_dtype=dtype)
            )

    def _recorded_quantize_signatures(self) -> Iterator[Case]:
        plain, x, one = self.quantize_plainly, matrix(), Tensor.of(1, "int8")
        yield plain("no-zero-point", x, halves())
        yield plain("null-zero-point", x, halves(), None, opset=10)
        yield plain("default-axis", x, Tensor.of([1, 2, 0.5], "float32"), opset=13)
        yield plain("one-element-scale", x, halves(1), one, axis=7)
        yield plain("one-element-zero-point", x, halves(), Tensor.of([1], "int8"))
        yield plain("0d", halves(), halves(), one)
        yield plain("empty", halves(0, 3), halves(3))
        yield plain("block-beyond-axis", x, halves(2, 1), block_size=7)
        yield plain("needless-saturate", x, halves(), one, saturate=0)
        yield plain("output-dtype-agrees", x, halves(), one, output_dtype="int8")
        yield plain("output-dtype-disagrees", x, halves(), one, output_dtype="uint8")
        yield plain("output-dtype-i32", x, halves(), output_dtype="int32")
        yield plain("f64", rounded([1], "float64"), halves())
        yield plain("mixed-types-opset21", x, rounded(1, "float16"), opset=21)
        for opset in (18, 19):
            yield plain(f"f16-opset{opset}", rounded([1], "float16"), rounded(1, "float16"), opset=opset)
        for dtype, *opsets in QUANTIZE_ARRIVALS:
            for opset in opsets:
                yield plain(
                    f"to-{short_name(dtype)}-opset{opset}", x, halves(), rounded(0, dtype), opset=opset
                )
        early = (("axis", 1, 12), ("saturate", 1, 18), ("block_size", 0, 20), ("precision", "float32", 22))
        for name, value, opset in early:
            yield plain(f"{name}-opset{opset}", x, halves(), opset=opset, **{name: value})
        misfits: dict[str, tuple[Shape, dict[str, int]]] = {
            "axis-too-high": ((3,), {"axis": 2}),
            "axis-too-low": ((3,), {"axis": -3}),
            "scale-too-short": ((2,), {}),
            "too-few-blocks": ((2, 1), {"block_size": 2}),
            "blocks-of-other-rows": ((3, 2), {"block_size": 2}),
            "negative-block-size": ((2, 2), {"block_size": -2}),
        }
        for label, (scale_shape, attrs) in misfits.items():
            yield plain(label, x, halves(*scale_shape), **attrs)


def _name(op: str, label: str, types: Sequence[str], attrs: dict[str, Any]) -> str:
    return "-".join([op, label, *map(short_name, types), *(f"{key}={value}" for key, value in attrs.items())])
