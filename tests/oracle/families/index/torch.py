"""PyTorch's slices and gathers."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.index.drawing import (
    CLAMPING_CORNERS,
    INDEX_TYPES,
    INT64_MAX,
    Draw,
    call_of,
    counting,
    integers,
    numbered,
    zeros,
)
from generators.dtypes import ALL_TYPES, FLOATS, SIGNED
from runners.protocol import Call

# Those that every gather has a kernel for.
GATHERED_TYPES = ("bool", *SIGNED, "uint8", *FLOATS, "bfloat16")


def random_slice(draw: Draw) -> Call:
    fault, shape = draw.fault("step", "dim"), draw.shape()
    dim = draw.axis(len(shape))
    step = draw.one_of([0, -1]) if fault == "step" else min(abs(draw.step()), INT64_MAX)
    start, end = draw.span(shape[dim], step)
    attrs = {
        "dim": draw.axis_beyond(len(shape)) if fault == "dim" else dim,
        "start": start,
        "end": end,
        "step": step,
    }
    op = draw.one_of(["torch.ops.aten.slice", "torch.ops.aten.slice.Tensor"])
    return Call(
        op, [draw.data(ALL_TYPES, shape)], {name: value for name, value in attrs.items() if draw.chance(0.85)}
    )


def random_narrow(draw: Draw) -> Call:
    fault, shape = draw.fault("start", "length", "dim"), draw.shape()
    dim = draw.axis(len(shape))
    size = shape[dim]
    start = draw.between(0, size)
    length = draw.between(0, size - start)
    if fault == "start":
        start = draw.one_of([size + 1, -size - 1, draw.extreme()])
    elif fault == "length":
        length = draw.one_of([-1, size - start + 1, draw.extreme()])
    elif draw.chance(0.3):
        start -= size
    dim = draw.axis_beyond(len(shape)) if fault == "dim" else dim
    return call_of("torch.narrow", draw.data(ALL_TYPES, shape), dim=dim, start=start, length=length)


def random_gather(draw: Draw, name: str) -> Call:
    fault, shape = (
        draw.fault("index", "index", "dim", "shape", "type"),
        draw.shape(0 if draw.chance(0.2) else 1),
    )
    dims = shape or [1]
    dim = draw.axis(len(dims))
    if fault == "type":  # With nothing else that could be at fault.
        shape = dims = [max(each, 1) for each in dims]
    index_shape = draw.shape(0, 1) if name == "index_select" else draw.shape_within(dims, dim)
    if fault == "shape":
        index_shape = draw.shape(0)
    elif not shape and name == "index_select":
        index_shape = draw.one_of([[], [1]])
    indices = draw.indices(
        index_shape, dims[dim], draw.one_of(INDEX_TYPES), negative=False, stray=fault == "index"
    )
    # Beyond dim 1, the memory layout decides whether index_select takes four bits.
    any_type = [dtype for dtype in ALL_TYPES if dim in (0, 1) or not dtype.endswith("int4")]
    data = draw.data(any_type if fault == "type" else GATHERED_TYPES, shape)
    return call_of(f"torch.{name}", data, indices, dim=draw.axis_beyond(len(dims)) if fault == "dim" else dim)


def random_calls(draw: Draw, count: int) -> Iterator[Call]:
    for _ in range(count):
        yield from (random_slice(draw), random_narrow(draw))
        yield from (random_gather(draw, "index_select"), random_gather(draw, "gather"))


def corner_calls() -> Iterator[Call]:
    for start, end, step in CLAMPING_CORNERS[6:]:
        yield call_of("torch.ops.aten.slice", counting(5), start=start, end=end, step=step)
    for step in (2**61, 2**62):
        yield call_of("torch.ops.aten.slice", counting(2, 4), step=step)
    yield call_of("torch.ops.aten.slice", counting())
    yield call_of("torch.narrow", counting(), dim=0, start=0, length=1)
    for start, length in ((-1, 1), (-1, 2), (3, 0), (4, 0), (1, INT64_MAX)):
        yield call_of("torch.narrow", counting(3), dim=0, start=start, length=length)
    for op in ("torch.index_select", "torch.gather"):
        for index in (0, [0], [0, 0], [1]):
            yield call_of(op, counting(), index, dim=-1)
        yield call_of(op, counting(3), 1, dim=0)
        yield call_of(op, counting(3), [-1], dim=0)
        yield call_of(op, counting(3), integers([1], "int16"), dim=0)
        yield call_of(op, counting(3), zeros(0, dtype="float32"), dim=0)
        yield call_of(op, counting(2, 3), zeros(5, 0, 2), dim=1)
        yield call_of(op, counting(3, 0), [5], dim=0)
        for dtype in ("uint16", "float8_e5m2"):
            yield call_of(op, counting(2, dtype=dtype), [1], dim=0)
    yield call_of("torch.index_select", counting(2, 2, dtype="uint16"), [1], dim=0)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*corner_calls(), *random_calls(Draw(rng, small=True), 26)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random_calls(Draw(rng, small=False), 200))
