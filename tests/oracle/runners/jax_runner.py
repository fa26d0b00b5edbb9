"""Runs JAX's functions op by op on the CPU, with 64-bit types on."""

from __future__ import annotations

import importlib
import warnings
from typing import Any, Callable

import jax
import numpy as np

from runners.protocol import Call, Tensor, refusals

VERSION = jax.__version__

# The backend, and its threads, start with the first array, which is after the worker's fork.
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)

REFUSALS = {
    "^OverflowError": "value",
    "Integers cannot be raised to negative powers": "value",
    "[Ii]ncompatible shapes|same number of dimensions|same shape|clamp requires m..\\.shape": "shape",
    "does not accept dtype|to have the same dtypes|first argument to pow|must be boolean or integer": "dtype",
    "not compatible with finfo": "dtype",
}

ATTRIBUTE_TYPES: dict[str, Callable[[Any], Any]] = {
    "alpha": float,
    "dtype": np.dtype,
    "negative_slope": float,
    "new_dtype": np.dtype,
    "rounding_method": lambda name: jax.lax.RoundingMethod[name],
}


def operand(tensor: Tensor | None) -> Any:
    if tensor is None:
        return None
    array = tensor.quieted().array
    return array.item() if tensor.weak else jax.device_put(array.astype(tensor.dtype))


def run(call: Call) -> list[Tensor]:
    module, _, name = call.op.rpartition(".")
    function = getattr(importlib.import_module(module), name)
    attrs = {key: ATTRIBUTE_TYPES[key](value) for key, value in call.attrs.items()}
    with refusals(REFUSALS), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        operands = [operand(tensor) for tensor in call.inputs]
        if "dtype" in attrs:  # Positional only.
            operands.append(attrs.pop("dtype"))
        return [Tensor.of(np.asarray(function(*operands, **attrs)))]
