"""Runs Paddle's pools on the CPU, in the dynamic graph."""

from __future__ import annotations

from operator import attrgetter

import paddle

from runners import paddle_runner as base
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "kernel with key .* is not registered": "dtype",
    "to be greater than 0.001|length must be|Invalid padding|Unknown padding|Attr.ceil_mode": "attribute",
    "data_format|shall not be 0|Paddings size|paddings_.size": "attribute",
    "output size must be|Excepted Input X|4-D or 5-D": "shape",
    # With return_mask, a window that does not fit gives a tensor with a negative dim, which cannot be read.
    "negative dimensions": "shape",
    "not enough values|minus the|meta data must be valid": "shape",
}


def run(call: Call) -> list[Tensor]:
    paddle.disable_static(paddle.CPUPlace())
    with refusals(REFUSALS):
        results = attrgetter(call.name)(paddle)(base.to_argument(call.tensors[0]), **call.attrs)
        results = results if isinstance(results, (list, tuple)) else [results]
        return [base.from_array(result.numpy(), result.shape) for result in results]
