"""Tensors as opsem's command line spells them."""

import json
from typing import Any

import numpy as np

from driver.errors import OracleError
from runners.protocol import Tensor


def literal(tensor: Tensor) -> str:
    def text(item: Any) -> str:
        return f"[{','.join(map(text, item))}]" if np.ndim(item) else str(item).lower()

    return f"{tensor.dtype}:{text(tensor.array[()])}"


def parse_literal(text: str) -> Tensor:
    dtype, _, data = text.partition(":")
    try:
        return Tensor.of(json.loads(data.replace("nan", "NaN").replace("inf", "Infinity")), dtype)
    except (ValueError, TypeError, OverflowError) as error:
        raise OracleError(f"{text!r} is no tensor such as int32:[-3,3]: {error}") from None
