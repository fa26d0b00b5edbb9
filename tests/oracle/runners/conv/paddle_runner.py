"""Names Paddle's refusals of a convolution."""

from __future__ import annotations

from runners import paddle_runner
from runners.protocol import Call, Tensor, refusals

VERSION = paddle_runner.VERSION

REFUSALS = {
    "(stride|dilation) of Op|In ?valid padding": "attribute",
    "Unknown padding|groups of \\w+ should|length must be": "attribute",
    "output_(size|padding) (of Op|option|should not)|are inconsistent|Attr.data_format": "attribute",
    "are mismatching": "attribute",
    "channels should be equal|must be divisible by": "shape",
    "should be \\dD tensor|filter's dimension|size of filter": "shape",
    "input size should not be 0|negative dimensions are not allowed": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return paddle_runner.run(call)
