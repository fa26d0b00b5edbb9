"""Runs PyTorch's interpolate."""

from __future__ import annotations

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

REFUSALS = {
    "size or scale_factor should|align_corners option|not meaningful with|Anti-alias option": "attribute",
    "same number of spatial dimensions|got quintic": "attribute",
    "sizes should be greater than 0|Non-empty .D data tensor|mode needs .D input|Only 3D, 4D and 5D": "shape",
    "num_channels == unpacked_output": "shape",  # An assertion of the AVX2 kernel for uint8.
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return torch_runner.run(call)
