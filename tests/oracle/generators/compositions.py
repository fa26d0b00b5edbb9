"""Scales on which the ways of composing a multiplier all give different numbers."""

import numpy as np


def compositions_differ(input_scale: float, weight_scale: float, output_scale: float) -> bool:
    x, w, y = np.array([input_scale, weight_scale, output_scale], np.float32)
    in_double = np.float32(float(x) * float(w) / float(y))
    return len({in_double, x * w / y, x * w * (np.float32(1) / y)}) == 3
