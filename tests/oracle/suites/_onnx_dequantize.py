"""Cases of DequantizeLinear, for the standard and for its runtime."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case, Mask
from generators.dtypes import is_float, rounded, short_name
from generators.quantized_operands import ODD_SCALES, any_integers, counting, ones, pick
from generators.shapes import Shape
from generators.values import edge_values, random_values
from runners.protocol import Call, Tensor
from suites._onnx_quantize import QUANTIZED_TYPES, RECORDED_LAYOUTS, Layout, random_layout

INPUT_TYPES = (*QUANTIZED_TYPES, "int32")

# Each type and attribute, with the opset that brought it.
TYPE_ARRIVALS = (("float8_e4m3fn", 19), ("int16", 21), ("uint4", 21))
ATTRIBUTE_ARRIVALS = (("axis", 1, 13), ("block_size", 0, 21), ("output_dtype", "float32", 23))

MISFITS: dict[str, tuple[Shape, dict[str, int]]] = {
    "axis-too-high": ((3,), {"axis": 2}),
    "axis-too-low": ((3,), {"axis": -3}),
    "scale-too-short": ((2,), {}),
    "too-few-blocks": ((2, 1), {"block_size": 2}),
    "blocks-of-other-rows": ((3, 2), {"block_size": 2}),
    "negative-block-size": ((2, 2), {"block_size": -2}),
}


def open_in_text(x: Tensor, layout: Layout, scale: Tensor, zero_point: Tensor, result: str) -> Mask:
    """From opset 23 the text multiplies in the result's type, while the evaluator keeps to float32."""
    factors = x.array - layout.spread(zero_point), layout.spread(scale)
    wide, narrow = (
        rounded(np.multiply(*(rounded(each, precision).array for each in factors)), result).array
        for precision in ("float32", result)
    )
    return np.asarray((wide != narrow) & ~(np.isnan(wide) & np.isnan(narrow)))


@dataclass(frozen=True)
class DequantizeCases:
    framework: str
    scale_types: Sequence[str]

    @property
    def is_standard(self) -> bool:
        return self.framework == "onnx"

    def plain(self, label: str, *inputs: Tensor | None, **attrs: Any) -> Case:
        return Case(f"DequantizeLinear-{label}", Call(f"{self.framework}.DequantizeLinear", inputs, attrs))

    def case(self, label: str, layout: Layout, inputs: Sequence[Tensor], **attrs: Any) -> Case:
        """`inputs` are x, the scale and, optionally, the zero point."""
        x, scale = inputs[:2]
        name = "-".join([label, short_name(x.dtype), short_name(scale.dtype), *map(str, attrs.values())])
        case = self.plain(name, *inputs, **layout.attrs, **attrs)
        if not self.is_standard or attrs.get("opset", 23) < 23:
            return case
        zero_point = inputs[2] if len(inputs) > 2 else rounded(np.zeros(scale.shape), x.dtype)
        with np.errstate(all="ignore"):
            mask = open_in_text(x, layout, scale, zero_point, attrs.get("output_dtype", scale.dtype))
        return Case(case.id, case.call, undefined=[mask])

    def random(
        self, rng: np.random.Generator, label: str, layout: Layout, types: Sequence[str], **attrs: Any
    ) -> Case:
        dtype, scale_type = types
        shape = layout.scale_shape
        ordinary = rounded(2.0 ** rng.uniform(-12, 3, shape), scale_type).array
        scales = np.where(rng.random(shape) < 0.1, random_values(rng, scale_type, shape).array, ordinary)
        inputs = [random_values(rng, dtype, layout.shape), Tensor.of(scales, scale_type)]
        if rng.random() < 0.8:
            # The text allows int32 no other zero point than 0, and no implementation allows float8 one.
            zero = is_float(dtype) or (dtype == "int32" and self.is_standard)
            inputs.append(rounded(np.zeros(shape), dtype) if zero else any_integers(rng, dtype, shape))
        case = self.case(label, layout, inputs, **attrs)
        if dtype != "int32" or self.is_standard or len(inputs) < 3:
            return case
        # The runtime subtracts in int32, where an overflow is undefined.
        difference = inputs[0].array - layout.spread(inputs[2])
        return Case(case.id, case.call, undefined=[(difference < -(2**31)) | (difference >= 2**31)])

    def recorded(self, rng: np.random.Generator) -> Iterator[Case]:
        for dtype, scale_type in product(INPUT_TYPES, self.scale_types):
            x = edge_values(dtype)
            zero_point = rounded(0 if is_float(dtype) or dtype == "int32" else 3, dtype)
            yield self.case("hard", Layout(x.shape), [x, rounded(0.1, scale_type), zero_point], opset=21)
            if scale_type == "float32" or dtype in ("int16", "uint4"):
                for label, layout in RECORDED_LAYOUTS.items():
                    yield self.random(rng, label, layout, (dtype, scale_type))
        for dtype, scale_type in product(("uint16", "int32"), self.scale_types):
            yield self.random(rng, "random", Layout((24,)), (dtype, scale_type), opset=21)
        x, one = Tensor.of([-128, 0, 1, 127], "int8"), ones("int8")
        for scale in (*ODD_SCALES, 1e-45, 3e38):
            yield self.plain(f"scale-{scale}", x, rounded(scale, "float32"), one)
        for scale_type, result in product(self.scale_types, ("float32", "float16", "bfloat16")):
            yield self.random(rng, "output-dtype", Layout((8,)), ("int8", scale_type), output_dtype=result)
        yield from self._signatures()

    def live(self, rng: np.random.Generator) -> Iterator[Case]:
        for types in list(product(INPUT_TYPES, self.scale_types)) * 3:
            result = pick(rng, self.scale_types) if self.is_standard else types[1]
            choices: list[dict[str, Any]] = [{}, {"opset": 21}, {"opset": 23, "output_dtype": result}]
            yield self.random(rng, "random", random_layout(rng), types, **pick(rng, choices))
        for dtype, opset in product(("int8", "uint8", "int32"), (10, 13, 19)):
            layout = Layout((5, 33), axis=None if opset == 10 else int(rng.integers(-2, 2)))
            yield self.random(rng, "early", layout, (dtype, "float32"), opset=opset)

    def _signatures(self) -> Iterator[Case]:
        plain, x, one = self.plain, counting("int8", 2, 3), ones("int8")
        scale, scales = ones("float32"), Tensor.of([1, 2, 0.5], "float32")
        yield plain("null-zero-point", x, scale, None, opset=10)
        yield plain("default-axis", x, scales, opset=13)
        yield plain("one-element-scale", x, ones("float32", 1), one, axis=7)
        yield plain("one-element-zero-point", x, scale, ones("int8", 1))
        yield plain("0d", Tensor.of(5, "int8"), scale, one)
        yield plain("empty", ones("int8", 0, 3), scales)
        yield plain("block-beyond-axis", x, ones("float32", 2, 1), block_size=7)
        yield plain("zero-point-of-other-type", x, scale, ones("uint8"))
        yield plain("output-dtype-i8", x, scale, output_dtype="int8")
        for dtype in ("float32", "uint32", "int64"):
            yield plain(f"of-{short_name(dtype)}", ones(dtype, 2), scale)
        yield plain("f64-scale", x, ones("float64"))
        for opset in (18, 19):
            yield plain(f"f16-scale-opset{opset}", x, ones("float16"), opset=opset)
        for (dtype, first), earlier in product(TYPE_ARRIVALS, (1, 0)):
            opset = first - earlier
            yield plain(f"of-{short_name(dtype)}-opset{opset}", ones(dtype, 2), scale, opset=opset)
        for (name, value, first), earlier in product(ATTRIBUTE_ARRIVALS, (1, 0)):
            yield plain(f"{name}-opset{first - earlier}", x, scale, opset=first - earlier, **{name: value})
        for label, (shape, attrs) in MISFITS.items():
            yield plain(label, x, ones("float32", *shape), **attrs)
        if self.is_standard:
            return
        yield plain("bf16-scale", x, ones("bfloat16"))
        yield plain("per-axis-opset10", x, scales, opset=10)
        yield plain("per-tensor-with-block-size", x, scale, block_size=2)
        yield plain("scale-1x1", x, ones("float32", 1, 1))
        yield plain("too-many-blocks", x, ones("float32", 2, 3), block_size=2)
        yield plain("zero-point-longer-than-scale", x, scale, ones("int8", 3))
        yield plain("zero-point-shorter-than-scale", x, scales, one)
        yield plain("i32-zero-point", Tensor.of([2**24 + 1, -5], "int32"), scale, Tensor.of(-1, "int32"))
        yield plain("float8-zero-point", ones("float8_e4m3fn", 2), scale, rounded(2, "float8_e4m3fn"))
        yield plain("float8-zero-point-minus-0", ones("float8_e5m2", 2), scale, rounded(-0.0, "float8_e5m2"))
