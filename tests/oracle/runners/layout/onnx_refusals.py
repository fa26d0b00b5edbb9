"""The messages of ONNX's checker and shape inference, which ONNX Runtime passes on."""

from __future__ import annotations

from runners.protocol import Call


def onnx_refusals(call: Call) -> dict[str, str]:
    bad_axis = "value" if len(call.inputs) > 1 else "attribute"
    return {
        "Unexpected axis value|referred to more than once": bad_axis,
        "values in 'axes'|'axes' attribute must not": bad_axis,
        "Invalid attribute perm|perm for Transpose|has input size": "attribute",
        "pads has incorrect length|'pads' input must be|Pads has incorrect number": "shape",
        "Invalid position of 0|Invalid Target shape|multiple -1|Invalid dimension value": "shape",
        "could not be inferred": "shape",
    }
