"""How the ONNX standard and ONNX Runtime spell a reduction."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any

import numpy as np

from families.reduce.cases import NANS, ZEROS, empty, fixed, floats, int64s
from families.reduce.question import INDICES, Dialect, Question
from runners.protocol import Call, Tensor

OPERATORS = {
    "ArgMax": "argmax",
    "ArgMin": "argmin",
    "ReduceMax": "max",
    "ReduceMin": "min",
    "ReduceMean": "mean",
    "ReduceSum": "sum",
    "ReduceSumSquare": "squares",
    "Softmax": "softmax",
}
OPSETS = (1, 5, 6, 10, 11, 12, 13, 17, 18, 19, 20)


def spell(framework: str, rng: np.random.Generator, question: Question) -> tuple[Call, Question]:
    x, listed, rank = question.x, list(question.listed), len(question.x.shape)
    # An older opset may lack the type, and a case has at most one fault.
    is_sound = x.array.size > 0 and len(question.axes) == len(listed)
    may_be_old = is_sound or x.dtype in ("float32", "float64", "int32", "int64")
    attrs: dict[str, Any] = {"opset": int(rng.choice(OPSETS))} if may_be_old and rng.random() < 0.7 else {}
    opset = attrs.get("opset", 25)
    inputs = [x]
    if question.kind != "softmax" and not (question.keep and rng.random() < 0.5):
        attrs["keepdims"] = int(question.keep)
    if question.takes_one_axis:
        default = 0 if question.kind in INDICES else 1 if opset < 13 else -1
        if listed[0] != default:
            attrs["axis"] = listed[0]
        if question.kind in INDICES and opset >= 12 and rng.random() < 0.5:
            attrs["select_last_index"] = int(rng.random() < 0.8)
        if question.kind == "softmax" and opset < 13 and question.axes:
            question = replace(question, listed=range(question.axes[0], rank))
    elif opset < (13 if question.kind == "sum" else 18):
        attrs |= {"axes": listed} if listed else {}
    else:
        inputs += [Tensor.of(listed, "int64")] if listed or rng.random() < 0.5 else []
        attrs |= {"noop_with_empty_axes": int(rng.random() < 0.8)} if rng.random() < 0.5 else {}
    if not listed and not attrs.get("noop_with_empty_axes"):
        question = question.over_all()
    return Call(f"{framework}.{question.name}", inputs, attrs), question


def corners(dialect: Dialect) -> Iterator[tuple[Call, Question]]:
    ask, one = partial(fixed, dialect), int64s([1])
    for name in ("ArgMax", "ArgMin"):
        for last in (0, 1):
            yield ask(name, floats(NANS), [1], axis=1, select_last_index=last)
            yield ask(name, floats([1, nan, 2, nan]), [0], select_last_index=last)
        yield ask(name, empty(2, 0), [1], axis=1)
        yield ask(name, floats([1]), [0], select_last_index=1, opset=11)
    for name in ("ReduceMax", "ReduceMin", "ReduceMean", "ReduceSum", "ReduceSumSquare"):
        yield ask(name, floats(NANS), [1], one)
        yield ask(name, floats(ZEROS), [1], one)
        yield ask(name, floats([-0.0, 3]), [], noop_with_empty_axes=1)
        yield from (ask(name, empty(2, 0, dtype=dtype), [1], one) for dtype in ("float32", "int32", "bool"))
    square = floats([[1, 2], [3, 4]])
    yield from (ask("ReduceMax", floats(pair), [0]) for pair in ([4, nan], [nan, 4]))
    yield ask("ReduceMean", Tensor.of([[-7, 0], [2**31 - 1, 3]], "int32"), [1], one)
    yield ask("ReduceSum", square, [1], Tensor.of([1], "int32"))
    yield ask("ReduceSum", square, [1], int64s([[1]]))
    yield ask("ReduceSum", square, [1], int64s(1))
    yield ask("ReduceSum", square, [1], one, opset=12)
    yield ask("ReduceSum", square, [1], int64s([1, -1]))
    yield ask("ReduceMax", square, [1], opset=18, axes=[1])
    yield from (ask("Softmax", empty(1, 2, 2), [1], axis=1, opset=opset) for opset in (1, 11, 13))
