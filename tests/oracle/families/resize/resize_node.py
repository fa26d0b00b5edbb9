"""Cases for ONNX's Resize, which the standard and its runtime share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from driver.suite import Case
from families.resize.images import Axis, Bound, Draw, ramp, resize_bound, shrinking
from runners.protocol import Call, Tensor

COORDINATES = (
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
    "tf_half_pixel_for_nn",
    "tf_crop_and_resize",
)
ROUNDINGS = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")

# A rank, and the axes that change.
LAYOUTS = (
    (4, [2, 3]),
    (4, [2, 3]),
    (4, [2, 3]),
    (4, [1, 2]),
    (4, [1, 2]),
    (2, [0, 1]),
    (3, [0, 1, 2]),
    (5, [2, 3, 4]),
)
RARE_LAYOUTS = ((1, [0]), (3, [2]), (4, [3]), (4, [0, 3]), (4, [1, 3]), (5, [1, 4]))

NOTHING = Tensor.of([], "float32")


def drawn_attributes(draw: Draw) -> dict[str, Any]:
    opset = draw.pick(10, 11, 13, 18, 18, 19, 19, 19, 21)
    mode = draw.pick("nearest", "nearest", "linear", "linear", "cubic")
    attrs: dict[str, Any] = {"opset": opset, "mode": mode}
    if opset == 10:
        return attrs
    attrs["coordinate_transformation_mode"] = draw.pick("half_pixel", *COORDINATES[: 6 if draw.exact else 7])
    if mode == "nearest":
        attrs["nearest_mode"] = draw.pick(*ROUNDINGS)
    if mode == "cubic" and draw.chance(0.4):
        attrs["cubic_coeff_a"] = draw.pick(-0.5, -1.0)
    if draw.exact:
        return attrs
    if opset >= 18 and draw.chance(0.03 if mode == "nearest" else 0.4):
        attrs["antialias"] = 1
    if draw.chance(0.4 if mode == "cubic" or "antialias" in attrs else 0.04):
        attrs["exclude_outside"] = 1
    return attrs


def drawn_roi(draw: Draw, changes: Sequence[bool], overhangs: bool) -> Tensor:
    starts = [draw.pick(0, 0.1, 0.25, 0.4, -0.3, 0.7) if each or draw.chance(0.1) else 0 for each in changes]
    ends = [draw.pick(1, 0.6, 0.75, 0.9, 1.2, 1.5) if each or draw.chance(0.1) else 1 for each in changes]
    return Tensor.of(starts + ends if overhangs else np.clip(starts + ends, 0, 0.9375), "float32")


def drawn_node(draw: Draw, op: str, attrs: dict[str, Any], dtype: str) -> tuple[Call, Bound]:
    """The runtime is spared negative axes, at which it writes outside its buffers and spoils later cases. Nor
    is it asked to extrapolate in its antialiasing NHWC kernel, which opsem lacks.
    """
    runtime = op.startswith("onnxruntime")
    opset, coordinates = attrs["opset"], attrs.get("coordinate_transformation_mode")
    rank, changing = draw.pick(*(RARE_LAYOUTS if draw.chance(0.12) else LAYOUTS))
    if draw.exact and attrs["mode"] == "cubic":
        changing = changing[-2:]
    every = [Axis(length, length, 1.0) for length in (draw.other_dim() for _ in range(rank))]
    for number, axis in zip(changing, draw.axes(len(changing), coordinates == "align_corners"), strict=True):
        every[number] = Axis(axis.input, axis.size, float(np.float32(axis.scale)))
    numbers = list(range(rank))
    if opset >= 18 and draw.chance(0.4):
        numbers = draw.rng.permutation(changing).tolist()
        attrs["axes"] = [number - rank for number in numbers] if not runtime and draw.chance(0.3) else numbers
    axes = [every[number] for number in numbers]

    by_size = opset > 10 and (draw.chance(0.5) or (draw.exact and coordinates == "align_corners"))
    if by_size and opset >= 18 and not draw.exact and draw.chance(0.5 if "axes" in attrs else 0.1):
        attrs["keep_aspect_ratio_policy"] = draw.pick("not_larger", "not_smaller")
    absent = NOTHING if opset < 13 else None
    roi = absent
    if coordinates == "tf_crop_and_resize":
        is_filtered_nhwc = rank == 4 and 1 in changing and ("antialias" in attrs or attrs["mode"] == "cubic")
        roi = drawn_roi(draw, [number in changing for number in numbers], not (runtime and is_filtered_nhwc))
        attrs["extrapolation_value"] = draw.pick(0.0, 10.0, 2.5)
    image = draw.pixels(dtype, [axis.input for axis in every])
    scales = Tensor.of([axis.scale for axis in axes], "float32")
    sizes = Tensor.of([axis.size for axis in axes], "int64")
    inputs = (
        [image, scales] if opset == 10 else [image, roi, absent, sizes] if by_size else [image, roi, scales]
    )
    precision = "float64" if image.dtype == "float64" else "float32"
    stretch = shrinking(axes, by_size) if "antialias" in attrs else 1
    return Call(op, inputs, attrs), resize_bound(attrs["mode"], image, precision, len(axes), stretch)


def edge_cases(op: str) -> Iterator[Case]:
    image = ramp(2, 3)

    def scales(*values: float) -> list[Tensor | None]:
        return [image, None, Tensor.of(values, "float32")]

    def sizes(*values: int) -> list[Tensor | None]:
        return [image, None, None, Tensor.of(values, "int64")]

    crop = {"coordinate_transformation_mode": "tf_crop_and_resize"}
    questions: dict[str, tuple[list[Tensor | None], dict[str, Any]]] = {
        "opset-9": (scales(1, 2)[::2], {"opset": 9}),
        "omitted-roi-at-11": (scales(1, 2), {"opset": 11}),
        "antialias-at-13": (scales(1, 2), {"opset": 13, "antialias": 0}),
        "no-target": ([image], {}),
        "both-targets": ([*scales(1, 2), sizes(2, 6)[3]], {}),
        "empty-scales-and-sizes": ([*scales(), sizes(2, 6)[3]], {}),
        "short-scales": (scales(2), {}),
        "long-sizes": (sizes(2, 2, 2), {}),
        "zero-scale": (scales(1, 0), {}),
        "negative-scale": (scales(1, -2), {}),
        "scaled-to-nothing": (scales(0.4, 2), {}),
        "zero-size": (sizes(0, 2), {}),
        "negative-size": (sizes(2, -2), {}),
        "length-in-float32": ([ramp(10), None, Tensor.of([0.7], "float32")], {}),
        "empty-input": ([ramp(0, 2), *scales(2, 2)[1:]], {}),
        "empty-stays-empty": ([ramp(0, 2), *sizes(0, 3)[1:]], {}),
        "empty-grows": ([ramp(0, 2), *sizes(2, 3)[1:]], {}),
        "float64-scales": ([image, None, Tensor.of([1, 2], "float64")], {}),
        "int32-sizes": ([image, None, None, Tensor.of([1, 2], "int32")], {}),
        "axis-beyond": (sizes(4), {"axes": [2]}),
        "repeated-axis": (sizes(4, 4), {"axes": [1, 1]}),
        "unknown-mode": (sizes(4, 4), {"mode": "area"}),
        "unknown-rounding": (sizes(4, 4), {"nearest_mode": "even"}),
        "crop-without-roi": (sizes(3, 5), crop),
        "short-roi": ([image, Tensor.of([0, 1], "float32"), *sizes(3, 5)[2:]], crop),
        "float64-roi": ([image, Tensor.of([0, 0.5, 1, 1], "float64"), *sizes(3, 5)[2:]], crop),
        "unused-roi": ([image, Tensor.of([0.5], "float64"), *sizes(3, 5)[2:]], {}),
        "unchanged-shape": ([ramp(4), None, Tensor.of([1.2], "float32")], {"nearest_mode": "floor"}),
    }
    for name, (inputs, attrs) in questions.items():
        yield Case(name, Call(op, inputs, attrs))
    for dtype in ("bool", "int16", "int64", "bfloat16", "float64", "float8_e5m2"):
        yield Case(f"nearest-{dtype}", Call(op, [ramp(1, 2, dtype=dtype), *sizes(1, 3)[1:]]))
