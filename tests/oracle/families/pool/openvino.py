"""OpenVINO's MaxPool and AvgPool, on the core and on the CPU plugin."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.pool.windows import ALL_FLOATS, Draw, bounded, given, numbered, random_cases

RELEASES = ("2026.4.0", "2026.5.1")

MAXIMUM, AVERAGE = "openvino.MaxPool", "openvino.AvgPool"
CORE_TYPES = {MAXIMUM: (*ALL_FLOATS[:3], "int8", "uint8", "int32", "uint32", "int64", "uint64")}
CPU_TYPES = {
    MAXIMUM: ("float16", "float32", "float64", "int8", "uint8", "int32"),
    AVERAGE: (*ALL_FLOATS, "int8", "uint8"),
}


def on_cpu(case: Case) -> Case:
    return replace(case, id=f"{case.id}-cpu", call=replace(case.call, backend="cpu"))


def random_case(draw: Draw) -> Case:
    rank = draw.pick(1, 2, 2, 3)
    windows = draw.windows(
        rank, dilates=True, most_padding=lambda taps: taps + 1 if draw.chance(0.1) else taps - 1
    )
    attrs: dict[str, Any] = {
        "kernel": windows.taps,
        "strides": windows.strides,
        "dilations": windows.dilations,
    }
    attrs |= {"pads_begin": windows.before, "pads_end": windows.after}
    attrs |= draw.some_of(rounding_type=draw.pick("floor", "ceil", "ceil", "ceil_torch", "ceil_torch"))
    if draw.chance(0.3):
        attrs["auto_pad"] = draw.pick("explicit", "valid", "same_upper", "same_lower")
    if draw.averages:
        # Wide padding is a fault only if it is excluded, and a case may have no other.
        spans = (np.array(windows.taps) - 1) * windows.dilations + 1
        is_wide = (np.maximum(windows.before, windows.after) >= spans).any()
        fits = (np.sum([windows.lengths, windows.before, windows.after], axis=0) >= spans).all()
        attrs["exclude-pad"] = draw.chance(0.5) and bool(fits or not is_wide)
    else:
        axis = draw.sizes(1, -rank - 2, rank + 1)[0]
        attrs |= draw.some_of(
            num_outputs=draw.pick(1, 2), axis=axis, index_element_type=draw.pick("int32", "int64")
        )
    if draw.averages and (draw.dtype, draw.style) == ("float64", "odd"):
        # The plugin reads an infinity as the largest float32, and the order decides whether a sum overflows.
        draw = replace(draw, style="whole")
    return draw.case(windows.shape(), attrs, windows.taps, "float32")


def random_cpu_case(draw: Draw) -> Case:
    case = random_case(draw)
    if draw.dtype == "int32":  # opsem has the plugin's int32 only with indices.
        case = replace(case, call=replace(case.call, attrs={**case.call.attrs, "num_outputs": 2}))
    return on_cpu(case)


def fixed_cases() -> Iterator[Case]:
    plain: dict[str, Any] = {
        "kernel": [2],
        "strides": [2],
        "dilations": [1],
        "pads_begin": [0],
        "pads_end": [0],
    }
    faults: list[dict[str, Any]] = [
        *({name: [0]} for name in ("kernel", "strides", "dilations")),
        {"kernel": [4]},
        {"strides": [1, 1]},
        {"pads_begin": [1, 1]},
        {"pads_begin": [3]},
        *({"pads_begin": [1], "pads_end": [1], "rounding_type": each} for each in ("ceil", "ceil_torch")),
    ]
    yield from (given("attribute", MAXIMUM, (1, 1, 3), **plain | fault) for fault in [*faults, {"axis": 3}])
    yield from (given("shape", MAXIMUM, shape, **plain) for shape in ((0, 1, 2), (1, 0, 2), (1, 1, 0)))
    yield given("type", MAXIMUM, (1, 1, 2), "float64", **plain)
    yield given("nan", MAXIMUM, [[[math.nan, 1], [math.nan, -math.inf]]], **plain)
    yield on_cpu(given("infinity", AVERAGE, [[[math.inf, 0, math.inf, math.inf]]], "float64", **plain))
    yield given("minus-infinity", MAXIMUM, [[[-math.inf, math.nan]]], "float16", **plain)
    yield given("no-kernel", AVERAGE, (1, 1, 2), **plain)
    for excludes in (False, True):
        for fault in [{"rounding_type": "ceil"}, *faults[-3:]]:
            attrs: dict[str, Any] = plain | fault | {"exclude-pad": excludes}
            yield on_cpu(given("divisor", AVERAGE, (1, 1, 3), **attrs))


def cases(rng: np.random.Generator, extra: int, *, is_small: bool) -> Iterator[Case]:
    yield from random_cases(rng, random_case, CORE_TYPES, extra, is_small=is_small)
    yield from random_cases(rng, random_cpu_case, CPU_TYPES, extra, is_small=is_small)


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    window: dict[str, Any] = {"kernel": [3], "strides": [1], "dilations": [1], "exclude-pad": True}
    bounds = [on_cpu(bounded(AVERAGE, (1, 1, 4), dtype, "float32", **window)) for dtype in ALL_FLOATS]
    if environment.release != RELEASES[-1]:
        return numbered([*bounds, *cases(rng, 1, is_small=True)])
    return numbered([*bounds, *fixed_cases(), *cases(rng, 16, is_small=True)])


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return cases(rng, 60, is_small=False)
