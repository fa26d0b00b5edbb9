"""Runs TensorFlow's raw operators eagerly on the CPU."""

from __future__ import annotations

from typing import Any

import tensorflow as tf  # type: ignore[import-untyped]
from tensorflow.python import pywrap_tfe  # type: ignore[import-untyped]

from runners.protocol import Call, Tensor, refusals, storage_type

VERSION = tf.__version__

# These only store the numbers: the pools start with the first operator, after the worker's fork.
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)

REFUSALS = {
    "Integer division by zero|Unexpected error in binary operator": "division_by_zero",
    "Integers to negative integer powers": "value",
    "Incompatible shapes|must be broadcastable|must be either of the same shape": "shape",
    "Broadcast between .* is not supported yet": "shape",
    "Could not find device for node|not in the list of allowed values|was expected to be a": "dtype",
    "Cast .* is not supported|Cannot convert .* to EagerTensor": "dtype",
}


def element_type(dtype: str) -> Any:
    return getattr(tf.dtypes.experimental, dtype, None) or tf.as_dtype(dtype)


def to_tensorflow(tensor: Tensor) -> Any:
    if tensor.weak:
        return tensor.array.item()
    return tf.constant(tensor.quieted().array.astype(element_type(tensor.dtype).as_numpy_dtype))


def run(call: Call) -> list[Tensor]:
    # The cache of converted Python scalars takes -0.0 for 0.0, whichever came first.
    pywrap_tfe.TFE_ClearScalarCache()
    operator = getattr(tf.raw_ops, call.name)
    attrs = {name: element_type(value) if name == "DstT" else value for name, value in call.attrs.items()}
    # A raw operator takes only keywords, and its signature lists the inputs first.
    names = operator.__signature__.parameters
    inputs = dict(zip(names, map(to_tensorflow, call.tensors)))
    with refusals(REFUSALS):
        result = operator(**inputs, **attrs)
    dtype = result.dtype.name
    return [Tensor.of(result.numpy().astype(storage_type(dtype)), dtype)]
