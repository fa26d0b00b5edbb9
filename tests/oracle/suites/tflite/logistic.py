"""LOGISTIC."""

from collections.abc import Iterator

import numpy as np

from runners.protocol import Tensor
from suites.tflite.quantized import TYPES, output, pick, quantized, random_tensor, zero_point
from suites.tflite.question import Question

OUTPUTS = {"int8": output(2**-8, -128), "uint8": output(2**-8, 0), "int16": output(2**-15, 0)}

# At this scale the optimized int16 kernel is another algorithm.
Q3_12 = 2**-12


def logistic(label: str, x: Tensor) -> Question:
    return Question("LOGISTIC", label, [x], OUTPUTS[x.dtype])


def whole_table(rng: np.random.Generator, dtype: str, scale: float) -> Question:
    values = np.arange(256) - (128 if dtype == "int8" else 0)
    return logistic("table", quantized(values, dtype, scale, zero_point(rng, dtype)))


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    yield whole_table(rng, "int8", 0.05)
    yield logistic("free", random_tensor(rng, "uint8", (2, 12), 0.03))
    yield logistic("saturated", random_tensor(rng, "int8", (12,), 1.5))
    for label, scale in (("q3.12", Q3_12), ("q4.11", 2 * Q3_12), ("free", 1e-4)):
        yield logistic(label, random_tensor(rng, "int16", (24,), scale)).frugal()
    x = random_tensor(rng, "int8", (8,), 0.03)
    yield logistic("", x).but("other-zero-point", output_zero_point=-3)
    yield logistic("", x).but("other-scale", output_scale=2**-7)
    half = logistic("", quantized([0], "int8", 1.0))
    yield half.but("tie", output_scale=1.0, output_zero_point=0).on("xnnpack")


def live(rng: np.random.Generator) -> Iterator[Question]:
    for dtype in TYPES[:2] * 3:
        yield whole_table(rng, dtype, 2.0 ** rng.uniform(-9, 1))
    for scale in (Q3_12, 2.0 ** rng.integers(-16, -6), 2.0 ** rng.uniform(-16, -6)):
        yield logistic("random", random_tensor(rng, "int16", (700,), scale, pick(rng, (None, 3000))))
