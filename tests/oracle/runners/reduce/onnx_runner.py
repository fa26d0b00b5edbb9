"""Answers for the ONNX standard's reductions and Softmax: the evaluator, put right where the text differs."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from runners import onnx_runner
from runners.onnx_model import make_model
from runners.onnx_runner import NEWEST_OPSET
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = onnx_runner.VERSION

REFUSALS = {
    "has input size 2 not in range|Input rank must be >= 1": "attribute",
    "of an empty sequence": "shape",
    "ParseData type mismatch": "dtype",
    **onnx_runner.REFUSALS,
}


def check_axes(call: Call) -> None:
    """Shape inference tests the range only from opset 11 or 12. The evaluator raises on a repeated axis."""
    x, *given = call.tensors
    if given and len(given[0].shape) != 1:
        raise RefusalError("shape", "the text makes the axes a list")
    axes = given[0].array.tolist() if given else call.attrs.get("axes", [])
    if not call.name.startswith("Reduce"):
        is_old_softmax = call.name == "Softmax" and call.attrs.get("opset", NEWEST_OPSET) < 13
        axes = [call.attrs.get("axis", 1 if is_old_softmax else 0)]
    rank = len(x.shape)
    if not all(-rank <= axis < rank for axis in axes):
        raise RefusalError("value" if given else "attribute", "an axis is out of range")
    if len({axis % rank for axis in axes}) < len(axes):
        raise RefusalError("attribute", "an axis is repeated")


def evaluated(call: Call, x: Any, name: str | None = None) -> Any:
    restated = replace(call, op=f"onnx.{name or call.name}", inputs=[Tensor.of(x), *call.inputs[1:]])
    return onnx_runner.evaluate(restated)[0].array


def integer_mean(call: Call, x: Any) -> Any:
    """The evaluator divides as float64, which loses bits."""
    sum_opset = (
        18 if call.attrs.get("opset", NEWEST_OPSET) >= 18 else 11
    )  # That takes the axes in the same way.
    totals = evaluated(replace(call, attrs={**call.attrs, "opset": sum_opset}), x, "ReduceSum")
    count = max(x.size // max(totals.size, 1), 1)
    quotients = [abs(total) // count * (-1 if total < 0 else 1) for total in totals.ravel().tolist()]
    return np.array(quotients, x.dtype).reshape(totals.shape)


def compute(call: Call, x: Any) -> Any:
    opset = call.attrs.get("opset", NEWEST_OPSET)
    if call.name == "Softmax" and opset < 13:  # The evaluator has only the meaning of opset 13.
        axis = call.attrs.get("axis", 1)
        rows = x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))
        return evaluated(replace(call, attrs={"axis": 1}), rows).reshape(x.shape)
    if call.name.startswith("Arg") and opset == 11 and x.size == 0:
        raise RefusalError("shape", "the text of this opset forbids an empty input")
    lists_axes = any(axes.array.size for axes in call.tensors[1:])
    if call.name in ("ReduceSum", "ReduceMean") and call.attrs.get("noop_with_empty_axes") and not lists_axes:
        return x  # The evaluator adds it to +0.
    if call.name == "ReduceMean" and x.dtype.kind != "f":
        return integer_mean(call, x)
    if x.dtype == bool:  # The evaluator makes the maximum of no bools true.
        return evaluated(call, x.astype(np.uint8)) != 0
    return evaluated(call, x)


def run(call: Call) -> list[Tensor]:
    x = call.tensors[0]
    range_faults = {"axis'? must be in": "value" if len(call.tensors) > 1 else "attribute"}
    with refusals({**range_faults, **REFUSALS}), np.errstate(all="ignore"):
        onnx_runner.check(make_model(call, NEWEST_OPSET))
        check_axes(call)
        # The text leaves the precision of a sum open. The evaluator's half floats would lose most of it.
        result = np.asarray(compute(call, x.array.astype(np.float32) if x.dtype == "float16" else x.array))
        return [
            Tensor.of(result) if call.name.startswith("Arg") else Tensor.of(result.astype(x.dtype), x.dtype)
        ]
