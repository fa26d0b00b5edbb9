"""Arithmetic and activations, in every configuration."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generators.lowering import CONFIGURATIONS, Entry, Model
from generators.shapes import Shape
from runners.protocol import Call, Tensor
from suites.tpu_mlir.drawing import Drawing

Floats = NDArray[np.float32]

# Only the ranges come from these.
FUNCTIONS: dict[str, Any] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Relu": lambda x: np.maximum(x, 0),
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "Tanh": np.tanh,
    "SiLU": lambda x: x * (1 + np.tanh(x / 2)) / 2,
}
BINARY = ("Add", "Sub", "Mul", "Div")

# The variants with a constant operand, and which one that is.
WEIGHTS = {"weight-first": 0, "x-stretches-weight": 0} | dict.fromkeys(
    ("weight", "number", "row", "channels", "channels-3d"), 1
)


def values(draw: Drawing, shape: Shape, signed: bool) -> Floats:
    """None is 0, so that they can divide."""
    spread = 2.0 ** draw.integer(-3, 3)
    drawn = draw.rng.normal(draw.rng.uniform(-1, 1), 1, shape)
    drawn = drawn if draw.is_live else (np.floor(drawn * 16) + 0.5) / 16
    return np.asarray((drawn if signed else np.abs(drawn)) * spread, np.float32)


def entry(draw: Drawing, array: Floats, signed: bool) -> Entry:
    """The threshold may cut the largest values off, as a calibration's does."""
    reach = max(float(np.abs(array).max()), 0.01)
    low, high = min(float(array.min()), -reach / 8 * signed), max(float(array.max()), reach / 8)
    return reach * draw.pick([1, draw.rng.uniform(0.6, 1), draw.rng.uniform(1, 2)]), low, high


def shapes(draw: Drawing, count: int, variant: str) -> Sequence[Shape]:
    full: Shape = (draw.integer(1, 2), draw.integer(2, 70), draw.integer(2, 6), draw.integer(2, 9))
    full = full if draw.is_live else (1, 2, 2, 2)
    if variant == "rank":
        full = draw.pick([full[1:2], full[:2], full[:3], (*full[:3], 2, 3)])
    if variant == "channels-3d":
        full = full[:3]
    channels = (full[1] if len(full) > 1 else 1, *[1] * (len(full) - 2))
    if variant.startswith("x-stretches"):
        return [(1, *channels), full]
    small = {"y-stretches": (1, *channels), "number": (1,), "row": full[-1:]}
    return [
        full,
        channels if variant.startswith("channels") else small.get(variant.removesuffix("-lopsided"), full),
    ][:count]


def model(draw: Drawing, op: str, configuration: tuple[str, str, bool], variant: str) -> Model:
    backend, mode, asymmetric = configuration
    signs = [variant != "unsigned" and draw.rng.random() < 0.85 for _ in range(1 + (op in BINARY))]
    arrays = [
        values(draw, shape, signed)
        for shape, signed in zip(shapes(draw, len(signs), variant), signs, strict=True)
    ]
    if variant.endswith("lopsided"):
        arrays[draw.integer(0, 1)] *= draw.pick([64, 4096]) if draw.is_live else 4096
    result = FUNCTIONS[op](*arrays)
    attrs: dict[str, Any] = {}
    if variant in ("relu", "limit"):
        limit = {"relu_limit": draw.pick([0.5, 6])} if variant == "limit" else {}
        attrs = limit | ({"do_relu": True} if op in BINARY else {})
        result = result.clip(0, attrs.get("relu_limit"))
    if variant == "coeff":
        attrs = {"coeff": draw.pick([[1, -1], [0.5, 2], [-0.75, 1]])}
    weights = [WEIGHTS[variant]] if variant in WEIGHTS else []
    calibration = {
        f"x{at}": entry(draw, arrays[at], signs[at]) for at in range(len(arrays)) if at not in weights
    }
    calibration["y"] = entry(draw, result, bool(result.min() < 0))
    call = Call(f"tpu_mlir.top.{op}", [Tensor.of(array) for array in arrays], attrs, backend)
    name = "-".join([op, backend, mode, *["asymmetric"] * asymmetric, variant])
    return Model(name, call, mode, asymmetric, weights, calibration, canonicalizes=True)


def variants(op: str, configuration: tuple[str, str, bool], is_live: bool) -> list[str]:
    backend, mode, asymmetric = configuration
    every = is_live or mode == "INT8"
    if op not in BINARY:
        return ["plain", *["limit"] * (op == "Relu"), *["unsigned", "rank"] * is_live]
    chosen = ["plain", "limit", "weight"] if every or op == "Add" else ["plain"]
    chosen += ["unsigned"] * (every and op != "Div") + ["coeff"] * (every and op == "Add")
    if mode == "INT8" and (is_live or op == "Add" or (op, backend) == ("Sub", "cv18xx")):
        chosen += ["lopsided", *["x-stretches-lopsided", "y-stretches-lopsided"] * (op == "Sub")]
    if is_live or (op == "Sub" and backend == "cv18xx"):
        chosen += ["x-stretches", "y-stretches"]
    if is_live or (op in ("Add", "Mul") and mode != "F32"):
        chosen += ["number", *["channels"] * (is_live or (every and not asymmetric))]
    if is_live or (every and op == "Sub" and not asymmetric):
        # The tool's importers put a Mul's constant second.
        chosen += ["weight-first"] * (op != "Mul") + ["x-stretches-weight"]
    return chosen + ["relu", "rank", "row", "channels-3d"] * is_live


def models(draw: Drawing) -> Iterator[Model]:
    for op, configuration in product(FUNCTIONS, CONFIGURATIONS):
        for variant in variants(op, configuration, draw.is_live):
            yield model(draw, op, configuration, variant)


def recorded(rng: np.random.Generator) -> Iterator[Model]:
    return models(Drawing(rng, is_live=False))


def live(rng: np.random.Generator) -> Iterator[Model]:
    return models(Drawing(rng, is_live=True))
