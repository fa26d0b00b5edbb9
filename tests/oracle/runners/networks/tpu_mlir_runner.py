"""Takes a graph of Top operators through the passes of model_transform, calibrates it, and lowers it to INT8.

The call's attributes are `nodes`, as in a graph file, `names`, one for each input, and `asymmetric`. The
first input is the graph's, and the others are its weights.
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from runners import tpu_mlir_text as text
from runners import tpu_mlir_tools as tools
from runners.lowering.tpu_mlir_runner import lower
from runners.protocol import Call, RefusalError, Tensor

VERSION = tools.VERSION

UNRANKED = "tensor<*xf32>"

# As a calibration by histogram does, this clips the largest values.
THRESHOLD_SHARE = 0.9


def write_module(call: Call) -> str:
    tensors = dict(zip(call.attrs["names"], call.tensors))
    types = {name: str(text.Type.of(tensor)) for name, tensor in tensors.items()} | {"none": "none"}
    x = next(iter(tensors))
    del tensors[x]
    weights: dict[str, Any] = {name: each.array for name, each in tensors.items()}
    np.savez(text.WEIGHT_FILE, unused=np.zeros(1, np.float32), **weights)
    lines = [
        'module @model attributes {module.chip = "ALL", module.platform = "ONNX", module.state = "TOP_F32", '
        f'module.top_run_mode = "STATIC", module.weight_file = "{text.WEIGHT_FILE}"}} {{',
        f"func.func @main(%arg0: {types[x]} loc(unknown)) -> {UNRANKED} {{",
        '%none = "top.None"() : () -> none loc(unknown)',
        f'%{x} = "top.Input"(%arg0) : ({types[x]}) -> {types[x]} loc("{x}")',
        *(f'%{name} = "top.Weight"() : () -> {types[name]} loc("{name}")' for name in tensors),
    ]
    for node in call.attrs["nodes"]:
        op, (result,) = node["op"].partition(".")[2], node["outputs"]
        definition = tools.definition(op)
        operands = node["inputs"] + ["none"] * (definition.operands - len(node["inputs"]))
        attrs = ", ".join(
            f"{name} = {definition.spell(name, value)}" for name, value in node["attrs"].items()
        )
        signature = f"({', '.join(types.get(name, UNRANKED) for name in operands)}) -> {UNRANKED}"
        lines.append(f'%{result} = "{op}"(%{", %".join(operands)}) {{{attrs}}} : {signature} loc("{result}")')
    return "\n".join([*lines, f"return %{result} : {UNRANKED} loc(unknown)", *["} loc(unknown)"] * 2])


def calibrated(top: str, call: Call) -> str:
    values = tools.interpret(top, call.inputs[:1])
    table = ""
    for name in (each.name for each in text.operations(top) if each.op != "top.Weight"):
        low, high = float(values[name].min()), float(values[name].max())
        if max(-low, high) < 0.01:
            raise RefusalError("value", f"{name} is all but zero")
        table += f"{name} {THRESHOLD_SHARE * max(-low, high):.4f} {low:.4f} {high:.4f}\n"
    return table


def run(call: Call) -> list[Any]:
    with tools.scratch_folder():
        try:
            top = tools.optimize(write_module(call), "--shape-infer", "--canonicalize", "--extra-optimize")
            settings = {
                "mode": "INT8",
                "asymmetric": call.attrs["asymmetric"],
                "calibration": calibrated(top, call),
            }
            lowered = lower(top, tools.CHIPS[call.backend], settings)
        except tools.ToolError as error:
            raise RefusalError("value", str(error)) from error
        values = tools.interpret(lowered, call.inputs[:1])
    output = values[re.findall(r'loc\("(\w+)"\)', lowered)[-1]]
    operators = re.findall(r'= "tpu\.(\w+)"', lowered)
    return [settings | {"operators": operators, "output": Tensor.of(output)}]
