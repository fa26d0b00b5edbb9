"""Calls of Slice, Gather and GatherElements, for the standard and for ONNX Runtime."""

from collections.abc import Iterator, Sequence

from families.index.drawing import CLAMPING_CORNERS, INDEX_TYPES, Draw, call_of, counting, integers, zeros
from generators.dtypes import NUMPY_TYPES
from runners.protocol import Call

OPSETS = (1, 9, 10, 11, 12, 13, 21, 25)


def types_at(opset: int) -> Sequence[str]:
    return (*NUMPY_TYPES, "bfloat16") if opset >= 13 else NUMPY_TYPES


def random_slice(draw: Draw, framework: str) -> Call:
    opset, shape, dtype = draw.one_of(OPSETS), draw.shape(), draw.one_of(INDEX_TYPES)
    fault = draw.fault("step", "axis", "repeat", "length")
    has_axes = fault in ("axis", "repeat") or draw.chance(0.7)
    has_steps = opset >= 10 and (fault == "step" or draw.chance(0.8))
    bounds = draw.bounds(shape, dtype, stepped=has_steps, leading=not has_axes)
    if opset < 11 and (fault or draw.chance(0.7)):
        bounds.axes[:] = [axis % len(shape) for axis in bounds.axes]
    if fault == "step":
        bounds.steps[-1] = 0
    elif fault == "axis":
        bounds.axes[0] = draw.axis_beyond(len(shape))
    elif fault == "repeat":
        bounds.axes[0] = bounds.axes[-1]
    elif fault == "length":
        bounds.stops.append(1)
    op, data = f"{framework}.Slice", draw.data(types_at(opset), shape)
    if opset < 10:
        attrs = {"opset": opset, "starts": bounds.starts, "ends": bounds.stops}
        return Call(op, [data], attrs | ({"axes": bounds.axes} if has_axes else {}))
    lists = [bounds.starts, bounds.stops, bounds.axes if has_axes else None, bounds.steps]
    given = lists[: 4 if has_steps else 2 + has_axes]
    return Call(
        op, [data, *(None if each is None else integers(each, dtype) for each in given)], {"opset": opset}
    )


def random_gather(draw: Draw, framework: str, name: str) -> Call:
    opset = draw.one_of([each for each in OPSETS if name == "Gather" or each >= 11])
    fault, shape = draw.fault("index", "index", "axis", "shape"), draw.shape()
    axis = draw.axis(len(shape))
    index_shape = draw.shape(0, 2) if name == "Gather" else draw.shape_within(shape, axis)
    if fault == "shape":
        index_shape = draw.shape()
    negative = opset >= 11 or draw.chance(0.3)
    indices = draw.indices(
        index_shape, shape[axis], draw.one_of(INDEX_TYPES), negative=negative, stray=fault == "index"
    )
    axis = draw.axis_beyond(len(shape)) if fault == "axis" else axis
    return call_of(f"{framework}.{name}", draw.data(types_at(opset), shape), indices, opset=opset, axis=axis)


def random_calls(draw: Draw, framework: str, count: int) -> Iterator[Call]:
    for _ in range(count):
        yield random_slice(draw, framework)
        yield random_slice(draw, framework)
        yield random_gather(draw, framework, "Gather")
        yield random_gather(draw, framework, "GatherElements")


def corner_calls(framework: str) -> Iterator[Call]:
    op, x = f"{framework}.Slice", counting(5)
    for start, stop, step in CLAMPING_CORNERS:
        yield call_of(op, x, [start], [stop], None, [step], opset=13)
    for opset in (10, 11):
        yield call_of(op, x, [1], [3], [-1], opset=opset)
        yield call_of(f"{framework}.Gather", x, [-1], opset=opset)
        yield call_of(f"{framework}.GatherElements", x, [-1], opset=opset)
    yield call_of(op, x, zeros(0), zeros(0), opset=13)
    yield call_of(op, counting(), zeros(0), zeros(0), opset=13)
    yield call_of(op, counting(0), [2], [-9], [0], [-1], opset=13)
    yield call_of(op, x, 0, 2, opset=13)
    yield call_of(op, x, [0, 0], [2, 2], opset=13)
    yield call_of(op, x, [0], integers([2], "int32"), opset=13)
    yield call_of(op, x, opset=13)
    yield call_of(op, x, [0], [1], opset=9, starts=[0], ends=[1])
    yield call_of(op, x, opset=1, starts=[1])
    for dtype, opset in (("bfloat16", 12), ("bfloat16", 13), ("float8_e5m2", 25), ("int4", 25)):
        yield call_of(op, counting(2, dtype=dtype), [1], [2], opset=opset)
    for name in ("Gather", "GatherElements"):
        op = f"{framework}.{name}"
        yield call_of(op, counting(), 0, opset=13)
        yield call_of(op, x, integers([1], "int16"), opset=13)
        yield call_of(op, counting(2, dtype="bfloat16"), [1], opset=12)
        yield call_of(op, counting(2, 0), [[5]], opset=13)
        yield call_of(op, counting(2, 2), zeros(3, 0), opset=13)
        yield call_of(op, counting(2, 3), [[1, -2]])
