"""Random shapes and attributes of TPU-MLIR's convolutions, matrix products and pools."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

Option = TypeVar("Option")
Attributes = dict[str, Any]
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Layer:
    x: Shape
    attrs: Attributes
    weights: Shape = ()
    outputs: int = 0  # Channels or columns.
    terms: int = 0  # Of each sum.


@dataclass(frozen=True)
class Draw:
    rng: np.random.Generator
    is_small: bool

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def pick(self, *options: Option) -> Option:
        return options[self.rng.integers(len(options))]

    def size(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high, endpoint=True))

    def length(self, small: int, large: int) -> int:
        return self.size(1, small if self.is_small else large)

    def relu(self, *limits: float) -> Attributes:
        if self.chance(0.6):
            return {}
        return {"do_relu": True} | ({"relu_limit": self.pick(*limits)} if self.chance(0.5) else {})

    def windows(self, rank: int, *, is_pool: bool) -> tuple[Shape, Attributes]:
        """The input's lengths, which hold at least one window. A pool's windows all reach the input."""
        kernel = [self.length(3 if rank < 3 else 2, 5 if rank < 3 else 3) for _ in range(rank)]
        dilations = [1 if is_pool else self.pick(1, 1, 2) for _ in kernel]
        is_padded = self.chance(0.7)
        pads = [self.size(0, taps - 1 if is_pool else 2) * is_padded for taps in kernel * 2]
        lengths = tuple(
            max((taps - 1) * step + 1 - pads[axis] - pads[rank + axis], 1)
            + self.length(3 if rank < 3 else 2, 24 // rank)
            - 1
            for axis, (taps, step) in enumerate(zip(kernel, dilations, strict=True))
        )
        attrs = {"kernel_shape": kernel, "strides": [self.pick(1, 1, 2, 3) for _ in kernel], "pads": pads}
        return lengths, attrs | ({} if is_pool else {"dilations": dilations})

    def conv(self, rank: int) -> Layer:
        lengths, attrs = self.windows(rank, is_pool=False)
        groups = self.pick(1, 1, 1, 2, 3)
        is_depthwise = groups > 1 and self.chance(0.5)
        inputs, outputs = (1, 1) if is_depthwise else (self.length(2, self.pick(4, 40)), self.length(2, 20))
        return Layer(
            (self.length(1, 2), groups * inputs, *lengths),
            attrs | {"group": groups},
            (groups * outputs, inputs, *attrs["kernel_shape"]),
            groups * outputs,
            inputs * int(np.prod(attrs["kernel_shape"])),
        )

    def matmul(self) -> Layer:
        rows, terms, columns = self.length(3, 20), self.length(4, 70), self.length(4, 40)
        batches = tuple(self.length(2, 3) for _ in range(self.pick(0, 0, 1, 2)))
        shared = self.pick((), (), batches, (*batches[:1], *(1 for _ in batches[1:])))
        if self.chance(0.25):
            return Layer(
                (*batches, rows, terms), {"right_transpose": True}, (*shared, columns, terms), columns, terms
            )
        return Layer((*batches, rows, terms), {}, (*shared, terms, columns), columns, terms)

    def pool(self, rank: int) -> Layer:
        lengths, attrs = self.windows(rank, is_pool=True)
        if self.chance(0.15):
            attrs = {"kernel_shape": list(lengths), "strides": [1] * rank, "pads": [0] * 2 * rank}
        attrs |= {"count_include_pad": True} if self.chance(0.5) else {}
        shape = (self.length(1, 2), self.length(2, 20), *lengths)
        return Layer(shape, attrs, terms=int(np.prod(attrs["kernel_shape"])))
