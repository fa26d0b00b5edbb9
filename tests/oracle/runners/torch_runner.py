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
    "converted to type .* without overflow|Integers to negative integer powers|At least one of": "value",
    "invalid combination of arguments|must be Tensor, not|Type promoting not supported": "dtype",
    "the `-` operator|Bool(ean)? inputs not supported|expected condition to be a boolean": "dtype",
    "argument alpha must not be|Boolean alpha only|with negative limits|min_val cannot be": "attribute",
    "Mismatch of parameter numbers|to be a scalar or 1D tensor|Not allow zero-dim input": "shape",
}

# The message does not say whether the number that overflows is an input or one of these attributes.
SCALAR_ATTRIBUTES = {"alpha", "negative_slope", "min_val", "max_val"}
ATTRIBUTE_OVERFLOW = {"converted to type .* without overflow": "attribute"}


def to_torch(tensor: Tensor) -> Any:
    if tensor.weak:
        return tensor.array.item()
    dtype = getattr(torch, tensor.dtype)
    # An empty array has strides of 0, unlike any tensor that PyTorch makes.
    stored = torch.from_numpy(tensor.quieted().array).clone(memory_format=torch.contiguous_format)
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
    operands = [tensor and to_torch(tensor) for tensor in call.inputs]
    if call.name in ADAPTERS:
        return from_torch(ADAPTERS[call.name](call, *operands))
    attrs = {name: getattr(torch, value) if name == "dtype" else value for name, value in call.attrs.items()}
    return from_torch(attrgetter(call.name)(torch)(*operands, **attrs))


@lru_cache(maxsize=None)
def avx2_process() -> ProcessPoolExecutor:
    """FBGEMM chooses its instruction set once in a process, so the backend `avx2` needs one of its own."""
    variable = ("FBGEMM_ENABLE_INSTRUCTIONS", "AVX2")
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.putenv, variable)


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS), refusals(ATTRIBUTE_OVERFLOW if SCALAR_ATTRIBUTES & set(call.attrs) else {}):
        return [avx2_process().submit(compute, call).result() if call.backend == "avx2" else compute(call)]
