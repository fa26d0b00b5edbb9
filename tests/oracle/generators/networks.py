"""Small random graphs, for what TPU-MLIR does between Top operators: fusing them, and tying their ranges."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from runners.protocol import Call, Tensor

CHANNELS, SIDE = 2, 3
IMAGE = (1, CHANNELS, SIDE, SIDE)
WINDOW = {"kernel_shape": [3, 3], "strides": [1, 1], "pads": [1, 1, 1, 1]}
KINDS = (*("Conv", "Relu", "Add", "Mul") * 2, "Sub", "MaxPool", "AvgPool", "Sigmoid", "Permute")


class Network:
    """Each node reads the one before it, and a binary one any earlier value too."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.tensors: dict[str, Tensor] = {}
        self.nodes: list[dict[str, Any]] = []
        self.kinds: list[str] = []
        self.values = [self.tensor("x0", IMAGE)]

    def tensor(self, name: str, shape: Sequence[int]) -> str:
        self.tensors[name] = Tensor.of(self.rng.integers(-100, 101, shape) / 128, "float32")
        return name

    def weights(self, *shape: int) -> str:
        return self.tensor(f"w{len(self.tensors)}", shape)

    def add(self, op: str, *others: str, **attrs: Any) -> None:
        inputs = [self.values[-1], *others]
        self.kinds.append(op)
        self.values.append(f"v{len(self.values)}")
        self.nodes.append(
            {"op": f"tpu_mlir.top.{op}", "attrs": attrs, "inputs": inputs, "outputs": self.values[-1:]}
        )

    def add_any(self) -> None:
        kind = KINDS[self.rng.integers(len(KINDS))]
        # Unlike opsem, the tool cancels two Permutes, and lets a Relu take away the limit of one before it.
        if (kind == "Permute" and kind in self.kinds) or (kind == "Relu" and self.kinds[-1:] == [kind]):
            return
        if kind == "Conv":
            self.add(kind, self.weights(CHANNELS, CHANNELS, 3, 3), self.weights(CHANNELS), **WINDOW)
        elif kind in ("Add", "Sub", "Mul"):
            self.add(kind, self.values[self.rng.integers(len(self.values))])
        elif kind == "Relu":
            self.add(kind, relu_limit=0.5 if self.rng.random() < 0.3 else -1.0)
        elif kind == "Permute":
            self.add(kind, order=[0, 1, 3, 2])
        else:
            self.add(kind, **({} if kind == "Sigmoid" else WINDOW))

    def add_classifier(self) -> None:
        if "Add" in self.kinds[-2:]:
            self.add("MaxPool", **WINDOW)  # Else the tool moves the Reshape ahead of the Add.
        self.add("Reshape", shape=[1, CHANNELS * SIDE * SIDE])
        self.add("MatMul", self.weights(CHANNELS * SIDE * SIDE, 3))
        self.add("Add", self.weights(3))


def random_network(rng: np.random.Generator, backend: str, *, asymmetric: bool) -> Call:
    network = Network(rng)
    for _ in range(rng.integers(3, 8)):
        network.add_any()
    if rng.random() < 0.2:
        network.add_classifier()
    attrs = {"nodes": network.nodes, "names": list(network.tensors), "asymmetric": asymmetric}
    return Call("tpu_mlir.network", list(network.tensors.values()), attrs, backend)
