"""Runs Caffe's layers on the CPU, each as a net of its own."""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any, Mapping, Sequence

import caffe
import numpy as np

from runners.protocol import Call, RefusalError, Tensor, refusals
from runners.worker import describe

VERSION = caffe.__version__.rpartition(".")[0]  # The release 1.0 calls itself 1.0.0.

REFUSALS = {
    r"one coefficient per bottom|only takes coefficients|Unknown enumeration|axis -?\d+ out of": "attribute",
    r"takes at least 2 bottom|shape\(\) == bottom|dimension mismatch|extends past|Number of axes": "shape",
    "parameter has the shape": "shape",
    "Check failed: data_": "shape",  # An empty blob has no memory.
}

# How many of a case's inputs are bottom blobs. The rest are the layer's learned parameters.
BOTTOM_COUNTS = {"PReLU": 1, "Scale": 2, "Convolution": 1, "Deconvolution": 1}


def fields(values: Mapping[str, Any]) -> str:
    """In protobuf's text format, where a list is a repeated field."""
    items = ((name, item) for name, value in values.items() for item in np.ravel(value).tolist())
    return " ".join(
        f"{name}: {str(item).lower() if isinstance(item, bool) else item}" for name, item in items
    )


def net_text(layer: str, attrs: Mapping[str, Any], bottoms: Sequence[Tensor]) -> str:
    names = [f"'input{number}'" for number in range(len(bottoms))]
    shapes = " ".join(f"shape {{ {fields({'dim': tensor.shape})} }}" for tensor in bottoms)
    inputs = f"name: 'inputs' type: 'Input' {fields({'top': names})} input_param {{ {shapes} }}"
    links = f"name: 'layer' type: '{layer}' {fields({'bottom': names})} top: 'result'"
    kind = "convolution" if layer == "Deconvolution" else layer.lower()
    return f"layer {{ {inputs} }} layer {{ {links} {kind}_param {{ {fields(attrs)} }} }}"


def forward(call: Call, net_file: Path) -> Tensor:
    count = BOTTOM_COUNTS.get(call.name, len(call.tensors))
    bottoms, parameters = call.tensors[:count], call.tensors[count:]
    attrs = {"bias_term": bool(parameters), **call.attrs} if call.name == "Scale" else call.attrs
    net_file.write_text(net_text(call.name, attrs, bottoms))
    net = caffe.Net(str(net_file), caffe.TEST)
    blobs = [*(net.blobs[name] for name in net.inputs), *net.params.get("layer", ())]
    for blob, tensor in zip(blobs, call.tensors):
        # Caffe holds a trained model's parameters to the same rule when it loads them.
        if tuple(blob.shape) != tensor.shape:
            raise ValueError(f"the layer's parameter has the shape {tuple(blob.shape)}")
        blob.data[...] = tensor.array
    return Tensor.of(net.forward()["result"])


def forward_in_child(call: Call) -> Tensor:
    """A failed CHECK aborts the process, so its message has to be read from a child's log."""
    with tempfile.TemporaryDirectory() as folder:
        net_file, reply, log = (Path(folder, name) for name in ("net", "reply", "log"))
        child = os.fork()
        if child == 0:
            try:
                os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), sys.stderr.fileno())
                reply.write_bytes(pickle.dumps(forward(call, net_file)))
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        if not reply.exists():
            raise RuntimeError(f"{describe(status)}: {log.read_text()}")
        result: Tensor = pickle.loads(reply.read_bytes())
    return result


def run(call: Call) -> list[Tensor]:
    if any(tensor.dtype != "float32" for tensor in call.tensors):
        raise RefusalError("dtype", "the blobs of a net hold float32")
    with refusals(REFUSALS):
        return [forward_in_child(call)]
