"""Runs Paddle's reductions and softmax."""

from __future__ import annotations

from dataclasses import replace

import paddle

from runners import paddle_runner
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "'axis'\\(|Attr\\(axis\\)|duplicate dimensions|reduce dim index|axis can only be": "attribute",
    "has a size of 0|ranks are greater than 6|Invalid dimension to be accessed": "shape",
    "The attribute of dtype in": "dtype",
}


def run(call: Call) -> list[Tensor]:
    if call.attrs.get("dtype") == "bfloat16":  # sum does not know the name that the other functions use.
        call = replace(call, attrs={**call.attrs, "dtype": paddle.bfloat16})
    with refusals(REFUSALS):
        return paddle_runner.run(call)
