"""Lowers a Top operator with the passes of model_deploy, and reports what became of it.

The call's attribute `lowering` holds the settings: see `Model` in generators/lowering.py.
"""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, Mapping

import numpy as np

from runners import tpu_mlir_text as text
from runners import tpu_mlir_tools as tools
from runners.protocol import Call, RefusalError

VERSION = tools.VERSION

TABLE = "calibration.txt"
TO_TOP = ("--shape-infer", "--extra-optimize")
TO_FINAL = (
    "--mlir-disable-threading",
    "--strip-io-quant",
    "--processor-tpu-optimize",
    "--dev-parallel",
    "--weight-reorder",
    "--subnet-divide",
    "--op-reorder",
    "--topo-sort",
    "--layer-group=opt=1 lgcache=false",
)


def lower(top: str, chip: str, settings: Mapping[str, Any]) -> str:
    asymmetric = f"asymmetric={settings['asymmetric']}"
    passes = [
        f"--processor-assign=chip={chip} mode={settings['mode']} num_device=1 num_core=1 addr_mode=auto"
    ]
    if settings["calibration"]:
        Path(TABLE).write_text(settings["calibration"])
        passes.append(f"--import-calibration-table=file={TABLE} {asymmetric}")
    passes += ["--processor-top-optimize", f"--convert-top-to-tpu=weightFileName=lowered.npz {asymmetric}"]
    return tools.optimize(top, *passes, "--canonicalize", "--weight-fold")


def is_refolded(operation: text.Operation, tile: list[int]) -> bool:
    shape = list(operation.result.shape or ())
    is_elementwise = "kernel_shape" not in operation.attrs and operation.op != "tpu.MatMul"
    is_kept = len(shape) > 1 and tile[: len(shape)] == shape
    return is_elementwise and not is_kept and math.prod(tile) == math.prod(shape)


def local_buffers(lowered: str) -> dict[str, dict[str, Any]]:
    """For each operator in a layer group, the bytes a lane of its buffer, and its largest tile if it is cut.

    `shape` is there if the tool refolds an elementwise operator's tensors to fill the lanes.
    """
    buffers = {}
    for each in text.operations(tools.optimize(lowered, *TO_FINAL)):
        group = each.attrs.get("ginfo")
        if group and each.op not in ("tpu.Load", "tpu.Store", "tpu.Reshape"):
            slices = [group.get(f"{axis}_slice") or [1] for axis in "nchw"]
            buffers[each.name] = {"bytes": group["buffer_size"]}
            tile = [max(sizes) for sizes in slices]
            if any(len(sizes) > 1 for sizes in slices):
                buffers[each.name]["tile"] = tile
            elif is_refolded(each, tile):
                buffers[each.name]["shape"] = tile
    return buffers


def own_attributes(operation: text.Operation) -> dict[str, Any]:
    """A case file has no dictionaries, so GenericCpu's `param.scale` is `scale`."""
    attrs = dict(operation.attrs)
    if "param" in attrs:
        attrs["scale"] = float(np.float32(attrs.pop("param")["scale"]))
    if attrs.get("shape") == []:  # A Reshape that the tool adds has only its result's type.
        attrs["shape"] = list(operation.result.shape or ())
    if (
        operation.op == "tpu.Concat"
        and set(attrs.get("multipliers", ())) == {1}
        and not any(attrs["rshifts"])
    ):
        del attrs["multipliers"], attrs["rshifts"]  # It only copies, as opsem's does.
    return attrs


def run(call: Call) -> list[Any]:
    attrs = dict(call.attrs)
    settings = attrs.pop("lowering")
    call = replace(call, attrs=attrs)
    with tools.scratch_folder():
        try:
            top = tools.optimize(tools.write_module(call, None, settings["weights"]), *TO_TOP)
            flops = int(text.module_attribute(top, "FLOPs"))
            if settings["canonicalizes"]:
                top = tools.optimize(top, "--canonicalize", "--extra-optimize")
            lowered = lower(top, tools.CHIPS[call.backend], settings)
        except tools.ToolError as error:
            raise RefusalError("value", str(error)) from error
        values = tools.interpret(lowered, call.inputs)
        operations = text.operations(lowered)
        weights = {
            each.name: tools.read_weight(lowered, each) for each in operations if each.op == "top.Weight"
        }
        buffers = local_buffers(lowered) if settings["buffers"] else {}
    nodes = [
        {
            "op": f"tpu_mlir.{each.op}",
            "attrs": own_attributes(each),
            "weights": [weights.get(name or "") for name in each.operands],
            "output": tools.as_tensor(values[each.name], each.result),
            **({"buffer": buffers[each.name]} if each.name in buffers else {}),
        }
        for each in operations
        if each.op.startswith("tpu.")
    ]
    return [{"flops": flops, "nodes": nodes}]
