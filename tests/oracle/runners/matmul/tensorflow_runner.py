"""TensorFlow's matrix products."""

from __future__ import annotations

from dataclasses import replace

from runners import tensorflow_runner
from runners.protocol import Call, Tensor, refusals

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    r"In\[0\]|In\[1\]|Matrix size-incompatible": "shape",
}


def run(call: Call) -> list[Tensor]:
    if "Tout" in call.attrs:
        call = replace(call, attrs={**call.attrs, "Tout": tensorflow_runner.element_type(call.attrs["Tout"])})
    with refusals(REFUSALS):
        return tensorflow_runner.run(call)
