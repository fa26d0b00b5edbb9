"""The ONNX standard's Pad, Reshape, Transpose and Unsqueeze."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.layout.onnx_calls import OnnxCalls
from families.layout.questions import Dice, numbered


def defined(mode: str, dim: int, begin: int, end: int) -> list[bool]:
    """The text does not say whether a pad draws on the elements that the other end's pad removes."""
    kept = range(max(-begin, 0), dim - max(-end, 0))
    positions = range(-begin, dim + end)
    if min(begin, end) >= 0 or mode == "edge":
        return [len(kept) > 0 for _ in positions]
    mirrored = [max(-at, at) if at < dim else 2 * (dim - 1) - at for at in positions]
    return [at in kept for at in (mirrored if mode == "reflect" else positions)]


CALLS = OnnxCalls("onnx", 1, defined)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*CALLS.hard(), *CALLS.random(Dice(rng, small=True), 6)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(CALLS.random(Dice(rng), 100))
