"""The Tpu operators on 8-bit integers."""

import math
from dataclasses import replace

import numpy as np

from driver.suite import Case
from generators.dtypes import integer_limits, short_name
from generators.fused import Attributes, Draw, Layer, Shape
from runners.protocol import Call, Tensor

ROUND_MODES = ("HalfAwayFromZero", "HalfUp", "HalfDown", "HalfToEven", "TowardsZero", "Up", "Down")
HIGH_HALF_MODES = ("QDM", "TFLite", "TFLite_LShift")


def values(draw: Draw, shape: Shape, dtype: str, zero_point: int | None = None) -> Tensor:
    lowest, highest = integer_limits(dtype)
    tensor = Tensor.of(draw.rng.integers(lowest, highest, shape, endpoint=True), dtype)
    if zero_point is None:
        return tensor
    return replace(tensor, quantization={"scale": [0.5], "zero_point": [zero_point]})


def zero_point(draw: Draw, dtype: str, *, is_asymmetric: bool) -> int:
    return (draw.size(*integer_limits(dtype)) or 1) if is_asymmetric else 0


def output(draw: Draw, dtype: str, *, is_asymmetric: bool) -> Attributes:
    point = zero_point(draw, dtype, is_asymmetric=is_asymmetric)
    return {"output_dtype": dtype, "output_scale": 0.25, "output_zero_point": point}


def fractions(draw: Draw, mode: str, count: int, reach: float) -> tuple[list[int], list[int]]:
    """Multipliers and right shifts that bring sums of size `reach` within a byte. Short ones give ties."""
    shift = max(round(math.log2(reach / 100)), 0)
    if mode == "OnlyShift":
        return [draw.size(1, 9) for _ in range(count)], [shift + draw.size(-1, 1) for _ in range(count)]
    if mode in HIGH_HALF_MODES:
        multipliers = [draw.pick(2**30, draw.size(2**30, 2**31 - 1)) for _ in range(count)]
        return multipliers, [shift + draw.size(-1, 0) for _ in range(count)]
    bits = [min(draw.pick(1, 7, 20), 30 - shift) for _ in range(count)]
    return [draw.size(2**each // 2 + 1, 2**each) for each in bits], [shift + each for each in bits]


def operands(draw: Draw, layer: Layer, bias: Shape, *, is_asymmetric: bool) -> tuple[list[Tensor], float]:
    """And the size of their sums. A bias beyond 2^24 shows that the interpreter adds it in float32."""
    dtype, weight_type = draw.pick("int8", "int8", "uint8"), draw.pick("int8", "int8", "int8", "uint8")
    x = values(draw, layer.x, dtype, zero_point(draw, dtype, is_asymmetric=is_asymmetric))
    weights = values(draw, layer.weights, weight_type)
    # No partial sum may pass 2^24, as oneDNN's order would then show.
    spread = min(2**24 // (255 * layer.terms), 255) if draw.chance(0.7) else 3
    weights = Tensor.of(np.fmod(weights.array.astype(int), spread), weight_type)
    reach = 50.0 * spread * layer.terms ** (0.5 if weight_type == "int8" else 0.9)
    if draw.chance(0.3):
        return [x, weights], reach
    reach = 2.0**26 if draw.chance(0.1) else reach
    return [x, weights, Tensor.of(draw.rng.integers(-int(reach), int(reach), bias), "int32")], reach


def case(op: str, inputs: list[Tensor], attrs: Attributes, backend: str | None) -> Case:
    return Case(f"tpu.{op}-{short_name(inputs[0].dtype)}", Call(f"tpu_mlir.tpu.{op}", inputs, attrs, backend))


def conv(draw: Draw) -> Case:
    backend = draw.pick(None, None, "cv18xx")
    is_asymmetric = backend is None and draw.chance(0.5)
    layer = draw.conv(rank := draw.pick(1, 2, 2, 2, 2, 2, 3))
    attrs = layer.attrs | draw.relu(6.0, 3000.5)
    if rank == 1:
        attrs |= {name: [*attrs[name], 1] for name in ("kernel_shape", "strides", "dilations")}
        attrs["pads"] = [attrs["pads"][0], 0, attrs["pads"][1], 0]
        layer = replace(layer, weights=(*layer.weights, 1))
    inputs, reach = operands(draw, layer, (1, layer.outputs, 1, 1), is_asymmetric=is_asymmetric)
    if inputs[1].dtype == "uint8" and rank < 3 and draw.chance(0.5):
        attrs["kernel_zp"] = int(inputs[1].array.mean())
    if rank == 3:
        return case("Conv3D", inputs, attrs | {"output_dtype": "int32"}, backend)
    mode = draw.pick("MultiplierShift", "MultiplierShift", "OnlyShift", "QDM", *HIGH_HALF_MODES)
    multipliers, shifts = fractions(draw, mode, draw.pick(1, layer.outputs, layer.outputs), reach)
    if mode in HIGH_HALF_MODES and backend is None:
        shifts = [-shift for shift in shifts]
    attrs |= {"quant_mode": mode, "multiplier": multipliers, "rshift": shifts}
    attrs |= {"round_mode": draw.pick(*ROUND_MODES)} if draw.chance(0.3) else {}
    dtype = draw.pick("int8", "int8", "int8", "uint8", "int16")
    return case("Conv2D", inputs, attrs | output(draw, dtype, is_asymmetric=is_asymmetric), backend)


def matmul(draw: Draw) -> Case:
    backend = draw.pick(None, None, "cv18xx")
    is_asymmetric = backend is None and draw.chance(0.5)
    layer = draw.matmul()
    inputs, reach = operands(draw, layer, (layer.outputs,), is_asymmetric=is_asymmetric)
    mode = draw.pick(
        "MultiplierShift",
        *(("QDM", "QDM", "OnlyShift") if backend else ("MultiplierShift", "TFLite", "TFLite_LShift")),
    )
    multipliers, shifts = fractions(draw, mode, math.prod(layer.weights[:-2]) if backend else 1, reach)
    attrs = layer.attrs | draw.relu(6.0, 3000.5)
    attrs |= {"quant_mode": mode, "multipliers": multipliers, "rshifts": shifts}
    attrs |= {"round_mode": draw.pick(*ROUND_MODES)} if draw.chance(0.3) else {}
    if is_asymmetric and draw.chance(0.5):
        attrs |= {
            "input_zp": inputs[0].quantization["zero_point"][0],
            "right_zp": int(inputs[1].array.mean()),
        }
    dtype = draw.pick("int8", "int8", "int8", "uint8", "int16")
    return case("MatMul", inputs, attrs | output(draw, dtype, is_asymmetric=is_asymmetric), backend)


def pool(draw: Draw) -> Case:
    """The runner takes a module for asymmetric if it has a zero point, so those with `scale` have one."""
    layer = draw.pool(rank := draw.pick(1, 2, 2, 2, 2, 3))
    backend = draw.pick(None, None, "cv18xx") if rank < 3 else None
    is_asymmetric = backend is None and (rank == 3 or draw.chance(0.5))
    dtype = draw.pick("int8", "int8", "uint8")
    x = values(
        draw, layer.x, dtype, zero_point(draw, dtype, is_asymmetric=is_asymmetric and draw.chance(0.8))
    )
    attrs = layer.attrs | draw.relu(6.0, 50.5) | {"pool_mode": draw.pick("Avg", "Avg", "Avg", "Max")}
    if attrs["pool_mode"] == "Avg" and is_asymmetric:
        scale = draw.pick(1.0, draw.rng.uniform(0.5, 2)) / layer.terms
        attrs |= {
            "scale": scale,
            "offset": draw.pick(0.0, draw.rng.normal(0, 20)),
            "round_mode": draw.pick(*ROUND_MODES),
        }
    elif attrs["pool_mode"] == "Avg" and (rank == 1 or draw.chance(0.9)):
        attrs |= {"multiplier": draw.size(64, 127), "rshift": 6 + round(math.log2(layer.terms))}
    return case(f"Pool{rank}D", [x], attrs | output(draw, dtype, is_asymmetric=is_asymmetric), backend)


def companion(draw: Draw) -> Case:
    """What a banded pool and a 3-d convolution are lowered to."""
    shape = [draw.length(2, 4), draw.length(3, 9), draw.length(3, 9), draw.length(2, 9)]
    op = draw.pick("Slice", "Concat", "RequantIntAxis")
    backend = draw.pick(None, "cv18xx")
    kept = output(draw, "int8", is_asymmetric=False) | {"output_scale": 0.5}
    if op == "Slice":
        offset = [draw.size(0, length - 1) for length in shape]
        ends = [draw.size(first + 1, length) for first, length in zip(offset, shape, strict=True)]
        attrs = {"offset": offset, "steps": [1] * 4, "ends": ends}
        return case(op, [values(draw, tuple(shape), "int8", 0)], attrs | kept, backend)
    if op == "Concat":
        axis = draw.size(0, 3)
        shapes = [(*shape[:axis], draw.length(2, 5), *shape[axis + 1 :]) for _ in range(draw.size(2, 4))]
        return case(op, [values(draw, each, "int8", 0) for each in shapes], {"axis": axis} | kept, backend)
    result = output(draw, draw.pick("int8", "uint8"), is_asymmetric=draw.chance(0.5))
    multipliers, shifts = fractions(draw, "MultiplierShift", shape[1], 2.0**12)
    table = np.transpose([multipliers, np.negative(shifts), [result["output_zero_point"]] * shape[1]])
    inputs = [
        Tensor.of(draw.rng.integers(-(2**12), 2**12, (*shape, 2)), "int32"),
        Tensor.of(table.reshape(1, -1, 1, 1, 3), "int32"),
    ]
    return case(op, inputs, {"quant_mode": "MultiplierShift"} | result, None)
