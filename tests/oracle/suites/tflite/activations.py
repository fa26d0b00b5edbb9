"""Fused activations whose bounds are ties on the output's scale, which the backends round differently."""

from collections.abc import Iterator

import numpy as np

from suites.tflite.linear import convolution
from suites.tflite.quantized import fused, output, pick, quantized
from suites.tflite.question import Question
from suites.tflite.reduction import POOLS, pool


def identities(activation: str, scale: float, zero: int) -> Iterator[Question]:
    """Each operator passes both ends of int8 through, so that its result is the two bounds."""
    x = quantized(np.reshape([-128, 127], (1, 2, 1, 1)), "int8", scale, zero)
    nothing, one = quantized([0], "int8", scale), quantized([[1]], "int8", 1)
    window, bias = quantized([[[[1]]]], "int8", 1), quantized([0], "int32", scale)
    label, attrs = f"bounds-{activation}", fused(activation) | output(scale, zero)
    for op, y in (("ADD", nothing), ("SUB", nothing), ("MUL", one), ("FULLY_CONNECTED", one)):
        yield Question(op, label, [x, y], attrs)
    for op in ("CONV_2D", "DEPTHWISE_CONV_2D"):
        yield Question(op, label, [x, window, bias], convolution(op, x.shape, window.shape).attrs | attrs)
    for op in POOLS:
        yield pool(op, x, (1, 2), (1, 1), "SAME", activation).but(label)


def recorded(_: np.random.Generator) -> Iterator[Question]:
    for question in (*identities("RELU_N1_TO_1", 0.4, 2), *identities("RELU6", 4, -3)):
        yield question.on("reference", "xnnpack")


def live(rng: np.random.Generator) -> Iterator[Question]:
    activation, bound = pick(rng, (("RELU_N1_TO_1", 1), ("RELU6", 6)))
    scale = np.float32(bound / (rng.integers(90) + 0.5))
    scale += np.spacing(scale) * int(rng.integers(-1, 2))
    yield from identities(activation, float(scale), int(rng.integers(-30, 30)))
