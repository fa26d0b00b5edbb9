"""Runs PyTorch's functions on the CPU."""

from __future__ import annotations

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from operator import attrgetter
from typing import Any

import torch

from runners.protocol import Call, Tensor, refusals, storage_type
from runners.torch_quantized import ADAPTERS, from_quantized, with_quantization

VERSION = torch.__version__.partition("+")[0]

REFUSALS = {
    "ZeroDivisionError": "division_by_zero",
    "must match the size of tensor": "shape",
    "expected rounding_mode to be one of": "attribute",
    "Promotion for .* is not supported|not implemented for '": "dtype",
    "(above upper|below lower) bound|Channel axis out of range": "attribute",
    "Float Tensor, got|not supported in new_qtensor|expected scalar type|Could not run '": "dtype",
    "Expected input data type|data type of input should|kPerTensorAffine|Unsupported config for": "dtype",
    "length of scales must|scales and zero_points must match|bias should|expected bias to be": "shape",
    "dimension of input tensor|rank should be|input dim should|should be 2-dimensional": "shape",
    "rows in the packB|primitive descriptor for the matmul": "shape",
    "scale must be finite and positive|only supports symmetric|xnn create|kernel zero point to be": "value",
    # The last of those messages prints the zero point as a character, which a negative one is not.
    "UnicodeDecodeError.* in position 72": "value",
    "converted to type float without overflow": "value",
}


def to_torch(tensor: Tensor) -> Any:
    if tensor.weak:
        return tensor.array.item()
    dtype = getattr(torch, tensor.dtype)
    stored = torch.from_numpy(tensor.array)
    if tensor.quantization:
        return with_quantization(stored, tensor.quantization)
    # Nothing converts to the 4-bit types, which are shells of one byte an element.
    return stored.view(dtype) if tensor.dtype in ("int4", "uint4") else stored.to(dtype)


def from_torch(result: Any) -> Tensor:
    if result.is_quantized:
        return from_quantized(result)
    dtype = str(result.dtype).rpartition(".")[2]
    return Tensor.of(result.to(getattr(torch, storage_type(dtype).name)).numpy(), dtype)


def compute(call: Call) -> Tensor:
    operands = [to_torch(tensor) for tensor in call.tensors]
    if call.name in ADAPTERS:
        return from_torch(ADAPTERS[call.name](call, *operands))
    return from_torch(attrgetter(call.name)(torch)(*operands, **call.attrs))


@lru_cache(maxsize=None)
def avx2_process() -> ProcessPoolExecutor:
    """FBGEMM chooses its instruction set once in a process, so the backend `avx2` needs one of its own."""
    variable = ("FBGEMM_ENABLE_INSTRUCTIONS", "AVX2")
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.putenv, variable)


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return [avx2_process().submit(compute, call).result() if call.backend == "avx2" else compute(call)]
