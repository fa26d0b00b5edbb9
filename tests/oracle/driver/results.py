"""Results, and their comparison bit for bit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driver.suite import Mask, Tolerance
from runners.protocol import Tensor


@dataclass(frozen=True, eq=False)
class Values:
    outputs: list[Tensor]
    unspecified: list[Mask]  # Flat, one per output.

    @staticmethod
    def specified(outputs: list[Tensor]) -> "Values":
        return Values(outputs, [np.zeros(output.array.size, bool) for output in outputs])


def same_types(these: Sequence[Tensor], those: Sequence[Tensor]) -> bool:
    return [(t.dtype, t.shape) for t in these] == [(t.dtype, t.shape) for t in those]


def differing(first: Tensor, second: Tensor, tolerance: Tolerance | None = None) -> Mask:
    """A flat mask of the elements that differ. Any NaN equals any NaN, and -0 differs from +0."""
    a, b = first.array.ravel(), second.array.ravel()
    different: Mask = a != b
    if a.dtype.kind == "f":
        different = (different | (np.signbit(a) != np.signbit(b))) & ~(np.isnan(a) & np.isnan(b))
    if tolerance:
        with np.errstate(all="ignore"):
            wanted = a.astype(float)
            close = np.abs(wanted - b) <= tolerance.absolute + tolerance.relative * np.abs(wanted)
        different &= ~(close & np.isfinite(wanted))
    return different
