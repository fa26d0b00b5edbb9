"""Runs Paddle's interpolate."""

from __future__ import annotations

from runners import paddle_runner
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "size and scale_factor must not|Only one of size|not meaningful with|is not iterable": "attribute",
    "align_corners option|Anti-alias option|align_mode can only": "attribute",
    "param .data_format|.resample. of": "attribute",
    "x and size should satisfy|scale_shape length": "attribute",
    "only support .-D|should only be 3-D|greater than (0|zero)|dim_x.i. != 0": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return paddle_runner.run(call)
