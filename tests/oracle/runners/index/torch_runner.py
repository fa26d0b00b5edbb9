"""Slices and gathers on PyTorch."""

from __future__ import annotations

from operator import attrgetter

import torch

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals
from runners.torch_runner import from_torch, to_torch

VERSION = torch_runner.VERSION

REFUSALS = {
    "Expected dtype int32": "dtype",
    "0-dim tensor|same number of dimensions|Size does not match": "shape",
    "supposed to be a vector|Index to scalar": "shape",
    "Dimension out of range|step must be positive|start out of range|exceeds dimension size": "attribute",
    "must be non-negative|size calculation overflowed": "attribute",
    "cannot be represented as a SymInt|Negative strides": "attribute",
    "out of bounds for dimension|out of range in self|out of DATA bounds|dim should be positive": "value",
}


def run(call: Call) -> list[Tensor]:
    x, *indices = map(to_torch, call.tensors)
    with refusals(torch_runner.REFUSALS), refusals(REFUSALS):
        result = attrgetter(call.name)(torch)(x, **dict(zip(["index"], indices)), **call.attrs)
    # Nothing converts from the 4-bit types, which are shells of one byte an element.
    if call.tensors[0].dtype in ("int4", "uint4"):
        return [Tensor.of(result.view(torch.int8).numpy(), call.tensors[0].dtype)]
    return [from_torch(result)]
