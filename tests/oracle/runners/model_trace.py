"""What one run of a whole model tells the driver."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping, Sequence

from runners.protocol import Call, Tensor


@dataclass(frozen=True)
class Layer:
    id: str
    call: Call
    output: Tensor


@dataclass(frozen=True)
class Trace:
    layers: Sequence[Layer]
    skipped: Mapping[str, int]  # The other layers, counted by operator.
