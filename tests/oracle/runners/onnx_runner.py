"""Answers for the ONNX standard: its checker refuses, and its reference evaluator computes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from onnx.reference.ops.op_dequantize_linear import DequantizeLinear_25
from onnx.reference.ops.op_quantize_linear import QuantizeLinear_23

from runners import onnx_elementwise, onnx_int8
from runners.onnx_model import make_model
from runners.protocol import Call, Tensor, refusals

VERSION = onnx.__version__
NEWEST_OPSET = onnx.defs.onnx_opset_version()

RESTATEMENTS = {**onnx_int8.RESTATEMENTS, **onnx_elementwise.RESTATEMENTS}

REFUSALS = {
    "Unrecognized attribute|Required attribute|axis is out of boundary|block_size must be": "attribute",
    "unsupported type|inconsistent type|does not match y_zero_point type|be same type": "dtype",
    "could not be broadcast|Invalid shapes for Blocked|is out of bounds for axis": "shape",
    "Attribute \\w+ has incorrect size": "attribute",
    "Incompatible dimensions|wrong rank|Shape inconsistencies|must match output channels": "shape",
    "non-broadcastable": "shape",
    "No Op registered|Unexpected value for direction": "attribute",
}

# Left alone, the evaluator keeps its opset 21 class, which knows nothing of `precision`.
QUANTIZE_WITH_PRECISION = type("QuantizeLinear", (QuantizeLinear_23,), {"op_domain": ""})

# The evaluator has no class for the opsets before 19. The checker has already refused what an opset lacks.
DEQUANTIZE_AT_ANY_OPSET = type("DequantizeLinear", (DequantizeLinear_25,), {"op_domain": ""})


def check(model: Any) -> None:
    context = onnx.checker.C.CheckerContext()
    context.ir_version = model.ir_version
    context.opset_imports = {entry.domain: entry.version for entry in model.opset_import}
    onnx.checker.check_node(model.graph.node[0], context)
    onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)


def evaluate(call: Call) -> list[Tensor]:
    overrides = [DEQUANTIZE_AT_ANY_OPSET]
    if call.name == "QuantizeLinear" and call.attrs.get("opset", NEWEST_OPSET) >= 23:
        # The text divides in the scale's type by default, where the evaluator would promote as NumPy does.
        call = replace(call, attrs={"precision": call.tensors[1].dtype, **call.attrs})
        overrides.append(QUANTIZE_WITH_PRECISION)
    evaluator = ReferenceEvaluator(make_model(call, NEWEST_OPSET), new_ops=overrides)
    return [Tensor.of(output) for output in evaluator.run(None, {})]


def run(call: Call) -> list[Tensor]:
    model = make_model(call, NEWEST_OPSET)
    with refusals(REFUSALS), np.errstate(all="ignore"):
        check(model)
        if call.name in RESTATEMENTS and call.backend != "evaluator":
            return [RESTATEMENTS[call.name](call, lambda restated: evaluate(restated)[0])]
        return evaluate(call)
