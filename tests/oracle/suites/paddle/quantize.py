"""quantize_linear and dequantize_linear, which exist from 2.3."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import rounded, short_name
from generators.shapes import Shape, shape_name
from generators.values import random_values
from runners.protocol import Call, Tensor
from suites.paddle.release import Release

QUANTIZE, DEQUANTIZE = OPERATORS = ("quantize_linear", "dequantize_linear")
FIRST_RELEASE = (2, 3)
FLOAT8_LIMITS = (448, 57344)
# Up to 1e-30 an epsilon is added to the scale before it is inverted.
ODD_SCALES = (0.0, -2.0, -1e-6, 1e-30, 2e-30, 1e-40, 3e38, math.inf, math.nan)
HARD_STEPS = (
    -0.0,
    -0.25,
    0.49999997,
    0.5,
    -0.5,
    1.5,
    2.5,
    -126.5,
    -127.5,
    300,
    math.inf,
    -math.inf,
    math.nan,
)
# Of X and of Scale.
DEQUANTIZE_TYPES = tuple(product(("float32", "int8", "float64"), ("float32", "float64", "float16")))
REFUSED_TYPES = (("float16", "float32"), ("uint8", "float32"), ("int32", "float32"), ("float32", "bfloat16"))


def linear(op: str, label: str, x: Tensor, scale: Tensor, **attrs: Any) -> Case:
    """The zero point is not 0, to show that the kernels ignore it."""
    call = Call(f"paddle.{op}", [x, scale, rounded(np.full(scale.shape, 3), "float32")], attrs)
    return Case("-".join([op, label, *(f"{name}({value})" for name, value in attrs.items())]), call)


def width_attributes(release: Release, limit: int) -> dict[str, Any]:
    """From 3.0 `qmax` takes the place of `bit_length`."""
    return {"qmax": limit} if release.number >= (3, 0) else {"bit_length": limit.bit_length() + 1}


def limits(release: Release) -> tuple[int, ...]:
    return (127, 7, 32767, 0, *((100, *FLOAT8_LIMITS) if release.number >= (3, 0) else ()))


def random_scales(rng: np.random.Generator, shape: Shape, axis: int, limit: int) -> Any:
    """Shaped to broadcast. A third make the step a power of two, and so the ties exact."""
    dims = [dim if index == axis else 1 for index, dim in enumerate(shape)]
    exact = max(limit, 1) * 2.0 ** rng.integers(-9, 2, dims)
    return np.where(rng.random(dims) < 0.33, exact, 2.0 ** rng.uniform(-6, 6, dims)).astype(np.float32)


def near_ties(rng: np.random.Generator, shape: Shape, axis: int, limit: int) -> tuple[Tensor, Tensor]:
    scales = random_scales(rng, shape, axis, limit)
    steps = np.floor(rng.uniform(-1.1, 1.1, shape) * (limit + 1)) + 0.5
    if limit in FLOAT8_LIMITS:
        steps = rng.integers(-31, 32, shape) * 2.0 ** rng.integers(-20, limit.bit_length() - 3, shape)
    return rounded(steps * scales / max(limit, 1), "float32"), Tensor.of(scales.ravel())


def levels(rng: np.random.Generator, shape: Shape, axis: int, types: Sequence[str]) -> tuple[Tensor, Tensor]:
    scales = random_scales(rng, shape, axis, 127).ravel() * (1 + 2.0**-30)
    return rounded(rng.integers(-128, 128, shape), types[0]), rounded(scales, types[1])


def type_cases(rng: np.random.Generator) -> Iterator[Case]:
    for types in (*DEQUANTIZE_TYPES, *REFUSED_TYPES):
        operands = levels(rng, (8 if types in DEQUANTIZE_TYPES else 1,), -1, types)
        yield linear(DEQUANTIZE, "-".join(map(short_name, types)), *operands, quant_axis=-1)
    for types in (
        ("float64", "float64"),
        ("float16", "float32"),
        ("int8", "float32"),
        ("float32", "float64"),
    ):
        yield linear(QUANTIZE, "-".join(map(short_name, types)), *levels(rng, (1,), -1, types))


def attribute_cases(release: Release) -> Iterator[Case]:
    x, scale = Tensor.of([[2.5, -200]], "float32"), Tensor.of([127], "float32")
    probes: list[dict[str, Any]] = [{}, {"bit_length": 4}, {"bit_length": 17}, {"round_type": 2}]
    probes += [{"bit_length": 0}, {"quant_axis": -2}]
    if release.number >= (2, 5):
        probes.append({"only_observer": True})
    if release.number >= (3, 0):
        probes += [{"qmin": -3}, {"qmax": -5}]
    for op, attrs in product(OPERATORS, probes):
        yield linear(op, "attributes", x, scale, **attrs)
    # From 3.0 dequantize_linear takes this axis, and leaves its output unwritten.
    for op in OPERATORS if release.number < (3, 0) else (QUANTIZE,):
        yield linear(op, "attributes", Tensor.of([[[1]]], "float32"), scale, quant_axis=2)


def shape_cases() -> Iterator[Case]:
    """quantize_linear checks no shape, so it is not given too few scales, nor an axis that X lacks."""
    probes = [((), (), -1), ((0,), (1,), -1), ((2,), (2,), -1), ((2,), (3,), 0), ((2,), (1, 2), 0)]
    for op, (shape, scale_shape, axis) in product(OPERATORS, probes):
        x = rounded(np.full(shape, 3), "float32")
        scale = rounded(np.resize([127, 254, 508], scale_shape), "float32")
        yield linear(op, f"{shape_name(shape)}-{shape_name(scale_shape)}", x, scale, quant_axis=axis)


def recorded(rng: np.random.Generator, release: Release) -> Iterator[Case]:
    if release.number < FIRST_RELEASE:
        return
    for round_type in (0, 1):
        hard = rounded(HARD_STEPS, "float32"), Tensor.of([127], "float32")
        yield linear(QUANTIZE, "hard", *hard, quant_axis=-1, round_type=round_type)
        x = rounded(np.tile([0, 1e-40, 2e-31, -3e-7, 1], (len(ODD_SCALES), 1)), "float32")
        yield linear(QUANTIZE, "odd-scales", x, rounded(ODD_SCALES, "float32"), round_type=round_type)
        for axis in (-1, 0, 1):
            operands = near_ties(rng, (2, 3, 3), axis, 127)
            yield linear(QUANTIZE, "near-ties", *operands, quant_axis=axis, round_type=round_type)
    x = rounded(np.tile([-0.0, 1e-8, -100], (len(ODD_SCALES), 1)), "float32")
    yield linear(DEQUANTIZE, "odd-scales", x, rounded(ODD_SCALES, "float32"))
    for axis in (0, 1):
        yield linear(DEQUANTIZE, "axis", *levels(rng, (2, 3, 2), axis, ("int8", "float32")), quant_axis=axis)
    # Paddle's own conversion to float16 truncates before 3.2, and from then on revives some tiny values.
    x = rounded([1.0007, 65505, 1.5 * 2.0**-78, 2.0**-85, 2.0**-70, 1e-7], "float32")
    yield linear(
        DEQUANTIZE, "to-f16", x, Tensor.of([1], "float16"), quant_axis=-1, **width_attributes(release, 1)
    )
    if release.number >= (3, 0):
        x = rounded([464, 465, -479, 480, 2.0**-10, -1e-9, math.inf], "float32")
        yield linear(QUANTIZE, "e4m3-limits", x, Tensor.of([448], "float32"), quant_axis=-1, qmax=448)
    yield from type_cases(rng)
    yield from shape_cases()
    yield from attribute_cases(release)
    for limit in limits(release)[1:]:
        attrs = width_attributes(release, limit)
        x, scale = near_ties(rng, (1, 10), 0, limit)
        x.array[0, -2:] = -math.inf, math.nan
        yield linear(QUANTIZE, "width", x, scale, **attrs)
        yield linear(DEQUANTIZE, "width", *levels(rng, (1, 3), 0, ("float32", "float32")), **attrs)


def live(rng: np.random.Generator, release: Release) -> Iterator[Case]:
    if release.number < FIRST_RELEASE:
        return
    for limit, axis in product(limits(release), (-1, 0, 1)):
        attrs: dict[str, Any] = {"quant_axis": axis, **width_attributes(release, limit)}
        shape = tuple(rng.integers(1, 24, rng.integers(2, 4)).tolist())
        channels = [shape[axis] if axis >= 0 else 1]
        for round_type in range(3 if release.number >= (3, 0) else 2):
            x, scale = near_ties(rng, shape, axis, limit)
            yield linear(QUANTIZE, "near-ties", x, scale, round_type=round_type, **attrs)
            x, scale = random_values(rng, "float32", shape), random_values(rng, "float32", channels)
            scale.array[0] = rng.choice([scale.array[0], rng.choice(ODD_SCALES)])
            # The rounding to e4m3 shows a NaN's sign, which a case cannot state.
            for array in (x.array, scale.array):
                array[np.isnan(array)] = math.nan
            yield linear(QUANTIZE, "any", x, scale, round_type=round_type, **attrs)
        for index in rng.choice(len(DEQUANTIZE_TYPES), 3):
            types = DEQUANTIZE_TYPES[index]
            yield linear(DEQUANTIZE, "levels", *levels(rng, shape, axis, types), **attrs)
            x, scale = random_values(rng, types[0], shape), random_values(rng, types[1], channels)
            yield linear(DEQUANTIZE, "any", x, scale, **attrs)
    yield from type_cases(rng)
    yield from shape_cases()
    yield from attribute_cases(release)
