"""A call of opsem.requantize, flattened so that every accumulator has its own weight scale."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from runners.protocol import Call
from runners.requantize_exact import SCHEMES, q31

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Problem:
    scheme: str
    accumulators: NDArray[np.int32]
    input_scale: float
    weight_scales: NDArray[np.float32]
    output_scale: float
    zero_point: int
    dtype: str

    @staticmethod
    def of(call: Call) -> Problem:
        attrs, accumulators = call.attrs, call.tensors[0].array
        weight_scales = np.array(attrs["weight_scale"], np.float32)
        if weight_scales.ndim:
            weight_scales = weight_scales[np.indices(accumulators.shape)[attrs["axis"]]]
        return Problem(
            scheme=attrs["scheme"],
            accumulators=accumulators.ravel(),
            input_scale=attrs["input_scale"],
            weight_scales=np.broadcast_to(weight_scales, accumulators.shape).ravel(),
            output_scale=attrs["output_scale"],
            zero_point=attrs["output_zero_point"],
            dtype=attrs["output_dtype"],
        )

    def derive(self) -> list[int]:
        limits = np.iinfo(self.dtype)
        return [min(max(value, limits.min), limits.max) for value in self._unclamped()]

    def overflows(self) -> NDArray[np.bool_]:
        """Where double rounding overflows int32, in its left shift or in adding the zero point."""
        if self.scheme != "double_rounding":
            return np.zeros(self.accumulators.size, bool)
        shifted = [accumulator << max(q31(*scales)[1], 0) for accumulator, scales in self._elements()]
        extremes = zip(shifted, self._unclamped())
        return np.array([min(pair) < -(2**31) or max(pair) >= 2**31 for pair in extremes], bool)

    def _unclamped(self) -> list[int]:
        scheme = SCHEMES[self.scheme]
        return [scheme(accumulator, *scales) + self.zero_point for accumulator, scales in self._elements()]

    def _elements(self) -> list[tuple[int, tuple[float, float, float]]]:
        pairs = zip(self.accumulators.tolist(), self.weight_scales.tolist())
        return [(accumulator, (self.input_scale, scale, self.output_scale)) for accumulator, scale in pairs]
