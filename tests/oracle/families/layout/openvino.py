"""OpenVINO's Pad, Reshape, Transpose and Unsqueeze, on the core and on the CPU plugin."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.layout.questions import (
    HARD_AXES,
    HARD_ORDERS,
    HARD_PADS,
    HARD_TARGETS,
    NIBBLES,
    Dice,
    Pads,
    integers,
    numbered,
    padded_shape,
    ramp,
)
from generators.dtypes import ALL_TYPES, SIGNED
from runners.protocol import Call, Tensor

RELEASES = ("2026.4.0", "2026.5.1")
BACKENDS = (None, "cpu")
MODES = ("constant", "edge", "reflect", "symmetric")

Asked = Iterator[Call | tuple[Call, Mask]]


def call(name: str, backend: str | None, *inputs: Tensor, **attrs: Any) -> Call:
    return Call(f"openvino.{name}", inputs, attrs, backend)


def pad(backend: str | None, data: Tensor, pads: Pads, mode: str, *value: Tensor) -> Asked:
    """The plugin corrupts its heap if one pad removes more than its dim, which a case cannot state."""
    removes_too_much = any(min(pair) < -dim for dim, pair in zip(data.shape, pads, strict=True))
    if not (backend and removes_too_much and 0 not in padded_shape(data.shape, pads)):
        begins, ends = (integers([pair[side] for pair in pads]) for side in (0, 1))
        yield call("Pad", backend, data, begins, ends, *value, pad_mode=mode)


def reshape(backend: str | None, data: Tensor, target: list[int], special_zero: bool) -> Asked:
    """With a copied dim the sizes are not compared, and the elements beyond the input's are stray reads."""
    question = call("Reshape", backend, data, integers(target), special_zero=special_zero)
    if not special_zero or min(target, default=1) != 0 or 0 in target[len(data.shape) :]:
        yield question
    else:
        shape = [dim or data.shape[axis] for axis, dim in enumerate(target)]
        yield question, np.arange(math.prod(shape)).reshape(shape) >= data.array.size


def each_operator(backend: str | None, data: Tensor, index_type: str = "int64") -> Iterator[Call]:
    pads = integers([0, 1], index_type)
    yield call("Pad", backend, data, pads, pads, pad_mode="constant")
    yield call("Reshape", backend, data, integers([data.array.size], index_type), special_zero=False)
    yield call("Transpose", backend, data, integers([1, 0], index_type))
    yield call("Unsqueeze", backend, data, integers([1], index_type))


def hard(backend: str | None) -> Asked:
    x, one = ramp((2,)), integers([1])
    for mode in MODES:
        for shape, pads in HARD_PADS[:: 2 if backend else 1]:
            yield from pad(backend, ramp(shape), pads, mode)
    yield from pad(backend, ramp(()), [], "edge")
    for value in (Tensor.of(-0.0, "float32"), ramp((1,)), ramp((), "int32")):
        for mode in ("constant", "EDGE"):
            yield from pad(backend, x, [(1, 1)], mode, value)
    yield from pad(backend, ramp((1,), "int32"), [(1, 0)], "constant", Tensor.of(2**24 + 1, "int32"))
    yield call("Pad", backend, x, one, one, pad_mode="wrap")

    yield call("Pad", backend, x, one, integers([1, 1]), pad_mode="edge")
    yield call("Pad", backend, x, integers(1), integers(1), pad_mode="edge")
    for shape, entries in (*HARD_TARGETS, ((2, 3), [0, 4])):
        for special_zero in (True, False)[: 1 + (0 in entries and not backend)]:
            yield from reshape(backend, ramp(shape), entries, special_zero)
    yield from (call("Transpose", backend, ramp(shape), integers(entries)) for shape, entries in HARD_ORDERS)
    yield from (call("Unsqueeze", backend, ramp(shape), integers(entries)) for shape, entries in HARD_AXES)
    yield from each_operator(backend, Tensor.of([[2**32 + 5, -(2**31) - 1]], "int64"))
    yield from each_operator(backend, Tensor.of([[0.1, math.inf]], "float64"))
    yield from each_operator(backend, ramp((1, 2)), "uint32" if backend else "float32")


def transpose(backend: str | None, data: Tensor, order: list[int], index_type: str) -> Asked:
    """The plugin mishandles a narrow order, and an empty input whose dims of 1 alone move."""
    shape, whole = data.shape, order or list(range(len(data.shape)))[::-1]
    others = [axis for axis in whole if axis not in range(len(shape)) or shape[axis] != 1]
    if not (backend and 0 in shape and others == sorted(others)):
        is_narrow = backend and index_type in ("int8", "int16")
        yield call("Transpose", backend, data, integers(order, "int32" if is_narrow else index_type))


def random(dice: Dice, rounds: int) -> Asked:
    """opsem supports neither the core's four-bit Pad and Transpose nor the plugin's float8 Pad."""
    for _ in range(rounds):
        backend, dtype = dice.pick(BACKENDS), dice.pick(ALL_TYPES)
        moved = dtype if backend or dtype not in NIBBLES else "float32"
        padded = "float32" if backend and dtype.startswith("float8") else moved
        for _ in range(3):
            data = dice.data(dice.shape(), padded)
            value = [dice.data((), padded)] if dice.chance(0.6) else []
            yield from pad(backend, data, dice.pads(data.shape), dice.pick(MODES), *value)
        shape, entries = dice.target()
        yield from reshape(backend, dice.data(shape, dtype), entries, dice.chance(0.6))
        shape, entries = dice.order(0.02)
        yield from transpose(backend, dice.data(shape, moved), entries, dice.pick(SIGNED))
        shape, entries = dice.axes()
        yield call("Unsqueeze", backend, dice.data(shape, dtype), integers(entries, dice.pick(SIGNED)))


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    if environment.release != RELEASES[-1]:
        data = Tensor.of([[2**32 + 5, 1]], "int64")
        return numbered(each for backend in BACKENDS for each in each_operator(backend, data))
    return numbered([*hard(None), *hard("cpu"), *random(Dice(rng, small=True), 4)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng), 100))
