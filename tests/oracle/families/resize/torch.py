"""Cases for torch.nn.functional.interpolate."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Bound, Draw, drawn_cases, ramp, resize_bound, shrinking
from families.resize.interpolate import SPATIAL_AXES, edge_cases, target
from runners.protocol import Call

OP = "torch.nn.functional.interpolate"


def drawn(draw: Draw) -> tuple[Call, Bound]:
    mode = draw.pick("nearest", "nearest-exact", "bilinear", "bicubic", *SPATIAL_AXES)
    if draw.chance(0.2):
        mode = draw.pick("nearest", "nearest-exact")
    halves = () if draw.exact and mode == "bicubic" else ("float16", "bfloat16")
    dtype = draw.pick("float32", "float32", "float32", "float64", "uint8", *halves)
    corners = mode in SPATIAL_AXES and draw.chance(0.3)
    attrs, axes = target(draw, draw.axes(SPATIAL_AXES.get(mode) or draw.pick(1, 2, 2, 3), corners), corners)
    attrs["mode"] = mode
    if corners:
        attrs["align_corners"] = True
    stretch = 1
    if mode.startswith("bi") and not draw.exact and draw.chance(0.4):
        attrs["antialias"] = True
        stretch = shrinking(axes, "size" in attrs)
    image = draw.pixels(dtype, (draw.other_dim(), draw.other_dim(), *(axis.input for axis in axes)))
    return Call(OP, [image], attrs), resize_bound(mode, image, dtype, len(axes), stretch)


def quirks() -> Iterator[Case]:
    """The kernel depends on the rank and on the output's size, and one of them mistakes a single column."""
    for rank in (3, 4):
        image, ones = ramp(*[1] * (rank - 1), 4), [1.0] * (rank - 3)
        for scale in (1.2, 2.2):
            yield Case(f"scale-{scale}-at-rank-{rank}", Call(OP, [image], {"scale_factor": [*ones, scale]}))
    yield Case("tie-in-float64", Call(OP, [ramp(1, 1, 2, dtype="float64")], {"size": 98, "mode": "nearest"}))
    column = {"size": [4, 1], "mode": "bilinear"}
    yield Case("antialiased-column", Call(OP, [ramp(1, 1, 2, 1)], {**column, "antialias": True}))
    yield Case("byte-column", Call(OP, [ramp(1, 5, 2, 1, dtype="uint8")], column))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from quirks()
    yield from drawn_cases(rng, 120, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from drawn_cases(rng, 600, False, drawn)
