"""The standard's pools. What its text leaves open is masked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.onnx_nodes import fixed_nodes, random_node
from families.pool.windows import ALL_FLOATS, Draw, bounded, numbered, random_cases
from runners.pool.onnx_text import pool
from runners.protocol import RefusalError

TYPES = {
    "onnx.MaxPool": (*ALL_FLOATS, "int8", "uint8"),
    "onnx.AveragePool": ALL_FLOATS,
    "onnx.GlobalMaxPool": ALL_FLOATS,
    "onnx.GlobalAveragePool": ALL_FLOATS,
}


def masked(case: Case) -> Case:
    # The others are faults that the checker finds first.
    with suppress(RefusalError, LookupError, ValueError):
        left_open = pool(case.call.name, case.call.tensors[0].array, case.call.attrs).left_open
        return replace(case, undefined=[left_open, left_open])
    return case


def random_case(draw: Draw) -> Case:
    return masked(random_node(draw, is_standard=True))


def fixed_cases(_rng: np.random.Generator) -> Iterator[Case]:
    yield from map(masked, fixed_nodes("onnx"))
    for dtype in ALL_FLOATS:
        yield bounded("onnx.AveragePool", (1, 1, 4), dtype, dtype, kernel_shape=[3])


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 10, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 40, is_small=False)
