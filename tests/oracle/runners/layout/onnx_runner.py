"""Answers for the ONNX standard: its checker refuses, and NumPy computes what the text says.

The evaluator takes no negative pads, inserts an Unsqueeze's axes one after the other before opset 13, and
lacks the first Reshape. So each operator is restated, and held to the evaluator wherever that is sound.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from runners import onnx_runner
from runners.layout.arguments import with_numeric_value
from runners.layout.onnx_refusals import onnx_refusals
from runners.onnx_model import make_model
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = onnx_runner.VERSION

NUMPY_REFUSALS = {"cannot reshape|can only specify one unknown|can't extend empty axis": "shape"}


def require(condition: bool, kind: str, message: str) -> None:
    if not condition:
        raise RefusalError(kind, message)


def listed(call: Call, *names: str) -> list[int]:
    if len(call.inputs) == 1:
        return next(list(call.attrs[name]) for name in names if name in call.attrs)
    entries = call.tensors[1].array
    require(entries.ndim == 1 or (entries.ndim == 0 and call.name == "Unsqueeze"), "shape", "a list is 1-d")
    return [int(entry) for entry in entries.ravel()]


def pad(call: Call, data: Any, opset: int) -> Any:
    _, _, constant, axes = [*call.inputs, None, None, None][:4]
    pads, mode = listed(call, "pads", "paddings"), call.attrs.get("mode", "constant")
    require(mode in ("constant", "reflect", "edge") or (mode == "wrap" and opset >= 19), "attribute", mode)
    require(constant is None or constant.array.size == 1, "shape", "the constant is a scalar")
    require(axes is None or axes.array.ndim == 1, "shape", "the axes are 1-d")
    padded = axes.array.tolist() if axes else list(range(data.ndim))
    require(len(pads) == 2 * len(padded), "shape", "two pads an axis")
    require(opset > 1 or min(pads) >= 0, "attribute", "only later texts let a pad remove elements")
    fill = constant.array.astype(data.dtype) if constant else np.float32(call.attrs.get("value", 0))
    fill = np.array(fill).astype(data.dtype).reshape(())

    indices = [np.arange(dim) for dim in data.shape]
    for axis, begin, end in zip(padded, pads, pads[len(padded) :]):
        size = data.shape[axis] + begin + end
        require(size >= 0, "shape", "a negative size")
        require(mode == "constant" or data.shape[axis] > 0 or size == 0, "shape", "nothing to copy")
        options = {"constant_values": -1} if mode == "constant" else {}
        whole = (
            np.pad(indices[axis], (max(begin, 0), max(end, 0)), mode, **options) if size else indices[axis]
        )
        indices[axis] = whole[max(-begin, 0) :][:size]
    # The index -1 picks the constant.
    extended = np.full([dim + 1 for dim in data.shape], fill, data.dtype)
    extended[tuple(map(slice, data.shape))] = data
    return extended[np.ix_(*indices)]


def reshape(call: Call, data: Any, _opset: int) -> Any:
    target = listed(call, "shape")
    require(min(target, default=0) >= -1, "shape", "a negative dim")
    if not call.attrs.get("allowzero"):
        require(0 not in target[data.ndim :], "shape", "no dim to copy")
        target = [dim or data.shape[axis] for axis, dim in enumerate(target)]
    return data.reshape(target)


def transpose(call: Call, data: Any, _opset: int) -> Any:
    order = call.attrs.get("perm", range(data.ndim)[::-1])
    require(sorted(order) == list(range(data.ndim)), "attribute", "perm is a permutation")
    return data.transpose(order)


def unsqueeze(call: Call, data: Any, opset: int) -> Any:
    axes = listed(call, "axes")
    rank = data.ndim + len(axes)
    in_range = all((-rank if opset >= 11 else 0) <= axis < rank for axis in axes)
    require(in_range and len({axis % rank for axis in axes}) == len(axes), "attribute", "bad axes")
    return np.expand_dims(data, tuple(axes))


RESTATEMENTS = {"Pad": pad, "Reshape": reshape, "Transpose": transpose, "Unsqueeze": unsqueeze}


def evaluator_is_sound(call: Call, opset: int) -> bool:
    if call.name == "Pad":
        return opset >= 11 and min(listed(call), default=-1) >= 0 and call.tensors[0].array.size > 0
    return opset >= 13


def run(call: Call) -> list[Tensor]:
    call = with_numeric_value(call)
    data, opset = call.tensors[0], call.attrs.get("opset", onnx_runner.NEWEST_OPSET)
    model = make_model(call, onnx_runner.NEWEST_OPSET)
    with refusals(onnx_refusals(call) | NUMPY_REFUSALS | onnx_runner.REFUSALS), np.errstate(all="ignore"):
        checked = onnx.ModelProto.FromString(model.SerializeToString())
        if call.name == "Pad" and len(call.inputs) > 3 and call.tensors[-1].dtype == "int32":
            # The text allows int32 axes, but shape inference cannot read them.
            axes = checked.graph.initializer[-1]
            axes.CopyFrom(onnx.numpy_helper.from_array(call.tensors[-1].array.astype(np.int64), axes.name))
        require(len(call.inputs) == 1 or call.tensors[1].dtype == "int64", "dtype", "a list is int64")
        onnx_runner.check(checked)
        result = Tensor.of(RESTATEMENTS[call.name](call, data.array.astype(data.dtype), opset), data.dtype)
    if evaluator_is_sound(call, opset):
        evaluated = Tensor.of(ReferenceEvaluator(model).run(None, {})[0])
        np.testing.assert_array_equal(result.array, evaluated.array, strict=True)
    return [result]
