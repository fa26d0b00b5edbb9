"""Runs PyTorch's reductions and softmax."""

from __future__ import annotations

from dataclasses import replace

from runners import torch_runner
from runners.protocol import Call, Tensor, refusals

VERSION = torch_runner.VERSION

REFUSALS = {
    "Dimension out of range|appears multiple times in the list": "attribute",
    "Expected reduction dim": "shape",
    "does not support bool input|could not infer output dtype": "dtype",
}


def run(call: Call) -> list[Tensor]:
    if call.name in ("sum", "mean"):  # Without a `dim`, their overloads have no `keepdim`.
        call = replace(call, attrs={"dim": None, **call.attrs})
    with refusals(REFUSALS):
        return torch_runner.run(call)
