"""ADD, SUB and MUL."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product, zip_longest

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from generators.shapes import Shape, random_shape_pair, shape_name
from suites.tflite.quantized import (
    ACTIVATIONS,
    STYLES,
    TYPES,
    base_scale,
    centered,
    factor,
    fused,
    nearest_ties,
    output,
    pick,
    random_activation,
    random_tensor,
    scale_of,
    zero_point,
)
from suites.tflite.question import Question

OPERATORS = ("ADD", "SUB", "MUL")
CANDIDATES = (20_000,)  # The pairs that near-ties are chosen from.


def binary(
    rng: np.random.Generator, op: str, dtype: str, style: str, shapes: tuple[Shape, Shape], exponent: int = -1
) -> Question:
    """The first input's scale, or for MUL the product of both, is near 2 ** exponent times the output's."""
    first = base_scale(rng, style)
    second = base_scale(rng, style) if op == "MUL" else first * factor(rng, style, int(rng.integers(-1, 3)))
    multiplier = factor(rng, style, exponent)
    spread = None
    if op == "MUL" and exponent < 2:  # Larger multipliers are there to saturate.
        spread = int(math.sqrt((2**16 if dtype == "int16" else 2**8) / multiplier)) + 1
    x, y = (random_tensor(rng, dtype, *each, spread) for each in zip(shapes, (first, second), strict=True))
    attrs = output(first * (second if op == "MUL" else 1) / multiplier, zero_point(rng, dtype))
    if dtype == "int16" and op != "MUL":
        attrs["pot_scale_int16"] = False
    label = f"{style}{exponent:+}-{shape_name(shapes[0])}-{shape_name(shapes[1])}"
    question = Question(op, label, [x, y], attrs, is_elementwise=True)
    if dtype != "int16" and op != "SUB" and stretches_innermost(*shapes):
        return replace(question, undefined_if_optimized=[at_risk_in_scalar_loop(question, style)])
    return question


def real_results(question: Question) -> NDArray[np.float64]:
    """In steps of the output's scale."""
    x, y = (centered(question.tensor(index)) * scale_of(question.tensor(index)) for index in (0, 1))
    return np.asarray(
        {"ADD": x + y, "SUB": x - y, "MUL": x * y}[question.op] / question.attrs["output_scale"]
    )


def stretches_innermost(first: Shape, second: Shape) -> bool:
    pairs = [pair for pair in zip_longest(first[::-1], second[::-1], fillvalue=1) if pair != (1, 1)]
    return all(a == b or 1 in (a, b) for a, b in pairs) and bool(pairs) and 1 in pairs[0]


def at_risk_in_scalar_loop(question: Question, style: str) -> Mask:
    """Such shapes have a vector loop of their own, which the driver's position test does not reach.

    It wraps at 16 bits, and in ADD it truncates the rescaled operands, unless their scales make them exact.
    """
    results = real_results(question)
    last_bit = 2.0**-19 * max(scale_of(question.tensor(index)) for index in (0, 1))
    is_close = np.abs(results % 1 - 0.5) < 8 * last_bit / question.attrs["output_scale"]
    return np.asarray((np.abs(results) > 32000) | (is_close & (question.op == "ADD" and style != "dyadic")))


def near_ties(
    rng: np.random.Generator, op: str, dtype: str, style: str, size: int, exponent: int
) -> Question:
    question = binary(rng, op, dtype, style, (CANDIDATES, CANDIDATES), exponent)
    operands = question.tensor(0), question.tensor(1)
    ties = nearest_ties(real_results(question), dtype, size * 2 // 3)
    kept = np.concatenate([ties, np.arange(size - ties.size)])
    inputs = [replace(each, array=each.array[kept]) for each in operands]
    return replace(question, label=f"ties-{style}{exponent:+}", inputs=inputs)


def power_of_two(rng: np.random.Generator, op: str, shifts: tuple[int, int], size: int) -> Question:
    """int16 has a kernel that only shifts, which pot_scale_int16, true by default, selects."""
    inputs = [random_tensor(rng, "int16", [size], 2.0 ** (shift - 12)) for shift in shifts]
    label = f"pot{shifts[0]:+}{shifts[1]:+}"
    return Question(op, label, inputs, output(2**-12, 0), is_elementwise=True)


def activated(question: Question, activation: str) -> Question:
    return question.but(f"{question.label}-{activation}", **fused(activation))


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    for op in OPERATORS:
        for dtype, style in product(TYPES, STYLES):
            if dtype == "int8" or style != "free":
                exponent = -7 if op == "MUL" and style != "dyadic" else -2
                yield near_ties(rng, op, dtype, style, 19, exponent).frugal()
        for shapes in (((2, 1, 3), (4, 1)), ((), (17,))):
            yield binary(rng, op, "int8", "dyadic", shapes, -2)
        yield binary(rng, op, "int16", "dyadic", ((2, 9), (9,)), -2).frugal()
        # XNNPACK declines these quotients of scales.
        yield binary(rng, op, "int8", "dyadic", ((9,), (9,)), 8).on("xnnpack")
    for op, activation in zip(OPERATORS, ACTIVATIONS[1:], strict=True):
        yield activated(binary(rng, op, "int8", "dyadic", ((12,), (12,)), -3), activation)
    for exponent in (-12, -13, -14):  # Only int16 has the range to show the multiplier's last bits.
        yield near_ties(rng, "MUL", "int16", "free", 19, exponent).on("reference")
    for op in ("ADD", "SUB"):
        yield from (power_of_two(rng, op, shifts, 12).frugal() for shifts in ((0, -2), (-1, 0)))
        yield power_of_two(rng, op, (1, 0), 2).on("reference")
    yield binary(rng, "ADD", "int8", "free", ((0, 2), (2,)))
    yield binary(rng, "MUL", "int8", "free", ((2, 1, 2, 1, 2, 1), (2, 1, 1, 1, 2)), -6)


def live(rng: np.random.Generator) -> Iterator[Question]:
    for op, dtype, style in product(OPERATORS, TYPES, STYLES):
        exponent = int(rng.integers(-9 if op == "MUL" else -3, 1))
        if rng.random() < 0.2:
            exponent = int(rng.integers(-18, 1 if dtype == "int16" else 10))
        size = int(rng.integers(1, 700))
        yield activated(near_ties(rng, op, dtype, style, size, exponent), random_activation(rng))
        wide = (int(rng.integers(1, 4)), int(rng.integers(1, 70)))
        shapes = pick(rng, [random_shape_pair(rng), (wide, wide[1:]), ((wide[0], 1), wide), (wide, ())])
        yield activated(binary(rng, op, dtype, style, shapes, exponent), random_activation(rng))
    for op in ("ADD", "SUB"):
        shifts = pick(rng, [(0, int(rng.integers(-9, 2))), (int(rng.integers(-9, 2)), 0), (-1, -1)])
        yield activated(power_of_two(rng, op, shifts, int(rng.integers(1, 300))), random_activation(rng))
