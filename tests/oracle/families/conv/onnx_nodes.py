"""Conv and ConvTranspose, for the standard and for its runtime."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from families.conv.layers import (
    ODD_SHAPES,
    Layer,
    Operator,
    Question,
    line,
    non_default,
    question_of,
    variations,
)
from generators.quantized_operands import pick

PADDINGS = ("pads", "pads", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")


def spell(rng: np.random.Generator, op: str, layer: Layer, dtype: str) -> Question:
    is_runtime = op.startswith("onnxruntime")
    attrs = non_default(
        rng, group=(layer.groups, 1), strides=(layer.strides, 1), dilations=(layer.dilations, 1)
    )
    padding = pick(rng, PADDINGS)
    if padding == "pads":
        attrs["pads"] = layer.before + layer.after
        if is_runtime and sum(attrs["pads"]) > 0 and rng.random() < 0.1:
            attrs["pads"][rng.integers(2 * layer.rank)] = -1
    else:
        attrs["auto_pad"] = padding
    if rng.random() < 0.2:
        attrs["kernel_shape"] = layer.taps
    if dtype != "bfloat16" and rng.random() < 0.4:
        attrs["opset"] = pick(rng, (7, 10, 11, 21))
    if layer.transposed:
        # In two dimensions the runtime misreads its input if the output is a whole stride too long.
        longest = np.array(layer.strides) - 1 if is_runtime and layer.rank == 2 else np.full(layer.rank, 4)
        attrs |= non_default(rng, output_padding=(np.minimum(layer.output_padding, longest).tolist(), 0))
        if rng.random() < 0.4:
            attrs["output_shape"] = np.maximum(layer.uncropped + rng.integers(-3, longest + 1), 1).tolist()
    return question_of(
        layer, op, dtype, attrs, bias=layer.bias(rng), precision="float32" if is_runtime else None
    )


def operators(framework: str, dtypes: Sequence[str]) -> list[Operator]:
    ranks = (1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4)
    return [
        Operator(f"{framework}.{name}", name != "Conv", ranks, dtypes, spell)
        for name in ("Conv", "ConvTranspose")
    ]


def chosen(
    framework: str, attrs: Sequence[dict[str, Any]], fields: Sequence[dict[str, Any]]
) -> dict[str, Question]:
    """`attrs` and `fields` are asked of both operators, beside what both frameworks are."""
    attrs = [
        *attrs,
        {"opset": 1},
        {"kernel_shape": [3]},
        {"pads": [1]},
        {"pads": [-1, 0]},
        {"dilations": [0]},
    ]
    attrs += [{"auto_pad": "VALID", "pads": [0, 0]}, {"auto_pad": "SAME"}, {"group": 2}]
    attrs += [{"auto_pad": "SAME_UPPER", "dilations": [2]}]
    fields = [*fields, *ODD_SHAPES, {"bias": (3,)}, {"bias": (2, 1)}, {"x": (2, 2), "weights": (2, 2)}]
    fields += [{"dtype": "bfloat16", "attrs": {"opset": 21}}, {"dtype": "float16", "attrs": {"opset": 5}}]
    fields += [{"bias": (2,), "other_types": {"bias": "float16"}}]
    sparse = [{"auto_pad": mode, "strides": [4]} for mode in ("SAME_UPPER", "SAME_LOWER")]
    requests = [
        {"output_shape": [length], "auto_pad": mode, "opset": opset}
        for length in (4, 6, 7)
        for mode, opset in (("NOTSET", 10), ("NOTSET", 11), ("SAME_UPPER", 10), ("SAME_UPPER", 11))
    ]
    requests += [
        {"output_shape": [1, 1, 4]},
        {"output_shape": [0]},
        {"pads": [3, 3]},
        {"output_padding": [-1]},
    ]
    requests += [{"output_padding": [1], "opset": opset} for opset in (10, 11)]
    forward, transposed = line(f"{framework}.Conv"), line(f"{framework}.ConvTranspose")
    return {
        **variations(forward, [*attrs, {"group": 0}, {"strides": [1, 1]}], [*fields, {"weights": (0, 2, 2)}]),
        **variations(forward, [], [{"x": (1, 0, 4), "weights": (2, 0, 2), "bias": (2,)}]),
        **variations(line(forward.op, x=(1, 1, 8), weights=(1, 1, 1)), sparse, []),
        **variations(transposed, attrs, [*fields, {"x": (1, 0, 4), "weights": (0, 2, 2), "bias": (2,)}]),
        **variations(line(transposed.op, x=(1, 1, 4), weights=(1, 1, 2)), [*sparse, *requests], []),
    }
