"""Answers for the ONNX standard: its checker refuses, and its reference evaluator computes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from onnx.reference.ops.op_quantize_linear import QuantizeLinear_23

from runners.onnx_model import make_model
from runners.protocol import Call, Tensor, refusals

VERSION = onnx.__version__
NEWEST_OPSET = onnx.defs.onnx_opset_version()

REFUSALS = {
    "Unrecognized attribute|Required attribute|axis is out of boundary|block_size must be": "attribute",
    "unsupported type|inconsistent type|does not match y_zero_point type": "dtype",
    "could not be broadcast|Invalid shapes for Blocked|is out of bounds for axis": "shape",
}

# Left alone, the evaluator keeps its opset 21 class, which knows nothing of `precision`.
QUANTIZE_WITH_PRECISION = type("QuantizeLinear", (QuantizeLinear_23,), {"op_domain": ""})


def check(model: Any) -> None:
    context = onnx.checker.C.CheckerContext()
    context.ir_version = model.ir_version
    context.opset_imports = {entry.domain: entry.version for entry in model.opset_import}
    onnx.checker.check_node(model.graph.node[0], context)
    onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)


def run(call: Call) -> list[Tensor]:
    overrides = []
    if call.name == "QuantizeLinear" and call.attrs.get("opset", NEWEST_OPSET) >= 23:
        # The text divides in the scale's type by default, where the evaluator would promote as NumPy does.
        call = replace(call, attrs={"precision": call.tensors[1].dtype, **call.attrs})
        overrides.append(QUANTIZE_WITH_PRECISION)
    model = make_model(call, NEWEST_OPSET)
    with refusals(REFUSALS), np.errstate(all="ignore"):
        check(model)
        return [Tensor.of(output) for output in ReferenceEvaluator(model, new_ops=overrides).run(None, {})]
