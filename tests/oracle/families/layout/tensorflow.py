"""TensorFlow's Pad, PadV2, MirrorPad, Reshape, Transpose and ExpandDims."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.layout.questions import (
    HARD_ORDERS,
    HARD_PADS,
    HARD_TARGETS,
    Dice,
    Pads,
    integers,
    numbered,
    ramp,
)
from generators.dtypes import ALL_TYPES, NUMPY_TYPES
from runners.protocol import Call, Tensor

MIRRORS = ("REFLECT", "SYMMETRIC")
INDEX_TYPES = ("int32", "int64")


def call(name: str, *inputs: Tensor, **attrs: Any) -> Call:
    return Call(f"tensorflow.{name}", inputs, attrs)


def paddings(pads: Pads, dtype: str = "int32") -> Tensor:
    return integers(np.reshape(pads, (-1, 2)), dtype)


def each_operator(data: Tensor, index_type: str = "int32") -> Iterator[Call]:
    pads = paddings([(0, 0), (1, 0)], index_type)
    yield call("Pad", data, pads)
    yield call("PadV2", data, pads, ramp((), data.dtype))
    yield call("MirrorPad", data, pads, mode="REFLECT")
    yield call("Reshape", data, integers([2, data.array.size // 2], index_type))
    yield call("Transpose", data, integers([1, 0], index_type))
    yield call("ExpandDims", data, integers(1, index_type))


def hard() -> Iterator[Call]:
    x = ramp((2,))
    for shape, pads in HARD_PADS:
        yield call("PadV2", ramp(shape), paddings(pads), Tensor.of(-0.0, "float32"))
        yield from (call("MirrorPad", ramp(shape), paddings(pads), mode=mode) for mode in MIRRORS)
    for pads in ([], [(1, 0), (0, 0)] * 3 + [(0, 1)], [(0, 0)] * 7 + [(0, 1)], [(0, 0)] * 9):
        yield call("Pad", ramp((1,) * len(pads)), paddings(pads))
    yield call("MirrorPad", ramp((1,) * 6), paddings([(0, 0)] * 6), mode="REFLECT")
    yield call("MirrorPad", x, paddings([(1, 1)]), mode="reflect")
    yield from (call("Pad", x, integers(pads)) for pads in ([1, 1], [[1, 1]] * 2))
    yield from (call("PadV2", x, paddings([(1, 1)]), value) for value in (ramp((1,)), ramp((), "int32")))
    yield from (call("Reshape", ramp(shape), integers(entries)) for shape, entries in HARD_TARGETS)
    yield from (call("Reshape", x, integers(entries)) for entries in (-1, [[2]]))
    yield from (call("Transpose", ramp(shape), integers(entries)) for shape, entries in HARD_ORDERS)
    yield call("Transpose", x, integers(0))
    yield from (call("ExpandDims", x, integers(axis)) for axis in (-3, -2, 1, 2, [[0]], [0, 1], []))
    for dtype in ("bool", "bfloat16", "float8_e5m2", "int4"):
        yield from each_operator(ramp((1, 2), dtype))
    yield from each_operator(ramp((1, 2)), "int16")


def random(dice: Dice, rounds: int) -> Iterator[Call]:
    """Transpose aborts on a negative axis that moves, which a case cannot state."""
    for _ in range(rounds):
        dtype, index_type = dice.pick((*NUMPY_TYPES, "bfloat16")), dice.pick(INDEX_TYPES)
        for name in ("Pad", "PadV2", "MirrorPad"):
            data = dice.data(dice.shape(), dtype)
            inputs = [data, paddings(dice.pads(data.shape, 0.02), index_type)]
            inputs += [dice.data((), dtype)] if name == "PadV2" else []
            yield call(name, *inputs, **({"mode": dice.pick(MIRRORS)} if name == "MirrorPad" else {}))
        shape, entries = dice.target()
        yield call("Reshape", dice.data(shape, dtype), integers(entries, index_type))
        shape, entries = dice.order(0)
        yield call("Transpose", dice.data(shape, dtype), integers(entries, index_type))
        axis = dice.between(-len(shape) - 2, len(shape) + 1)
        yield call("ExpandDims", dice.data(shape, dtype), integers(axis, index_type))
        yield dice.pick(list(each_operator(dice.data((2, 3), dice.pick(ALL_TYPES)))))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*hard(), *random(Dice(rng, small=True), 4)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng), 100))
