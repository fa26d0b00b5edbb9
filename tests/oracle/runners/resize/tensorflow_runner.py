"""Runs TensorFlow's resizing operators."""

from __future__ import annotations

from runners import tensorflow_runner
from runners.protocol import Call, Tensor, refusals

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    "align_corners must be False": "attribute",
    "output dimensions must be positive": "value",
    "must be [14]-dimensional|must have two elements|non-zero size|at least one channel": "shape",
    "Tensor conversion requested|[Ee]xpected .*int32": "dtype",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return tensorflow_runner.run(call)
