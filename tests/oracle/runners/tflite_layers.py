"""Splits a model into layers, each with the tensors that the interpreter gave it and got from it.

python -m runners.tflite_layers FRAMEWORK MODEL BACKEND SEED RESULT pickles a `Trace` into RESULT.
"""

from __future__ import annotations

import importlib
import pickle
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from runners.model_trace import Layer, Trace
from runners.protocol import Call, Tensor
from runners.tflite_format import OPTIONS, output_attributes
from runners.tflite_runtime import Runtime

TYPES = ("int8", "uint8", "int16", "int32", "int64", "float32")


def trace(runtime: Runtime, framework: str, content: bytes, backend: str, seed: int) -> Trace:
    model = runtime.format.unpack(content)
    graph = model.subgraphs[0]
    # Asking the interpreter to preserve its tensors would turn XNNPACK off, so they all become outputs.
    graph.outputs = [index for operator in graph.operators for index in operator.outputs]
    interpreter = runtime.load(runtime.format.pack(model), backend)
    rng = np.random.default_rng(seed)
    fed = {each["index"]: _random_input(rng, each) for each in interpreter.get_input_details()}
    for index, array in fed.items():
        interpreter.set_tensor(index, array)
    interpreter.invoke()

    def read(index: int) -> Tensor:
        tensor = graph.tensors[index]
        # The interpreter may have reused an input's memory.
        array = fed[index] if index in fed else interpreter.get_tensor(index)
        return Tensor(runtime.format.dtype(tensor), array, quantization=runtime.format.quantization(tensor))

    layers, skipped = [], Counter[str]()
    for number, operator in enumerate(graph.operators):
        name = runtime.format.operator_name(model, operator)
        if name not in OPTIONS or not _is_quantized(runtime, graph, operator):
            skipped[name] += 1
            continue
        inputs = [read(int(index)) if index >= 0 else None for index in operator.inputs]
        output = read(int(operator.outputs[0]))
        call = Call(f"{framework}.{name}", inputs, backend=backend)
        attrs = {**runtime.format.attributes(operator), **output_attributes(output, call.tensors[0])}
        layers.append(Layer(f"{number:03}-{name}", replace(call, attrs=attrs), output))
    return Trace(layers, dict(skipped))


def _random_input(rng: np.random.Generator, details: dict[str, Any]) -> Any:
    dtype, shape = np.dtype(details["dtype"]), details["shape"]
    if dtype.kind == "f":
        return rng.uniform(-1, 1, shape).astype(dtype)
    if details["quantization"][0] == 0:  # Perhaps an index or a size, for which only 0 is safe.
        return np.zeros(shape, dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def _is_quantized(runtime: Runtime, graph: Any, operator: Any) -> bool:
    """False too for float activations with integer weights, and for sparse or packed tensors."""
    tensors = [graph.tensors[index] for index in (*operator.inputs, *operator.outputs) if index >= 0]
    is_plain = all(runtime.format.dtype(each) in TYPES and each.sparsity is None for each in tensors)
    return is_plain and any(runtime.format.quantization(each) for each in (tensors[0], tensors[-1]))


def main(framework: str, model: str, backend: str, seed: str, result: str) -> None:
    runtime = importlib.import_module(f"runners.{framework}_runner").RUNTIME
    content = Path(model).read_bytes()
    if content[4:8] != b"TFL3":
        sys.exit("it is not a .tflite file")
    found = trace(runtime, framework, content, backend, int(seed))
    Path(result).write_bytes(pickle.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
