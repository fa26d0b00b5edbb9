"""ONNX Runtime's Pad, Reshape, Transpose and Unsqueeze."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.layout.onnx_calls import OnnxCalls
from families.layout.questions import Dice, numbered


def defined(mode: str, dim: int, begin: int, end: int) -> list[bool]:
    """Pads are copied within the output, from left to right, with no check that the source is written."""
    kept = dim + min(begin, 0) + min(end, 0)
    positions = range(-max(begin, 0), kept + max(end, 0))
    written = set(range(kept))
    for at in positions:
        mirrored = -at if at < 0 else 2 * (kept - 1) - at
        wrapped = at + kept if at < 0 else at - kept
        if {"edge": 0, "reflect": mirrored, "wrap": wrapped}[mode] in written:
            written.add(at)
    return [at in written for at in positions]


CALLS = OnnxCalls("onnxruntime", 2, defined)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*CALLS.hard(), *CALLS.random(Dice(rng, small=True), 6)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(CALLS.random(Dice(rng), 100))
