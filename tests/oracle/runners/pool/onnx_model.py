"""A pool's model, with as many outputs as the call asks for."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from runners.onnx_model import make_model
from runners.protocol import Call


def pool_model(call: Call, newest_opset: int) -> Any:
    attrs = dict(call.attrs)
    count = attrs.pop("num_outputs", 1)
    model = make_model(replace(call, attrs=attrs), newest_opset)
    del model.graph.node[0].output[count:]
    del model.graph.output[count:]
    return model
