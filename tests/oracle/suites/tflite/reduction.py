"""AVERAGE_POOL_2D, MAX_POOL_2D and MEAN."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from generators.shapes import Shape, shape_name
from runners.protocol import Tensor
from suites.tflite.quantized import (
    STYLES,
    TYPES,
    base_scale,
    factor,
    fused,
    output,
    pick,
    quantized,
    random_activation,
    random_tensor,
    scale_of,
    zero_point,
)
from suites.tflite.question import Question

POOLS = ("AVERAGE_POOL_2D", "MAX_POOL_2D")


def same_quantization(x: Tensor) -> dict[str, object]:
    return output(scale_of(x), x.quantization["zero_point"][0])


def pool(
    op: str, x: Tensor, window: Shape, strides: Shape, padding: str, activation: str = "NONE"
) -> Question:
    attrs = {"padding": padding, "stride_h": strides[0], "stride_w": strides[1]}
    attrs |= {"filter_height": window[0], "filter_width": window[1]}
    label = f"{shape_name(window)}-by-{shape_name(strides)}-{padding}-{activation}"
    return Question(op, label, [x], attrs | fused(activation) | same_quantization(x))


def mean(
    rng: np.random.Generator,
    dtype: str,
    style: str | None,
    shape: Shape,
    axes: Sequence[int],
    keep_dims: bool,
) -> Question:
    """Without a style, the output has the input's scale and zero point."""
    x = random_tensor(rng, dtype, shape, base_scale(rng, style or "free"), pick(rng, (None, 40)))
    attrs = same_quantization(x)
    if style:
        attrs = output(scale_of(x) / factor(rng, style, int(rng.integers(-1, 3))), zero_point(rng, dtype))
    label = f"{style or 'same'}-{shape_name(shape)}-over{','.join(map(str, axes))}" + "-kept" * keep_dims
    return Question("MEAN", label, [x, Tensor.of(axes, "int32")], attrs | {"keep_dims": keep_dims})


def recorded(rng: np.random.Generator) -> Iterator[Question]:
    for op in POOLS:
        for dtype in TYPES:
            yield pool(op, random_tensor(rng, dtype, (1, 3, 4, 2), 0.125), (2, 3), (1, 2), "SAME").frugal()
        x = random_tensor(rng, "int8", (2, 3, 3, 1), 0.4, spread=6)
        yield pool(op, x, (2, 2), (1, 1), "VALID", "RELU_N1_TO_1")
        yield pool(op, x, (1, 2), (2, 3), "SAME", "RELU_N1_TO_1")
        yield pool(op, x, (2, 2), (2, 2), "SAME").but("other-output-scale", **output(0.1, 7))
    for dtype, style in product(TYPES, (None, "ratio")):
        yield mean(rng, dtype, style, (1, 1, 2, 19), [1, 2], True).frugal()
        yield mean(rng, dtype, style, (8, 6), [-1], False).frugal()
    yield mean(rng, "int8", "dyadic", (1, 2, 2, 19), [2, 1], True)
    # Ties, in the channels of the optimized vector loop and in those after it.
    halves = quantized(np.resize([-2, 2, -6, 6], 18) * np.reshape([1, 0, 0, 0], (1, 2, 2, 1)), "int8", 1)
    attrs = output(1, 0) | {"keep_dims": True}
    yield Question("MEAN", "halves", [halves, Tensor.of([1, 2], "int32")], attrs)
    yield Question(
        "MEAN", "halves-from-the-end", [halves, Tensor.of([-3, -2], "int32")], attrs, ["optimized"]
    )
    # The mean of one element only rescales it, at ties that the precision of the multiplier decides.
    column = quantized(np.arange(-30002, 30000, 6004).reshape(-1, 1), "int16", 0.3)
    yield Question("MEAN", "of-one", [column, Tensor.of([1], "int32")], output(0.4, 0), ["reference"])
    yield mean(rng, "int8", "free", (2, 3, 1, 6), [1, 2], False)
    yield mean(rng, "int8", "free", (2, 3, 2), [0, 2, -1], True)
    yield mean(rng, "int8", "free", (2, 3), [0, 1], False)
    yield mean(rng, "int8", "free", (2, 3), [], False)


def live(rng: np.random.Generator) -> Iterator[Question]:
    for op, dtype in [*product(POOLS, TYPES)] * 2:
        window, strides = tuple(rng.integers(1, 6, 2).tolist()), tuple(rng.integers(1, 4, 2).tolist())
        padding = pick(rng, ("SAME", "VALID"))
        image = rng.integers(0, 9, 2) + (window if padding == "VALID" else 1)
        shape = (int(rng.integers(1, 3)), *image.tolist(), pick(rng, (1, 3, 16, 21)))
        x = random_tensor(rng, dtype, shape, pick(rng, (0.4, 6 / 10.5, base_scale(rng, "free"))))
        yield pool(op, x, window, strides, padding, random_activation(rng))
    for dtype, style in product(TYPES, (None, *STYLES)):
        shape = (*rng.integers(1, (4, 8, 8)).tolist(), int(rng.integers(1, 150)))
        yield mean(rng, dtype, style, shape, pick(rng, ([1, 2], [2, 1], [-3, 2])), rng.random() < 0.7)
        shape = tuple(rng.integers(1, 9, rng.integers(1, 5)).tolist())
        axes = rng.integers(-len(shape), len(shape), rng.integers(1, 4)).tolist()
        yield mean(rng, dtype, style, shape, axes, bool(rng.integers(2)))
