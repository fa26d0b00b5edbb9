"""Runs TensorFlow's raw padding and reshaping operators."""

from __future__ import annotations

from runners import tensorflow_runner
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    "is out of range|is missing from|Tried to expand dim": "value",
    "[Pp]addings must|inputs rank not in|Only ranks up to|must be a scalar": "shape",
    "Input to reshape|Only one input size|must be non-negative|must be 1-D|would overflow": "shape",
    "expects a vector of size|must be rank 1|with a single value": "shape",
}


def run(call: Call) -> list[Tensor]:
    try:
        with refusals(REFUSALS):
            return tensorflow_runner.run(call)
    except RefusalError as error:
        # A bad word and a bad type are reported alike.
        if "attr 'mode'" in error.refusal.message:
            raise RefusalError("attribute", error.refusal.message) from error
        raise
