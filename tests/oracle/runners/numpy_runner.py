"""Runs NumPy's ufuncs, and its other elementwise functions."""

from __future__ import annotations

from typing import Any

import numpy as np

from runners.protocol import Call, Tensor, refusals

VERSION = np.__version__

REFUSALS = {
    "^ValueError: operands could not be broadcast": "shape",
    "^OverflowError: Python int": "value",
    "^ValueError: Integers to negative integer powers": "value",
    "TypeError: .*(numpy boolean|did not contain a loop|not supported for the input types)": "dtype",
}


def operand(tensor: Tensor | None) -> Any:
    if tensor is None:
        return None
    array = tensor.quieted().array
    return array.item() if tensor.weak else array


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS), np.errstate(all="ignore"):
        operands = [operand(tensor) for tensor in call.inputs]
        if call.name == "astype":
            return [Tensor.of(np.astype(operands[0], call.attrs["dtype"]))]
        if call.name == "clip":
            operands += [None] * (3 - len(operands))
        return [Tensor.of(getattr(np, call.name)(*operands, **call.attrs))]
