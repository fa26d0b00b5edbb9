"""FakeQuantize on OpenVINO's core kernel."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import ALL_TYPES, INTEGERS, float_limits, rounded, short_name
from generators.shapes import Shape, random_shape, shape_name
from generators.values import random_values
from runners.protocol import Call, Tensor

FLOAT_TYPES = ("float32", "float16", "bfloat16")
# These have a kernel too, but it divides integers and so quantizes nothing.
INTEGER_TYPES = tuple(dtype for dtype in INTEGERS if dtype.endswith(("32", "64")))
LEVELS = (2, 3, 5, 15, 16, 255, 256, 65536)
ODD_LEVELS = (0, 1, 2**24 + 2, 2**32)

# input_low, input_high, output_low and output_high.
HARD_RANGES = {
    "inverted-input": (3, -1, 0, 4),
    "inverted-output": (-1, 3, 2, -0.0),
    "empty-input": (1, 1, -1, 1),
    "empty-output": (-1, 3, 0.7, 0.7),
    "infinite-input": (0, math.inf, 0, 4),
    "infinite-output": (0, 4, -1, math.inf),
    "nan-low": (math.nan, 1, 0, 4),
    "nan-high": (1, math.nan, 0, 4),
}

RULES: Sequence[dict[str, Any]] = ({}, {"auto_broadcast": "none"}, {"auto_broadcast": "pdpd"})
# Of the data and of the ranges.
HARD_SHAPES: Sequence[tuple[Shape, Shape]] = (
    ((), ()),
    ((), (1,)),
    ((3,), (1, 1)),
    ((2, 3), (1, 2, 1)),
    ((2, 3), (2, 3)),
    ((2, 3), (3,)),
    ((2, 3), (2,)),
    ((2, 3, 2), (3, 1)),
    ((0, 2), (2,)),
    ((2, 0), (2, 1)),
)


def fake_quantize(label: str, inputs: Sequence[Tensor], **attrs: Any) -> Case:
    name = "-".join(["FakeQuantize", short_name(inputs[0].dtype), label, *map(str, attrs.values())])
    return Case(name, Call("openvino.FakeQuantize", inputs, attrs))


def near_ties(
    rng: np.random.Generator, dtype: str, shape: Shape, range_shapes: Sequence[Shape], levels: int
) -> list[Tensor]:
    """Half the time the step is a power of two, which makes the ties exact."""
    steps = min(max(levels - 1, 1), 2**16)
    exact = rng.random() < 0.5
    low = -rng.integers(0, 9, range_shapes[0]) / 4 if exact else rng.normal(-1, 1, range_shapes[0])
    spans = 2.0 ** rng.integers(-2, 3, range_shapes[1]) * steps / 2 ** steps.bit_length()
    high = np.resize(low, range_shapes[1]) + (spans if exact else rng.normal(3, 2, range_shapes[1]))
    outputs = [rng.normal(mean, 2, each) for mean, each in zip((-2, 2), range_shapes[2:], strict=True)]
    ranges = [rounded(each, dtype) for each in (low, high, *outputs)]
    low, high = (_spread(each, shape) for each in ranges[:2])
    fractions = (
        np.floor(rng.uniform(-0.1, 1.1, shape) * steps) + rng.choice([0.5, 0.5, 0, 0.3], shape)
    ) / steps
    return [rounded(low + fractions * (high - low), dtype), *ranges]


def _spread(bound: Tensor, shape: Shape) -> Any:
    try:
        return np.broadcast_to(bound.array, shape).astype(float)
    except ValueError:
        return float(bound.array.flat[0])


def mixed_type_cases(rng: np.random.Generator, size: int) -> Iterator[Case]:
    for dtype, range_type in permutations(FLOAT_TYPES, 2):
        x, *ranges = near_ties(rng, range_type, (size,), [(size,)] * 4, 16)
        yield fake_quantize(f"{short_name(range_type)}-ranges", [rounded(x.array, dtype), *ranges], levels=16)
    x, *ranges = near_ties(rng, "float32", (1,), [()] * 4, 16)
    yield fake_quantize("f64-range", [x, rounded(0, "float64"), *ranges[1:]], levels=16)


def refusal_cases() -> Iterator[Case]:
    def ones(dtype: str, range_type: str) -> list[Tensor]:
        return [Tensor.of([1], dtype), *[Tensor.of(1, range_type)] * 4]

    for dtype in ALL_TYPES:
        if dtype not in (*FLOAT_TYPES, *INTEGER_TYPES):
            yield fake_quantize("type", ones(dtype, dtype), levels=2)
    yield fake_quantize("rule", ones("float32", "float32"), levels=2, auto_broadcast="bidirectional")


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    for dtype in FLOAT_TYPES:
        for levels in (*LEVELS, *ODD_LEVELS):
            inputs = near_ties(rng, dtype, (4, 6 if levels in LEVELS else 2), [(4, 1)] * 4, levels)
            yield fake_quantize("near-ties", inputs, levels=levels)
        x = rounded([-math.inf, -1, -0.5, -0.0, 0.5, 1, 1.5, 3, 3.5, math.inf, math.nan], dtype)
        for label, bounds in HARD_RANGES.items():
            yield fake_quantize(label, [x, *(rounded(bound, dtype) for bound in bounds)], levels=5)
        least = float(float_limits(dtype).smallest_subnormal)
        inputs = [rounded(np.multiply(each, least), dtype) for each in (range(9), 0, 8, 0, 8)]
        yield fake_quantize("subnormal", inputs, levels=5)
    for (shape, range_shape), attrs in product(HARD_SHAPES, RULES):
        inputs = near_ties(rng, "float32", shape, [range_shape] * 4, 5)
        yield fake_quantize(f"{shape_name(shape)}-{shape_name(range_shape)}", inputs, levels=5, **attrs)
    yield fake_quantize(
        "mixed-shapes", near_ties(rng, "float32", (2, 3), [(3,), (2, 1), (), (2, 3)], 5), levels=5
    )
    for axis in (0, 1, 2):
        inputs = near_ties(rng, "float32", (2, 2), [(2,)] * 4, 5)
        yield fake_quantize("axis", inputs, levels=5, auto_broadcast="pdpd", axis=axis)
    yield from mixed_type_cases(rng, 4)
    yield from refusal_cases()


def random_range_shape(rng: np.random.Generator, shape: Shape) -> Shape:
    """Never larger than the data, since the kernel does not stretch that. Now and then it does not fit."""
    dims = (1, *shape) if rng.random() < 0.1 else shape[rng.integers(len(shape) + 1) :]
    return tuple(dim + 1 if dim > 1 and rng.random() < 0.02 else int(rng.choice([dim, 1])) for dim in dims)


def live(rng: np.random.Generator) -> Iterator[Case]:
    for dtype, levels in product(FLOAT_TYPES, (*LEVELS, *ODD_LEVELS, int(rng.integers(2, 5000)))):
        shape: Shape = (int(rng.integers(1, 30)), int(rng.integers(1, 200)))
        for range_shape in ((), (shape[0], 1)):
            yield fake_quantize(
                "near-ties", near_ties(rng, dtype, shape, [range_shape] * 4, levels), levels=levels
            )
        yield fake_quantize("any", [random_values(rng, dtype, [500]) for _ in range(5)], levels=levels)
        for attrs in RULES:
            shape = tuple(max(dim, 1) for dim in random_shape(rng))
            is_none = attrs.get("auto_broadcast") == "none" and rng.random() < 0.7
            range_shapes = [shape if is_none else random_range_shape(rng, shape) for _ in range(4)]
            yield fake_quantize(
                "shapes", near_ties(rng, dtype, shape, range_shapes, levels), levels=levels, **attrs
            )
    yield from mixed_type_cases(rng, 300)
    yield from refusal_cases()
