"""A graph as the driver sends it: the attribute `graph` of a call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping, Sequence

from runners.protocol import Call, Tensor


@dataclass(frozen=True, eq=False)
class Node:
    call: Call  # Without inputs.
    inputs: Sequence[str]  # An empty name is an omitted optional input.
    outputs: Sequence[str]


@dataclass(frozen=True, eq=False)
class Graph:
    inputs: Sequence[str]
    constants: Mapping[str, Tensor]
    nodes: Sequence[Node]
    outputs: Sequence[str]
