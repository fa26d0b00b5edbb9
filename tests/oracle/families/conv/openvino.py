"""OpenVINO's convolutions and their transposes, on the CPU plugin. The core refuses them all."""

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
    variations,
)
from generators.quantized_operands import pick
from runners.protocol import Tensor

RELEASES = ("2026.4.0", "2026.5.1")


def to_shape(question: Question, lengths: Any, dtype: str = "int32") -> Question:
    return replace(question, arrange=lambda tensors: [*tensors, Tensor.of(lengths, dtype)])


def spell(rng: np.random.Generator, op: str, layer: Layer, dtype: str) -> Question:
    if "Group" not in op:
        layer = replace(layer, groups=1)
    elif layer.transposed and layer.groups == 1 and rng.random() < 0.8:  # The plugin refuses most of these.
        layer = replace(layer, groups=2)
    weights = layer.weights
    if "Group" in op:
        weights = (layer.groups, weights[0] // layer.groups, *weights[1:])
    attrs: dict[str, Any] = {
        "strides": layer.strides,
        "dilations": layer.dilations,
        "pads_begin": layer.before,
        "pads_end": layer.after,
    }
    if rng.random() < 0.6:
        attrs["auto_pad"] = pick(rng, ("explicit", "valid", "same_upper", "same_lower", "SAME_UPPER"))
    if layer.transposed:
        attrs |= non_default(rng, output_padding=(layer.output_padding, 0))
    question = question_of(
        layer,
        op,
        dtype,
        attrs,
        weights=weights,
        backend="cpu",
        precision="float32",
        takes_infinite_weights=False,
    )
    if not layer.transposed or rng.random() < 0.5:
        return question
    lengths = np.maximum(layer.uncropped + rng.integers(-3, 3, layer.rank), 1)
    return to_shape(question, lengths, pick(rng, ("int32", "int64")))


OPERATORS = [
    Operator(
        f"openvino.{group}Convolution{ending}",
        ending != "",
        (1, 1, 2, 2, 3),
        ("float16", "bfloat16", "float32", "float64"),
        spell,
    )
    for group in ("", "Group")
    for ending in ("", "BackpropData")
]

ATTRS: list[dict[str, Any]] = [
    {"strides": [0]},
    {"dilations": [0]},
    {"strides": [1, 1]},
    {"auto_pad": "valid", "pads_begin": [1, 1]},
    {"auto_pad": "notset"},
    {"auto_pad": "same_lower", "strides": [4]},
    {"pads_begin": [5]},
    {"pads_begin": [6]},
]
FIELDS: list[dict[str, Any]] = [
    *ODD_SHAPES,
    {"backend": None},
    {"weights": (2, 2, 2, 2)},
    {"x": (2, 2), "weights": (2, 2)},
]
BACKPROP = line("openvino.ConvolutionBackpropData", backend="cpu")
CHOSEN = {
    **variations(line("openvino.Convolution", backend="cpu"), ATTRS, FIELDS),
    **variations(BACKPROP, [*ATTRS, {"output_padding": [1, 1]}], FIELDS),
    **variations(line("openvino.GroupConvolution", backend="cpu"), [{}], [{"weights": (3, 1, 1, 2)}]),
    "one-group": replace(BACKPROP, op="openvino.GroupConvolutionBackpropData", weights=(1, 2, 1, 2)),
    **{
        f"{mode}-to-{length}": to_shape(BACKPROP.given(auto_pad=mode, pads_begin=[1]), [length])
        for mode in ("explicit", "valid", "same_upper", "same_lower")
        for length in (4, 7)
    },
    "two-lengths": to_shape(BACKPROP, [5, 5]),
    "negative-length": to_shape(BACKPROP, [-1]),
    "0-d-length": to_shape(BACKPROP, 5),
    "float-length": to_shape(BACKPROP, [5], "float32"),
}


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, *((8, CHOSEN) if environment.release == RELEASES[-1] else (1, {})))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
