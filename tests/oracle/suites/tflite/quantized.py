"""Quantized tensors, and scales that put many results on or beside a rounding tie."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generators.dtypes import integer_limits
from runners.protocol import Tensor

T = TypeVar("T")

TYPES = ("int8", "uint8", "int16")
ACTIVATIONS = ("NONE", "RELU", "RELU6", "RELU_N1_TO_1")

# "dyadic" gives exact ties. "ratio" gives ties that the last bit of a scale decides, and so shows how the
# scales are composed. "free" is what a converter gives.
STYLES = ("dyadic", "ratio", "free")


def pick(rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def single(scale: ArrayLike) -> Any:
    """Rounded to float32, as a Python number or list."""
    return np.asarray(scale, np.float32).tolist()


def base_scale(rng: np.random.Generator, style: str) -> float:
    return float(single(2.0 ** (rng.integers(-6, -1) if style == "dyadic" else rng.uniform(-6, -2))))


def factor(rng: np.random.Generator, style: str, exponent: int) -> float:
    """A quotient of scales, between half of 2 ** exponent and all of it."""
    fractions = {"dyadic": 1, "ratio": pick(rng, (2 / 3, 3 / 4, 4 / 5, 5 / 6)), "free": rng.uniform(0.5, 1)}
    return fractions[style] * 2.0**exponent


def zero_point(rng: np.random.Generator, dtype: str) -> int:
    """Mostly odd and central, which shows on which side of the rounding it is added."""
    low, high = integer_limits(dtype)
    if dtype == "int16":
        return 0
    if rng.random() < 0.15:
        return pick(rng, (low, high, low + 128, int(rng.integers(low, high))))
    return low + 129 + 2 * int(rng.integers(-10, 10))


def quantized(
    values: ArrayLike, dtype: str, scale: ArrayLike, zero: ArrayLike = 0, axis: int | None = None
) -> Tensor:
    scales = single(np.ravel(scale))
    fields = {"scale": scales, "zero_point": np.broadcast_to(zero, len(scales)).tolist()}
    array = Tensor.of(values, dtype).array
    return Tensor(dtype, array, quantization=fields | ({} if axis is None else {"axis": axis}))


def random_tensor(
    rng: np.random.Generator, dtype: str, shape: Sequence[int], scale: float, spread: int | None = None
) -> Tensor:
    """Its values are within `spread` of the zero point, or else anywhere in the type."""
    zero, (low, high) = zero_point(rng, dtype), integer_limits(dtype)
    if spread is not None:
        low, high = max(low, zero - spread), min(high, zero + spread)
    return quantized(rng.integers(low, high, shape, endpoint=True), dtype, scale, zero)


def centered(tensor: Tensor) -> NDArray[np.int64]:
    return np.asarray(tensor.array.astype(np.int64) - tensor.quantization["zero_point"][0])


def scale_of(tensor: Tensor) -> float:
    return float(tensor.quantization["scale"][0])


def output(scale: float, zero: int) -> dict[str, Any]:
    return {"output_scale": single(scale), "output_zero_point": zero}


def fused(activation: str) -> dict[str, Any]:
    return {} if activation == "NONE" else {"fused_activation_function": activation}


def random_activation(rng: np.random.Generator) -> str:
    return pick(rng, ACTIVATIONS) if rng.random() < 0.35 else "NONE"


def nearest_ties(results: NDArray[np.floating], dtype: str, count: int) -> NDArray[np.intp]:
    """The indices of the real results that are closest to a tie, among those that do not saturate."""
    low, high = integer_limits(dtype)
    distances = np.abs(results % 1 - 0.5) + (np.abs(results) > 0.42 * (high - low))
    # Rounded, so that the rounding errors of the scales do not favour small results.
    return np.argsort(distances.round(4 if dtype != "int16" else 3), kind="stable")[:count]
