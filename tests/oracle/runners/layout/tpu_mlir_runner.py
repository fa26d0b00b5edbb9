"""Reshape and Permute, in the Top and Tpu dialects."""

from __future__ import annotations

from dataclasses import replace

from runners import tpu_mlir_tools as tools
from runners.protocol import Call, Tensor

VERSION = tools.VERSION


def run(call: Call) -> list[Tensor]:
    data = call.tensors[0]
    as_top = Call(call.op.replace(".tpu.", ".top."), [Tensor.of(data.array, "float32")], call.attrs)
    kept = {f"output_{name}": values[0] for name, values in data.quantization.items()}
    stated = replace(call, attrs={**call.attrs, "output_dtype": data.dtype, **kept})
    return [tools.evaluate(stated, tools.inferred_shape(as_top))]
