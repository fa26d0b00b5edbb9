"""TFLite's RESHAPE, TRANSPOSE and PADV2, on plain and quantized tensors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.layout.questions import HARD_ORDERS, HARD_TARGETS, Dice, integers, numbered, ramp
from runners.protocol import Call, Tensor

BACKENDS = (None, "optimized", "xnnpack")
TYPES = ("float32", "int8", "uint8", "int16", "int32", "int64")
ZERO_POINTS = {"int8": -3, "uint8": 131, "int16": 0}

Question = tuple[str, list[Tensor]]


def scaled(tensor: Tensor) -> Tensor:
    if tensor.dtype not in ZERO_POINTS:
        return tensor
    return replace(tensor, quantization={"scale": [0.25], "zero_point": [ZERO_POINTS[tensor.dtype]]})


def hard() -> Iterator[Question]:
    """TRANSPOSE does not check for a repeated axis, and then reads stray memory."""
    for shape, entries in HARD_TARGETS:
        if all(shape) and entries:
            yield "RESHAPE", [ramp(shape), integers(entries, "int32")]
    for shape, entries in (*HARD_ORDERS, *(((1,) * rank, [*range(rank)]) for rank in (6, 7, 8, 9))):
        if all(shape) and entries and len(set(entries)) == len(entries):
            yield "TRANSPOSE", [ramp(shape), integers(entries, "int32")]
    for rank, pad in ((1, -1), (5, 1), (6, 1)):
        yield "PADV2", [ramp((1,) * rank), integers([[0, pad]] * rank, "int32"), ramp((1,))]
    yield "PADV2", [Tensor.of([1], "float32"), integers([[1, 1]], "int32"), Tensor.of([-0.0], "float32")]


def random(dice: Dice, rounds: int) -> Iterator[Question]:
    for dtype in TYPES * rounds:
        shape = tuple(max(dim, 1) for dim in dice.shape(dice.between(1, 4)))
        data = scaled(dice.data(shape, dtype))
        order = dice.rng.permutation(len(shape))
        yield "RESHAPE", [data, integers([-1, *np.array(shape)[order[1:]]], "int32")]
        yield "TRANSPOSE", [data, integers(order, "int32")]
        pads = integers(dice.pads(shape, negative=0), dice.pick(("int32", "int64")))
        yield "PADV2", [data, pads, scaled(dice.data((), dtype))]


def calls(questions: list[Question], environment: Environment) -> Iterator[Case]:
    return numbered(
        Call(f"{environment.framework}.{op}", inputs, {}, backend)
        for op, inputs in questions
        for backend in BACKENDS
        if backend != "xnnpack" or op == "PADV2"
    )


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    return calls([*hard(), *random(Dice(rng, small=True), 1)], environment)


def live(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    return calls(list(random(Dice(rng), 5)), environment)
