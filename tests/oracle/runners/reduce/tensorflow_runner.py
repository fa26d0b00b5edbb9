"""Runs TensorFlow's reductions and Softmax."""

from __future__ import annotations

from dataclasses import replace

from runners import tensorflow_runner
from runners.protocol import Call, Tensor, refusals

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    "Expected dimension in the range|Invalid reduction (dimension|arguments)": "value",
    "dim must be a scalar|is empty in shape|only support up to 7|must have >= 1 dimension": "shape",
    "Input dims must be <= 5": "shape",
}


def run(call: Call) -> list[Tensor]:
    attrs = dict(call.attrs)
    if "output_type" in attrs:
        attrs["output_type"] = tensorflow_runner.element_type(attrs["output_type"])
    with refusals(REFUSALS):
        return tensorflow_runner.run(replace(call, attrs=attrs))
