"""The bound on a float sum whose order is open. It restates include/opsem/op/summation.hpp."""

from collections.abc import Callable, Sequence

import numpy as np

from driver.suite import Tolerance
from runners.protocol import Tensor

EPSILON = {"float16": 2.0**-10, "bfloat16": 2.0**-7, "float32": 2.0**-23, "float64": 2.0**-52}
SMALLEST_NORMAL = {"float16": 2.0**-14, "bfloat16": 2.0**-126, "float32": 2.0**-126, "float64": 2.0**-1022}


def largest_magnitude(tensor: Tensor | None) -> float:
    if tensor is None:
        return 0.0
    values = np.abs(tensor.array.astype(np.float64))
    return float(values[np.isfinite(values)].max(initial=0))


def sum_tolerance(
    terms: int,
    precision: str,
    factors: Sequence[Tensor],
    weight: float = 1.0,
    addend: tuple[Tensor | None, float] = (None, 1.0),
) -> Callable[[str], Tolerance | None]:
    """For `weight` times a sum of products of one or two factors, plus an addend times its own weight."""
    first, second = [*map(largest_magnitude, factors), 1.0][:2]
    magnitude = abs(weight) * terms * first * second + abs(addend[1]) * largest_magnitude(addend[0])

    def tolerance(result: str) -> Tolerance | None:
        if result not in EPSILON:
            return None
        flushed = SMALLEST_NORMAL[precision] * (1 + first + second)
        steps = (terms + 4) * (EPSILON[precision] * magnitude + flushed)
        return Tolerance(EPSILON[result], steps + SMALLEST_NORMAL[result] * EPSILON[result])

    return tolerance
