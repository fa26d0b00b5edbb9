"""Calls with one fault each. Most are refused; a backend that accepts one shows what it makes of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from generators.shapes import Shape
from runners.protocol import Tensor
from suites.tflite.arithmetic import OPERATORS, binary
from suites.tflite.conversion import dequantize, dequantize_per_axis, requantize
from suites.tflite.linear import Numbers, convolution, dense, linear
from suites.tflite.logistic import logistic
from suites.tflite.quantized import random_tensor
from suites.tflite.question import Question
from suites.tflite.reduction import POOLS, mean, pool

# XNNPACK takes a node before its kernel has checked it, and trusts its shapes.
KERNELS = ("reference", "optimized")

# The faults that XNNPACK treats in its own way.
PARTING = ("filter-zero-point", "bias-scale", "multiplier-256", "tanh", "no-multiplier")


def resized(question: Question, label: str, index: int, shape: Shape) -> Question:
    tensor = question.tensor(index)
    return question.with_input(label, index, replace(tensor, array=np.resize(tensor.array, shape)))


def retyped(question: Question, label: str, index: int, dtype: str) -> Question:
    tensor = question.tensor(index)
    zeros = {"zero_point": [0] * len(tensor.quantization["scale"])} if tensor.quantization else {}
    array = Tensor.of(np.ones(tensor.shape), dtype).array
    return question.with_input(
        label, index, Tensor(dtype, array, quantization={**tensor.quantization, **zeros})
    )


def requantized(question: Question, label: str, index: int, **fields: Any) -> Question:
    tensor = question.tensor(index)
    return question.with_input(label, index, replace(tensor, quantization={**tensor.quantization, **fields}))


def conversion_faults(rng: np.random.Generator) -> Iterator[Question]:
    for types in (("int16", "uint8"), ("int8", "int32"), ("int32", "uint8")):
        yield requantize(rng, types, "dyadic", 0, 2)
    yield requantize(rng, ("int16", "int16"), "dyadic", 0, 2).but("zero-point", output_zero_point=1)
    yield requantized(dequantize(rng, "int16", (2,)), "zero-point", 0, zero_point=[1])
    yield dequantize(rng, "int32", (2,))
    yield dequantize_per_axis(rng, "int16", (2,), 0)


def arithmetic_faults(rng: np.random.Generator) -> Iterator[Question]:
    for op in OPERATORS:
        yield binary(rng, op, "int8", "dyadic", ((2,), (3,)))
        yield retyped(binary(rng, op, "int8", "dyadic", ((2,), (2,))), "mixed", 1, "uint8")
        yield requantized(binary(rng, op, "int16", "dyadic", ((2,), (2,))), "zero-point", 1, zero_point=[1])


def linear_faults(rng: np.random.Generator) -> Iterator[Question]:
    for geometry in (
        dense((1, 2), 2),
        convolution("CONV_2D", (1, 1, 1, 2), (2, 1, 1, 2)),
        convolution("DEPTHWISE_CONV_2D", (1, 1, 1, 2), (1, 1, 1, 2)),
    ):
        int8, uint8 = (linear(rng, geometry, Numbers(dtype, "dyadic", -2)) for dtype in ("int8", "uint8"))
        int16 = linear(rng, geometry, Numbers("int16", "dyadic", -2, bias="int64"))
        yield resized(int8, "bias-length", 2, (3,)).on(*KERNELS)
        yield resized(int8, "filter-rank", 1, (2, 1, 2))
        yield retyped(int8, "bias-type", 2, "int8")
        yield requantized(int8, "filter-zero-point", 1, zero_point=[3])
        yield requantized(int8, "bias-scale", 2, scale=[4.0])
        yield requantized(uint8, "bias-scale", 2, scale=[4.0])
        zeros = uint8.tensor(1).quantization["zero_point"] * 2
        yield requantized(uint8, "per-channel", 1, scale=[0.5, 0.25], zero_point=zeros, axis=geometry.axis)
        yield linear(rng, geometry, Numbers("int8", "dyadic", 8), "multiplier-256")
        yield int16.but("zero-point", output_zero_point=1)
        yield int8.but("tanh", fused_activation_function="TANH")
        if geometry.op == "FULLY_CONNECTED":
            yield resized(int8, "kept-depth", 0, (1, 4)).but("kept-depth", keep_num_dims=True).on(*KERNELS)
            yield resized(int8, "ragged", 0, (1, 5)).on(*KERNELS)
            continue
        yield resized(int8, "input-rank", 0, (1, 1, 2))
        yield resized(int8, "channels", 0, (1, 1, 1, 3)).on(*KERNELS)
        yield int8.but("output-type", output_dtype="uint8", output_zero_point=0)
        yield requantized(int8, "bias-zero-point", 2, zero_point=[1])
        # TensorFlow checks neither, and goes on to divide by zero.
        yield replace(int8.but("dilation", dilation_h_factor=0), frameworks=["litert"])
        yield replace(int8.but("stride", stride_w=0), frameworks=["litert"])
        if geometry.op == "CONV_2D":
            yield int8.with_input("no-bias", 2, None)
        else:
            yield resized(int8, "filter-batch", 1, (2, 1, 1, 2)).on(*KERNELS)
            yield retyped(int16, "bias-type", 2, "int32")
            yield retyped(int8, "filter-type", 1, "uint8")
            yield int8.but("no-multiplier", depth_multiplier=0)
            yield int8.but("wrong-multiplier", depth_multiplier=2).on(*KERNELS)


def other_faults(rng: np.random.Generator) -> Iterator[Question]:
    for op in POOLS:
        question = pool(op, random_tensor(rng, "int8", (1, 2, 2, 1), 0.5), (2, 2), (1, 1), "VALID")
        yield resized(question, "rank", 0, (2, 2, 1))
        yield question.but("stride", stride_h=0)
        yield question.but("output-type", output_dtype="uint8", output_zero_point=0)
    yield mean(rng, "int8", None, (2, 2), [2], False)
    yield retyped(mean(rng, "int8", None, (2, 2), [1], False), "axis-type", 1, "int64")
    yield mean(rng, "int16", None, (2, 2), [1], False).but("zero-point", output_zero_point=1)
    question = logistic("", random_tensor(rng, "int16", (2,), 2**-10))
    yield question.but("other-scale", output_scale=2**-14)
    yield requantized(question, "zero-point", 0, zero_point=[1])


def live(rng: np.random.Generator) -> Iterator[Question]:
    for family in (conversion_faults, arithmetic_faults, linear_faults, other_faults):
        yield from (question.but(f"fault-{question.label}") for question in family(rng))


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    for question in live(rng):
        yield (
            question.on("reference", "xnnpack")
            if question.label.endswith(PARTING)
            else question.on("reference")
        )
