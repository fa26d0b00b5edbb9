"""Runs RESCALE on TOSA's reference model, as a TOSA 1.0 graph of one operator on constants."""

from __future__ import annotations

import os
import tempfile
from contextlib import contextmanager
from importlib.metadata import version
from typing import IO, Iterator

from tosa_tools import tosa_reference_model as model
from tosa_tools import tosa_serializer as serializer

from runners.protocol import Call, Tensor, refusals

VERSION = version("tosa-tools")

REFUSALS = {
    "Graph result: UNPREDICTABLE": "value",
    r"OpRescale: [^\n]*zero point": "value",
    "OpRescale: wrong size|rank of input < 1|illegal rank|invalid shape with dimension 0": "shape",
    "Unsupported operation type": "dtype",
    r"OpRescale: ([^\n]*unsigned|Scale set to|Unsupported rounding mode)": "attribute",
}

# The case format has no int48, and RESCALE no int64.
TYPES = {"int8": "INT8", "int16": "INT16", "int32": "INT32", "int64": "INT48", "float32": "FP32"}
ATTRIBUTES = ("scale32", "rounding_mode", "per_channel", "input_unsigned", "output_unsigned")
STDERR = 2


@contextmanager
def captured_stderr() -> Iterator[IO[str]]:
    original = os.dup(STDERR)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        os.dup2(log.fileno(), STDERR)
        try:
            yield log
        finally:
            os.dup2(original, STDERR)
            os.close(original)


def serialize(call: Call) -> bytes:
    graph = serializer.TosaSerializer(targetMajor=1, targetMinor=0, targetPatch=0, targetDraft=False)
    types = [getattr(serializer.DType, TYPES[tensor.dtype]) for tensor in call.tensors]
    inputs = [graph.addConst(each.shape, dtype, each.array) for each, dtype in zip(call.tensors, types)]
    # The specification gives the output and its zero point one type.
    output = graph.addOutput(call.tensors[0].shape, types[-1])
    values = {**call.attrs, "rounding_mode": getattr(serializer.RoundingMode, call.attrs["rounding_mode"])}
    attribute = serializer.TosaSerializerAttribute()
    attribute.RescaleAttribute(*(values.get(name, False) for name in ATTRIBUTES))
    graph.addOperator(serializer.Op.RESCALE, [each.name for each in inputs], [output.name], attribute)
    return bytes(graph.serialize())


def run(call: Call) -> list[Tensor]:
    graph = serialize(call)
    # The model gives its reasons only on standard error.
    with refusals(REFUSALS), captured_stderr() as log:
        try:
            outputs, status = model.run(graph, [])
            if status != model.GraphStatus.TOSA_VALID:
                raise ValueError(status)
        except ValueError as error:
            log.seek(0)
            raise ValueError(f"{error}\n{log.read()}") from error
    return [Tensor.of(output) for output in outputs]
