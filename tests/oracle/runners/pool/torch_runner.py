"""Runs PyTorch's pools on the CPU."""

from __future__ import annotations

from operator import attrgetter

import torch

from runners import torch_runner as base
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "not implemented for '|could not infer output dtype": "dtype",
    "pad(ding)? should be|pad must be|padding must be": "attribute",
    "greater than zero|should not be zero|must be not zero": "attribute",
    "must either be|must be a single int|must be either": "attribute",
    "must be an int|to contain 1 element|should contain one": "attribute",
    "output_size must be|elements of output_size": "attribute",
    "too small|smaller than kernel size|[Ii]nvalid computed output size": "shape",
    "[Ee]xpected.* (tensor|input|dimension)|tensor expected": "shape",
    "Dimension out of range|Input dimension should": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        results = attrgetter(call.name)(torch)(base.to_torch(call.tensors[0]), **call.attrs)
    return [base.from_torch(result) for result in (results if isinstance(results, tuple) else [results])]
