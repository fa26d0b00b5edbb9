"""Interprets one elementwise operator of TPU-MLIR's Top or Tpu dialect."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from runners import tpu_mlir_tools as tools
from runners.protocol import Call, Tensor

VERSION = tools.VERSION

TABLES = {"tpu.Lut": [1], "tpu.LutBF16": [1, 2]}


def rearranged(call: Call) -> Tensor:
    """The Top operator gives the shape, and the result has the input's type."""
    x = call.tensors[0]
    top = replace(call, op=call.op.replace(".tpu.", ".top."), inputs=[Tensor.of(x.array, "float32")])
    scaling = {"output_scale": x.quantization["scale"][0]} if x.quantization else {}
    return tools.evaluate(replace(call, attrs={**call.attrs, **scaling}), tools.inferred_shape(top))


def run(call: Call) -> list[Tensor]:
    if call.name.endswith(("Reshape", "Permute")):
        return [rearranged(call)]
    tables = TABLES.get(call.name, [])
    if call.name == "tpu.GenericCpu":
        attrs = dict(call.attrs)
        attrs["param"] = {"scale": attrs.pop("scale")}
        call = replace(call, attrs=attrs)
    shape = np.broadcast_shapes(*(each.shape for at, each in enumerate(call.tensors) if at not in tables))
    return [tools.evaluate(call, shape, tables)]
