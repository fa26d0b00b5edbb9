"""PyTorch's reductions and softmax."""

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
from families.reduce.question import ALL_FLOATS, EXTREMES, SUMS, Dialect, Question
from families.reduce.unsteady import (
    both_zeros_win,
)
from generators.dtypes import ALL_TYPES, INTEGERS, SIGNED
from runners.protocol import Call, Tensor

OPERATORS = {
    "argmax": "argmax",
    "argmin": "argmin",
    "amax": "max",
    "amin": "min",
    "sum": "sum",
    "mean": "mean",
    "softmax": "softmax",
    "nn.functional.softmax": "softmax",
}


def types(kind: str, _backend: str | None) -> Sequence[str]:
    if kind in ("mean", "softmax"):
        return ALL_FLOATS
    if kind == "sum":
        return (*ALL_FLOATS, *INTEGERS, "bool")
    return (*ALL_FLOATS, *SIGNED, "uint8", *(["bool"] if kind in EXTREMES else []))


def spell(rng: np.random.Generator, question: Question) -> tuple[Call, Question]:
    listed, x = list(question.listed), question.x
    attrs: dict[str, Any] = {
        "dim": listed[0] if question.takes_one_axis or (len(listed) == 1 and rng.random() < 0.5) else listed
    }
    if question.kind != "softmax" and question.keep:
        attrs["keepdim"] = True
    if question.name != "softmax" and rng.random() < (0.2 if listed else 0.5):
        del attrs["dim"]
        listed = [0 if len(x.shape) in (0, 1, 3) else 1] if question.kind == "softmax" else []
    question = replace(question, listed=listed) if listed else question.over_all()
    if question.kind in (*SUMS, "softmax"):
        attrs |= conversion(rng, question, types(question.kind, None))
    return Call(f"torch.{question.name}", [x], attrs), question


def unsteady(question: Question) -> Mask | bool:
    if question.kind not in EXTREMES or question.x.array.size < 2:
        return False
    return question.runs()[1][-1] * np.dtype(question.x.dtype).itemsize >= 128 and both_zeros_win(question)


DIALECT = Dialect("torch", OPERATORS, types, ALL_TYPES, spell, unsteady)


def corners() -> Iterator[tuple[Call, Question]]:
    ask = partial(fixed, DIALECT)
    for name in ("argmax", "argmin", "amax", "amin", "sum", "mean"):
        yield from (ask(name, x, [1], dim=1) for x in (floats(NANS), floats(ZEROS), empty(2, 0)))
        yield ask(name, empty(2, 0, dtype="uint16"), [0], dim=0)
        yield ask(name, empty(0, dtype="int32"), [0])
    yield ask("argmax", floats([5, 5]), [0])
    yield ask("argmax", empty(2, 0, dtype="bool"), [0], dim=0)
    yield ask("argmin", Tensor.of([[3], [1]], "uint16"), [1], dim=1)
    yield ask("amax", floats([0.0, -0.0] * 16), [0])
    yield ask("sum", floats([1.5, 2.5]), [0], dtype="int8")
    yield ask("sum", floats([3e38, 3e38, -3e38]), [0])
    yield ask("sum", floats([1, 2]), [0], dtype="uint16")
    yield ask("mean", floats([70000, -69000]), [0], dtype="float16")
    yield ask("mean", int64s([1, 2]), [0], dtype="float32")
    yield ask("softmax", empty(2, 0, dtype="int32"), [1], dim=1)
    yield ask("softmax", floats([[0, -inf], [nan, 1], [inf, 1], [-inf, -inf]]), [1], dim=1)
    yield from (ask("nn.functional.softmax", empty(*[2, 4, 1, 1][:rank]), [0]) for rank in range(5))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, DIALECT, 14, list(corners()))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, DIALECT)
