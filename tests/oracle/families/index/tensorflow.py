"""TensorFlow's StridedSlice, Slice and GatherV2."""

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
from generators.dtypes import ALL_TYPES
from runners.protocol import Call

TYPES = tuple(dtype for dtype in ALL_TYPES if not dtype.endswith("int4"))


def random_strided_slice(draw: Draw) -> Call:
    fault = draw.fault("stride", "ellipsis", "length", "shrink", "rank", "marks")
    shape, dtype = draw.shape(0), draw.one_of(["int16", *INDEX_TYPES])
    subscript = draw.subscript([*shape, 2] if fault == "rank" else shape, dtype)
    masks = {
        name: sum(bit << entry for entry, bit in enumerate(mask)) for name, mask in subscript.masks.items()
    }
    if fault == "stride" and subscript.strides:
        subscript.strides[-1] = 0
    elif fault == "ellipsis":
        masks["ellipsis_mask"] |= 1 << draw.between(0, 6)
    elif fault == "length":
        subscript.ends.append(1)
    elif fault == "shrink":
        masks["shrink_axis_mask"] = draw.between(-8, 63)
    elif fault == "marks":
        masks["new_axis_mask"] |= draw.between(0, 63)
    lists = [integers(each, dtype) for each in (subscript.begins, subscript.ends, subscript.strides)]
    return Call(
        "tensorflow.StridedSlice",
        [draw.data(TYPES, shape), *lists],
        {name: mask for name, mask in masks.items() if mask},
    )


def random_slice(draw: Draw) -> Call:
    fault, shape, dtype = draw.fault("begin", "size", "length"), draw.shape(), draw.one_of(INDEX_TYPES)
    begins = [draw.between(0, dim if draw.chance(0.1) else dim // 2) for dim in shape]
    sizes = [
        -1 if draw.chance(0.3) else draw.between(min(1, dim - begin), dim - begin)
        for dim, begin in zip(shape, begins, strict=True)
    ]
    if fault == "begin":
        begins[0] = draw.one_of([-1, shape[0] + 1, draw.extreme("int32")])
    elif fault == "size":
        sizes[0] = draw.one_of([-2, shape[0] - begins[0] + 1, draw.extreme("int32")])
    elif fault == "length":
        begins, sizes = begins[1:], sizes[1:]
    return call_of(
        "tensorflow.Slice", draw.data(TYPES, shape), integers(begins, dtype), integers(sizes, dtype)
    )


def random_calls(draw: Draw, count: int) -> Iterator[Call]:
    for _ in range(count):
        yield from (random_strided_slice(draw), random_strided_slice(draw), random_slice(draw))
        yield draw.batched_gather("tensorflow.GatherV2", TYPES, ["int16", *INDEX_TYPES], negative=False)


def corner_calls() -> Iterator[Call]:
    op, x = "tensorflow.StridedSlice", counting(5)
    for begin, end, stride in CLAMPING_CORNERS:
        yield call_of(op, x, [begin], [end], [stride])
    yield call_of(op, counting(), [0], [1], [1])
    yield call_of(op, counting(), [0], [1], [0], new_axis_mask=1)
    yield call_of(op, x, [1], integers([2], "int32"), [1])
    yield call_of(op, counting(2, dtype="int4"), [1], [2], [1])
    yield call_of(op, x, [1], [2], [1], begin_mask=-1)
    yield call_of(op, x, [1], [2], [1], begin_mask=2**31)
    yield call_of(op, x, [1], [2], [1], ellipsis_mask=3)
    yield call_of(op, x, [1], [2], [1], ellipsis_mask=1, new_axis_mask=1, shrink_axis_mask=1)
    yield call_of(op, x, [1], [0], [-1], shrink_axis_mask=1)
    yield call_of(op, x, [1], [0], [2], shrink_axis_mask=1, begin_mask=1)
    yield call_of(op, x, [5], [6], [1], shrink_axis_mask=1)
    yield call_of(op, x, [0] * 32, [1] * 32, [1] * 32, new_axis_mask=-2)
    yield call_of("tensorflow.Slice", counting(), zeros(0), zeros(0))
    for begins, sizes in ((1, 1), ([5], [-1]), ([6], [-1]), ([-1], [1]), ([1], [-2]), ([1], [5])):
        yield call_of("tensorflow.Slice", x, begins, sizes)
    op = "tensorflow.GatherV2"
    yield call_of(op, counting(), 0, 0)
    yield call_of(op, x, 0, [0])
    yield call_of(op, x, [-1], 0)
    yield call_of(op, x, [1], integers(0, "int16"))
    yield call_of(op, counting(2, 0), [5], 0)
    for batch_dims in range(-3, 3):
        yield call_of(op, counting(2, 3), [[1], [2]], 1, batch_dims=batch_dims)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*corner_calls(), *random_calls(Draw(rng, small=True), 24)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random_calls(Draw(rng, small=False), 200))
