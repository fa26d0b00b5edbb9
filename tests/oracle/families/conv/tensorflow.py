"""TensorFlow's convolutions, without oneDNN and with it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.conv.layers import (
    Layer,
    Operator,
    Question,
    live_cases,
    non_default,
    question_of,
    recorded_cases,
    variations,
)
from generators.quantized_operands import pick
from runners.protocol import Tensor

FLOATS = ("float16", "bfloat16", "float32", "float64")


def to_sizes(question: Question, sizes: Any, dtype: str = "int32") -> Question:
    return replace(question, arrange=lambda tensors: [Tensor.of(sizes, dtype), tensors[1], tensors[0]])


def within_reach(rng: np.random.Generator, op: str, layer: Layer, backend: str | None) -> Layer:
    """Mostly what the kernel takes. oneDNN reads stray memory if no window fits."""
    if "Depthwise" in op:
        layer = replace(layer, inputs=1)
    if "Conv3D" in op or (layer.transposed and not backend):
        layer = replace(layer, groups=1)
    if not backend and not op.endswith("Conv2D") and rng.random() < 0.95:
        strides = layer.strides[:1] * 2 if "Depthwise" in op else layer.strides
        layer = replace(layer, strides=strides, dilations=[1] * layer.rank)
    # A window that does not fit would be a second fault.
    refuses_dilation = not op.endswith("Conv2D") and max(layer.dilations) > 1
    if (backend or refuses_dilation) and not layer.transposed:
        layer = replace(layer, lengths=np.maximum(layer.lengths, layer.spans).tolist())
    return layer


def spell(
    rng: np.random.Generator, op: str, layer: Layer, dtype: str, backend: str | None = None
) -> Question:
    padding = pick(rng, ("SAME", "VALID", "EXPLICIT")[: 5 - layer.rank])
    # With explicit padding, the gradient goes to TensorFlow's own kernel.
    layer = within_reach(rng, op, layer, None if layer.transposed and padding == "EXPLICIT" else backend)
    channels_lead = backend is not None and rng.random() < 0.5

    def of_all_axes(spatial: Any, batch: Any = 1, channels: Any = 1) -> list[Any]:
        return [batch, channels, *spatial] if channels_lead else [batch, *spatial, channels]

    attrs = {"strides": of_all_axes(layer.strides), "padding": padding}
    attrs |= non_default(rng, dilations=(of_all_axes(layer.dilations), 1))
    pairs = np.transpose([layer.before, layer.after]) * (padding == "EXPLICIT")
    if padding == "EXPLICIT":
        attrs["explicit_paddings"] = np.ravel(of_all_axes(pairs, (0, 0), (0, 0))).tolist()
    if channels_lead:
        attrs["data_format"] = "NCHW" if layer.rank == 2 else "NCDHW"
    channels = (layer.groups, layer.outputs) if "Depthwise" in op else layer.weights[1::-1]
    x = layer.x if channels_lead else layer.channels_last
    question = question_of(
        layer,
        op,
        dtype,
        attrs,
        x=x,
        weights=(*layer.taps, *channels),
        backend=backend,
        takes_infinite_weights=not backend,
    )
    if not layer.transposed:
        return question
    spare = np.array(layer.output_padding)
    lengths = (
        np.array(layer.lengths) * layer.strides - spare
        if padding == "SAME"
        else layer.uncropped - pairs.sum(axis=1) + spare
    )
    sizes = np.maximum(lengths, 1).tolist()
    if layer.groups > 1 or rng.random() < 0.8:
        sizes = of_all_axes(sizes, layer.images, layer.groups * layer.outputs)
    return to_sizes(question, sizes)


PLAIN_OPERATORS = [
    Operator("tensorflow.Conv2D", False, [2], (*FLOATS, "int32"), spell),
    Operator("tensorflow.Conv3D", False, [3], FLOATS, spell),
    Operator("tensorflow.DepthwiseConv2dNative", False, [2], FLOATS, spell),
    Operator("tensorflow.Conv2DBackpropInput", True, [2], (*FLOATS, "int32"), spell),
]
OPERATORS = [
    *PLAIN_OPERATORS,
    *(replace(each, dtypes=["float32"], spell=partial(spell, backend="onednn")) for each in PLAIN_OPERATORS),
]

ROW = Question(
    "tensorflow.Conv2D", (1, 1, 4, 2), (1, 2, 2, 2), attrs={"strides": [1] * 4, "padding": "VALID"}
)
VOLUME = Question(
    "tensorflow.Conv3D", (1, 1, 1, 4, 2), (1, 1, 2, 2, 2), attrs={"strides": [1] * 5, "padding": "VALID"}
)
BACKPROP = replace(ROW, op="tensorflow.Conv2DBackpropInput")
ATTRS: list[dict[str, Any]] = [
    {"dilations": [1, 1, 2, 1]},
    {"strides": [1, 2, 1, 1]},
]
FIELDS: list[dict[str, Any]] = [
    {"x": (0, 1, 4, 2)},
    {"x": (1, 1, 1, 2)},
    {"x": (1, 1, 4, 3)},
    {"weights": (1, 6, 2, 2)},
    {"weights": (1, 2, 2, 0)},
    {"x": (1, 4, 2)},
    {"dtype": "int64"},
]
CHOSEN = {
    **variations(
        ROW,
        [
            *ATTRS,
            *({"strides": strides} for strides in ([1, 1, 0, 1], [2, 1, 1, 1], [1, 1, 1])),
            *({"dilations": dilations} for dilations in ([1, 1, 0, 1], [1, 1, 1, 2])),
            *(
                {"padding": "EXPLICIT", "explicit_paddings": pads}
                for pads in ([], [1] * 8, [0, 0, -1, *[0] * 5])
            ),
            {"explicit_paddings": [0] * 8},
            {"use_cudnn_on_gpu": False},
        ],
        [
            *FIELDS,
            {"weights": (1, 2, 1, 3)},
            {"weights": (1, 0, 2, 2)},
            {"weights": (1, 2, 0, 2)},
            {"other_types": {"weights": "float64"}},
        ],
    ),
    **variations(replace(ROW, op="tensorflow.DepthwiseConv2dNative"), ATTRS, FIELDS),
    **variations(
        VOLUME,
        [{"dilations": [1, 1, 1, 2, 1]}],
        [{"weights": (1, 1, 2, 1, 2)}, {"weights": (1, 1, 2, 2, 0)}, {"dtype": "int32"}],
    ),
    **variations(replace(ROW, x=(1, 2, 1, 2)), [{"data_format": "NCHW"}], []),
    **variations(replace(VOLUME, x=(1, 1, 1, 5, 2)), [{"strides": [1, 1, 1, 6, 1], "padding": "SAME"}], []),
    **variations(replace(VOLUME, x=(1, 2, 1, 2, 2)), [{"data_format": "NCDHW"}], []),
    **variations(to_sizes(BACKPROP, [1, 1, 5, 2]), [{"dilations": [1, 2, 1, 1]}], []),
    **{
        f"to-{sizes}".replace(" ", ""): to_sizes(BACKPROP, sizes)
        for sizes in ([1, 5], [1, 4], [2, 1, 5, 2], [1, 1, 5, 4], [1, 1, 5], [1, -5])
    },
    "i64-sizes": to_sizes(BACKPROP, [1, 5], "int64"),
}


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return recorded_cases(rng, OPERATORS, 5, CHOSEN)


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return live_cases(rng, OPERATORS)
