"""Names PyTorch's refusals of a convolution."""

from __future__ import annotations

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

REFUSALS = {
    "(non-positive|negative) \\w+ is not supported|dilation should be greater|Invalid padding string": "attribute",
    "to be a single integer value|not supported for strided|output padding must be smaller": "attribute",
    "must be tuple of ints": "attribute",
    "Given (groups|transposed)=|Kernel size can't be greater|size is too small|Expected \\dD \\(unbatched": "shape",
    "-dimensional weight|at least three dimensions|Only zero batch|kernel size should be|non-empty": "shape",
    "could not construct a memory descriptor|could not create a primitive descriptor": "shape",
    "and bias type .* should be the same": "dtype",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return torch_runner.run(call)
