"""Caffe's Pooling layer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.windows import Draw, given, numbered, random_cases

OP = "caffe.Pooling"
TYPES = {OP: ("float32",)}


def fields(draw: Draw, name: str, sizes: list[int]) -> dict[str, int]:
    stem = name.partition("_")[0]
    if sizes[0] == sizes[1] and draw.chance(0.8):
        return {name: sizes[0]}
    return {f"{stem}_h": sizes[0], f"{stem}_w": sizes[1]}


def random_case(draw: Draw) -> Case:
    windows = draw.windows(2, most_padding=lambda taps: taps - 1)
    averages = draw.style == "real" or draw.chance(0.5)
    attrs: dict[str, Any] = {"pool": "AVE"} if averages else draw.some_of(pool="MAX")
    is_global = draw.chance(0.1) or (draw.is_small and draw.style == "real")
    if is_global:
        attrs["global_pooling"] = True
    else:
        attrs |= fields(draw, "kernel_size", windows.taps) | fields(draw, "stride", windows.strides)
        attrs |= fields(draw, "pad", windows.before) if draw.chance(0.7) else {}
    named = replace(draw, op="average" if averages else "maximum")
    case = named.case(windows.shape(), attrs, windows.lengths if is_global else windows.taps)
    return replace(case, call=replace(case.call, op=OP))


def fixed_cases(_rng: np.random.Generator) -> Iterator[Case]:
    faults: list[dict[str, Any]] = [
        {},
        {"kernel_h": 2},
        {"kernel_size": 2, "kernel_h": 2, "kernel_w": 2},
        *({"kernel_size": taps} for taps in (0, 4, 5)),
        *({"kernel_size": 2, "stride": stride} for stride in (0, -1)),
        *({"kernel_size": 2, "pad": pad} for pad in (2, -1)),
        {"kernel_size": 2, "pad_h": 1},
        {"kernel_size": 2, "pool": "STOCHASTIC"},
        *({"global_pooling": True, name: 2} for name in ("kernel_size", "stride", "pad")),
        *({"kernel_size": 1, "stride": stride, "pool": kind} for stride in (3, 4) for kind in ("MAX", "AVE")),
        {"kernel_size": 2, "stride": 2, "pad": 1, "pool": "AVE"},
    ]
    yield from (given("attribute", OP, (1, 1, 3, 3), **fault) for fault in faults)
    for shape in ((1, 3, 3), (0, 1, 3, 3), (1, 0, 3, 3)):
        yield given("shape", OP, shape, kernel_size=1)
    yield given("type", OP, (1, 1, 3, 3), "float64", kernel_size=1)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered([*fixed_cases(rng), *random_cases(rng, random_case, TYPES, 40, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(rng, random_case, TYPES, 60, is_small=False)
