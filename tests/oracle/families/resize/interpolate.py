"""What the cases for the `interpolate` of PyTorch and that of Paddle share."""

from collections.abc import Iterator
from typing import Any

from driver.suite import Case
from families.resize.images import Axis, Draw, ramp
from runners.protocol import Call

SPATIAL_AXES = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}


def target(draw: Draw, axes: list[Axis], corners: bool) -> tuple[dict[str, Any], list[Axis]]:
    """The attributes that set the output's lengths, and the axes as they ask for them."""
    if draw.chance(0.5) or (draw.exact and corners):
        return {"size": [axis.size for axis in axes]}, axes
    attrs: dict[str, Any] = {"scale_factor": [axis.scale for axis in axes]}
    if draw.chance(0.2) and not draw.exact:
        attrs["scale_factor"] = axes[0].scale
        axes = [Axis(axis.input, axis.size, axes[0].scale) for axis in axes]
    if draw.chance(0.25) and not draw.exact:
        attrs["recompute_scale_factor"] = draw.chance(0.8)
    return attrs, axes


def edge_cases(op: str) -> Iterator[Case]:
    image = ramp(1, 1, 2, 3)
    size = {"size": [3, 2]}
    arguments: dict[str, dict[str, Any]] = {
        "no-target": {},
        "both-targets": {**size, "scale_factor": 2.0},
        "one-size": {"size": 4},
        "short-size": {"size": [3]},
        "long-scales": {"scale_factor": [2.0, 2.0, 2.0]},
        "zero-size": {"size": [0, 2]},
        "negative-size": {"size": [2, -3]},
        "zero-scale": {"scale_factor": 0.0},
        "negative-scale": {"scale_factor": [1.0, -2.0]},
        "scaled-to-nothing": {"scale_factor": 0.4},
        "recomputed-size": {**size, "recompute_scale_factor": True},
        "aligned-nearest": {**size, "align_corners": True},
        "unaligned-nearest": {**size, "align_corners": False},
        "antialiased-nearest": {**size, "antialias": True},
        "unknown-mode": {**size, "mode": "quintic"},
        "linear-image": {**size, "mode": "linear"},
        "trilinear-image": {**size, "mode": "trilinear"},
    }
    for name, attrs in arguments.items():
        yield Case(name, Call(op, [image], attrs))
    for shape in ((0, 1, 2, 2), (1, 0, 2, 2), (1, 1, 0, 2), (2, 2), (1, 1, 2), (1, 1, 1, 1, 1, 2)):
        yield Case(f"shape-{'x'.join(map(str, shape))}", Call(op, [ramp(*shape)], {"scale_factor": 2.0}))
    for dtype in ("bool", "int8", "int16", "int32", "int64"):
        yield Case(f"nearest-{dtype}", Call(op, [ramp(1, 1, 1, 2, dtype=dtype)], size))
    for dtype in ("int8", "int32"):
        yield Case(f"bicubic-{dtype}", Call(op, [ramp(1, 1, 1, 2, dtype=dtype)], {**size, "mode": "bicubic"}))
