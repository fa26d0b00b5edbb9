"""Answers for the standard's pools: its checker refuses, and a restatement of its text computes."""

from __future__ import annotations

import numpy as np

from runners import onnx_runner as base
from runners.pool.onnx_model import pool_model
from runners.pool.onnx_text import pool
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {"at least 2 dimensions": "shape", "has output size": "attribute", **base.REFUSALS}


def run(call: Call) -> list[Tensor]:
    x = call.tensors[0]
    if 0 in call.attrs.get("strides", ()):
        raise RefusalError("attribute", "the text divides by the stride, and the checker crashes")
    with refusals(REFUSALS):
        base.check(pool_model(call, base.NEWEST_OPSET))
    if len(x.shape) < 2:
        raise RefusalError("shape", "the text asks for a batch and channels")
    with np.errstate(all="ignore"):
        result = pool(call.name, x.array, call.attrs)
        outputs = [Tensor.of(result.values.astype(x.dtype), x.dtype), Tensor.of(result.indices)]
    return outputs[: call.attrs.get("num_outputs", 1)]
