"""Runs Paddle's pad, reshape, transpose and unsqueeze in the dynamic graph."""

from __future__ import annotations

from operator import attrgetter

import numpy as np
import paddle

from runners import paddle_runner
from runners.layout.arguments import with_numeric_value
from runners.paddle_float8 import FLOAT8_TYPES, from_float8_bits
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "mode should be one of|data_format should be in one of": "attribute",
    "reduce dim index|Each element of axis|axis's size|insert dimension value": "attribute",
    "ReshapeOp|can not reshape|don't multiply up|index of 0 in `shape`": "shape",
    "element of 'paddings' should|Size of paddings|in reflect mode|input tensor dimension": "shape",
    # An empty result can be left with a negative dim, and then cannot be read.
    "negative dimensions are not allowed": "shape",
    "no more than 6 dimensions|Invalid dimension|rank should be less": "shape",
    **paddle_runner.REFUSALS,
}


def run(call: Call) -> list[Tensor]:
    data = call.tensors[0]
    with refusals(REFUSALS):
        result = attrgetter(call.name)(paddle)(
            paddle_runner.to_argument(data), **with_numeric_value(call).attrs
        )
        # A result is a view, and NumPy would keep its strides.
        array = np.array(result.numpy(), order="C")
    if data.dtype in FLOAT8_TYPES:
        return [from_float8_bits(array.view(np.uint8), data.dtype)]
    return [paddle_runner.from_array(array, result.shape)]
