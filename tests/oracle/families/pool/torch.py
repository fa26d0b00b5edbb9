"""The pools of torch.nn.functional."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.windows import ALL_FLOATS, Draw, bounded, given, numbered, other_types, random_cases
from generators.dtypes import SIGNED

PREFIX = "torch.nn.functional."
ORDERED = (*ALL_FLOATS, *SIGNED, "uint8")
TYPES = {
    f"{PREFIX}max_pool1d": ALL_FLOATS,
    f"{PREFIX}max_pool2d": ORDERED,
    f"{PREFIX}max_pool3d": ORDERED,
    f"{PREFIX}avg_pool1d": (*ALL_FLOATS, "int64"),
    f"{PREFIX}avg_pool2d": (*ALL_FLOATS, "int64"),
    f"{PREFIX}avg_pool3d": ("float32", "float64", "int64"),
    **{f"{PREFIX}adaptive_avg_pool{rank}d": ALL_FLOATS for rank in (1, 2, 3)},
}


def random_case(draw: Draw) -> Case:
    rank = int(draw.op[-2])
    windows = draw.windows(rank, dilates=True, most_padding=lambda taps: taps // 2)
    shape = windows.shape()[draw.chance(0.2) :]
    if "adaptive" in draw.op:
        return draw.adaptive_case(shape, windows.lengths, {}, sums_in_type=rank == 3)
    attrs = {"kernel_size": draw.number_or_list(windows.taps)} | draw.some_of(
        stride=draw.number_or_list(windows.strides),
        padding=draw.number_or_list(windows.before),
        ceil_mode=draw.chance(0.7),
    )
    if draw.averages:
        attrs |= draw.some_of(count_include_pad=draw.chance(0.3))
        if rank > 1 and draw.chance(0.2):
            attrs["divisor_override"] = draw.pick(1, 3, 7, -2)
    else:
        attrs |= draw.some_of(
            dilation=draw.number_or_list(windows.dilations), return_indices=draw.chance(0.7)
        )
    return draw.case(shape, attrs, windows.taps)


def fixed_cases(rng: np.random.Generator) -> Iterator[Case]:
    for op, dtypes in TYPES.items():
        rank = int(op[-2])
        row = (1,) * rank
        is_adaptive = "adaptive" in op
        size: dict[str, Any] = {"output_size": 2} if is_adaptive else {"kernel_size": 1}
        yield from (given("type", op, (*row, 2), dtype, **size) for dtype in other_types(rng, dtypes, 1))
        for shape in ((1, 0, *row), (1, *row, 0), row) if rank > 1 else ((0, 1, 2),):
            yield given("shape", op, shape, **size)
            if is_adaptive:
                yield given("mean", op, shape, output_size=1)
        if "avg" in op and not is_adaptive:
            for dtype in dtypes[:-1]:
                case = bounded(op, (*row, 4), dtype, kernel_size=[*row[1:], 3])
                yield replace(case, id=f"{case.id}-fits")
    op = f"{PREFIX}max_pool2d"
    faults: list[dict[str, Any]] = [
        {"kernel_size": 0},
        {"kernel_size": [1, 1, 1]},
        {"kernel_size": 5},
        *({"stride": stride} for stride in (0, -1, [], [1])),
        {"padding": -1},
        {"padding": 2},
        {"padding": []},
        {"dilation": 0},
        {"dilation": []},
    ]
    yield from (given("attribute", op, (1, 3, 3), **{"kernel_size": 2, **fault}) for fault in faults)
    yield given(
        "nan", op, [[[math.nan, 1, math.nan, -math.inf]]], kernel_size=[1, 3], stride=1, return_indices=True
    )
    gap: dict[str, Any] = {"kernel_size": 2, "padding": 1, "dilation": 3, "return_indices": True}
    yield given("no-tap", f"{PREFIX}max_pool1d", (1, 2), "int8", **gap)
    yield given("negative-divisor", f"{PREFIX}avg_pool2d", [[[0]]], kernel_size=1, divisor_override=-2)
    yield given("unpadded-fit", f"{PREFIX}avg_pool3d", (1, 1, 1, 1), kernel_size=2, padding=1)
    yield given("zero-divisor", f"{PREFIX}avg_pool2d", (1, 1, 2), kernel_size=1, divisor_override=0)
    for counts in (0, -1, [2]):
        yield given("size", f"{PREFIX}adaptive_avg_pool2d", (1, 2, 2), output_size=counts)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 7, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 50, is_small=False)
