"""Runs TensorFlow's raw pools eagerly on the CPU."""

from __future__ import annotations

from runners import tensorflow_runner as base
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "must be \\d-dimensional|output size would be negative|spatial dimensions|or 5-dimensional": "shape",
    "could not create a descriptor": "shape",  # Only with oneDNN, for an empty output.
    "Sliding window|must be at least minimum|only supports N": "attribute",
    "on the batch dimension|explicit_paddings attribute": "attribute",
    "needs to be smaller|[Ss]tride must be|ksize must be": "attribute",
    "on the depth dimension|explicit_paddings must be|Nonzero explicit padding": "attribute",
    "Depthwise max pooling|exactly one of pooling|Non-spatial pooling|Explicit padding": "attribute",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return base.run(call)
