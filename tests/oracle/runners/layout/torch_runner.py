"""Runs PyTorch's pad, reshape, permute, transpose and unsqueeze."""

from __future__ import annotations

from runners import torch_runner
from runners.layout.arguments import with_numeric_value
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

REFUSALS = {
    "Dimension out of range|duplicate dims|does not match the length of the desired ordering": "attribute",
    "Unrecognised padding mode|doesn't take in value|converted to type .* without overflow": "attribute",
    "is invalid for input of size|only one dimension can be|invalid shape dimension|cannot reshape": "shape",
    "length must be non-negative|is too small|Padding (size|length|value)|Negative padding value": "shape",
    "with negative dimension|multiplication overflow|size calculation overflowed|is invalid": "shape",
    "possibly 0 batch size|padding with non-constant padding|Only 2D, 3D, 4D, 5D": "shape",
    "start out of range|Invalid padding size": "shape",
    "not implemented for '": "dtype",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return [torch_runner.compute(with_numeric_value(call))]
