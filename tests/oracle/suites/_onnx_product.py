"""What ONNX's integer matrix products and convolutions share: their operands, and the order they come in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import rounded, short_name
from generators.quantized_operands import BYTES, ODD_SCALES, Scales
from runners.protocol import Call, Tensor

# Those of the input, the weights and the output.
Types = tuple[str, str, str]

ALL_TYPES: list[Types] = [(x, w, y) for x, w, y in product(BYTES, repeat=3)]
RUNTIME_TYPES: list[Types] = [("uint8", "int8", "uint8"), ("uint8",) * 3, ("int8",) * 3]

# With these the product leaves the range of int32, or vanishes.
EXTREME_SCALES = (1e-12, 1e12, 1e-42)


def supported_types(framework: str) -> list[Types]:
    return ALL_TYPES if framework == "onnx" else RUNTIME_TYPES


def odd_scales(framework: str) -> tuple[float, ...]:
    return ODD_SCALES if framework == "onnx" else ODD_SCALES + EXTREME_SCALES


@dataclass(frozen=True)
class Product:
    x: Tensor
    x_zero_point: Tensor
    w: Tensor
    w_zero_point: Tensor
    scales: Scales
    y_zero_point: Tensor
    bias: Tensor | None = None
    attrs: Mapping[str, Any] = field(default_factory=dict)
    scale_type: str = "float32"

    def integer_case(self, op: str, label: str) -> Case:
        """Zero points that are 0 are omitted."""
        x_zero, w_zero = (z if z.array.any() else None for z in (self.x_zero_point, self.w_zero_point))
        inputs = [self.x, self.w, x_zero, w_zero][: 4 if w_zero else 3 if x_zero else 2]
        return self._case(_name(op, label, self.x, self.w), Call(op, inputs, self.attrs))

    def qlinear_case(self, op: str, label: str, backend: str | None = None) -> Case:
        scales = self.scales
        sx, sw, sy = (rounded(scale, self.scale_type) for scale in (scales.x, scales.w, scales.y))
        inputs = [self.x, sx, self.x_zero_point, self.w, sw, self.w_zero_point, sy, self.y_zero_point]
        call = Call(op, [*inputs, self.bias] if self.bias else inputs, self.attrs, backend)
        case_id = _name(op, label, self.x, self.w, self.y_zero_point)
        if not op.startswith("onnx."):
            return self._case(case_id, call)
        # The text has no meaning for a multiplier that is not finite.
        with np.errstate(all="ignore"):
            largest = (np.abs(each.array).max(initial=0) for each in (sx, sw))
            multiplier = rounded(rounded(np.multiply(*largest), self.scale_type).array / sy.array, sy.dtype)
        return Case(case_id, call, undefined=[np.asarray(~np.isfinite(multiplier.array))])

    def _case(self, case_id: str, call: Call) -> Case:
        """With nothing to sum, the runtime returns whatever was in memory."""
        terms = self.w.shape[1:] if "Conv" in call.name else self.x.shape[-1:]
        return Case(case_id, call, undefined=[np.array(0 in terms and call.op.startswith("onnxruntime."))])


def _name(op: str, label: str, *tensors: Tensor) -> str:
    return "-".join([op.partition(".")[2], label, *(short_name(tensor.dtype) for tensor in tensors)])
