"""Paddle's pad, reshape, transpose and unsqueeze."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.layout.questions import (
    HARD_AXES,
    HARD_FILLS,
    HARD_ORDERS,
    HARD_PADS,
    HARD_TARGETS,
    TWICE_ROUNDED_FILLS,
    WHOLE_BYTE_TYPES,
    Dice,
    Pads,
    numbered,
    ramp,
    undefined_fill,
)
from runners.protocol import Call, Tensor

MODES = ("constant", "reflect", "replicate", "circular")
PAD = "nn.functional.pad"
PAD_TYPES = ("int32", "int64", "float32", "float64")
FORMATS = {3: ("NCL", "NLC"), 4: ("NCHW", "NHWC"), 5: ("NCDHW", "NDHWC")}

# Paddle takes uint16 for bfloat16.
TYPES = tuple(dtype for dtype in WHOLE_BYTE_TYPES if dtype != "uint16")
VIEW_TYPES = tuple(dtype for dtype in TYPES if dtype not in ("uint32", "uint64"))

Asked = Iterator[Call | tuple[Call, Mask]]


def call(name: str, data: Tensor, **attrs: Any) -> Call:
    return Call(f"paddle.{name}", [data], attrs)


def pad_last(data: Tensor, pads: Pads, **attrs: Any) -> tuple[Call, Mask]:
    """`pads` are for the last axes, or for those before the channels."""
    question = call(PAD, data, pad=[each for pair in pads[::-1] for each in pair], **attrs)
    after = [(0, 0)] * attrs.get("data_format", "").endswith(("C", "c"))
    every = ([(0, 0)] * len(data.shape) + list(pads) + after)[-len(data.shape) :]
    fills = attrs.get("mode", "constant") == "constant" or data.array.size == 0
    return question, undefined_fill(data, every, float(attrs.get("value", 0)) if fills else 0)


def transpose(data: Tensor, order: list[int]) -> Asked:
    """A short order that names a later axis gives a view of stray memory; opsem does not support it."""
    rank = len(data.shape)
    if len(order) >= rank or all(not -rank <= axis < rank or axis % rank < len(order) for axis in order):
        yield call("transpose", data, perm=order)


def hard() -> Asked:
    for mode in MODES:
        for shape, pads in HARD_PADS:
            yield pad_last(ramp((1, 1, *shape)), pads, mode=mode, value=7.0)
        yield pad_last(ramp((1, 2, 2)), [(1, 0)], mode=mode, data_format="NLC")
        yield pad_last(ramp((1, 2, 2)), [(1, 0)], mode=mode, data_format="NCHW")
        yield pad_last(ramp((1, 2)), [(1, 0)], mode=mode)
        yield pad_last(ramp((1, 1, 1, 2)), [(1, 0)], mode=mode)
    for entries in ([1, 0, 0, 2], [1], [], [1, 0, 0, 0, 5, -1], [-1, 0]):
        yield from (call(PAD, ramp((1, 2)), pad=entries, pad_from_left_axis=left) for left in (True, False))
    yield from (pad_last(ramp((first,) + (1,) * 6), [(1, 0)]) for first in (0, 1))
    yield pad_last(ramp((1, 1, 2)), [(1, 0)], mode="edge")
    yield pad_last(ramp((1, 1, 2)), [(1, 0)], data_format="nlc")
    for dtype in ("bool", "int16", "float16", "bfloat16"):
        yield from (pad_last(ramp(shape, dtype), [(1, 0)]) for shape in ((1,), (1, 1, 1)))
    for dtype in ("int32", "bfloat16"):
        for value in (*HARD_FILLS, TWICE_ROUNDED_FILLS[1]):
            yield pad_last(ramp((1,), dtype), [(1, 0)], value=value)
    yield from (call("reshape", ramp(shape), shape=entries) for shape, entries in HARD_TARGETS)
    yield call("reshape", ramp((1,)), shape=[1] * 10)
    for shape, entries in HARD_ORDERS:
        yield from transpose(ramp(shape), entries)
    yield from (call("unsqueeze", ramp(shape), axis=entries) for shape, entries in HARD_AXES)
    yield from (call("unsqueeze", ramp((1,) * rank), axis=0) for rank in (7, 8))


def random(dice: Dice, rounds: int) -> Asked:
    for _ in range(rounds):
        rank = dice.between(3, 5)
        for mode in MODES:
            data = dice.data(dice.shape(rank), dice.pick(PAD_TYPES))
            attrs = {"data_format": dice.pick(FORMATS[rank])} if dice.chance(0.7) else {}
            spatial = data.shape[1:-1] if attrs.get("data_format", "").endswith("C") else data.shape[2:]
            yield pad_last(data, dice.pads(spatial), mode=mode, value=dice.fill(), **attrs)
        data = dice.data(dice.shape(dice.between(1, 7)), dice.pick(PAD_TYPES))
        pads = dice.pads(data.shape[dice.between(0, len(data.shape) - 1) :], 0.02)
        yield pad_last(data, pads, value=dice.fill(), pad_from_left_axis=False)
        yield call(PAD, data, pad=dice.spoiled([each for pair in pads for each in pair], 0, 2))
        shape = dice.pick([(2,), (1, 1, 2)])
        yield pad_last(dice.data(shape, dice.pick(TYPES)), [(1, 1)], value=dice.fill())

        dtype = dice.pick(VIEW_TYPES)
        for name, (shape, entries) in (("reshape", dice.target()), ("transpose", dice.order(0.3))):
            data = dice.data(shape, dtype)
            if len(shape) <= 9:  # No deeper tensor can be made.
                yield from (
                    transpose(data, entries) if name == "transpose" else [call(name, data, shape=entries)]
                )
        shape, entries = dice.axes()
        if len(shape) + len(entries) <= 8:
            yield call("unsqueeze", dice.data(shape, dtype), axis=entries)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*hard(), *random(Dice(rng, small=True), 4)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng), 100))
