"""Runs Paddle on the CPU: an operator as a one-operator program, and a function in the dynamic graph."""

from __future__ import annotations

from contextlib import nullcontext
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Sequence

import numpy as np
import paddle

from runners.paddle_float8 import FLOAT8_TYPES, float8_bits, from_float8_bits
from runners.protocol import Call, Tensor, refusals

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = paddle.__version__

# The package that holds programs and the executor was renamed in 2.6.
base = paddle.base if hasattr(paddle, "base") else paddle.fluid

QUANTIZATIONS = ("quantize_linear", "dequantize_linear")
QUANTIZATION_SLOTS = ("X", "Scale", "ZeroPoint"), "Y"
ELEMENTWISE_SLOTS = ("X", "Y"), "Out"

REFUSALS = {
    "Integer division by zero|Divide by zero": "division_by_zero",
    r"does not have kernel|kernel with key .* is not registered|There are no kernels": "dtype",
    "Type promotion only support|must be Tensor, but got|Input object type error": "dtype",
    "holds the wrong type|type of data we are trying to retrieve": "dtype",
    "for scale/output is not supported|duplicable Variable Y must be consistent": "dtype",
    "'(bool|int|float)' object has no attribute '(shape|dtype)'|`condition` is expected to be": "dtype",
    "max should be greater than": "value",
    "data_format must be one of": "attribute",
    r"in prelu\(\)|The dims of Inputs\(Condition\)": "shape",
    "'(quant_axis|bit_length|round_type)' should be": "attribute",
    "number of first scale values must be the same": "shape",
    # 1.8 checks the axis on its own, before it looks at a shape.
    "equal_larger_than check fails": "attribute",
    "Broadcast dimension mismatch|[Aa]xis (should|range must) be": "shape",
    # To 2.6 an empty output is inferred with a dimension of -1, and then cannot be allocated.
    "(element number|numel) must be|meta data must be valid|should not be empty": "shape",
}


def to_array(tensor: Tensor) -> NDArray[Any]:
    """Paddle takes a uint16 array as the bits of bfloat16 values."""
    if tensor.dtype == "bfloat16":
        return np.array(tensor.array.view(np.uint32) >> np.uint32(16), np.uint16)
    return tensor.array


def from_array(array: NDArray[Any], shape: Sequence[int]) -> Tensor:
    """The shape is passed on its own because 2.5 exports a 0-d tensor as a 1-D array."""
    if array.dtype == np.uint16:
        widened = array.ravel().astype(np.uint32) << 16
        return Tensor.of(widened.view(np.float32).reshape(shape), "bfloat16")
    return Tensor.of(array.reshape(shape))


def is_operator(call: Call) -> bool:
    return call.name.startswith("elementwise_") or call.name in QUANTIZATIONS


def slots_of(call: Call) -> tuple[Sequence[str], str]:
    return QUANTIZATION_SLOTS if call.name in QUANTIZATIONS else ELEMENTWISE_SLOTS


def run_operator(call: Call) -> Tensor:
    if hasattr(paddle, "enable_static"):
        paddle.enable_static()
    input_names, output_name = slots_of(call)
    feed = dict(zip(input_names, map(to_array, call.tensors)))
    # Programs of 3.x are in a new representation, whose operators have no axis, unless told otherwise.
    with paddle.pir_utils.OldIrGuard() if int(VERSION[0]) >= 3 else nullcontext():
        program, scope = base.Program(), base.core.Scope()
        block = program.global_block()
        inputs = {name: block.create_var(name=name, shape=a.shape, dtype=a.dtype) for name, a in feed.items()}
        # Read from the scope, since a fetch loses the shape of an empty tensor before 2.5.
        output = block.create_var(name=output_name, dtype=feed["X"].dtype, persistable=True)
        block.append_op(type=call.name, inputs=inputs, outputs={output_name: output}, attrs=dict(call.attrs))
        base.Executor(base.CPUPlace()).run(program, feed=feed, scope=scope)
    result = scope.find_var(output_name).get_tensor()
    return from_array(np.array(result), result.shape())


def to_argument(tensor: Tensor | None) -> Any:
    if tensor is None:
        return None
    if tensor.dtype in FLOAT8_TYPES:
        bits = paddle.to_tensor(float8_bits(tensor).ravel())
        return bits.view(tensor.dtype).reshape(tensor.shape)
    return tensor.array.item() if tensor.weak else paddle.to_tensor(to_array(tensor))


def run_function(call: Call) -> Tensor:
    paddle.disable_static(paddle.CPUPlace())
    # Before 2.5 bfloat16 has no name of its own.
    attrs = {name: "uint16" if value == "bfloat16" else value for name, value in call.attrs.items()}
    result = attrgetter(call.name)(paddle)(*map(to_argument, call.inputs), **attrs)
    if call.attrs.get("dtype") in FLOAT8_TYPES:
        return from_float8_bits(result.numpy().view(np.uint8), call.attrs["dtype"])
    return from_array(result.numpy(), result.shape)


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return [run_operator(call) if is_operator(call) else run_function(call)]
