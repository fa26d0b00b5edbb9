"""Convolutions, matrix products and pools, in every configuration."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generators.fused import Draw, Layer, Shape
from generators.lowering import CONFIGURATIONS, Entry, Model
from runners.protocol import Call, Tensor

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Maker:
    draw: Draw
    backend: str
    mode: str
    asymmetric: bool

    def values(self, shape: Shape, *, is_exact: bool, bits: int = 7) -> Floats:
        """Sums of products of exact values are exact in float32, in any order."""
        spread = 2.0 ** self.draw.size(-3, 3)
        if is_exact or self.draw.is_small:
            steps = self.draw.rng.integers(-(2**bits), 2**bits, shape)
            return np.asarray(steps * spread / 2**bits, np.float64)
        return self.draw.rng.normal(0, spread / 2, shape)

    def entry(self, low: float, high: float) -> Entry:
        """The threshold may cut the largest values off, as a calibration's does."""
        reach = max(-low, high, 0.01)
        low = min(low, -reach / 8 if low < 0 else high / 2)
        return reach * self.draw.pick(1, self.draw.rng.uniform(0.6, 1.5)), low, max(high, reach / 8)

    def model(
        self, op: str, arrays: Sequence[Floats], attrs: dict[str, Any], reach: float, weights: Sequence[int]
    ) -> Model:
        """`reach` is about the size of the largest result."""
        ranges: dict[str, tuple[float, float]] = {
            f"x{at}": (each.min(), each.max()) for at, each in enumerate(arrays) if at not in weights
        }
        ranges["y"] = (0 if attrs.get("do_relu") else -reach * self.draw.rng.uniform(0.5, 1), reach)
        calibration = {name: self.entry(float(low), float(high)) for name, (low, high) in ranges.items()}
        if attrs.get("keep_dims") is False:  # The canonical form has a Reshape after the product.
            calibration["y_r_keepdims"] = calibration["y"]
        call = Call(
            f"tpu_mlir.top.{op}", [Tensor.of(each, "float32") for each in arrays], attrs, self.backend
        )
        return Model(op, call, self.mode, self.asymmetric, weights, calibration, canonicalizes=True)

    def product(self, op: str, layer: Layer, variant: str = "") -> Model:
        draw = self.draw
        weights = {"activations": [2], "left": [0, 2]}.get(variant, [1, 2])
        if variant == "bias" and self.mode != "INT8":  # In INT8 the tool aborts on a bias that is computed.
            weights = [1]
        is_bf16_only = self.backend == "cv18xx" and len(layer.weights) == 5
        may_fall_back = (
            variant in ("activations", "left") or is_bf16_only or (op == "MatMul" and len(layer.weights) > 2)
        )
        is_exact = self.mode != "INT8" or may_fall_back
        # Where there is room, the weights and the bias have more bits than a 16-bit float keeps.
        x = self.values(layer.x, is_exact=is_exact, bits=3 if is_exact else 7)
        w = self.values(layer.weights, is_exact=is_exact, bits=min(20 - layer.terms.bit_length(), 13))
        x = np.abs(x) if draw.chance(0.25) else x
        w = {"positive": np.abs(w), "whole": np.round(w / np.abs(w).max() * 100) / 16}.get(variant, w)
        if variant == "terse" and draw.is_small:  # Keeps the recording short.
            x, w = (np.round(each / np.abs(each).max() * 3) for each in (x, w))
        if variant == "zeros":
            w[0] = 0
        reach = math.sqrt(layer.terms) * np.abs(x).max() * np.abs(w).max() / 2 + 0.01
        arrays = [x, w]
        if variant != "positive" and draw.chance(0.7):
            unit = 2.0 ** math.floor(math.log2(reach)) / 2**11
            arrays.append(draw.rng.integers(-(2**10), 2**10, layer.outputs) * unit)
            arrays[2][0] *= 2.0**26 if variant == "huge-bias" and not is_exact else 1
        reach /= 2**9 if variant == "narrow" else 1
        if variant == "null":
            arrays[1] = w * draw.pick(0, 2.0**-30) if not is_exact else w
        if variant == "faint":
            arrays[0] = x / 2**14
        made = self.model(
            op, arrays, layer.attrs | draw.relu(0.5, 6.0), reach, [at for at in weights if at < len(arrays)]
        )
        if variant == "faint":
            return replace(made, calibration={**made.calibration, "x0": (0.0005, -0.0005, 0.0005)})
        return made

    def pool(self, op: str, layer: Layer) -> Model:
        x = self.values(
            layer.x,
            is_exact=op == "AvgPool" and (self.mode != "INT8" or self.asymmetric or len(layer.x) == 5),
        )
        x = np.abs(x) if self.draw.chance(0.25) else x + np.abs(x).max() / 4 * self.draw.size(0, 1)
        # CV18xx's lowering aborts on a ReLU after a 3-d average that falls back.
        aborts = (op, self.backend, self.mode, len(layer.x)) == ("AvgPool", "cv18xx", "INT8", 5)
        relu = {} if aborts else self.draw.relu(0.5, 6.0)
        made = self.model(op, [x], layer.attrs | relu, np.abs(x).max() * 0.8, [])
        # CV18xx's layer groups can fail to split a band.
        return replace(made, buffers=self.backend != "cv18xx" or math.prod(layer.x[2:]) < 8000)


def plain_conv(x: Shape, kernel: Shape, outputs: int, **attrs: Any) -> Layer:
    inputs = x[1] // attrs.get("group", 1)
    rank = len(kernel)
    attrs = {"kernel_shape": list(kernel), "strides": [1] * rank, "pads": [0] * 2 * rank} | attrs
    return Layer(x, attrs, (outputs, inputs, *kernel), outputs, inputs * math.prod(kernel))


def patches(draw: Draw) -> Layer:
    size = 16 if draw.is_small else draw.pick(14, 16, 16)
    x = (draw.length(1, 2), draw.length(1, 4), draw.length(1, 3) * size, draw.length(1, 3) * size)
    pads = [0 if draw.is_small else draw.pick(0, 0, 0, 1), 0, 0, 0]
    return plain_conv(x, (size, size), draw.length(1, 8) + 1, strides=[size] * 2, pads=pads)


def long_steps(draw: Draw) -> Layer:
    """Neither chip takes a stride or a dilation above 15 as it is.

    CV18xx's lowering hangs on the dilations [1,16], and BM1684X's layer groups crash on [16,1].
    """
    name = "dilations" if draw.is_small else draw.pick("strides", "dilations")
    steps = draw.pick([2, 16], [16, 18], [17, 1] if name == "strides" else [17, 30])
    steps = [2, 16] if draw.is_small else steps
    x = (1, draw.length(1, 5), steps[0] + draw.length(1, 3), steps[1] + draw.length(1, 3))
    return plain_conv(x, (2, 2), 2, **{name: steps})


def few_channels(draw: Draw) -> Layer:
    """About as many as BM1684X can still join with the taps."""
    if draw.is_small:
        return plain_conv((1, 11, 3, 1), (3, 1), 1)
    kernel = (draw.size(1, 4), draw.size(1, 4))
    channels = draw.pick(32, 64) // draw.pick(*kernel, math.prod(kernel)) + draw.size(0, 1)
    return plain_conv((1, channels, draw.size(4, 14), draw.size(4, 14)), kernel, 2)


def many_groups(draw: Draw) -> Layer:
    """BM1684X makes one group of those that have few channels in all."""
    lengths, attrs = draw.windows(2, is_pool=False)
    groups = draw.size(65, 140)
    if draw.is_small:
        return plain_conv((1, 65, 1, 2), (1, 1), 65, group=65, strides=[1, 2])
    if draw.chance(0.6):
        x = (draw.size(1, 2), groups, *lengths)
        return plain_conv(x, attrs["kernel_shape"], groups, group=groups, **attrs)
    return plain_conv((1, 2 * groups, *lengths), attrs["kernel_shape"], 2 * draw.size(1, 8), group=2, **attrs)


def one_depth(draw: Draw) -> Layer:
    """A 3-d convolution that the tool makes 2-d."""
    flat = draw.conv(2)
    depth = draw.length(1, 2) + 1
    pads = flat.attrs["pads"]
    kernel = (depth, *flat.weights[2:])
    attrs = flat.attrs | {
        "kernel_shape": list(kernel),
        "pads": [0, *pads[:2], 0, *pads[2:]],
        **{name: [1, *flat.attrs[name]] for name in ("strides", "dilations")},
    }
    return plain_conv((*flat.x[:2], depth, *flat.x[2:]), kernel, flat.outputs, **attrs)


def cut(draw: Draw) -> Layer:
    """Too large for the local memory."""
    return plain_conv((1, 2, draw.size(220, 260), draw.size(220, 260)), (3, 3), 2)


def with_attrs(layer: Layer, **attrs: Any) -> Layer:
    return replace(layer, attrs=layer.attrs | attrs)


def longest_strides(layer: Layer) -> list[int]:
    """With which ceil_mode adds no window that lies wholly in the padding."""
    attrs = layer.attrs
    return [
        int(each)
        for each in np.minimum(attrs["strides"], np.subtract(attrs["kernel_shape"], attrs["pads"][2:]))
    ]


def ceiling_average(draw: Draw) -> Layer:
    layer = with_attrs(draw.pool(2), ceil_mode=True)
    return (
        layer
        if layer.attrs["strides"] == longest_strides(layer)
        else with_attrs(layer, count_include_pad=True)
    )


def ceiling_maximum(draw: Draw) -> Layer:
    """For a window in the padding, the interpreter leaves the lowest float32 in an int8 tensor."""
    layer = draw.pool(2)
    return with_attrs(layer, ceil_mode=True, strides=longest_strides(layer))


def whole_plane(draw: Draw) -> Layer:
    return Layer(draw.pool(2).x, {"kernel_shape": [], "strides": [], "pads": []})


def bands(draw: Draw) -> Layer:
    """At most 8, which opsem's Concat joins in one node."""
    return replace(whole_plane(draw), x=(draw.size(1, 2), 2, draw.size(130, 240), draw.size(130, 260)))


def matrices(draw: Draw) -> Layer:
    rows, terms, columns = draw.length(2, 9), draw.length(3, 40), draw.length(3, 20)
    return Layer((rows, terms), {}, (terms, columns), columns, terms)


def batch(draw: Draw) -> Layer:
    one = matrices(draw)
    return replace(one, x=(2, *one.x), weights=(2, *one.weights))


def long_product(draw: Draw) -> Layer:
    rows, terms, columns = draw.size(1, 150), draw.size(1, 300), draw.size(1, 300)
    return Layer((*draw.pick((), (1,), (2,)), rows, terms), {}, (terms, columns), columns, terms)


Kind = Callable[[Maker], Model]
Shapes = Callable[[Draw], Layer]


def conv(layer: Shapes = lambda draw: draw.conv(2), variant: str = "") -> Kind:
    return lambda make: make.product("Conv", layer(make.draw), variant)


def matmul(layer: Shapes = Draw.matmul, variant: str = "", *, buffers: bool = True) -> Kind:
    def model(make: Maker) -> Model:
        drawn = layer(make.draw)
        # The tool takes the second axis for the rows if it is as long as they are.
        is_mistaken = len(drawn.x) == 4 and drawn.x[1] == drawn.x[2]
        made = replace(make.product("MatMul", drawn, variant), buffers=buffers and not is_mistaken)
        if make.backend != "cv18xx" or math.prod(drawn.weights[:-2]) == 1 or variant:
            return made
        # CV18xx's lowering reads beyond the bias of a batch.
        return replace(made, call=replace(made.call, inputs=made.call.inputs[:2]), weights=[1])

    return model


def pool(op: str, layer: Shapes = lambda draw: draw.pool(2)) -> Kind:
    return lambda make: make.pool(op, layer(make.draw))


F16, SYMMETRIC, ASYMMETRIC, CV18XX = (CONFIGURATIONS[index] for index in (1, 3, 4, 6))
INT8 = (SYMMETRIC, ASYMMETRIC, CV18XX)
NARROW = CONFIGURATIONS[1:]  # Some of the others fall back to F32.

# With the configurations in which each is recorded: those where it takes a way of its own, if it is small.
KINDS: dict[str, tuple[Kind, Sequence[tuple[str, str, bool]]]] = {
    "Conv": (conv(), NARROW),
    "Conv-positive": (conv(variant="positive"), [ASYMMETRIC]),
    "Conv-whole": (conv(variant="whole"), [SYMMETRIC]),
    "Conv-zeros": (conv(variant="zeros"), [SYMMETRIC]),
    "Conv-huge-bias": (conv(variant="huge-bias"), [SYMMETRIC, CV18XX]),
    "Conv-narrow": (conv(variant="narrow"), [CV18XX]),
    "Conv-faint": (conv(variant="faint"), [SYMMETRIC]),
    "Conv-activations": (conv(variant="activations"), [F16, SYMMETRIC]),
    "Conv-1d": (conv(lambda draw: draw.conv(1)), [ASYMMETRIC, CV18XX]),
    "Conv-3d": (conv(lambda draw: draw.conv(3)), [F16, ASYMMETRIC, CV18XX]),
    "Conv-depth": (conv(one_depth), [SYMMETRIC]),
    "Conv-channels": (conv(few_channels, "terse"), [F16]),
    "Conv-groups": (conv(many_groups, "terse"), [SYMMETRIC]),
    "Conv-steps": (conv(long_steps, "terse"), [SYMMETRIC, CV18XX]),
    "Conv-patches": (conv(patches, "terse"), [ASYMMETRIC, CV18XX]),
    "Conv-same": (conv(lambda draw: with_attrs(draw.conv(2), auto_pad="SAME_UPPER", dilations=[1, 1])), []),
    "Conv-cut": (conv(cut), []),
    "MatMul": (matmul(), NARROW),
    "MatMul-batch": (matmul(batch), [ASYMMETRIC, CV18XX]),
    "MatMul-null": (matmul(matrices, "null"), [SYMMETRIC]),
    "MatMul-bias": (matmul(matrices, "bias"), []),
    "MatMul-activations": (matmul(variant="activations"), INT8),
    "MatMul-left": (matmul(batch, "left"), [SYMMETRIC]),
    # opsem runs this one only globally.
    "MatMul-flat": (matmul(lambda _: Layer((2, 2, 2, 2), {}, (8, 3), 3, 8), buffers=False), []),
    "MatMul-rows": (matmul(lambda _: Layer((2, 2, 3), {"keep_dims": False}, (3, 2), 2, 3)), [SYMMETRIC]),
    "MatMul-long": (matmul(long_product), []),
    "AvgPool": (pool("AvgPool"), NARROW),
    "AvgPool-1d": (pool("AvgPool", lambda draw: draw.pool(1)), [ASYMMETRIC, CV18XX]),
    "AvgPool-3d": (pool("AvgPool", lambda draw: draw.pool(3)), [SYMMETRIC, CV18XX]),
    "AvgPool-ceil": (pool("AvgPool", ceiling_average), [ASYMMETRIC, CV18XX]),
    "AvgPool-global": (pool("AvgPool", whole_plane), []),
    "AvgPool-flat": (
        pool("AvgPool", lambda draw: with_attrs(whole_plane(draw), keepdims=False)),
        [ASYMMETRIC],
    ),
    "AvgPool-bands": (pool("AvgPool", bands), []),
    "MaxPool": (pool("MaxPool"), [F16, ASYMMETRIC, CV18XX]),
    "MaxPool-1d": (pool("MaxPool", lambda draw: draw.pool(1)), []),
    "MaxPool-3d": (pool("MaxPool", lambda draw: draw.pool(3)), [SYMMETRIC, CV18XX]),
    "MaxPool-ceil": (pool("MaxPool", ceiling_maximum), [SYMMETRIC]),
    "MaxPool-global": (pool("MaxPool", whole_plane), []),
}


def model_of(name: str, make: Maker) -> Model:
    words = [name, make.backend, make.mode, *["asymmetric"] * make.asymmetric]
    return replace(KINDS[name][0](make), id="-".join(words))


def recorded(rng: np.random.Generator) -> Iterator[Model]:
    draw = Draw(rng, is_small=True)
    return (model_of(name, Maker(draw, *each)) for name, (_, chosen) in KINDS.items() for each in chosen)


def live(rng: np.random.Generator) -> Iterator[Model]:
    draw = Draw(rng, is_small=False)
    for configuration in CONFIGURATIONS:
        for name in KINDS:
            if configuration in INT8 or "-" not in name or draw.chance(0.4):
                yield model_of(name, Maker(draw, *configuration))
