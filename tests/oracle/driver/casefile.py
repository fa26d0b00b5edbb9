"""Case files, format 1."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.results import Values
from driver.suite import Case, Mask
from runners.protocol import Refusal, Tensor, storage_type

Json = dict[str, Any]


def encode_tensor(tensor: Tensor) -> Json:
    data = tensor.array.ravel().tolist()
    if tensor.array.dtype.kind == "f":
        data = [value if math.isfinite(value) else str(value) for value in data]
    weak = {"weak": True} if tensor.weak else {}
    return {"dtype": tensor.dtype, "shape": list(tensor.shape), "data": data, **weak, **tensor.quantization}


def decode_tensor(fields: Mapping[str, Any]) -> Tensor:
    dtype, data = fields["dtype"], fields["data"]
    if storage_type(dtype).kind == "f":
        data = [float(value) for value in data]
    return Tensor(dtype, np.array(data, storage_type(dtype)).reshape(fields["shape"]))


def encode_question(case: Case, environment: Environment) -> Json:
    call = case.call
    optional = {
        "version": environment.versioned and environment.release,
        "backend": call.backend,
        "attrs": dict(call.attrs),
    }
    return {
        "id": case.id,
        "op": call.op,
        **{name: value for name, value in optional.items() if value},
        "inputs": [tensor and encode_tensor(tensor) for tensor in call.inputs],
    }


def encode_result(case: Case, result: Values | Refusal) -> Json:
    if isinstance(result, Refusal):
        return {"error": result.kind}
    outputs = map(_with_placeholders, result.outputs, result.unspecified)
    fields: Json = {"outputs": [encode_tensor(output) for output in outputs]}
    if any(mask.any() for mask in result.unspecified):
        fields["unspecified"] = [np.flatnonzero(mask).tolist() for mask in result.unspecified]
    if tolerance := case.tolerance(result.outputs[0].dtype):
        fields["tolerance"] = asdict(tolerance)
    return fields


def decode_result(fields: Mapping[str, Any]) -> Values | Refusal:
    if "error" in fields:
        return Refusal(fields["error"])
    values = Values.specified([decode_tensor(output) for output in fields["outputs"]])
    for mask, indices in zip(values.unspecified, fields.get("unspecified", ()), strict=False):
        mask[indices] = True
    return values


def write_cases(path: Path, cases: Iterable[Json]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n" for case in cases)
    )


def _with_placeholders(output: Tensor, unspecified: Mask) -> Tensor:
    """Zeroes the unspecified elements, so that recording twice writes the same file."""
    array = output.array.copy()
    array.flat[np.flatnonzero(unspecified)] = 0
    return replace(output, array=array)
