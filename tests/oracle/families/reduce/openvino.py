"""OpenVINO's reductions and Softmax, on the core and on the CPU plugin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf, nan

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
from families.reduce.question import ALL_FLOATS, EXTREMES, HALVES, SUMS, Dialect, Question, widened
from families.reduce.unsteady import (
    beside,
    both_zeros_win,
    fills_rows,
    nan_among_numbers,
    overflow_depends_on_order,
)
from generators.dtypes import INTEGERS, NUMPY_TYPES, SIGNED, is_float
from runners.protocol import Call, Tensor

RELEASES = ("2026.4.0", "2026.5.1")
OPERATORS = {
    "ReduceMax": "max",
    "ReduceMin": "min",
    "ReduceMean": "mean",
    "ReduceSum": "sum",
    "Softmax": "softmax",
}


def types(kind: str, backend: str | None) -> Sequence[str]:
    if kind == "softmax":
        return ALL_FLOATS
    if backend == "cpu":
        return (*ALL_FLOATS, *INTEGERS)
    narrow = ("int8", "uint8") if kind in EXTREMES else ()
    return (*HALVES, "float32", "int32", "int64", "uint32", "uint64", *narrow)


def spell(rng: np.random.Generator, question: Question) -> tuple[Call, Question]:
    op, listed = f"openvino.{question.name}", list(question.listed)
    if question.kind == "softmax":
        if question.backend == "cpu" and not is_float(question.x.dtype):  # opsem lacks it.
            question = replace(question, backend=None)
        return Call(
            op, [question.x], {} if listed == [1] else {"axis": listed[0]}, question.backend
        ), question
    if question.backend == "cpu" and not listed and len(question.x.shape) > 5:  # opsem lacks it.
        listed, question = [0], replace(question, listed=[0])
    dtype = str(rng.choice(SIGNED if min(listed, default=0) < 0 else INTEGERS))
    axes = Tensor.of(listed[0] if len(listed) == 1 and rng.random() < 0.5 else listed, dtype)
    return Call(
        op, [question.x, axes], {"keep_dims": True} if question.keep else {}, question.backend
    ), question


def unsteady(question: Question) -> Mask | bool:
    x = question.x.array
    if question.backend != "cpu" or x.size == 0:
        return False
    if question.x.dtype == "float64":  # The plugin clamps it to float32.
        largest = np.finfo(np.float32).max
        question = replace(question, x=Tensor.of(np.clip(x, -largest, largest), "float32"))
    if question.kind in SUMS:
        return is_float(question.x.dtype) and overflow_depends_on_order(question, "float32")
    if question.kind == "softmax":
        return beside(question, np.isnan(x))
    return (
        question.kind in EXTREMES
        and fills_rows(question)
        and nan_among_numbers(question) | both_zeros_win(question)
    )


def precision(question: Question, result: str) -> str:
    return "float32" if question.backend == "cpu" else widened(result)


def rounds_integers(question: Question) -> bool:
    return question.backend == "cpu"


DIALECT = Dialect(
    "openvino", OPERATORS, types, NUMPY_TYPES, spell, unsteady, precision, rounds_integers, (None, "cpu")
)


def corners() -> Iterator[tuple[Call, Question]]:
    yield fixed(DIALECT, "ReduceMean", floats([2, -1, 1], "bfloat16"), [0], int64s([0]))
    for on_cpu in (False, True):
        ask = partial(fixed, DIALECT, on_cpu=on_cpu)
        for name in ("ReduceMax", "ReduceMin", "ReduceMean", "ReduceSum"):
            inputs = floats(NANS), floats(ZEROS), empty(2, 0), empty(2, 0, dtype="int32")
            yield from (ask(name, x, [1], int64s([1])) for x in inputs)
        yield ask("ReduceSum", floats([[1, 2]]), [1], int64s([[1]]))
        yield ask("ReduceSum", floats([[1, 2]]), [1], floats([1]))
        yield ask("ReduceSum", floats(3), [], int64s([0]), keep_dims=True)
        deep = Tensor.of(np.reshape([1, 1, 0], [1] * 5 + [3]), "int32")
        yield from (ask("ReduceMean", deep, axes, int64s(axes)) for axes in ([4, -1], [5, 4]))
        yield ask("Softmax", floats([[0, -inf], [nan, 1], [inf, 1], [-inf, -inf]]), [1])


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    without_axes = fixed(DIALECT, "ReduceSum", floats([[1, 2]]), [], int64s([]), on_cpu=True)
    if environment.release != RELEASES[-1]:
        return recorded_cases(rng, DIALECT, 0, [without_axes])
    return recorded_cases(rng, DIALECT, 4, [without_axes, *corners()])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
