"""Slice, Gather and GatherElements in the ONNX standard."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.index.drawing import Draw, numbered
from families.index.onnx_calls import corner_calls, random_calls


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*corner_calls("onnx"), *random_calls(Draw(rng, small=True), "onnx", 20)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random_calls(Draw(rng, small=False), "onnx", 200))
