"""ONNX Runtime's reductions and Softmax."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import nan

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.reduce import onnx_calls
from families.reduce.cases import empty, fixed, floats, int64s, live_cases, recorded_cases
from families.reduce.question import EXTREMES, SUMS, Dialect, Question
from families.reduce.unsteady import (
    both_zeros_win,
    nan_among_numbers,
    only_bit_31_decides,
)
from generators.dtypes import ALL_TYPES, FLOATS
from runners.protocol import Call


def types(kind: str, _backend: str | None) -> Sequence[str]:
    if kind == "softmax":
        return FLOATS
    narrow = () if kind in SUMS else ("int8", "uint8")
    return (*FLOATS, "int32", "int64", *narrow, *(["bool"] if kind in EXTREMES else []))


def is_reordered(question: Question) -> bool:
    """A row's vectors start at an aligned address, and three runs of axes take a loop by the thread count."""
    pattern, sizes = question.runs(drop_ones=False)
    dtype = question.x.dtype
    if pattern in ("R", "KR"):
        return sizes[-1] >= {"int64": 2, "float64": 3}.get(dtype, 4)
    if pattern == "KRK":
        return min(sizes[0], sizes[2]) > 1 and sizes[1] >= (2 if dtype == "int64" else 5)
    return pattern == "RKR" and min(sizes[1:]) > 1


def unsteady(question: Question) -> Mask | bool:
    if question.kind not in EXTREMES or question.x.array.size == 0 or not is_reordered(question):
        return False
    if question.x.dtype == "int64":
        return only_bit_31_decides(question)
    return nan_among_numbers(question) | both_zeros_win(question)


DIALECT = Dialect(
    "onnxruntime", onnx_calls.OPERATORS, types, ALL_TYPES, partial(onnx_calls.spell, "onnxruntime"), unsteady
)


def corners() -> Iterator[tuple[Call, Question]]:
    yield from onnx_calls.corners(DIALECT)
    ask = partial(fixed, DIALECT)
    yield ask("ReduceSum", empty(2, 0), [], int64s([-1]))
    yield ask("ReduceSum", empty(2, 0), [0, 1], noop_with_empty_axes=1)
    yield ask("ReduceSumSquare", empty(0, dtype="float16"), [], int64s([]), noop_with_empty_axes=1)
    yield ask("ReduceSum", floats([1, 2]), [0], keepdims=2)
    yield ask("ReduceSum", floats([[-0.0, -0.0]] * 2), [0], int64s([0]))
    yield ask("ReduceMax", floats([[1, nan], [nan, 2]] * 3), [0], int64s([0]))
    yield ask("ReduceMax", floats([[1, nan, 3, 2, 0], [1, 2, 3, 4, 5]]), [1], int64s([1]))
    yield ask("ReduceMax", int64s([[2**31, 1, 2, 3], [2**32, 1, 2, 3]]), [1], int64s([1]))
    yield ask("ReduceSum", floats(-0.0), [])
    for opset in (10, 11, 12):
        yield from (ask(name, floats(3), [], axes=[1], opset=opset) for name in ("ReduceMax", "ReduceMean"))
        yield from (ask(name, empty(2, 0), [], axis=2, opset=opset) for name in ("ArgMax", "Softmax"))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, DIALECT, 14, list(corners()))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
