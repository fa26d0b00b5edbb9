"""PyTorch's convolutions and their transposes."""

from collections.abc import Iterator
from dataclasses import replace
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

FUNCTIONS = "torch.nn.functional"
FLOATS = ("float16", "bfloat16", "float32", "float64")


def spell(rng: np.random.Generator, op: str, layer: Layer, dtype: str) -> Question:
    if dtype not in FLOATS and not layer.transposed:  # A dilation may be the one fault.
        layer = replace(layer, lengths=np.maximum(layer.lengths, layer.spans).tolist())
    if (
        layer.transposed
        and dtype in FLOATS[:2]
        and 0 in layer.uncropped + layer.output_padding - 2 * np.array(layer.before)
    ):
        dtype = "float32"  # Whether an empty output of halves is refused depends on the CPU.
    attrs = non_default(
        rng,
        stride=(shortened(rng, layer.strides), 1),
        padding=(shortened(rng, layer.before), 0),
        dilation=(shortened(rng, layer.dilations), 1),
        groups=(layer.groups, 1),
    )
    if layer.transposed:
        attrs |= non_default(rng, output_padding=(shortened(rng, layer.output_padding), 0))
    elif rng.random() < 0.3:
        attrs["padding"] = pick(rng, ("same", "same", "valid"))
        if attrs["padding"] == "same" and rng.random() < 0.9:
            attrs.pop("stride", None)
    x = layer.x[1:] if layer.images == 1 and rng.random() < 0.2 else layer.x
    is_settled = layer.transposed or dtype == "float64"
    return question_of(
        layer,
        op,
        dtype,
        attrs,
        x=x,
        bias=layer.bias(rng),
        takes_infinite_weights=is_settled,
        starts_either_way=True,
    )


OPERATORS = [
    *(
        Operator(
            f"{FUNCTIONS}.conv{rank}d",
            False,
            [rank],
            (*FLOATS, "int8", "uint8", "int16", "int32", "int64"),
            spell,
        )
        for rank in (1, 2, 3)
    ),
    *(
        Operator(f"{FUNCTIONS}.conv_transpose{rank}d", True, [rank], (*FLOATS, "int64"), spell)
        for rank in (1, 2, 3)
    ),
]

ATTRS: list[dict[str, Any]] = [
    {"stride": 0},
    {"stride": [1, 1]},
    {"stride": []},
    {"dilation": 0},
    {"padding": -1},
    {"padding": 3},
    {"groups": 0},
    {"groups": 2},
]
FIELDS: list[dict[str, Any]] = [
    *ODD_SHAPES,
    {"x": (4,)},
    {"x": (1, 2, 0)},
    {"bias": (1,)},
    {"weights": (2, 2, 0)},
    {"weights": (2, 2, 2, 2)},
    {"dtype": "int32", "attrs": {"dilation": 2}},
]
CHOSEN = {
    **variations(
        line(f"{FUNCTIONS}.conv1d"),
        [*ATTRS, {"padding": "SAME"}, {"padding": "same", "stride": 2}, {"padding": "same", "dilation": 3}],
        [*FIELDS, {"weights": (0, 2, 2)}, {"bias": (2,), "other_types": {"bias": "float64"}}],
    ),
    **variations(
        line(f"{FUNCTIONS}.conv_transpose1d"),
        [
            *ATTRS,
            {"output_padding": -1},
            {"output_padding": 1},
            {"output_padding": 1, "dilation": 2},
            {"padding": "same"},
        ],
        [*FIELDS, {"weights": (2, 0, 2)}],
    ),
    **variations(
        line(f"{FUNCTIONS}.conv_transpose1d", weights=(2, 2, 3)).given(padding=3),
        [],
        [{"x": (images, 2, 4)} for images in (1, 2)],
    ),
    **variations(line(f"{FUNCTIONS}.conv2d", x=(1, 1, 3, 3), weights=(1, 1, 1, 1)), [{"stride": [2]}], []),
}


# On one thread, a kernel that ends in 1x1 does not go to oneDNN, and the call can then be refused.
RERUNS = [{"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}]


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 8, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
