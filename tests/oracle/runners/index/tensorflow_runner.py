"""Slices and gathers on TensorFlow."""

from __future__ import annotations

from runners import tensorflow_runner
from runners.protocol import Call, Tensor, refusals

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    "slice scalar input|1D equal size|Index out of range using|to be 1-D tensors": "shape",
    "at least 1 dimensional|axis must be scalar|should be equal to indices.shape": "shape",
    "Multiple ellipses|out of range for an int32|batch_dims": "attribute",
    r"must be non-zero|only stride 1 allowed|slice index .* out of bounds|Expected (begin|size)\[": "value",
    r"Shape must be at least rank|is not in \[0": "value",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return tensorflow_runner.run(call)
