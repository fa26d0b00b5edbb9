"""Names the refusals whose kind depends on the call, as one message serves them all."""

from __future__ import annotations

from runners.protocol import Call


def axis_fault(call: Call, kind: str) -> str:
    """0-d data has no right axis, so there the shape is at fault."""
    return kind if call.tensors[0].shape else "shape"


def onnx_refusals(call: Call) -> dict[str, str]:
    """Of the standard's shape inference, which ONNX Runtime runs too, and of the runtime's kernels."""
    as_inputs = call.name == "Slice" and len(call.tensors) > 1
    bound, length = ("value", "shape") if as_inputs else ("attribute", "attribute")
    lists = (
        [tensor.array.size for tensor in call.tensors[1:2]]
        if as_inputs
        else [len(call.attrs.get("starts", ()))]
    )
    too_many = call.name == "Slice" and lists[0] > call.tensors[0].array.ndim
    return {
        r"has input size \d+ not in range": "attribute",
        "Cannot slice scalars|must have rank >= 1|must be a 1-D array": "shape",
        "'indices' shape should|Rank of input": "shape",
        "Incorrect or missing .* value|has incorrect length": length,
        "axes has invalid data|Unexpected axis value|has duplicates|referred to more than once|"
        "axis must be in|is not in valid range": axis_fault(call, length if too_many else bound),
        "'step' cannot be 0|out of data bounds|Out of range value in index": "value",
    }
