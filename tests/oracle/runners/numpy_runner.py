"""Runs NumPy's ufuncs."""

from __future__ import annotations

import numpy as np

from runners.protocol import Call, Tensor, refusals

VERSION = np.__version__

REFUSALS = {
    "^ValueError: operands could not be broadcast": "shape",
    "^OverflowError: Python int": "value",
}


def run(call: Call) -> list[Tensor]:
    operands = [tensor.array.item() if tensor.weak else tensor.array for tensor in call.tensors]
    with refusals(REFUSALS), np.errstate(all="ignore"):
        return [Tensor.of(getattr(np, call.name)(*operands, **call.attrs))]
