"""The standard's Conv and ConvTranspose."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.conv import onnx_nodes
from families.conv.layers import live_cases, recorded_cases

OPERATORS = onnx_nodes.operators("onnx", ("float16", "bfloat16", "float32", "float64"))
CHOSEN = onnx_nodes.chosen(
    "onnx", [{"strides": [0]}], [{"bias": (1,)}, {"weights": (2, 2, 0)}, {"x": (1, 2, 4, 4)}]
)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 24, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
