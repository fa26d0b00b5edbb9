"""The element types of the case format."""

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike

from runners.protocol import Tensor, storage_type

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = (*SIGNED, *UNSIGNED)
FLOATS = ("float16", "float32", "float64")
NUMPY_TYPES = ("bool", *INTEGERS, *FLOATS)
ALL_TYPES = (*NUMPY_TYPES, "bfloat16", "float8_e4m3fn", "float8_e5m2", "int4", "uint4")


def is_float(dtype: str) -> bool:
    return storage_type(dtype).kind == "f"


def integer_limits(dtype: str) -> tuple[int, int]:
    if dtype == "bool":
        return 0, 1
    limits = ml_dtypes.iinfo(dtype)
    return int(limits.min), int(limits.max)


def float_limits(dtype: str) -> Any:
    return ml_dtypes.finfo(dtype)


def rounded(values: ArrayLike, dtype: str) -> Tensor:
    """Converts as NumPy does: floats round to nearest, and integers wrap."""
    with np.errstate(all="ignore"):
        return Tensor.of(np.asarray(values).astype(dtype), dtype)


def short_name(dtype: str) -> str:
    """For ids: i32, u8, f16, bf16."""
    return dtype.replace("uint", "u").replace("int", "i").replace("float", "f")
