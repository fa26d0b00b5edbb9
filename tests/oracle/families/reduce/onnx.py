"""The ONNX standard's reductions and Softmax."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.reduce import onnx_calls
from families.reduce.cases import empty, fixed, live_cases, recorded_cases
from families.reduce.question import ALL_FLOATS, EXTREMES, INDICES, Dialect, Question
from families.reduce.unsteady import (
    both_zeros_win,
)
from generators.dtypes import ALL_TYPES, INTEGERS
from runners.protocol import Call


def types(kind: str, _backend: str | None) -> Sequence[str]:
    if kind == "softmax":
        return ALL_FLOATS
    narrow = ("int8", "uint8", "bool") if kind in EXTREMES else ()
    return (*ALL_FLOATS, *(INTEGERS if kind in INDICES else ("int32", "int64", "uint32", "uint64", *narrow)))


def unsteady(question: Question) -> Mask | bool:
    """The text leaves the mean of no elements undefined, and does not order the zeros."""
    if question.x.array.size == 0:
        return question.kind == "mean"
    return question.kind in EXTREMES and both_zeros_win(question)


DIALECT = Dialect("onnx", onnx_calls.OPERATORS, types, ALL_TYPES, partial(onnx_calls.spell, "onnx"), unsteady)


def corners() -> Iterator[tuple[Call, Question]]:
    yield from onnx_calls.corners(DIALECT)
    yield fixed(DIALECT, "ArgMax", empty(2, 0), [0], opset=11)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, DIALECT, 14, list(corners()))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
