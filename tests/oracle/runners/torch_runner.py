"""Runs PyTorch's functions on the CPU."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

import torch

from runners.protocol import Call, Tensor, refusals, storage_type

VERSION = torch.__version__.partition("+")[0]

REFUSALS = {
    "ZeroDivisionError": "division_by_zero",
    "must match the size of tensor": "shape",
    "expected rounding_mode to be one of": "attribute",
    "Promotion for .* is not supported|not implemented for '": "dtype",
}


def to_torch(tensor: Tensor) -> Any:
    if tensor.weak:
        return tensor.array.item()
    dtype = getattr(torch, tensor.dtype)
    stored = torch.from_numpy(tensor.array)
    # Nothing converts to the 4-bit types, which are shells of one byte an element.
    return stored.view(dtype) if tensor.dtype in ("int4", "uint4") else stored.to(dtype)


def from_torch(result: Any) -> Tensor:
    dtype = str(result.dtype).rpartition(".")[2]
    return Tensor.of(result.to(getattr(torch, storage_type(dtype).name)).numpy(), dtype)


def run(call: Call) -> list[Tensor]:
    operands = [to_torch(tensor) for tensor in call.tensors]
    with refusals(REFUSALS):
        result = attrgetter(call.name)(torch)(*operands, **call.attrs)
    return [from_torch(result)]
