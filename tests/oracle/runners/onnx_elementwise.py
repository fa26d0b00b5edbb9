"""Restates ONNX's elementwise operators as calls that its evaluator gets right.

The evaluator broadcasts as NumPy does at every opset, refuses little, and strays from the text at zeros and
at Clip's defaults. Where the text is silent, the function body in the operator's schema decides.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable

import ml_dtypes
import numpy as np

from runners.protocol import Call, RefusalError, Tensor

Evaluate = Callable[[Call], Tensor]


def binary(call: Call, evaluate: Evaluate) -> Tensor:
    return evaluate(_modern(call))


def extremum(call: Call, evaluate: Evaluate) -> Tensor:
    if _before(call, 8) and len({tensor.shape for tensor in call.tensors}) > 1:
        raise RefusalError("shape", "the inputs must have one shape")
    return unary(call, evaluate)


def unary(call: Call, evaluate: Evaluate) -> Tensor:
    return evaluate(replace(call, attrs={}))


def sign(call: Call, evaluate: Evaluate) -> Tensor:
    """Adds zero, because the evaluator keeps the sign of a bfloat16 zero."""
    return _composer(evaluate)("Add", evaluate(call), Tensor.of(0, call.tensors[0].dtype))


def mod(call: Call, evaluate: Evaluate) -> Tensor:
    """The text also limits fmod=1 to floats, but a node test gives it integers."""
    if call.attrs.get("fmod", 0) not in ((1,) if _is_float(call.tensors[0]) else (0, 1)):
        raise RefusalError("attribute", "fmod must be 1, or 0 for integers")
    return evaluate(call)


def power(call: Call, evaluate: Evaluate) -> Tensor:
    """Widens both operands, because NumPy promotes some pairs of types to a narrow float, or not at all."""
    base, exponent = _modern(call).tensors
    x, y = np.broadcast_arrays(base.quieted().array, exponent.quieted().array)
    wide = "float64" if _is_float(base) else "int64"
    if wide == "int64":
        # NumPy refuses negative exponents. They give an integer only for 1 and -1, where the parity decides.
        y = np.where(y < 0, y % 2, y).astype(wide).clip(0)
    # With a spare element, no exponent is a scalar, for which NumPy takes a square root in place of 0.5.
    operands = [Tensor.of(np.append(array.astype(wide), 1)) for array in (x, y)]
    result = evaluate(Call(call.op, operands)).array[:-1].reshape(x.shape)
    return _converted(result, base.dtype)


def clip(call: Call, evaluate: Evaluate) -> Tensor:
    """The text gives an absent bound the type's finite limit, where the function body would not clip."""
    x, low, high = [*call.inputs, None, None][:3]
    assert x is not None
    if any(bound and bound.shape for bound in (low, high)):
        raise RefusalError("shape", "a bound must be 0-d")
    if _before(call, 11):
        most = np.finfo(np.float32).max
        defaults = [np.float32(call.attrs.get("min", -most)), np.float32(call.attrs.get("max", most))]
    else:
        limits: Any = ml_dtypes.finfo(x.dtype) if _is_float(x) else np.iinfo(x.dtype)
        defaults = [limits.min, limits.max]
    low, high = low or _converted(defaults[0], x.dtype), high or _converted(defaults[1], x.dtype)
    op = _composer(evaluate)
    raised = op("Where", op("Less", x, low), low, x)
    return op("Where", op("Less", high, raised), high, raised)


def leaky_relu(call: Call, evaluate: Evaluate) -> Tensor:
    return _scaled_below_zero(evaluate, call.tensors[0], _alpha(call, 0.01), call.tensors[0])


def thresholded_relu(call: Call, evaluate: Evaluate) -> Tensor:
    op, x = _composer(evaluate), call.tensors[0]
    return op("Where", op("Less", _alpha(call, 1), x), x, Tensor.of(0, x.dtype))


def elu(call: Call, evaluate: Evaluate) -> Tensor:
    op, x = _composer(evaluate), call.tensors[0]
    return _scaled_below_zero(evaluate, x, _alpha(call, 1), op("Sub", op("Exp", x), Tensor.of(1, x.dtype)))


def prelu(call: Call, evaluate: Evaluate) -> Tensor:
    """Before opset 7 a vector holds a slope for each channel, as in the tests converted from PyTorch."""
    x, slope = call.tensors
    per_channel = _before(call, 7) and len(slope.shape) == 1 and len(x.shape) > 1
    return _scaled_below_zero(evaluate, x, _placed(slope, x, 1 if per_channel else None), x)


_BINARY = ("Add", "Sub", "Mul", "Div", "Equal", "Less", "Greater", "And", "Or", "Xor")

RESTATEMENTS = {
    **dict.fromkeys(_BINARY, binary),
    **dict.fromkeys(("Floor", "Ceil", "Abs", "Neg", "Relu", "Sigmoid"), unary),
    "Max": extremum,
    "Min": extremum,
    "Sign": sign,
    "Mod": mod,
    "Pow": power,
    "Clip": clip,
    "LeakyRelu": leaky_relu,
    "ThresholdedRelu": thresholded_relu,
    "Elu": elu,
    "PRelu": prelu,
}


def _before(call: Call, opset: int) -> bool:
    return bool(call.attrs.get("opset", opset) < opset)


def _is_float(tensor: Tensor) -> bool:
    return tensor.array.dtype.kind == "f"


def _converted(values: Any, dtype: str) -> Tensor:
    return Tensor.of(np.asarray(values).astype(dtype), dtype)


def _alpha(call: Call, default: float) -> Tensor:
    return _converted(np.float32(call.attrs.get("alpha", default)), call.tensors[0].dtype)


def _composer(evaluate: Evaluate) -> Callable[..., Tensor]:
    return lambda name, *inputs: evaluate(Call(f"onnx.{name}", inputs))


def _scaled_below_zero(evaluate: Evaluate, x: Tensor, factor: Tensor, values: Tensor) -> Tensor:
    op = _composer(evaluate)
    return op("Where", op("Less", x, Tensor.of(0, x.dtype)), op("Mul", factor, values), x)


def _modern(call: Call) -> Call:
    """A call of two operands, at the newest opset."""
    x, y = call.tensors
    if _before(call, 7):
        if not call.attrs.get("broadcast") and x.shape != y.shape:
            raise RefusalError("shape", "the shapes differ, and broadcast is not set")
        y = _placed(y, x, call.attrs.get("axis") if call.attrs.get("broadcast") else None)
    return Call(call.op, [x, y])


def _placed(y: Tensor, x: Tensor, axis: int | None) -> Tensor:
    """Stretches y to x. A dimension of 1 stretches in the tests, though the text rules that out."""
    spare = len(x.shape) - len(y.shape)
    start = spare if axis is None or y.array.size == 1 else axis
    shape = (1,) * start + y.shape + (1,) * (spare - start)
    if not 0 <= start <= spare or any(dim not in (1, full) for dim, full in zip(shape, x.shape)):
        raise RefusalError("shape", f"{y.shape} does not fit into {x.shape} at axis {start}")
    return replace(y, array=y.array.reshape(shape))
