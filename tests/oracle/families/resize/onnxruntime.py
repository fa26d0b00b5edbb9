"""Cases for ONNX Runtime's Resize."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Bound, Draw, drawn_cases
from families.resize.resize_node import drawn_attributes, drawn_node, edge_cases
from runners.protocol import Call

OP = "onnxruntime.Resize"
TYPES = (*["float32"] * 6, "float16", "uint8", "uint8", "int8")


def drawn(draw: Draw) -> tuple[Call, Bound]:
    attrs = drawn_attributes(draw)
    # opsem lacks int32 in the antialiasing kernel, which also serves cubic on NHWC.
    dtype = draw.pick(*TYPES, *(() if "antialias" in attrs or attrs["mode"] == "cubic" else ("int32",)))
    return drawn_node(draw, OP, attrs, dtype)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from drawn_cases(rng, 140, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from drawn_cases(rng, 800, False, drawn)
