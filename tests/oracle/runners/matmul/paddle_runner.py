"""Paddle's matrix products."""

from __future__ import annotations

from runners import paddle_runner
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "In operator matmul|has error dim|dims size must be greater than 0": "shape",
    "The dimension of .* should be 2|width must be equal|is not broadcastable|must be 1 but got": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return paddle_runner.run(call)
