"""Cases for Interpolate of opset 11, on both backends."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.resize.images import Axis, Bound, Draw, drawn_cases, ramp, resize_bound, shrinking
from runners.protocol import Call, Tensor

RELEASES = ("2026.4.0", "2026.5.1")
OP = "openvino.Interpolate"
BACKENDS = ("core", "cpu")
FLOATS = ("float32", "float16", "bfloat16", "float64")
COORDINATES = ("half_pixel", "pytorch_half_pixel", "asymmetric", "tf_half_pixel_for_nn", "align_corners")
ROUNDINGS = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil", "simple")
FILTERS = ("linear", "linear_onnx", "linear_onnx", "cubic", "bilinear_pillow", "bicubic_pillow")


def drawn_axes(draw: Draw, mode: str, backend: str) -> tuple[int, list[int]]:
    """A rank and the axes to resize, among those on which opsem knows the backend."""
    usual = [(4, [2, 3]), (4, [2, 3]), (4, [2, 3]), (2, [0, 1]), (4, [1, 2]), (3, [1, 2]), (5, [3, 4])]
    if "pillow" in mode:
        return draw.pick(*usual, *([(4, [3]), (4, [0, 2])] if backend == "core" else []))
    rare = [(4, [3]), (4, [3, 2]), (3, [2]), (2, [0]), (1, [0])]
    if mode != "cubic" or (backend == "core" and not draw.exact):
        rare += [(3, [0, 1, 2]), (5, [2, 3, 4]), (5, [2, 3, 4]), (4, [0, 3])]
    return draw.pick(*usual, *rare)


def drawn(draw: Draw) -> tuple[Call, Bound]:
    mode = "nearest" if draw.chance(0.35) else draw.pick(*FILTERS[: 4 if draw.exact else 6])
    integers = ("int8", "uint8", "int32", "int64") if mode == "nearest" else ()
    dtype = "float32" if draw.chance(0.6) else draw.pick(*FLOATS, *integers)
    coordinates = draw.pick(*COORDINATES)
    by_size = draw.chance(0.5) or (draw.exact and coordinates == "align_corners")
    attrs: dict[str, Any] = {
        "mode": mode,
        "shape_calculation_mode": "sizes" if by_size else "scales",
        "coordinate_transformation_mode": coordinates,
    }
    backend = draw.pick(*BACKENDS)
    rank, numbers = drawn_axes(draw, mode, backend)
    is_spatial = rank < 3 or numbers[0] >= 2 or len(numbers) == rank
    axes = draw.axes(len(numbers), coordinates == "align_corners")
    shape = [draw.other_dim() for _ in range(rank)]
    for number, axis in zip(numbers, axes, strict=True):
        shape[number] = axis.input
    if not draw.exact and (is_spatial or backend == "core") and draw.chance(0.2):
        before, after = ([int(draw.chance(0.3)) for _ in range(rank)] for _side in range(2))
        attrs |= {"pads_begin": before, "pads_end": after}
        axes = [
            Axis(shape[n] + before[n] + after[n], a.size, a.scale) for n, a in zip(numbers, axes, strict=True)
        ]
    if mode == "nearest":
        attrs["nearest_mode"] = draw.pick(*ROUNDINGS)
    if "cubic" in mode and draw.chance(0.5):
        attrs["cube_coeff"] = -0.5
    if not draw.exact and draw.chance(0.5 if mode == "linear" else 0.1):
        attrs["antialias"] = True
    if not by_size:
        axes = [Axis(axis.input, axis.size, float(np.float32(axis.scale))) for axis in axes]
    stretches = "pillow" in mode or (
        mode == "linear" and "antialias" in attrs and (backend == "core" or rank == 5)
    )
    image = draw.pixels(dtype, shape)
    sizes = Tensor.of([axis.size for axis in axes], draw.pick("int32", "int64"))
    inputs = [image, sizes if by_size else Tensor.of([axis.scale for axis in axes], "float32")]
    # The core's linear_onnx mixes up three axes of five unless the depth changes; opsem lacks that.
    needs_every_axis = backend == "core" and mode == "linear_onnx" and numbers == [2, 3, 4]
    depth = axes[0].size if by_size else int(axes[0].input * (axes[0].scale + 1e-6))
    if (needs_every_axis and depth == axes[0].input) or (
        "pillow" not in mode and is_spatial and draw.chance(0.25) and "pads_begin" not in attrs
    ):
        padded = np.add(shape, attrs.get("pads_begin", 0)) + attrs.get("pads_end", 0)
        every = np.array(padded if by_size else [1] * rank, inputs[1].array.dtype)
        every[numbers] = inputs[1].array
        inputs[1], numbers = Tensor.of(every), list(range(rank))
    if numbers != list(range(rank)):
        inputs.append(Tensor.of(numbers, "int64"))
    precision = dtype if "pillow" in mode and dtype != "float64" else "float32"
    bound = resize_bound(mode, image, precision, len(numbers), shrinking(axes, by_size) if stretches else 1)
    return Call(OP, inputs, attrs, backend), bound


def each_float() -> Iterator[Case]:
    for backend in BACKENDS:
        for dtype in FLOATS:
            image = ramp(1, 1, 1, 2, dtype=dtype)
            inputs = [image, Tensor.of([1, 5], "int64"), Tensor.of([2, 3], "int64")]
            call = Call(OP, inputs, {"mode": "linear_onnx"}, backend)
            yield Case(f"{backend}-{dtype}", call, tolerance=resize_bound("linear", image, "float32", 2))


def quirks() -> Iterator[Case]:
    """Each differs from the plain rule, or between the backends."""
    row = Tensor.of([[[[3, -7, 2, 9, -5, 4, 8, -1]]]], "float32")
    axes = Tensor.of([2, 3], "int64")
    infinite = Tensor.of([[[[2, np.inf], [1, 3]]]], "float32")
    for backend in BACKENDS:
        for name, image, sizes, attrs in (
            ("antialias", row, [1, 4], {"mode": "linear", "antialias": True}),
            ("pillow-coefficient", row, [1, 4], {"mode": "bicubic_pillow"}),
            ("unchanged-shape", infinite, [2, 2], {"mode": "cubic"}),
        ):
            stretch = 2 if "pillow" in name or (name, backend) == ("antialias", "core") else 1
            call = Call(OP, [image, Tensor.of(sizes, "int64"), axes], attrs, backend)
            yield Case(
                f"{backend}-{name}",
                call,
                tolerance=resize_bound(str(attrs["mode"]), image, "float32", 2, stretch),
            )
    inputs = [Tensor.of(row.array, "bfloat16"), Tensor.of([1, 16], "int64"), axes]
    yield Case("core-bfloat16-rounding", Call(OP, inputs, {"mode": "cubic"}, "core"))


def edge_cases() -> Iterator[Case]:
    image, size, last = ramp(1, 1, 2, 3), Tensor.of([4], "int64"), Tensor.of([3], "int64")
    scales = {"shape_calculation_mode": "scales"}
    questions: dict[str, tuple[list[Tensor], dict[str, Any]]] = {
        "int16": ([ramp(1, 1, 2, 3, dtype="int16"), size, last], {}),
        "negative-axis": ([image, size, Tensor.of([-1], "int64")], {}),
        "axis-beyond": ([image, size, Tensor.of([4], "int64")], {}),
        "few-sizes": ([image, size], {}),
        "spare-size": ([image, Tensor.of([4, 5], "int64"), last], {}),
        "2-d-sizes": ([image, Tensor.of([[4]], "int64"), last], {}),
        "zero-size": ([image, Tensor.of([0], "int64"), last], {}),
        "float-sizes": ([image, Tensor.of([4], "float32"), last], {}),
        "float64-scales": ([image, Tensor.of([2], "float64"), last], scales),
        "nudged-scale": ([ramp(1, 1, 1, 10), Tensor.of([0.6999995], "float32"), last], scales),
        "short-pads": ([image, size, last], {"pads_begin": [0, 1]}),
        "int32-limits": ([Tensor.of([[[[2**31 - 1, -(2**31), 2**24 + 1]]]], "int32"), size, last], {}),
        "int64-limits": ([Tensor.of([[[[2**40 + 5, 2**31 + 7]]]], "int64"), size, last], {}),
        "no-batch": ([ramp(0, 1, 2, 3), size, last], {}),
        "unknown-mode": ([image, size, last], {"mode": "area"}),
    }
    for backend in BACKENDS:
        for name, (inputs, attrs) in questions.items():
            yield Case(f"{backend}-{name}", Call(OP, inputs, attrs, backend))


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    yield from each_float()
    is_newest = environment.release == RELEASES[-1]
    if is_newest:
        yield from edge_cases()
        yield from quirks()
    yield from drawn_cases(rng, 100 if is_newest else 12, True, drawn)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    yield from edge_cases()
    yield from drawn_cases(rng, 500, False, drawn)
