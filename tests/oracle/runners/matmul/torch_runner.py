"""PyTorch's matrix products."""

from __future__ import annotations

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

REFUSALS = {
    "at least 1D|inconsistent tensor size|size mismatch|cannot be multiplied|must be a (matrix|3D)": "shape",
    "first two dimensions of batch2|The expanded size|number of sizes provided|<= 2 dimensions": "shape",
    "doesn't match the broadcast shape": "shape",
    "have (the )?same dtype|must have the same|can't be cast to the desired output": "dtype",
    **torch_runner.ATTRIBUTE_OVERFLOW,
}


def run(call: Call) -> list[Tensor]:
    with refusals(torch_runner.REFUSALS), refusals(REFUSALS):
        return [torch_runner.compute(call)]
