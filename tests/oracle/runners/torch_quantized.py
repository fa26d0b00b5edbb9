"""PyTorch's quantized tensors, and the operators that make and take them."""

from __future__ import annotations

from typing import Any, Callable, Mapping

import torch

from runners.protocol import Call, Tensor

QUANTIZED_TYPES = {"int8": torch.qint8, "uint8": torch.quint8, "int32": torch.qint32}

# The backend `avx2` is the default engine, in a process whose FBGEMM is held to that instruction set.
ENGINES = {None: "x86", "avx2": "x86"}


def with_quantization(integers: Any, fields: Mapping[str, Any]) -> Any:
    """Attaches the scales and zero points to the stored integers, without rounding anything."""
    if "axis" not in fields:
        return torch._make_per_tensor_quantized_tensor(integers, fields["scale"][0], fields["zero_point"][0])
    parameters = _channel_parameters(fields["scale"], fields["zero_point"])
    return torch._make_per_channel_quantized_tensor(integers, *parameters, fields["axis"])


def from_quantized(result: Any) -> Tensor:
    fields: dict[str, Any]
    if result.qscheme() == torch.per_tensor_affine:
        fields = {"scale": [result.q_scale()], "zero_point": [result.q_zero_point()]}
    else:
        fields = {
            "scale": result.q_per_channel_scales().tolist(),
            "zero_point": result.q_per_channel_zero_points().tolist(),
            "axis": result.q_per_channel_axis(),
        }
    integers = Tensor.of(result.int_repr().numpy())
    return Tensor(integers.dtype, integers.array, quantization=fields)


def _channel_parameters(scales: list[float], zero_points: list[int]) -> tuple[Any, Any]:
    return torch.tensor(scales, dtype=torch.float64), torch.tensor(zero_points, dtype=torch.int64)


def _output_type(call: Call) -> Any:
    name = call.attrs.get("output_dtype", call.tensors[0].dtype)
    return QUANTIZED_TYPES.get(name) or getattr(torch, name)


def _per_tensor(call: Call, x: Any) -> Any:
    attrs = call.attrs
    return torch.quantize_per_tensor(x, attrs["output_scale"], attrs["output_zero_point"], _output_type(call))


def _per_channel(call: Call, x: Any) -> Any:
    parameters = _channel_parameters(call.attrs["output_scale"], call.attrs["output_zero_point"])
    return torch.quantize_per_channel(x, *parameters, call.attrs["axis"], _output_type(call))


def _linear(call: Call, x: Any, weight: Any, bias: Any = None) -> Any:
    torch.backends.quantized.engine = ENGINES.get(call.backend, call.backend)
    packed = torch.ops.quantized.linear_prepack(weight, bias)
    return torch.ops.quantized.linear(x, packed, call.attrs["output_scale"], call.attrs["output_zero_point"])


# The operators whose attributes in a case are not the function's own keywords.
ADAPTERS: dict[str, Callable[..., Any]] = {
    "quantize_per_tensor": _per_tensor,
    "quantize_per_channel": _per_channel,
    "ops.quantized.linear": _linear,
}
