"""opsem.requantize, on accumulators that tell the schemes, and the ways of composing the scales, apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from driver.environment import Environment
from driver.suite import Case, Suite
from generators.dtypes import integer_limits, short_name
from generators.shapes import Shape, shape_name
from generators.values import random_values
from runners.protocol import Call, Tensor
from runners.requantize_exact import SCHEMES
from runners.requantize_problem import Problem
from suites.onnxruntime import ONNXRUNTIME_PINS

# Odd zero points show whether the zero point is added before or after the rounding.
ZERO_POINTS = {"int8": -3, "uint8": 129, "int16": 0}

INT32_LIMITS = integer_limits("int32")
EXTREMES = [0, 1, -1, 2, -3, 100, 2**24 + 1, 2**30, -(2**30), 2**30 - 1, *INT32_LIMITS]

# Input, weight and output scales at the edges of the fixed-point encoding.
EDGE_SCALES = {
    "one": (1, 1, 1),
    "rounds-up-to-one": (1 + 2**-23, 1 - 2**-23, 1),
    "just-below-one": (1, 1 - 2**-24, 1),
    "above-one": (0.5, 3, 1),
    "longest-shift": (2**-16, 1.5 * 2**-16, 1),
    "long-shift": (2**-16, 2**-15, 1),
    "flushed-to-zero": (2**-16, 2**-17, 1),
    "large": (2**14, 2**14, 1),
}


@dataclass(frozen=True)
class Scales:
    input: float
    weight: ArrayLike  # One, or one for each index along the axis.
    output: float
    axis: int | None = None

    @property
    def attrs(self) -> dict[str, Any]:
        scales = {"input_scale": self.input, "weight_scale": self.weight, "output_scale": self.output}
        in_float32 = {name: np.asarray(scale, np.float32).tolist() for name, scale in scales.items()}
        return in_float32 | ({} if self.axis is None else {"axis": self.axis})

    def multipliers(self, shape: Shape) -> NDArray[np.float64]:
        attrs = self.attrs
        weights = np.array(attrs["weight_scale"])
        weights = weights if self.axis is None else weights[np.indices(shape)[self.axis]]
        return np.broadcast_to(attrs["input_scale"] * weights / attrs["output_scale"], shape)


def case(label: str, scheme: str, dtype: str, accumulators: ArrayLike, scales: Scales, **more: int) -> Case:
    output = {"output_zero_point": ZERO_POINTS[dtype], "output_dtype": dtype}
    x = Tensor.of(accumulators, "int32")
    call = Call("opsem.requantize", [x], {"scheme": scheme} | scales.attrs | output | more)
    undefined = Problem.of(call).overflows().reshape(x.shape)
    return Case(f"requantize-{scheme}-{short_name(dtype)}-{label}", call, undefined=[undefined])


def random_scales(
    rng: np.random.Generator, exponent: int, shape: Shape = (), axis: int | None = None
) -> Scales:
    """Their multipliers are near 2 ** exponent."""
    input_scale, output_scale = rng.uniform(0.01, 0.1, 2)
    spread = rng.uniform(0.5, 1, () if axis is None else shape[axis])
    return Scales(input_scale, spread * 2.0**exponent * output_scale / input_scale, output_scale, axis)


def near_ties(rng: np.random.Generator, dtype: str, scales: Scales, shape: Shape) -> NDArray[np.int64]:
    low, high = integer_limits(dtype)
    ties = rng.integers(low - 2, high + 2, shape) - ZERO_POINTS[dtype] + 0.5
    nearest = np.rint(ties / scales.multipliers(shape)) + rng.integers(-1, 2, shape)
    return np.asarray(nearest.clip(*INT32_LIMITS), np.int64)


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for dtype in ZERO_POINTS:
        # All schemes get the same questions, so that the file shows where they part.
        questions: dict[str, tuple[ArrayLike, Scales]] = {
            f"one-in-{divisor}": (np.arange(-10, 11), Scales(0.5, 1, divisor / 2)) for divisor in (2, 4)
        }
        # The last bits of the multiplier, and so its composition, show only on large accumulators.
        finest = -15 if dtype == "int16" else -23
        for exponent in (-2, -8, finest + 2, finest):
            scales = random_scales(rng, exponent)
            questions[f"near-ties-shift{-exponent}"] = near_ties(rng, dtype, scales, (37,)), scales
        for shape, axis in (((3, 7), 0), ((2, 3, 4), 1), ((3, 9), -1)):
            scales = random_scales(rng, finest if axis else -3, shape, axis)
            questions[f"per-channel-{shape_name(shape)}"] = near_ties(rng, dtype, scales, shape), scales
        for scheme, (label, question) in product(SCHEMES, questions.items()):
            yield case(label, scheme, dtype, *question)
    quarter, ramp = Scales(1, 1, 4), np.arange(-50, 51, 10)
    for scheme in SCHEMES:
        for label, edge in EDGE_SCALES.items():
            yield case(label, scheme, "int8", EXTREMES, Scales(*edge))
        yield case("zero-point", scheme, "int16", ramp, quarter, output_zero_point=32761)
        yield case("relu", scheme, "int8", ramp, quarter, output_min=-3)
        yield case("capped", scheme, "uint8", ramp, quarter, output_max=133)
        yield case("clamped", scheme, "int16", ramp, quarter, output_min=-5, output_max=6)
        yield case("0d", scheme, "int8", 10, quarter)
        yield case("empty", scheme, "int8", np.zeros((0, 2)), Scales(1, [1, 2], 4, axis=1))
    yield case("exponent-capped", "single_rounding", "int16", EXTREMES, Scales(2**20, 2**20, 1))


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for scheme, dtype in list(product(SCHEMES, ZERO_POINTS)) * 12:
        shape = tuple(rng.choice([1, 3, 8, 17, 33], rng.integers(1, 4)).tolist())
        axis = int(rng.integers(-len(shape), len(shape))) if rng.random() < 0.5 else None
        exponent = int(rng.integers(-33, 4) if rng.random() < 0.5 else rng.integers(-12, 1))
        scales = random_scales(rng, exponent, shape, axis)
        if rng.random() < 0.2:
            scales = Scales(0.5, math.ldexp(1, exponent), 0.5)
        anything = random_values(rng, "int32", shape).array
        accumulators = np.where(rng.random(shape) < 0.2, anything, near_ties(rng, dtype, scales, shape))
        low, zero_point, high = sorted(rng.integers(*integer_limits(dtype), 3, endpoint=True).tolist())
        options = [{}, {"output_zero_point": zero_point}, {"output_min": low, "output_max": high}]
        yield case("random", scheme, dtype, accumulators, scales, **options[rng.integers(3)])


SUITE = Suite(
    environments=[
        Environment(
            "opsem",
            "requantize",
            python="3.12",
            pip=["ai-edge-litert==2.4.1", *ONNXRUNTIME_PINS],
            versioned=False,
        )
    ],
    recorded=recorded,
    live=live,
)
