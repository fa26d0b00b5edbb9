"""Cases for paddle.nn.functional.interpolate."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Bound, Draw, drawn_cases, ramp, resize_bound, shrinking
from families.resize.interpolate import SPATIAL_AXES, edge_cases, target
from runners.protocol import Call, Tensor

OP = "paddle.nn.functional.interpolate"


def drawn(draw: Draw) -> tuple[Call, Bound]:
    mode = draw.pick("nearest", "nearest", "bilinear", *SPATIAL_AXES)
    integers = ("uint8", "int32", "int64") if mode == "nearest" else ()
    dtype = draw.pick("float32", "float32", "float32", "float64", "float16", "bfloat16", *integers)
    corners = mode in SPATIAL_AXES and draw.chance(0.3)
    attrs, axes = target(draw, draw.axes(SPATIAL_AXES.get(mode) or draw.pick(2, 2, 3), corners), corners)
    attrs["mode"] = mode.upper() if draw.chance(0.1) else mode
    if corners:
        attrs["align_corners"] = True
    if draw.chance(0.4):
        attrs["align_mode"] = 1
    stretch = 1
    if mode.startswith("bi") and not draw.exact and draw.chance(0.3):
        attrs["antialias"] = True
        stretch = shrinking(axes, "size" in attrs)
    lengths, letters = [axis.input for axis in axes], "DHW"[-len(axes) :]
    shape = (draw.other_dim(), draw.other_dim(), *lengths)
    if draw.chance(0.4):
        attrs["data_format"], shape = f"N{letters}C", (shape[0], *lengths, shape[1])
    elif draw.chance(0.3):
        attrs["data_format"] = f"NC{letters}"
    image = draw.pixels(dtype, shape)
    precision = dtype if "antialias" in attrs and dtype != "float64" else "float32"
    return Call(OP, [image], attrs), resize_bound(mode, image, precision, len(axes), stretch)


def fixed() -> Iterator[Case]:
    yield from edge_cases(OP)
    image = ramp(1, 1, 2, 3)
    yield Case("align-mode-2", Call(OP, [image], {"size": [2, 2], "align_mode": 2}))
    # The weights of a row and of a column round differently, which an infinity shows.
    for name, shape, size in (("row", (1, 1, 1, 3), [1, 9]), ("column", (1, 1, 3, 1), [9, 1])):
        infinite = Tensor.of(np.reshape([1, 1, np.inf], shape), "float32")
        bound = resize_bound("bilinear", infinite, "float32", 2)
        yield Case(
            f"infinite-{name}", Call(OP, [infinite], {"size": size, "mode": "bilinear"}), tolerance=bound
        )
    yield Case("format-of-a-volume", Call(OP, [image], {"size": [2, 2], "data_format": "NCDHW"}))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from fixed()
    yield from drawn_cases(rng, 80, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from fixed()
    yield from drawn_cases(rng, 600, False, drawn)
