"""Paddle's convolutions and their transposes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.conv.layers import (
    ODD_SHAPES,
    Layer,
    Operator,
    Question,
    line,
    live_cases,
    non_default,
    question_of,
    recorded_cases,
    shortened,
    variations,
)
from generators.quantized_operands import pick

FUNCTIONS = "paddle.nn.functional"


def spell(rng: np.random.Generator, op: str, layer: Layer, dtype: str) -> Question:
    attrs = non_default(
        rng,
        stride=(shortened(rng, layer.strides), 1),
        dilation=(shortened(rng, layer.dilations), 1),
        groups=(layer.groups, 1),
    )
    pairs = np.transpose([layer.before, layer.after]).ravel().tolist()
    attrs["padding"] = pick(rng, (shortened(rng, layer.before), pairs, pairs, "SAME", "same", "VALID"))
    if layer.transposed and rng.random() < 0.3:
        cropped = layer.uncropped - (np.add(layer.before, layer.after) if attrs["padding"] is pairs else 0)
        attrs["output_size"] = shortened(rng, np.maximum(cropped + layer.output_padding, 1).tolist())
    elif layer.transposed:
        attrs |= non_default(rng, output_padding=(shortened(rng, layer.output_padding), 0))
    if rng.random() < 0.3:
        attrs["data_format"] = ("NLC", "NHWC", "NDHWC")[layer.rank - 1]
    x = layer.channels_last if "data_format" in attrs else layer.x
    return question_of(layer, op, dtype, attrs, x=x, bias=layer.bias(rng))


OPERATORS = [
    Operator(f"{FUNCTIONS}.conv{rank}d{ending}", ending != "", [rank], ("float32", "float64"), spell)
    for ending in ("", "_transpose")
    for rank in (1, 2, 3)
]

ATTRS: list[dict[str, Any]] = [
    {"stride": 0},
    {"stride": [1, 1]},
    {"dilation": 0},
    {"padding": -1},
    {"padding": []},
    {"groups": 0},
    {"groups": 3},
    {"data_format": "NCHW"},
    {"padding": "SAME", "dilation": 3},
    {"padding": "SAME", "stride": 3},
]
FIELDS: list[dict[str, Any]] = [
    *ODD_SHAPES,
    {"x": (2, 4)},
    {"x": (1, 2, 0)},
    {"bias": (1,)},
    {"bias": ()},
    {"bias": (3,)},
    {"dtype": "float16"},
]
CHOSEN = {
    **variations(
        line(f"{FUNCTIONS}.conv1d"),
        [*ATTRS, {"dilation": 4, "stride": 2}, {"dilation": 9}],
        [*FIELDS, {"weights": (0, 2, 2)}],
    ),
    **variations(
        line(f"{FUNCTIONS}.conv1d_transpose"),
        [
            *ATTRS,
            {"padding": 3},
            {"output_padding": -1},
            {"output_padding": 1, "dilation": 2},
            {"output_size": 5, "output_padding": [0]},
            *({"stride": 2, "output_size": size} for size in (7, 9, 10)),
        ],
        FIELDS,
    ),
    **variations(line(f"{FUNCTIONS}.conv1d", x=(1, 1, 2), weights=(4, 1, 1)), [{"padding": 1}], []),
    "empty-NLC": line(f"{FUNCTIONS}.conv1d_transpose", x=(1, 1, 2)).given(padding=1, data_format="NLC"),
    **variations(line(f"{FUNCTIONS}.conv2d", x=(1, 1, 3, 3), weights=(1, 1, 1, 1)), [{"stride": [2]}], []),
}


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 8, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
