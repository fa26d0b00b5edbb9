"""Caffe's Convolution and Deconvolution."""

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


def spell(rng: np.random.Generator, op: str, layer: Layer, dtype: str) -> Question:
    bias = layer.bias(rng)
    attrs = non_default(rng, dilation=(shortened(rng, layer.dilations), 1), group=(layer.groups, 1))
    attrs |= {"num_output": layer.groups * layer.outputs, **({} if bias else {"bias_term": False})}
    for name, values in (("kernel_size", layer.taps), ("stride", layer.strides), ("pad", layer.before)):
        if layer.rank == 2 and rng.random() < 0.4:
            stem = name.partition("_")[0]
            attrs |= {f"{stem}_h": values[0], f"{stem}_w": values[1]}
        else:
            attrs[name] = shortened(rng, values)
    x = layer.x
    if rng.random() < 0.2:
        batch = pick(rng, ((), (layer.images, 1), (1, 2)))
        x = (*batch, *layer.x[1:])
        attrs["axis"] = pick(rng, (len(batch), -1 - layer.rank))
    if rng.random() < 0.1:
        attrs["force_nd_im2col"] = True
    return question_of(layer, op, dtype, attrs, x=x, bias=bias)


NAMES = ("caffe.Convolution", "caffe.Deconvolution")
OPERATORS = [Operator(name, name == NAMES[1], (2, 2, 2, 1, 3), ["float32"], spell) for name in NAMES]

ATTRS: list[dict[str, Any]] = [
    {},
    {"stride": 0},
    {"stride": [1, 1]},
    {"dilation": 0},
    {"dilation": -1},
    {"dilation": 4, "stride": 2},
    {"pad": -1},
    {"pad": 3},
    {"group": 3},
    {"num_output": 3},
    {"kernel_size": 3},
    {"kernel_h": 1, "kernel_w": 2},
    {"bias_term": True},
    {"axis": 3},
    {"engine": "CAFFE"},
]
FIELDS: list[dict[str, Any]] = [*ODD_SHAPES, {"bias": (1,)}, {"x": (2, 2), "weights": (2, 2)}]
CHOSEN = {
    **variations(line(NAMES[0]), ATTRS, FIELDS),
    **variations(line(NAMES[1]), ATTRS, FIELDS),
    **variations(
        line(NAMES[0], x=(1, 1, 2, 2), weights=(1, 1, 1, 1)), [{"pad_w": 1}, {"pad_w": 1, "pad": 1}], []
    ),
}


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 16, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
