"""Saves a model's layers in the words of opsem's command line, for a benchmark to replay."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from driver.casefile import Json, write_cases
from driver.environment import Environment
from runners.model_trace import Layer, Trace
from runners.protocol import Tensor


def save_layers(environment: Environment, trace: Trace, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / "layers.jsonl"
    write_cases(index, [_save_layer(environment, layer, folder) for layer in trace.layers])
    seconds = sum(layer.seconds or 0 for layer in trace.layers)
    print(f"{index}: {len(trace.layers)} layers, {seconds:.3f} s in the reference kernels")


def _save_layer(environment: Environment, layer: Layer, folder: Path) -> Json:
    call = layer.call
    return {
        "id": layer.id,
        "op": f"{call.op}@{environment.release}/{call.backend}({_assignments(call.attrs)})".removesuffix(
            "()"
        ),
        "inputs": [
            tensor and _save_tensor(tensor, folder / f"{layer.id}-input{number}.npy")
            for number, tensor in enumerate(call.inputs)
        ],
        "output": _save_tensor(layer.output, folder / f"{layer.id}-output.npy"),
        "reference_seconds": layer.seconds,
    }


def _save_tensor(tensor: Tensor, path: Path) -> str:
    """Its literal, with a path that is relative to the folder."""
    np.save(path, tensor.array)
    prefix = f"{tensor.dtype}{{{_assignments(tensor.quantization)}}}:" if tensor.quantization else ""
    return prefix + path.name


def _assignments(fields: Mapping[str, Any]) -> str:
    def spell(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))

    return ",".join(f"{name}={spell(value)}" for name, value in fields.items())
