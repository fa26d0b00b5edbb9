"""The pools of paddle.nn.functional."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.windows import Draw, bounded, given, numbered, other_types, random_cases
from generators.dtypes import FLOATS, SIGNED

PREFIX = "paddle.nn.functional."
NAMES = (*(f"{kind}_pool{rank}d" for kind in ("max", "avg") for rank in (1, 2, 3)), "adaptive_avg_pool2d")
TYPES = {PREFIX + name: FLOATS for name in NAMES}


def random_case(draw: Draw) -> Case:
    rank = int(draw.op[-2])
    windows = draw.windows(rank, most_padding=lambda taps: taps + 1 if draw.chance(0.2) else taps - 1)
    has_mask = not draw.averages and draw.dtype != "float16" and draw.chance(0.4)
    channels_last = rank > 1 and not has_mask and draw.chance(0.3)
    attrs: dict[str, Any] = {"data_format": "NHWC" if rank == 2 else "NDHWC"} if channels_last else {}
    shape = windows.shape(channels_last=channels_last)
    if "adaptive" in draw.op:
        return draw.adaptive_case(shape, windows.lengths, attrs)

    before = [pad - draw.chance(0.05) for pad in windows.before]
    ends = before if has_mask else windows.after
    pairs = [pad for pair in zip(before, ends, strict=True) for pad in pair]
    padding = draw.pick(draw.number_or_list(before), before, pairs, pairs, "SAME", "VALID")
    attrs["kernel_size"] = draw.number_or_list(windows.taps)
    attrs |= draw.some_of(
        stride=draw.number_or_list(windows.strides),
        padding=padding,
        ceil_mode=padding != "VALID" and draw.chance(0.6),
    )
    if has_mask:
        attrs["return_mask"] = True
    if draw.averages:
        attrs |= draw.some_of(exclusive=draw.chance(0.3))
        if rank > 1 and draw.chance(0.2):
            attrs["divisor_override"] = draw.pick(1, 3, 7, -2, 2.5, 0.1)
    return draw.case(shape, attrs, windows.taps)


def fixed_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op in TYPES:
        row = (1,) * int(op[-2])
        size: dict[str, Any] = {"output_size": 1} if "adaptive" in op else {"kernel_size": 1}
        for dtype in other_types(rng, FLOATS, 1, (*SIGNED, "bool", "uint8", "bfloat16")):
            yield given("type", op, (1, *row, 2), dtype, **size)
        for shape in ((0, 1, *row), (1, *row, 0), (*row, 2)):
            yield given("shape", op, shape, **size)
        for dtype in FLOATS if op.startswith(f"{PREFIX}avg") else ():
            yield bounded(op, (1, *row, 4), dtype, kernel_size=[*row[1:], 3])
    faults: list[dict[str, Any]] = [
        {"kernel_size": [2]},
        {"kernel_size": 4, "stride": 1},
        {"stride": 0},
        {"padding": [1]},
        {"padding": "VALID", "ceil_mode": True},
        {"padding": 3},
    ]
    for name in ("max_pool2d", "avg_pool2d"):
        yield from (
            given("attribute", PREFIX + name, (1, 1, 2, 2), **{"kernel_size": 2, **fault}) for fault in faults
        )
    masks: list[dict[str, Any]] = [{"padding": "SAME"}, {"padding": [0, 1, 0, 1]}, {"data_format": "NHWC"}]
    for attrs in masks:
        yield given("mask", f"{PREFIX}max_pool2d", (1, 1, 3, 3), kernel_size=2, return_mask=True, **attrs)
    odd = [[[math.nan, 1, math.nan, -math.inf, -math.inf, 0.0, -0.0]]]
    for has_mask in (False, True):
        yield given(
            "nan", f"{PREFIX}max_pool1d", odd, "float64", kernel_size=2, stride=1, return_mask=has_mask
        )
    yield given("mask-f16", f"{PREFIX}max_pool1d", (1, 1, 2), "float16", kernel_size=2, return_mask=True)
    yield given("zero-kernel", f"{PREFIX}avg_pool1d", (1, 1, 2), kernel_size=0)
    yield given("end-pad", f"{PREFIX}avg_pool1d", (1, 1, 3), kernel_size=2, padding=[0, 1], exclusive=False)
    yield given("negative-pad", f"{PREFIX}avg_pool1d", (1, 1, 4), kernel_size=2, stride=1, padding=[-1, 0])
    yield given("zero-divisor", f"{PREFIX}avg_pool2d", (1, 1, 1, 2), kernel_size=1, divisor_override=0)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 10, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 60, is_small=False)
