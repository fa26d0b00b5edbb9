"""Slices and gathers on Paddle, in the dynamic graph."""

from __future__ import annotations

import numpy as np
import paddle

from runners import paddle_runner
from runners.index.faults import axis_fault
from runners.paddle_float8 import FLOAT8_TYPES, from_float8_bits
from runners.paddle_runner import from_array, to_argument
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "The data type of Input.Index": "dtype",
    "should be less than 7|last dim of index|index should be 0D|must be 1-D tensor": "shape",
    "same number of dimensions|non-singleton dimension|Size does not match": "shape",
    "not be an empty list|length of axes|size of \\w+ attribute|stride index in|meta is invalid": "attribute",
    "negative dimensions are not allowed": "attribute",  # An overflowed count, beside an empty axis.
    r"The element of Index must|Variable value \(index\)": "value",
}

AXIS_MESSAGES = (
    r"axis value should be|axes should be less|axes\[i\]|Attr\((axis|dim)\) is out of range|'axis' +must be"
)


def run(call: Call) -> list[Tensor]:
    paddle.disable_static(paddle.CPUPlace())
    dtype = call.tensors[0].dtype
    axis = "attribute" if call.name == "strided_slice" else axis_fault(call, "attribute")
    with refusals({**REFUSALS, AXIS_MESSAGES: axis, **paddle_runner.REFUSALS}):
        result = getattr(paddle, call.name)(*map(to_argument, call.inputs), **call.attrs)
        array = result.numpy()
    if dtype in FLOAT8_TYPES:
        return [from_float8_bits(np.array(array, order="C").view(np.uint8), dtype)]
    return [from_array(array, result.shape)]
