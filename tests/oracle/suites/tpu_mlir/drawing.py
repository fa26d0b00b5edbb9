"""Random operands. Recorded cases are drawn as live ones are, only smaller and with shorter numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from driver.suite import Case, Mask, Tolerance
from generators.dtypes import integer_limits, rounded, short_name
from generators.shapes import Shape
from generators.values import random_values
from runners.protocol import Call, Tensor

T = TypeVar("T")

BACKENDS = ("bm1684x", "cv18xx")
REALS = ("float32", "float16", "bfloat16")
BYTES = ("int8", "uint8")


def case(
    op: str,
    backend: str | None,
    label: str,
    inputs: Sequence[Tensor],
    attrs: dict[str, Any],
    undefined: Sequence[Mask] = (),
    tolerance: Tolerance | None = None,
) -> Case:
    """The id is made of the operator, the backend, the first input's type and the label."""
    name = "-".join(filter(None, [op, backend, short_name(inputs[0].dtype), label]))
    call = Call(f"tpu_mlir.{op}", inputs, attrs, backend)
    return Case(name, call, undefined=undefined, tolerance=lambda _result: tolerance)


@dataclass(frozen=True)
class Drawing:
    rng: np.random.Generator
    is_live: bool

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.rng.integers(len(choices)))]

    def integer(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high, endpoint=True))

    def shape(self, lowest_rank: int = 1) -> Shape:
        if not self.is_live:
            return (2, 4)
        return (*(self.integer(1, 5) for _ in range(self.integer(lowest_rank - 1, 3))), self.integer(1, 150))

    def shape_pair(self) -> tuple[Shape, Shape]:
        full = self.shape()
        x, y = (tuple(dim if self.rng.random() < 0.75 else 1 for dim in full) for _ in range(2))
        y = y[self.integer(0, len(y) - 1) :]
        return self.pick([(full, full), (full, y), (y, full), (x, y) if self.is_live else (full, full)])

    def scale(self) -> float:
        anything = self.rng.uniform(0.5, 1) * 2.0 ** self.integer(-9, 1)
        return self.pick([anything if self.is_live else round(anything, 4), 2.0 ** self.integer(-6, 0)])

    def zero_point(self, dtype: str, asymmetric: bool) -> int:
        low, high = integer_limits(dtype)
        return self.integer(low // 2, high // 2) | 1 if asymmetric else 0

    def reals(self, dtype: str, shape: Shape) -> Tensor:
        """Every NaN is quiet, as a case file cannot state another."""
        array = random_values(self.rng, dtype, shape).array
        return Tensor.of(np.where(np.isnan(array), np.nan, array), dtype)

    def moderate(self, dtype: str, shape: Shape, spread: float) -> Tensor:
        """Mostly within a few times `spread`, with ties and some hard values."""
        values = np.rint(self.rng.normal(size=shape) * 256) * spread / 256
        return rounded(np.where(self.rng.random(shape) < 0.15, self.reals(dtype, shape).array, values), dtype)

    def quantized(self, dtype: str, shape: Shape, asymmetric: bool = False) -> Tensor:
        scaling = {"scale": [self.scale()], "zero_point": [self.zero_point(dtype, asymmetric)]}
        return replace(random_values(self.rng, dtype, shape), quantization=scaling)

    def output(self, dtype: str, asymmetric: bool = False) -> dict[str, Any]:
        zero_point = {"output_zero_point": self.zero_point(dtype, True)} if asymmetric else {}
        return {"output_dtype": dtype, "output_scale": self.scale(), **zero_point}
