"""PyTorch's pad, reshape, permute, transpose and unsqueeze."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.layout.questions import (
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
from generators.dtypes import FLOATS, SIGNED
from runners.protocol import Call, Tensor

MODES = ("constant", "reflect", "replicate", "circular")
PAD = "nn.functional.pad"

Asked = Iterator[Call | tuple[Call, Mask]]


def call(name: str, data: Tensor, **attrs: Any) -> Call:
    return Call(f"torch.{name}", [data], attrs)


def pad(data: Tensor, pads: Pads, mode: str, **attrs: Any) -> Asked:
    """`pads` are for the last axes. A circular pad that copies onto itself is unsupported, and not asked."""
    question = call(PAD, data, pad=[each for pair in pads[::-1] for each in pair], mode=mode, **attrs)
    every = [(0, 0)] * (len(data.shape) - len(pads)) + list(pads)
    sides = [
        (dim, max(pair), dim + sum(min(each, 0) for each in pair))
        for dim, pair in zip(data.shape, every, strict=True)
    ]
    if mode != "circular":
        yield question, undefined_fill(data, every, float(attrs.get("value", 0)))
    elif not any(dim >= longer > kept != 0 for dim, longer, kept in sides):
        yield question, np.array(any(kept == 0 for _, _, kept in sides))


def hard() -> Asked:
    for mode in MODES:
        for shape, pads in HARD_PADS:
            yield from pad(ramp((1, *shape)), pads, mode)
        yield from pad(ramp((2,)), [(1, 0)], mode)
        yield from pad(ramp((0, 2)), [(1, 0)], mode)
        yield from pad(ramp((0, 1, 2)), [(1, 0)], mode)
        yield from pad(ramp((1, 2, 2)), [(-1, -1), (1, 0)], mode)
        yield from pad(ramp((1, 2, 1, 2)), [(1, 0), (0, 0), (0, 1)], mode)
        yield from pad(ramp((1, 2), "bool"), [(1, 0)], mode)
        yield from pad(ramp((1, 2)), [(1, 0)], mode, value=1.0)
        yield call(PAD, ramp((1, 2)), pad=[1], mode=mode)
    yield from pad(ramp((1, 2)), [(1, 0)], "reflect", value=0.0)
    yield from pad(ramp((1, 2)), [(1, 0)], "edge")
    yield from pad(ramp((2,), "int8"), [(-1, 0)], "constant", value=300)
    yield from pad(ramp((1,), "int64"), [(1, 0)], "constant", value=2.0**63)
    for dtype in ("bool", "uint8", "int32", "float16", "float8_e4m3fn"):
        for value in (*HARD_FILLS, TWICE_ROUNDED_FILLS[0]):
            yield from pad(ramp((1,), dtype), [(1, 0)], "constant", value=value)
        yield from pad(ramp((0,), dtype), [(1, 0)], "constant", value=65520.0)
    yield from (call("reshape", ramp(shape), shape=entries) for shape, entries in HARD_TARGETS)
    yield from (call("permute", ramp(shape), dims=entries) for shape, entries in HARD_ORDERS)
    for shape, first, second in (
        ((), 0, -1),
        ((), 0, 1),
        ((2, 1, 3), -1, 0),
        ((2, 3), 1, 1),
        ((2, 3), -3, 0),
    ):
        yield call("transpose", ramp(shape), dim0=first, dim1=second)
    yield from (call("unsqueeze", ramp((2,)), dim=dim) for dim in (-3, -2, 1, 2))


def random(dice: Dice, rounds: int) -> Asked:
    for _ in range(rounds):
        dtype = dice.pick(WHOLE_BYTE_TYPES)
        data = dice.data(dice.shape(), dtype)
        pads = dice.pads(data.shape[dice.between(0, len(data.shape)) :])
        if dice.chance(0.5):
            yield from pad(data, pads, "constant")
        else:  # A value may be refused, so the pads are valid.
            yield from pad(
                data, [(abs(begin), abs(end)) for begin, end in pads], "constant", value=dice.fill()
            )
        yield from pad(dice.data((1, 2), dtype), [(1, 1)], dice.pick(MODES))
        for mode in MODES[1:]:
            count = dice.between(1, 3)
            shape = dice.shape(count + (dice.between(1, 2) if dice.chance(0.95) else dice.pick([0, 3])))
            yield from pad(dice.data(shape, dice.pick((*SIGNED, *FLOATS))), dice.pads(shape[-count:]), mode)
        shape, entries = dice.target()
        yield call("reshape", dice.data(shape, dtype), shape=entries)
        shape, entries = dice.order(0.3)
        yield call("permute", dice.data(shape, dtype), dims=entries)
        first, second = (dice.between(-len(shape) - 1, len(shape)) for _ in range(2))
        yield call("transpose", dice.data(shape, dtype), dim0=first, dim1=second)
        yield call("unsqueeze", dice.data(shape, dtype), dim=first + dice.between(-1, 1))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*hard(), *random(Dice(rng, small=True), 4)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng), 100))
