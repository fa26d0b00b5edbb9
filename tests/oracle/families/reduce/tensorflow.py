"""TensorFlow's reductions and Softmax."""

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
    empty,
    fixed,
    floats,
    int64s,
    live_cases,
    recorded_cases,
)
from families.reduce.question import ALL_FLOATS, EXTREMES, HALVES, INDICES, Dialect, Question, widened
from families.reduce.unsteady import (
    beside,
    both_zeros_win,
    fills_rows,
    subnormal_wins,
)
from generators.dtypes import ALL_TYPES, INTEGERS
from runners.protocol import Call, Tensor

OPERATORS = {
    "ArgMax": "argmax",
    "ArgMin": "argmin",
    "Max": "max",
    "Min": "min",
    "Mean": "mean",
    "Sum": "sum",
    "Softmax": "softmax",
}


def types(kind: str, _backend: str | None) -> Sequence[str]:
    return (
        ALL_FLOATS if kind == "softmax" else (*ALL_FLOATS, *INTEGERS, *(["bool"] if kind in INDICES else []))
    )


def spell(rng: np.random.Generator, question: Question) -> tuple[Call, Question]:
    op, listed = f"tensorflow.{question.name}", list(question.listed)
    if question.kind == "softmax":
        return Call(op, [question.x]), replace(question, listed=[-1])
    attrs: dict[str, Any] = {}
    axes = Tensor.of(listed, str(rng.choice(["int32", "int64"])))
    if question.takes_one_axis or (len(listed) == 1 and rng.random() < 0.5):
        axes = Tensor.of(listed[0], axes.dtype)
    if question.kind in INDICES:
        question = replace(question, keep=False)
        # ArgMin lacks the short types, and a case has at most one fault.
        narrower = ["int16", "uint16", "int32"] if question.axes else ["int32"]
        attrs |= (
            {"output_type": str(rng.choice(narrower))}
            if question.x.array.size and question.x.array.ndim < 8 and rng.random() < 0.3
            else {}
        )
    elif question.keep:
        attrs["keep_dims"] = True
    return Call(op, [question.x, axes], attrs), question


def unsteady(question: Question) -> Mask | bool:
    x, dtype = question.x.array, question.x.dtype
    if question.kind == "softmax":
        return dtype in ("float32", "bfloat16") and beside(question, ~(x < inf))
    if question.kind not in EXTREMES or x.size == 0 or not fills_rows(question, dtype in HALVES):
        return False
    tied = both_zeros_win(question, flushes=dtype != "float16")
    return tied | subnormal_wins(question) if dtype == "bfloat16" else tied


def precision(question: Question, result: str) -> str:
    return result if result == "float16" or question.kind == "softmax" else widened(result)


DIALECT = Dialect("tensorflow", OPERATORS, types, ALL_TYPES, spell, unsteady, precision)


def corners() -> Iterator[tuple[Call, Question]]:
    ask, one = partial(fixed, DIALECT), int64s(1)
    lowest = float(np.finfo(np.float32).min)
    for name in ("ArgMax", "ArgMin", "Max", "Min", "Mean", "Sum"):
        inputs = floats(NANS), floats(ZEROS), empty(2, 0), empty(2, 0, dtype="int32"), floats([[-0.0]])
        yield from (ask(name, x, [1], one) for x in inputs)
    for name in ("ArgMax", "Max"):
        yield ask(name, floats([[-inf, lowest], [2.0**-133, 0], [0, 2.0**-133]]), [1], one)
        yield ask(name, floats([[2.0**-133, 0], [0, 2.0**-133]], "bfloat16"), [1], one)
        yield ask(name, floats([[1, 2]]), [1], int64s([[1]]))
        yield ask(name, floats([[1, 2]]), [1], Tensor.of(1, "uint8"))
        yield ask(name, floats([[1, 2]]), [1], int64s(2**32 + 1))
    yield ask("Max", floats([[-(2.0**-133)] * 9, [-1] * 9], "bfloat16"), [0], int64s([0]))
    yield ask("Max", floats([[[-1, 0.0]] * 2, [[-0.0, -1]] * 2]), [0, 2], int64s([0, 2]))
    yield ask("ArgMax", floats([[1, 2]]), [1], one, output_type="int8")
    yield ask("Mean", floats([[60000, 60000]], "float16"), [1], one)
    yield ask("Mean", Tensor.of([[127, 127, 123], [-7, 0, 0]], "int8"), [1], one)
    yield ask("Softmax", floats([[0, -inf], [nan, 1], [inf, 1], [-inf, -inf]]), [1])


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, DIALECT, 14, list(corners()))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
