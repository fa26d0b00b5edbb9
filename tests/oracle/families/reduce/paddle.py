"""Paddle's reductions and softmax."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf, nan
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.reduce.cases import (
    NANS,
    ZEROS,
    conversion,
    empty,
    fixed,
    floats,
    int64s,
    live_cases,
    recorded_cases,
)
from families.reduce.question import ALL_FLOATS, EXTREMES, HALVES, INDICES, SUMS, Dialect, Question
from families.reduce.unsteady import (
    both_zeros_win,
    fills_rows,
)
from generators.dtypes import ALL_TYPES, INTEGERS, SIGNED
from runners.protocol import Call, Tensor

OPERATORS = {
    "argmax": "argmax",
    "argmin": "argmin",
    "max": "max",
    "min": "min",
    "mean": "mean",
    "sum": "sum",
    "nn.functional.softmax": "softmax",
}
# It takes uint16 for bfloat16, and has no way in for the others.
OTHER_TYPES = [dtype for dtype in ALL_TYPES if dtype not in ("uint16", "int4", "uint4")]


def types(kind: str, _backend: str | None) -> Sequence[str]:
    if kind == "sum":
        return (*ALL_FLOATS, *SIGNED, "uint8", "bool")
    more = {"mean": ["bool"], "argmax": ["uint8", "int16"], "argmin": ["uint8", "int16"]}.get(kind, [])
    return ("float32", "float64", *([] if kind == "softmax" else ["int32", "int64", *more]))


def spell(rng: np.random.Generator, question: Question) -> tuple[Call, Question]:
    listed = list(question.listed)
    attrs: dict[str, Any] = {
        "axis": listed[0] if question.takes_one_axis or (len(listed) == 1 and rng.random() < 0.5) else listed
    }
    if question.kind != "softmax" and question.keep:
        attrs["keepdim"] = True
    if rng.random() < (0.2 if listed else 0.5):
        del attrs["axis"]
        listed = [-1] if question.kind == "softmax" else []
    question = replace(question, listed=listed) if listed else question.over_all()
    if question.kind in INDICES and rng.random() < 0.3:
        attrs["dtype"] = "int32"
    elif question.kind in (*SUMS, "softmax"):
        attrs |= conversion(rng, question, types(question.kind, None))
    return Call(f"paddle.{question.name}", [question.x], attrs), question


def precision(question: Question, result: str) -> str:
    return "float32" if question.kind == "sum" and question.x.dtype in HALVES else result


def rounds_integers(question: Question) -> bool:
    return question.kind == "mean"


def unsteady(question: Question) -> Mask | bool:
    """The index of an empty set is never written, and its integer mean is a NaN cast to an integer."""
    x = question.x.array
    if question.kind == "softmax":  # Its vector loop clips a NaN away, and its tail does not.
        pattern, sizes = question.runs()
        is_vectorized = question.result == "float32" and pattern.endswith("R") and sizes[-1] >= 8
        return is_vectorized and question.any(~(x < inf)) | ~question.any(x > -inf)
    if x.size == 0:
        return question.kind in INDICES or (question.kind == "mean" and question.x.dtype in INTEGERS)
    is_whole = question.runs()[0] == "R"
    return question.kind in EXTREMES and is_whole and fills_rows(question) and both_zeros_win(question)


DIALECT = Dialect("paddle", OPERATORS, types, OTHER_TYPES, spell, unsteady, precision, rounds_integers)


def corners() -> Iterator[tuple[Call, Question]]:
    ask = partial(fixed, DIALECT)
    for name in ("argmax", "argmin", "max", "min", "sum", "mean"):
        inputs = floats(NANS), floats(ZEROS), empty(2, 0), empty(2, 0, dtype="int32")
        yield from (ask(name, x, [1], axis=1) for x in inputs)
        yield ask(name, floats(3), [], axis=0, keepdim=True)
        yield ask(name, floats(3), [], keepdim=True)
    yield ask("max", floats([[[-1, 0.0], [-0.0, -1]]] * 2), [1, 2], axis=[1, 2])
    yield ask("argmax", floats([1, 2]), [0], dtype="int16")
    yield ask("argmax", empty(*[1] * 7), [0], axis=0)
    yield ask("argmax", empty(*[1] * 7), [0])
    yield ask("sum", Tensor.of([100, 100], "int8"), [0])
    yield ask("sum", floats([1.5, 2.5], "float16"), [0], dtype="int32")
    yield ask("sum", int64s([200, 56]), [0], dtype="bfloat16")
    yield ask("mean", int64s([-7, 0, 0]), [0])
    yield ask("nn.functional.softmax", floats([[0, -inf], [nan, 1], [inf, 1], [-inf, -inf]]), [1])


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, DIALECT, 14, list(corners()))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
