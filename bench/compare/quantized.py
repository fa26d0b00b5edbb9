"""Requantization, narrowing conversions and int8 products."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from ml_dtypes import bfloat16
from numpy.typing import NDArray
from onnx import helper

from compare import peers
from compare.arrays import SIZES, aligned, empty, floats, integers
from compare.contest import Contest
from compare.native import LIBRARY, as_limit, c_kernel, opsem, spelled
from runners import onednn_api, tflite_layers
from runners.litert_runner import RUNTIME
from runners.protocol import Call, Tensor

MULTIPLIER, ZERO_POINT = float(np.float32(0.0007)), -3


def requantization() -> Iterator[Contest]:
    """gemmlowp has only double rounding, so the other schemes are set against that."""
    fraction, exponent = math.frexp(MULTIPLIER)
    parameters = np.array([round(fraction * 2**31), -exponent, ZERO_POINT], np.int32)
    for count in (4096, 65_536, 16_000_000):
        x, out = integers(count, 200_000), empty(count, np.int8)
        gemmlowp = c_kernel("gemmlowp", LIBRARY.gemmlowp_requantize, [x, parameters], out)
        for scheme in ("double_rounding", "single_rounding", "float32"):
            attrs = {"scheme": scheme, "input_scale": MULTIPLIER, "output_zero_point": ZERO_POINT}
            work = f"requantization, {scheme}, {SIZES[count]}"
            ours = opsem(spelled("opsem.requantize", attrs), [x], out)
            if count == 16_000_000:
                copy = c_kernel("a narrowing copy", LIBRARY.narrowing_copy, [x], out)
                yield Contest(work, ours, as_limit(copy), 0.75)
            elif scheme == "double_rounding" or count == 65_536:
                peer = gemmlowp if scheme == "double_rounding" else as_limit(gemmlowp)
                yield Contest(work, ours, peer, 2.3 if count == 65_536 else None)


def conversion() -> Iterator[Contest]:
    x, scale = floats(65_536), float(np.float32(0.02))
    work, out = "float32 to int8, 65,536", empty(x.shape, np.int8)
    constants: list[NDArray[Any]] = [np.array(scale, np.float32), np.array(ZERO_POINT, np.int8)]
    ours = opsem("onnxruntime.QuantizeLinear", [x, *constants], out, has_weights=True)
    yield Contest(work, ours, peers.onnx_runtime("QuantizeLinear", [x], out, constants), 1)
    attrs = {"output_scale": scale, "output_zero_point": ZERO_POINT, "output_dtype": "int8"}
    ours = opsem(spelled("torch.quantize_per_tensor", attrs), [x], out)
    yield Contest(work, ours, peers.pytorch_quantize(x, scale, ZERO_POINT), 1)
    for dtype in map(np.dtype, (np.float16, bfloat16)):
        work, out = f"float32 to {dtype}, 65,536", empty(x.shape, dtype)
        ours = opsem(f"onnxruntime.Cast(to={dtype})", [x], out)
        yield Contest(
            work, ours, peers.onnx_runtime("Cast", [x], out, to=helper.np_dtype_to_tensor_dtype(dtype)), 1
        )
        yield Contest(work, ours, peers.pytorch_cast(x, out), 1)


def matmul() -> Iterator[Contest]:
    """Weights have 7 bits, or the peers' sums would saturate on a CPU without VNNI."""
    for length in (256, 1024):
        shape, work = (length, length), f"int8 matmul, {length} cubed"
        x, weights, out = (
            aligned(integers(shape, 127) + 128, np.uint8),
            integers(shape, 63, np.int8),
            empty(shape, np.uint8),
        )
        scales = [np.array(scale, np.float32) for scale in (1 / 64, 1 / 64, length / 512)]
        middle = np.array(128, np.uint8)
        constants: list[NDArray[Any]] = [
            scales[0],
            middle,
            weights,
            scales[1],
            np.array(0, np.int8),
            scales[2],
            middle,
        ]
        ours = opsem("onnxruntime.QLinearMatMul", [x, *constants], out, has_weights=True)
        yield Contest(work, ours, peers.onnx_runtime("QLinearMatMul", [x], out, constants), 0.9)

        operands = [
            Tensor("uint8", x, quantization={"scale": [1 / 64], "zero_point": [0]}),
            Tensor("int8", weights, quantization={"scale": [1 / 64], "zero_point": [0]}),
        ]
        call = Call("onednn.matmul", operands, {"output_scale": length / 512, "output_zero_point": 128})
        with onednn_api.Context(None) as context:
            as_onednn = opsem(spelled(call.op, call.attrs), operands, out, has_weights=True)
            yield Contest(work, as_onednn, peers.onednn(context, call), 0.9)

        on_two = opsem("onnxruntime.QLinearMatMul", [x, *constants], out, has_weights=True, threads=2)
        yield Contest(f"{work}, two threads", on_two, replace(ours, name="opsem, one thread"), 1.7)


def network(model: Path) -> Iterator[Contest]:
    """Each layer alone, on the inputs that it has in the model. The report adds them up."""
    for backend, name, target in ("xnnpack", "XNNPACK", 0.8), ("reference", "TFLite's reference", None):
        for layer in tflite_layers.trace(RUNTIME, "litert", model.read_bytes(), backend, 0).layers:
            call = layer.call
            first, *rest = call.tensors
            inputs = [replace(first, array=aligned(first.array, first.array.dtype)), *rest]
            out = empty(layer.output.shape, layer.output.array.dtype)
            ours = opsem(spelled(f"{call.op}/{backend}", call.attrs), inputs, out, has_weights=True)
            yield Contest(f"{model.stem}: {call.name}", ours, peers.litert(name, call), target)
