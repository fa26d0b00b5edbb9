"""Runs oneDNN's int8 matmul and convolution.

Without a backend it is the implementation that oneDNN prefers on AVX-512 VNNI, and `avx2` the one it prefers
on AVX2. `ref` is its reference implementation.
"""

from __future__ import annotations

from ctypes import c_void_p
from dataclasses import replace
from typing import Any, Mapping, Sequence

import numpy as np

from runners import onednn_api as api
from runners.onednn_api import BIAS, DST, SCALES, SRC, WEIGHTS, ZERO_POINTS, Context
from runners.protocol import Call, Tensor, refusals

VERSION = api.version()

ISA_BY_BACKEND = {None: "avx512_core_vnni", "avx2": "avx2", "ref": None}
FORWARD_INFERENCE, DIRECT = 96, 1
WINDOW_DEFAULTS = {"strides": 1, "dilates": 0, "padding_l": 0, "padding_r": 0}


def window(call: Call) -> list[Sequence[int]]:
    spatial_rank = len(call.tensors[0].shape) - 2
    return [call.attrs.get(name, [default] * spatial_rank) for name, default in WINDOW_DEFAULTS.items()]


def output_shape(call: Call) -> list[int]:
    """oneDNN infers no shape, but checks the one that it is given."""
    src, weights = (tensor.shape for tensor in call.tensors[:2])
    if call.name == "matmul":
        return [b if a == 1 else a for a, b in zip(src[:-2], weights)] + [*src[-2:-1], weights[-1]]
    sizes = [
        (size + left + right - (kernel - 1) * (gap + 1) - 1) // max(stride, 1) + 1
        for size, kernel, stride, gap, left, right in zip(src[2:], weights[2:], *window(call))
    ]
    return [src[0], weights[0], *(max(size, 1) for size in sizes)]


def operands(call: Call) -> dict[int, Tensor]:
    tensors = dict(zip((SRC, WEIGHTS, BIAS), call.tensors))
    groups = call.attrs.get("groups", 1)
    if groups > 1:
        # Rows that fill no group are dropped, so that oneDNN sees too few for the output.
        rows, *rest = tensors[WEIGHTS].shape
        grouped = np.resize(tensors[WEIGHTS].array, (groups, rows // groups, *rest))
        tensors[WEIGHTS] = replace(tensors[WEIGHTS], array=grouped)
    dtype = call.attrs.get("output_dtype", tensors[SRC].dtype)
    names = [name for name in ("scale", "zero_point") if f"output_{name}" in call.attrs]
    quantization = {name: [call.attrs[f"output_{name}"]] for name in names}
    tensors[DST] = Tensor(dtype, np.zeros(output_shape(call), dtype), quantization=quantization)
    return tensors


def quantization_arguments(call: Call, tensors: Mapping[int, Tensor]) -> dict[int, tuple[Tensor, int]]:
    """The values and the mask of each. Zero points of 0 are not set, and equal ones are set as one."""
    arguments = {}
    for number in (SRC, WEIGHTS, DST):
        fields = tensors[number].quantization
        is_grouped = number == WEIGHTS and call.attrs.get("groups", 1) > 1
        axis = fields.get("axis", 0)
        mask = 0b11 if is_grouped and axis == 0 else 1 << (axis + is_grouped)
        scales, zero_points = fields.get("scale", []), fields.get("zero_point", [])
        if scales:
            arguments[SCALES | number] = Tensor.of(scales, "float32"), mask * (len(scales) > 1)
        if any(zero_points):
            varies = len(set(zero_points)) > 1
            arguments[ZERO_POINTS | number] = Tensor.of(zero_points, "int32"), mask * varies
    return arguments


def describe(
    context: Context,
    call: Call,
    tensors: Mapping[int, Tensor],
    attributes: Any,
    chooses_weights: bool = False,
) -> c_void_p:
    # On NCHW itself a convolution has only slow paths, so oneDNN's users let it choose the layouts.
    plain = call.name == "matmul" or call.backend == "ref"
    is_plain = {SRC: plain, WEIGHTS: plain and not chooses_weights, BIAS: True, DST: plain}
    layouts = [
        context.layout(tensors[number], is_plain[number]) if number in tensors else None
        for number in (SRC, WEIGHTS, BIAS, DST)
    ]
    if call.name == "matmul":
        function, arguments = "matmul", list[Any](layouts)
    else:
        function = "convolution_forward"
        arguments = [FORWARD_INFERENCE, DIRECT, *layouts, *map(api.dims, window(call))]
    function += "_primitive_desc_create"
    return context.create("primitive_desc", function, context.engine, *arguments, attributes)


def describe_quantized(
    context: Context, call: Call, tensors: dict[int, Tensor], chooses_weights: bool = False
) -> c_void_p:
    """Adds the scales and zero points to `tensors`."""
    attributes = context.create("primitive_attr", "primitive_attr_create")
    for number, (values, mask) in quantization_arguments(call, tensors).items():
        kind = "scales" if number & SCALES else "zero_points"
        context.invoke(f"primitive_attr_set_{kind}_mask", attributes, number % SCALES, mask)
        tensors[number] = values
    return describe(context, call, tensors, attributes, chooses_weights)


def run(call: Call) -> list[Tensor]:
    tensors = operands(call)
    with Context(ISA_BY_BACKEND[call.backend]) as context:
        # A status does not say what is wrong, so the operands are tried before the attributes join them.
        with refusals({"invalid_arguments": "shape", "unimplemented": "dtype"}):
            describe(context, call, tensors, None)
        with refusals({"invalid_arguments|unimplemented": "attribute"}):
            descriptor = describe_quantized(context, call, tensors)
        names = context.implementations(descriptor)
        if call.backend == "ref" and not any(name.startswith("ref") for name in names):
            raise RuntimeError("no reference implementation takes this call")
        if tensors[DST].array.size:
            for step in context.prepare(descriptor, tensors):
                step()
    return [Tensor.of(tensors[DST].array)]
