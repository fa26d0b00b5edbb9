"""Cases of ConvInteger and QLinearConv, for the standard and for its runtime."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.quantized_operands import (
    SPREADS,
    any_integers,
    around,
    as_float32,
    central_zero_point,
    counting,
    near_tie_scales,
    offsets,
    ones,
    pick,
    tuned_scales,
    typical_sum,
    with_odd_scale,
)
from generators.shapes import Shape
from generators.values import reshaped
from runners.protocol import Tensor
from suites._onnx_product import ALL_TYPES, Product, Types, odd_scales, supported_types

# The shapes of the input and of the weights, and the attributes.
Geometry = tuple[Shape, Shape, dict[str, Any]]

LINE: tuple[Shape, Shape] = (1, 2, 5), (2, 2, 2)

GEOMETRIES: dict[str, Geometry] = {
    "1d": ((2, 2, 7), (3, 2, 3), {"strides": [2], "pads": [2, 1]}),
    "2d": ((1, 2, 4, 5), (3, 2, 2, 3), {"kernel_shape": [2, 3]}),
    "3d": ((1, 2, 3, 3, 4), (2, 2, 2, 1, 2), {"pads": [1, 0, 0, 0, 0, 1], "strides": [2, 1, 2]}),
    "pointwise": ((2, 3, 2, 2), (4, 3, 1, 1), {}),
    "strided": ((1, 1, 5, 6), (2, 1, 3, 2), {"strides": [2, 3], "pads": [1, 0, 2, 1]}),
    "dilated": ((1, 1, 5, 6), (2, 1, 2, 2), {"dilations": [1, 3], "pads": [0, 1, 0, 2]}),
    "groups": ((2, 4, 2, 3), (6, 2, 2, 2), {"group": 2}),
    "depthwise": ((1, 3, 3, 3), (3, 1, 3, 3), {"group": 3, "pads": [1, 1, 1, 1]}),
    "depthwise-doubling": ((1, 2, 5), (4, 1, 2), {"group": 2}),
    "windows-in-padding": ((1, 1, 2), (2, 1, 2), {"pads": [3, 4], "auto_pad": "NOTSET"}),
    "valid": ((1, 1, 4, 6), (2, 1, 2, 3), {"auto_pad": "VALID", "strides": [1, 2], "dilations": [2, 1]}),
    **{
        f"{mode}-{label}": (x, w, {"auto_pad": mode, **attrs})
        for mode in ("SAME_UPPER", "SAME_LOWER")
        for label, x, w, attrs in (
            ("odd-padding", (1, 1, 4, 5), (2, 1, 2, 4), {"strides": [1, 2]}),
            ("dilated", (1, 1, 6), (2, 1, 2), {"dilations": [3]}),
            ("stride-beyond-kernel", (1, 1, 8, 10), (2, 1, 1, 1), {"strides": [4, 5]}),
        )
    },
    "no-images": ((0, 2, 5), (2, 2, 2), {}),
    "no-filters": ((1, 2, 5), (0, 2, 2), {}),
    "only-padding": ((1, 2, 0), (2, 2, 1), {"pads": [1, 1]}),
}

FAULTS: dict[str, Geometry] = {
    "channels-differ": ((1, 3, 5), (2, 2, 2), {}),
    "group-beyond-channels": (*LINE, {"group": 2}),
    "group-splits-a-filter": ((1, 2, 5), (3, 1, 2), {"group": 2}),
    "too-many-strides": (*LINE, {"strides": [1, 1]}),
    "too-many-dilations": (*LINE, {"dilations": [1, 1]}),
    "too-few-pads": (*LINE, {"pads": [1]}),
    "too-long-kernel-shape": (*LINE, {"kernel_shape": [2, 2]}),
}

# The text rules these out or passes over them, but neither its checker nor its evaluator looks.
RUNTIME_ONLY: dict[str, Geometry] = {
    "kernel-beyond-input": (*LINE, {"dilations": [5]}),
    "kernel-beyond-input-strided": (*LINE, {"dilations": [5], "strides": [2]}),
    "other-kernel-shape": (*LINE, {"kernel_shape": [3]}),
    "unknown-auto-pad": (*LINE, {"auto_pad": "SAME"}),
    "auto-pad-with-pads": (*LINE, {"auto_pad": "VALID", "pads": [0, 0]}),
    "group-0": (*LINE, {"group": 0}),
    "negative-pads": (*LINE, {"pads": [-1, -1]}),
    "no-channels": ((1, 0, 5), (2, 0, 2), {}),
}


def random_geometry(rng: np.random.Generator, wide: bool) -> Geometry:
    """`wide` adds the channel counts at which the runtime takes its specialised kernels."""
    rank = pick(rng, (1, 2, 2, 3))
    groups = [(1, 1, 2), (1, 3, 5), (2, 2, 3), (3, 1, 1), (2, 1, 2)]
    groups += [(1, 8, 16), (1, 4, 20), (16, 1, 1), (35, 1, 1), (32, 1, 1)] * wide
    group, inputs, outputs = pick(rng, groups)
    kernel = rng.integers(1, 4, rank) if rng.random() < 0.7 else np.full(rank, pick(rng, (1, 3, 5)))
    attrs: dict[str, Any] = {"group": group} if group > 1 else {}
    for name, high in (("strides", 5), ("dilations", 3)):
        if rng.random() < 0.35:
            attrs[name] = rng.integers(1, high, rank).tolist()
    padding = pick(rng, ("pads", "pads", "pads", "none", "VALID", "SAME_UPPER", "SAME_LOWER"))
    if padding == "pads":
        attrs["pads"] = rng.integers(0, 3, 2 * rank).tolist()
    elif padding != "none":
        attrs["auto_pad"] = padding
    if rng.random() < 0.2:
        attrs["kernel_shape"] = kernel.tolist()
    sizes = (kernel - 1) * attrs.get("dilations", 1) + rng.integers(1, (40, 10, 4)[rank - 1], rank)
    x = (int(rng.integers(1, 3)), group * inputs, *sizes.tolist())
    return x, (group * outputs, inputs, *kernel.tolist()), attrs


@dataclass(frozen=True)
class ConvCases:
    framework: str

    @property
    def is_standard(self) -> bool:
        return self.framework == "onnx"

    def random(self, rng: np.random.Generator, types: Types, geometry: Geometry, spread: int) -> Product:
        """Only the standard takes zero points that differ between channels."""
        x_shape, w_shape, attrs = geometry
        channels = w_shape[:1] if rng.random() < 0.5 and w_shape[0] else ()
        x_zero = any_integers(rng, types[0])
        w_zero = any_integers(rng, types[1], channels if self.is_standard else ())
        w_zero = Tensor.of(np.broadcast_to(w_zero.array * (rng.random() < 0.6), channels), types[1])
        by_filter = reshaped(w_zero, channels + (1,) * (len(w_shape) - 1))
        x, w = around(rng, x_zero, x_shape, spread), around(rng, by_filter, w_shape, spread)
        magnitude = typical_sum(offsets(x, x_zero), offsets(w, by_filter), math.prod(w_shape[1:]))
        reach = round(magnitude) + 1
        bias = Tensor.of(rng.integers(-reach, reach, w_shape[:1]), "int32") if rng.random() < 0.7 else None
        scales = near_tie_scales(rng, magnitude, channels)
        return Product(x, x_zero, w, w_zero, scales, central_zero_point(rng, types[2]), bias, attrs)

    def large_sums(self, rng: np.random.Generator, types: Types, channels: int) -> Product:
        """The bias carries each sum to a near-tie far beyond 2^24, where float32 rounds it."""
        question = self.random(rng, types, ((1, 1, 3), (channels, 1, 1), {}), 3)
        bias = rng.integers(2**24, 2**30, channels) * rng.choice([-1, 1], channels)
        zero_point = Tensor.of(np.broadcast_to(question.w_zero_point.array, channels), types[1])
        scales = tuned_scales(rng, bias)
        return replace(question, bias=Tensor.of(bias, "int32"), scales=scales, w_zero_point=zero_point)

    def integer(self, label: str, question: Product) -> Case:
        if not self.is_standard and question.w_zero_point.array.size:
            single = Tensor.of(question.w_zero_point.array.flat[0], question.w_zero_point.dtype)
            question = replace(question, w_zero_point=single)
        return question.integer_case(f"{self.framework}.ConvInteger", label)

    def qlinear(self, label: str, question: Product) -> Case:
        return question.qlinear_case(f"{self.framework}.QLinearConv", label)

    def both(self, label: str, question: Product) -> Iterator[Case]:
        yield self.integer(label, question)
        yield self.qlinear(label, question)

    def recorded(self, rng: np.random.Generator) -> Iterator[Case]:
        supported = supported_types(self.framework)
        geometries = GEOMETRIES | FAULTS | ({} if self.is_standard else RUNTIME_ONLY)
        for types, (label, geometry) in zip(cycle(supported), geometries.items()):
            yield from self.both(label, self.random(rng, types, geometry, 12))
        for types in ALL_TYPES:
            question = self.random(rng, types, (*LINE, {"pads": [1, 0]}), 255)
            yield self.qlinear("types", question)
            if types[0] == types[2]:
                yield self.integer("types", question)
        for number, types in zip(range(15), cycle(supported)):
            yield self.qlinear(f"ties-{number}", self.random(rng, types, ((1, 1, 14), (6, 1, 1), {}), 12))
        for types in supported[:3]:
            yield self.qlinear("large-sums", self.large_sums(rng, types, 16))
        base = self.random(rng, ("int8", "int8", "int8"), (*LINE, {}), 3)
        base = replace(base, w_zero_point=ones("int8"), scales=near_tie_scales(rng, 20))
        for name, scale in product("xy", odd_scales(self.framework)):
            scales = replace(base.scales, **{name: as_float32(scale)})
            yield self.qlinear(f"{name}-scale-{scale}", replace(base, scales=scales))
        yield from self._signatures(base)

    def live(self, rng: np.random.Generator) -> Iterator[Case]:
        supported = supported_types(self.framework)
        for _ in range(30):
            types = pick(rng, supported if rng.random() < 0.8 else ALL_TYPES)
            question = self.random(rng, types, random_geometry(rng, not self.is_standard), pick(rng, SPREADS))
            yield self.integer("random", question)
            if types not in supported:
                continue
            if rng.random() < 0.1:
                scales = with_odd_scale(rng, question.scales, odd_scales(self.framework))
                question = replace(question, scales=scales)
            yield self.qlinear("random", question)
        yield self.qlinear("large-sums", self.large_sums(rng, pick(rng, supported), 48))

    def _signatures(self, base: Product) -> Iterator[Case]:
        yield from self.both("opset10", replace(base, attrs={"opset": 10}))
        yield from self.both("zero-point-of-other-type", replace(base, x_zero_point=ones("uint8")))
        yield from self.both("wide", replace(base, w=counting("int16", 2, 2, 2), w_zero_point=ones("int16")))
        yield self.qlinear("f16-scales", replace(base, scale_type="float16"))
        yield self.qlinear("f32-bias", replace(base, bias=ones("float32", 2)))
        single = ones("int8", 1)
        yield from self.both(
            "one-element-zero-points", replace(base, x_zero_point=single, w_zero_point=single)
        )
        for length in (2, 3):
            scales = replace(base.scales, w=base.scales.w * 2.0 ** np.arange(length))
            yield self.qlinear(f"{length}-scales-one-zero-point", replace(base, scales=scales))
            question = replace(base, w_zero_point=counting("int8", length))
            yield self.qlinear(f"one-scale-{length}-zero-points", question)
            yield question.integer_case(f"{self.framework}.ConvInteger", f"{length}-zero-points")
        if not self.is_standard:
            yield from self.both("2-input-zero-points", replace(base, x_zero_point=ones("int8", 2)))
            yield self.qlinear("2-output-zero-points", replace(base, y_zero_point=ones("int8", 2)))
