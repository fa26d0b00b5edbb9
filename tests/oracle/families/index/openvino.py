"""OpenVINO's Slice, StridedSlice, Gather and GatherElements, on the core and on the CPU plugin."""

from collections.abc import Iterator
from dataclasses import replace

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
from generators.dtypes import ALL_TYPES, INTEGERS
from runners.protocol import Call

RELEASES = ("2026.4.0", "2026.5.1")
BACKENDS = ("core", "cpu")

TYPES = tuple(dtype for dtype in ALL_TYPES if not dtype.endswith("int4"))
CORE_GATHERED_TYPES = (
    "bool",
    "int8",
    "uint8",
    *INDEX_TYPES,
    "uint32",
    "uint64",
    "float16",
    "bfloat16",
    "float32",
)


def random_slice(draw: Draw) -> Call:
    fault, shape, dtype = (
        draw.fault("step", "axis", "repeat", "length"),
        draw.shape(),
        draw.one_of(["int16", *INDEX_TYPES]),
    )
    has_axes = fault in ("axis", "repeat") or draw.chance(0.7)
    bounds = draw.bounds(shape, dtype, leading=not has_axes)
    if fault == "step":
        bounds.steps[-1] = 0
    elif fault == "axis":
        bounds.axes[0] = draw.one_of([len(shape), -len(shape) - 1])
    elif fault == "repeat":
        bounds.axes[0] = bounds.axes[-1]
    elif fault == "length":
        bounds.stops.append(1)
    lists = [bounds.starts, bounds.stops, bounds.steps, bounds.axes][: 3 + has_axes]
    return Call("openvino.Slice", [draw.data(TYPES, shape), *(integers(each, dtype) for each in lists)])


def random_strided_slice(draw: Draw, backend: str) -> Call:
    fault = draw.fault("stride", "length", "shrink", "mask", "mask length")
    shape, dtype = draw.shape(0 if draw.chance(0.1) else 1), draw.one_of(INDEX_TYPES)
    subscript = draw.subscript(shape, dtype)
    masks = subscript.masks
    if backend == "core" and not all(shape):  # Backwards, it reads an element that an empty axis lacks.
        subscript.strides[:] = [stride if stride > 0 else 1 for stride in subscript.strides]
    if backend == "cpu" and len(shape) == 2 and masks["new_axis_mask"].count(0) == 3:
        # An ellipsis that stands for no axis of a matrix can corrupt the plugin's heap.
        return random_strided_slice(draw, backend)
    if fault == "stride" and subscript.strides:
        subscript.strides[-1] = 0
    elif fault == "length":
        subscript.ends.append(1)
    elif fault == "shrink":
        masks["shrink_axis_mask"] = [int(not each and draw.chance(0.5)) for each in masks["ellipsis_mask"]]
    elif fault == "mask":
        masks["end_mask"] = [2] * len(masks["end_mask"])
    elif fault == "mask length":
        masks["end_mask"].append(0)
    lists = [integers(each, dtype) for each in (subscript.begins, subscript.ends, subscript.strides)]
    attrs = {name: mask for name, mask in masks.items() if name == "begin_mask" or any(mask)}
    return Call("openvino.StridedSlice", [draw.data(TYPES, shape), *lists], attrs)


def random_gather_elements(draw: Draw) -> Call:
    fault, shape = draw.fault("index", "axis", "shape"), draw.shape()
    axis = draw.axis(len(shape))
    index_shape = draw.shape_within(shape, axis) if fault == "shape" else shape.copy()
    index_shape[axis] = draw.dim()
    indices = draw.indices(
        index_shape, shape[axis], draw.one_of(INDEX_TYPES), negative=True, stray=fault == "index"
    )
    axis = draw.axis_beyond(len(shape)) if fault == "axis" else axis
    return call_of("openvino.GatherElements", draw.data(TYPES, shape), indices, backend="cpu", axis=axis)


def random_calls(draw: Draw, count: int) -> Iterator[Call]:
    for _ in range(count):
        for backend, dtypes, index_types in (
            ("core", CORE_GATHERED_TYPES, INDEX_TYPES),
            ("cpu", TYPES, INTEGERS),
        ):
            gather = draw.batched_gather("openvino.Gather", dtypes, index_types, negative=True)
            for call in (random_slice(draw), random_strided_slice(draw, backend)):
                yield replace(call, backend=backend)
            if backend == "core" or all(
                each.array.size for each in gather.tensors
            ):  # Or the plugin divides by zero.
                yield replace(gather, backend=backend)
        yield random_gather_elements(draw)


def corner_calls() -> Iterator[Call]:
    x = counting(5)
    for begin, end, step in CLAMPING_CORNERS[::2]:
        yield call_of("openvino.Slice", x, [begin], [end], [step])
    for wide in (integers([2**31, 2**40 + 5]), integers([0.1, 1e300], "float64")):
        yield call_of("openvino.Slice", wide, [0], [2], [1])
        yield call_of("openvino.Gather", wide, [1, 0], 0)
    yield call_of("openvino.Slice", counting(), zeros(0), zeros(0), zeros(0))
    op = "openvino.StridedSlice"
    yield call_of(op, x, [-9], [-10], [-1])
    yield call_of(op, x, [1], [3])
    yield call_of(op, x, [1], [3], [1], end_mask=[1])
    yield call_of(op, x, [5], [0], [1], begin_mask=[0], shrink_axis_mask=[1])
    yield call_of(op, x, [1], [0], [-1], begin_mask=[1], shrink_axis_mask=[1])
    yield call_of(op, x, [0, 0], [1, 1], [1, 1], begin_mask=[0, 0], ellipsis_mask=[1, 1])
    yield call_of(op, counting(), [0], [0], [1], begin_mask=[0], new_axis_mask=[1])
    yield call_of(
        op,
        counting(3, 2),
        [1, 0],
        [2, 0],
        [1, 1],
        begin_mask=[0, 0],
        shrink_axis_mask=[1, 0],
        new_axis_mask=[0, 1],
    )
    yield call_of("openvino.Gather", x, [-1, -6, 5, 2**32 + 1], [0])
    yield call_of("openvino.Gather", x, integers([1], "uint8"), 0)
    yield call_of("openvino.Gather", counting(0), [0], 0)
    yield call_of("openvino.GatherElements", x, [-1, 2**32 + 1, 5, 0])


def entries_marked(call: Call, name: str) -> set[int]:
    return {entry for entry, mark in enumerate(call.attrs.get(f"{name}_mask", ())) if mark}


def has_lowest_step(call: Call) -> bool:
    ignored = {
        entry for name in ("new_axis", "shrink_axis", "ellipsis") for entry in entries_marked(call, name)
    }
    steps = call.tensors[3].array.ravel().tolist() if len(call.tensors) > 3 else []
    return any(step <= -(2**31) and entry not in ignored for entry, step in enumerate(steps))


def loses_last_axes(call: Call) -> bool:
    new, shrunk = entries_marked(call, "new_axis"), entries_marked(call, "shrink_axis")
    has_unnamed = call.tensors[1].array.size - len(new) < call.tensors[0].array.ndim
    return bool(new and shrunk - new and has_unnamed and not entries_marked(call, "ellipsis"))


def described(name: str, call: Call) -> Case:
    """Marks the elements that OpenVINO leaves as its memory held them, which may be alike in every run."""
    data, on_plugin = call.tensors[0], call.backend == "cpu"
    unwritten = np.array(False)
    if call.name == "GatherElements":
        axis, indices = call.attrs.get("axis", 0), call.tensors[1].array.astype(np.int32)
        if -data.array.ndim <= axis < data.array.ndim:
            unwritten = np.array(np.any((indices < -data.shape[axis]) | (indices >= data.shape[axis])))
    elif call.name == "Gather":
        unwritten = np.array(on_plugin and data.array.size == 0)
    elif on_plugin:
        unwritten = np.array(has_lowest_step(call) or loses_last_axes(call))
    else:
        unwritten = np.array(not data.shape)
    return Case(name, call, undefined=[unwritten])


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    corners = [replace(call, backend=backend) for call in corner_calls() for backend in BACKENDS]
    rounds = 14 if environment.release == RELEASES[-1] else 2
    return numbered([*corners, *random_calls(Draw(rng, small=True), rounds)], described)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random_calls(Draw(rng, small=False), 60), described)
