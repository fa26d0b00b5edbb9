"""Paddle's slices and gathers."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.index.drawing import (
    CLAMPING_CORNERS,
    INDEX_TYPES,
    Draw,
    call_of,
    counting,
    integers,
    numbered,
    zeros,
)
from generators.dtypes import FLOATS, SIGNED
from runners.protocol import Call

TYPES = ("bool", *SIGNED, "uint8", *FLOATS, "bfloat16", "float8_e4m3fn", "float8_e5m2")
GATHERED_TYPES = {
    "gather": ("bool", *SIGNED, "uint8", "bfloat16", "float32", "float64"),
    "index_select": ("bool", "int32", "int64", "bfloat16", "float32", "float64"),
    "take_along_axis": ("uint8", "int16", "int32", "int64", "float32", "float64"),
}


def random_slice(draw: Draw, name: str) -> Call:
    """No axis is repeated, as Paddle then reads outside the tensor."""
    fault, shape = draw.fault("axis", "length", "stride"), draw.shape()
    bounds = draw.bounds(shape, stepped=name == "strided_slice", leading=fault == "axis")
    if name == "strided_slice" and draw.chance(0.9):
        bounds.axes[:] = [axis % len(shape) for axis in bounds.axes]
    if fault == "axis":
        bounds.axes[-1] = len(shape) + 1
    elif fault == "length":
        bounds.starts.append(0)
    elif fault == "stride":
        bounds.steps[0] = 0
    attrs = {"axes": bounds.axes, "starts": bounds.starts, "ends": bounds.stops}
    strides = {"strides": bounds.steps} if name == "strided_slice" else {}
    return Call(f"paddle.{name}", [draw.data(TYPES, shape)], attrs | strides)


def random_gather(draw: Draw, name: str) -> Call:
    fault, shape = draw.fault("index", "index", "axis", "shape", "type"), draw.shape()
    axis = draw.axis(len(shape))
    attrs = {"axis": len(shape) if fault == "axis" else axis}
    index_shape = draw.one_of([[draw.dim()], [draw.dim()], [draw.dim(), 1]])
    if name == "gather" and draw.chance(0.2):
        index_shape = []
    if name == "take_along_axis":
        attrs["broadcast"] = draw.chance(0.6)
        index_shape = draw.shape_within(shape, axis)
        if attrs["broadcast"]:
            stretched = [1 if draw.chance(0.2) else draw.dim() if dim == 1 else dim for dim in shape]
            index_shape = [
                index_shape[each] if each == axis % len(shape) else stretched[each]
                for each in range(len(shape))
            ]
    if fault == "shape":
        index_shape = draw.shape(0)
    if name == "gather" and axis % len(shape) and not shape[axis]:
        shape[axis] = 1  # Or the result has a shape and no memory, and cannot be read.
    indices = draw.indices(
        index_shape, shape[axis], draw.one_of(INDEX_TYPES), negative=True, stray=fault == "index"
    )
    return Call(
        f"paddle.{name}",
        [draw.data(TYPES if fault == "type" and all(shape) else GATHERED_TYPES[name], shape), indices],
        attrs,
    )


def random_calls(draw: Draw, count: int) -> Iterator[Call]:
    for _ in range(count):
        yield from (random_slice(draw, name) for name in ("slice", "strided_slice"))
        yield from (random_gather(draw, name) for name in GATHERED_TYPES)


def corner_calls() -> Iterator[Call]:
    x = counting(2, 3)
    for start, end, stride in CLAMPING_CORNERS:
        yield call_of(
            "paddle.strided_slice", counting(5), axes=[0], starts=[start], ends=[end], strides=[stride]
        )
    for data, axes in ((x, [5]), (x, [-5]), (x, [-1]), (x, []), (counting(), [0]), (counting(*[1] * 7), [0])):
        ones, twos = [1] * len(axes), [2] * len(axes)
        yield call_of("paddle.slice", data, axes=axes, starts=ones, ends=twos)
        yield call_of("paddle.strided_slice", data, axes=axes, starts=ones, ends=twos, strides=ones)
    for op in ("paddle.gather", "paddle.index_select"):
        for index in (1, [[1], [-3]], [[1, 0]], zeros(2, 0), [3]):
            yield call_of(op, x, index, axis=1)
        yield call_of(op, x, integers([1], "int16"))
        yield call_of(op, counting(), [0])
        yield call_of(op, counting(0, 3), [1])
        yield call_of(op, counting(3, 0), [5])
        yield call_of(op, counting(2, dtype="float16"), [1])
    for broadcast in (False, True):
        for data, index in (
            (x, [[-1]]),
            (x, [[1, 0]]),
            (counting(2, 1), [[1, 0]]),
            (counting(0, 2), [[1, 0]]),
        ):
            yield call_of("paddle.take_along_axis", data, index, axis=0, broadcast=broadcast)


def described(name: str, call: Call) -> Case:
    """From empty data, gather returns whatever its memory held."""
    is_unwritten = call.name == "gather" and call.tensors[0].array.size == 0
    return Case(name, call, undefined=[np.array(is_unwritten)])


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*corner_calls(), *random_calls(Draw(rng, small=True), 22)], described)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random_calls(Draw(rng, small=False), 200), described)
