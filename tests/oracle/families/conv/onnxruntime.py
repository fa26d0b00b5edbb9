"""ONNX Runtime's Conv and ConvTranspose."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.conv import onnx_nodes
from families.conv.layers import live_cases, recorded_cases

OPERATORS = onnx_nodes.operators("onnxruntime", ("float16", "float32"))
CHOSEN = onnx_nodes.chosen(
    "onnxruntime",
    [],
    [{"dtype": "float64"}, {"dtype": "bfloat16"}, {"dtype": "float16", "attrs": {"opset": 6}}],
)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 24, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
