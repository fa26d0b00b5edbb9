"""ONNX Runtime's pools."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.onnx_nodes import fixed_nodes, random_node
from families.pool.windows import Draw, bounded, given, numbered, random_cases

FLOATS = ("float16", "float32")
TYPES = {
    "onnxruntime.MaxPool": (*FLOATS, "float64", "int8", "uint8"),
    "onnxruntime.AveragePool": FLOATS,
    "onnxruntime.GlobalMaxPool": FLOATS,
    "onnxruntime.GlobalAveragePool": FLOATS,
}


def random_case(draw: Draw) -> Case:
    return random_node(draw, is_standard=False)


def fixed_cases(_rng: np.random.Generator) -> Iterator[Case]:
    yield from fixed_nodes("onnxruntime")
    yield given("ceil-mode-2", "onnxruntime.MaxPool", (1, 1, 5), kernel_shape=[2], strides=[2], ceil_mode=2)
    for dtype in FLOATS:
        yield bounded("onnxruntime.AveragePool", (1, 1, 4), dtype, kernel_shape=[3])


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 12, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 100, is_small=False)
