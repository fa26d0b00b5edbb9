"""Cases for the ONNX standard's Resize."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Bound, Draw, drawn_cases
from families.resize.resize_node import drawn_attributes, drawn_node, edge_cases
from runners.protocol import Call

OP = "onnx.Resize"
TYPES = (*["float32"] * 6, "float64", "float16", "bfloat16", "uint8", "int8", "int16")


def drawn(draw: Draw) -> tuple[Call, Bound]:
    attrs = drawn_attributes(draw)
    # The standard does not say how to interpolate the last three.
    dtype = draw.pick(*TYPES, *(("bool", "int32", "uint64") if attrs["mode"] == "nearest" else ()))
    return drawn_node(draw, OP, attrs, dtype)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from drawn_cases(rng, 85, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases(OP)
    yield from drawn_cases(rng, 800, False, drawn)
