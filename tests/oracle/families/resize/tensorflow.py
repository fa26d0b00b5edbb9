"""Cases for ResizeNearestNeighbor, ResizeBilinear and ResizeBicubic."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Bound, Draw, drawn_cases, ramp, resize_bound
from generators.dtypes import NUMPY_TYPES
from runners.protocol import Call, Tensor

OPS = tuple(f"tensorflow.Resize{name}" for name in ("NearestNeighbor", "Bilinear", "Bicubic"))


def drawn(draw: Draw) -> tuple[Call, Bound]:
    op = draw.pick(*OPS)
    dtype = "float32" if draw.chance(0.6) else draw.pick(*NUMPY_TYPES, "bfloat16")
    # With half-pixel centres, bicubic rescales its weights at the edges.
    centres = () if draw.exact and op == OPS[2] else ("half_pixel_centers",)
    attrs = {flag: True for flag in [draw.pick("", "align_corners", *centres)] if flag}
    height, width = draw.axes(2, "align_corners" in attrs)
    image = draw.pixels(dtype, (draw.other_dim(), height.input, width.input, draw.other_dim()))
    if draw.exact and dtype in NUMPY_TYPES[:9]:
        image = Tensor.of(image.array % 10, dtype)
    call = Call(op, [image, Tensor.of([height.size, width.size], "int32")], attrs)
    return call, resize_bound(op, image, "float32", 2)


def edge_cases() -> Iterator[Case]:
    image, size = ramp(1, 2, 2, 1), Tensor.of([3, 1], "int32")
    inputs = {
        "no-batch": [ramp(0, 2, 2, 1), size],
        "no-rows": [ramp(1, 0, 2, 1), size],
        "no-channels": [ramp(1, 2, 2, 0), size],
        "3-d": [ramp(2, 2, 1), size],
        "zero-size": [image, Tensor.of([0, 2], "int32")],
        "negative-size": [image, Tensor.of([2, -2], "int32")],
        "three-sizes": [image, Tensor.of([2, 2, 2], "int32")],
        "2-d-size": [image, Tensor.of([[2, 2]], "int32")],
        "int64-size": [image, Tensor.of([2, 2], "int64")],
    }
    for op in OPS:
        prefix = op.partition("Resize")[2]
        yield from (Case(f"{prefix}-{name}", Call(op, tensors)) for name, tensors in inputs.items())
        flags = {"align_corners": True, "half_pixel_centers": True}
        yield Case(f"{prefix}-both-flags", Call(op, [image, size], flags))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases()
    yield from drawn_cases(rng, 75, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases()
    yield from drawn_cases(rng, 600, False, drawn)
