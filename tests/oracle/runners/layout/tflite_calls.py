"""What TFLite's and LiteRT's runners share."""

from __future__ import annotations

from dataclasses import replace

from runners.protocol import Call, Tensor, refusals
from runners.tflite_format import output_attributes
from runners.tflite_runtime import Runtime

REFUSALS = {
    r"Pad value has to be greater|out of bounds": "value",
    r"(?i:stretch.dim|element|negative dimension)|op_context\.dims|op_context->dims": "shape",
}


def run_keeping_scale(runtime: Runtime, call: Call) -> list[Tensor]:
    """A model states the output's scale, and here that is the input's."""
    data = call.tensors[0]
    with refusals(REFUSALS):
        return runtime.run(replace(call, attrs=output_attributes(data, data)))
