"""Names PyTorch's refusals of a convolution."""

from __future__ import annotations

import os

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

# oneDNN has its own switch for the instruction set, which it reads on first use.
if "ATEN_CPU_CAPABILITY" in os.environ:
    os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"

REFUSALS = {
    "(non-positive|negative) \\w+ is not supported": "attribute",
    "dilation should be greater|Invalid padding string": "attribute",
    "to be a single integer value|not supported for strided|output padding must be smaller": "attribute",
    "must be tuple of ints": "attribute",
    "Given (groups|transposed)=|Kernel size can't be greater": "shape",
    "size is too small|Expected \\dD \\(unbatched": "shape",
    "-dimensional weight|at least three dimensions|Only zero batch|kernel size should be|non-empty": "shape",
    "could not construct a memory descriptor|could not create a primitive descriptor": "shape",
    "and bias type .* should be the same": "dtype",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return torch_runner.run(call)
