"""TensorFlow's raw pools."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from families.pool.windows import ALL_FLOATS, Draw, bounded, given, numbered, other_types, random_cases
from generators.dtypes import SIGNED
from runners.pool.onnx_text import pool
from runners.protocol import RefusalError

TYPES = {
    "tensorflow.MaxPool": (*ALL_FLOATS, *SIGNED, "uint8", "uint16"),
    "tensorflow.AvgPool": ALL_FLOATS,
    "tensorflow.MaxPool3D": ("bfloat16", "float32"),
    "tensorflow.AvgPool3D": ("bfloat16", "float32"),
}


def masked(case: Case) -> Case:
    """Marks the maxima that change with the channel's position or with oneDNN."""
    attrs, x = case.call.attrs, case.call.tensors[0]
    node = {"kernel_shape": attrs["ksize"][1:-1], "strides": attrs["strides"][1:-1]}
    if attrs["padding"] == "EXPLICIT":
        node["pads"] = attrs["explicit_paddings"][2:-2:2] + attrs["explicit_paddings"][3:-2:2]
    else:
        node["auto_pad"] = "SAME_UPPER" if attrs["padding"] == "SAME" else "VALID"

    def anywhere(holds: Mask) -> Mask:
        return np.moveaxis(pool("MaxPool", np.moveaxis(holds, -1, 1), node).values > 0, 1, -1)

    with suppress(RefusalError), np.errstate(invalid="ignore"):
        values, tiny = x.array, np.finfo(np.float32).tiny
        is_zero = ~anywhere(values >= tiny) & anywhere(values > -tiny)
        mask = is_zero & anywhere((np.abs(values) < tiny) & (values != 0))
        if "3D" in case.call.op:
            signs = [anywhere((values == 0) & (np.signbit(values) == sign)) for sign in (False, True)]
            mask |= anywhere(np.isnan(values)) | (is_zero & signs[0] & signs[1])
        if "3D" in case.call.op or x.dtype == "bfloat16":
            mask |= ~anywhere(np.isfinite(values) | (values > 0))
        return replace(case, undefined=[mask])
    return case


def random_case(draw: Draw) -> Case:
    windows = draw.windows(3 if "3D" in draw.op else 2, most_padding=lambda taps: taps - 1)
    attrs: dict[str, Any] = {
        "ksize": [1, *windows.taps, 1],
        "strides": [1, *windows.strides, 1],
        "padding": draw.pick("SAME", "VALID"),
    }
    if draw.op.endswith("MaxPool") and draw.chance(0.3):
        pads = [pad for pair in zip(windows.before, windows.after, strict=True) for pad in pair]
        attrs |= {"padding": "EXPLICIT", "explicit_paddings": [0, 0, *pads, 0, 0]}
    case = draw.case(windows.shape(channels_last=True), attrs, windows.taps, draw.dtype)
    return masked(case) if not draw.averages and draw.dtype in ("bfloat16", "float32") else case


def fixed_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, dtypes in TYPES.items():
        ones = [1] * (5 if "3D" in op else 4)
        row = tuple(ones[2:])
        plain: dict[str, Any] = {"ksize": ones, "strides": ones, "padding": "VALID"}
        yield from (given("type", op, (*row, 2, 1), dtype, **plain) for dtype in other_types(rng, dtypes, 2))
        for shape in ((0, *row, 1), (*row, 0, 1), (*row, 2, 0), (*row, 2)):
            yield given("shape", op, shape, **plain)
        faults: list[dict[str, Any]] = [
            {"ksize": [*row, 0, 1]},
            {"ksize": [*row, 3, 1]},
            {"ksize": [*row, 4, 1]},
            {"ksize": [*row, 1, 2]},
            {"ksize": [*ones, 1]},
            {"strides": [*row, 0, 1]},
            {"strides": [*row, 1, 2]},
            {"strides": [2, *ones[1:]]},
        ]
        yield from (given("attribute", op, (*row, 2, 4), **plain | fault) for fault in faults)
        for dtype in dtypes if "Avg" in op else ():
            yield bounded(op, (*row, 4, 1), dtype, dtype, **plain | {"ksize": [*row, 3, 1]})
    op = "tensorflow.MaxPool"
    for taps in (2, 3):
        depth = [1, 1, 1, taps]
        yield given("channels", op, (1, 2, 1, 4), ksize=depth, strides=depth, padding="VALID")
    specials = [[[[np.nan, 1, -np.inf, np.nan, 0.0, -0.0, -0.0, 0.0]]]]
    yield given("channels", op, specials, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")
    window: dict[str, Any] = {"ksize": [1, 1, 2, 1], "strides": [1, 1, 1, 1], "padding": "EXPLICIT"}
    for pads in ([], [0] * 4, [1] + [0] * 7, [0] * 5 + [2, 0, 0], [0] * 5 + [-1, 0, 0]):
        yield given("explicit", op, (1, 1, 3, 1), explicit_paddings=pads, **window)
    yield given("subnormal", op, [[[[1e-310], [-1], [-1e-310]]]], "float64", **window | {"padding": "VALID"})
    yield given("sparse-same", op, (1, 1, 6, 1), ksize=[1, 1, 1, 1], strides=[1, 1, 3, 1], padding="SAME")


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 12, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 60, is_small=False)
