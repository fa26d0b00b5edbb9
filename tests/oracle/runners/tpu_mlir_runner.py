"""Interprets one elementwise operator of TPU-MLIR's Top or Tpu dialect."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from runners import tpu_mlir_tools as tools
from runners.protocol import Call, Tensor

VERSION = tools.VERSION

TABLES = {"tpu.Lut": [1], "tpu.LutBF16": [1, 2]}


def run(call: Call) -> list[Tensor]:
    tables = TABLES.get(call.name, [])
    if call.name == "tpu.GenericCpu":
        attrs = dict(call.attrs)
        attrs["param"] = {"scale": attrs.pop("scale")}
        call = replace(call, attrs=attrs)
    shape = np.broadcast_shapes(*(each.shape for at, each in enumerate(call.tensors) if at not in tables))
    return [tools.evaluate(call, shape, tables)]
