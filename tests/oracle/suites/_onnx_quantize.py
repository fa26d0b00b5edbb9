"""Calls of QuantizeLinear and DynamicQuantizeLinear, for the standard and for its runtime."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generators.casts import FLOAT8_OVERFLOWS
from generators.dtypes import integer_limits, is_float, rounded
from generators.shapes import Shape
from runners.protocol import Call, Tensor

QUANTIZED_TYPES = ("int8", "uint8", "int16", "uint16", "int4", "uint4", "float8_e4m3fn", "float8_e5m2")

ODD_SCALES = (0.0, -0.5, math.inf, math.nan)
EXTREME_STEPS = (-0.0, 1e5, -1e5, 1e20, math.inf, -math.inf, math.nan)

DYNAMIC_INPUTS: dict[str, Any] = {
    "mixed-signs": [0, 2, -3, -2.5, 1.34, 0.5],
    "positive": [1, 2.1, 1.3, 2.5],
    "negative": [-1, -2.1, -1.3, -2.5],
    "ties": [-127.5, 127.5, -0.5, 0.5, 1.5, 2.5],
    "zero-point-rounds-down": [-2.5, 252.5, 0.5, 1.5],
    "0d": 3,
    "matrix": [[1, -2, 3], [-4, 5, 0.25]],
    "zeros": [0, -0.0],
    "subnormal-scale": [1e-42, -1e-42],
    "scale-underflows": [1e-45, 0],
    "range-overflows": [3e38, -3e38, 1],
    "inf": [math.inf, 1, -1],
    "minus-inf": [-math.inf, 1, -1],
    "nan": [1, math.nan, -2],
}


@dataclass(frozen=True)
class Layout:
    """How the scales lie over the input: per tensor without an axis, blocked with a block size."""

    shape: Shape
    axis: int | None = None
    block_size: int = 0

    @property
    def attrs(self) -> dict[str, int]:
        if self.axis is None:
            return {}
        return {"axis": self.axis} | ({"block_size": self.block_size} if self.block_size else {})

    @property
    def scale_shape(self) -> Shape:
        if self.axis is None:
            return ()
        if not self.block_size:
            return (self.shape[self.axis],)
        dims = list(self.shape)
        dims[self.axis] = math.ceil(dims[self.axis] / self.block_size)
        return tuple(dims)

    def spread(self, parameter: Tensor) -> NDArray[np.float64]:
        """The scale or the zero point of each element."""
        values = parameter.array.astype(np.float64)
        if self.axis is None:
            return np.broadcast_to(values, self.shape)
        index = np.indices(self.shape)
        if not self.block_size:
            return np.asarray(values[index[self.axis]])
        index[self.axis] //= self.block_size
        return np.asarray(values[tuple(index)])


@dataclass(frozen=True)
class Quantization:
    layout: Layout
    x: Tensor
    scale: Tensor
    zero_point: Tensor
    attrs: dict[str, Any] = field(default_factory=dict)

    def call(self, framework: str) -> Call:
        """`output_dtype`, when given, takes the place of a zero point of zero."""
        omitted = "output_dtype" in self.attrs and not self.zero_point.array.any()
        inputs = [self.x, self.scale] if omitted else [self.x, self.scale, self.zero_point]
        return Call(f"{framework}.QuantizeLinear", inputs, self.layout.attrs | self.attrs)

    def quotients(self, precision: str) -> NDArray[np.float64]:
        x, scale = (rounded(each, precision).array for each in (self.x.array, self.layout.spread(self.scale)))
        with np.errstate(all="ignore"):
            return rounded(x / scale, precision).array.astype(np.float64)


RECORDED_LAYOUTS = {
    "axis": Layout((2, 3, 2), axis=1),
    "blocked-last": Layout((2, 5), axis=-1, block_size=2),
    "blocked-first": Layout((5, 2), axis=0, block_size=3),
}


def random_layout(rng: np.random.Generator) -> Layout:
    shape = tuple(rng.choice([1, 2, 3, 8, 17, 33], rng.integers(1, 4)).tolist())
    axis = int(rng.integers(-len(shape), len(shape)))
    return (Layout(shape), Layout(shape, axis), Layout(shape, axis, int(rng.integers(1, 9))))[rng.integers(3)]


def hard_steps(dtype: str) -> list[float]:
    """Inputs in units of the scale: ties, the ends of the range, and beyond."""
    ends = FLOAT8_OVERFLOWS[dtype] if is_float(dtype) else [end + 0.5 for end in integer_limits(dtype)]
    return [-2.5, -1.5, -0.5, 0.5, 0.75, 1.5, 2.5, 1.0625, 1.125, *ends, *EXTREME_STEPS]


def hard_quantization(types: Sequence[str], scale: float, **attrs: Any) -> Quantization:
    """Per tensor. `types` are those of the input, the scale and the output."""
    x_type, scale_type, dtype = types
    x = rounded(np.array(hard_steps(dtype)) * (1 if scale in ODD_SCALES else scale), x_type)
    zero_point = rounded(0 if is_float(dtype) or "output_dtype" in attrs else 3, dtype)
    return Quantization(Layout(x.shape), x, rounded(scale, scale_type), zero_point, attrs)


def random_quantization(
    rng: np.random.Generator, layout: Layout, types: Sequence[str], **attrs: Any
) -> Quantization:
    """Most inputs are near a tie. Half the scales are powers of two, which make the tie exact."""
    x_type, scale_type, dtype = types
    shape = layout.scale_shape
    scales = rng.choice([1, 1, 0.1, 0.7], shape) * 2.0 ** rng.integers(-3, 4, shape)
    scale = rounded(np.where(rng.random(shape) < 0.02, rng.choice(ODD_SCALES, shape), scales), scale_type)
    low, high = (0, 0) if is_float(dtype) else integer_limits(dtype)
    zero_point = rounded(rng.integers(low, high + 1, shape) * ("output_dtype" not in attrs), dtype)
    reach = max(high - low, 16) * 2 if high else 2**17
    steps = (
        rng.integers(-reach, reach, layout.shape) >> rng.integers(0, 12 - 8 * bool(high), layout.shape)
    ) / 2
    steps = np.where(rng.random(layout.shape) < 0.08, rng.choice(hard_steps(dtype), layout.shape), steps)
    x = rounded(steps * layout.spread(Tensor.of(scales)), x_type)
    return Quantization(layout, x, scale, zero_point, attrs)


def dynamic_inputs(rng: np.random.Generator, count: int, max_size: int) -> Iterator[Tensor]:
    """Ranges on either side of zero and across it, of ordinary and of extreme magnitudes."""
    for _ in range(count):
        values = rng.normal(rng.normal(scale=2), size=rng.integers(1, max_size))
        if rng.random() < 0.3:
            low = -rng.integers(511) / 2
            values = np.append(low + rng.integers(511, size=values.size) / 2, [low, low + 255])
        yield rounded(values * 2.0 ** rng.choice([0, 0, -7, 5, 20, -135, 118]), "float32")
