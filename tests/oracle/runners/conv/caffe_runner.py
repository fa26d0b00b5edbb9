"""Runs Caffe's Convolution and Deconvolution. Their learned blobs follow the bottom among a case's inputs."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from runners import caffe_runner
from runners.protocol import Call, RefusalError, Tensor, refusals

VERSION = caffe_runner.VERSION

REFUSALS = {
    "must be nonzero|Expected integer|must be specified once": "attribute",
    "not both|only be used for 2D|num_output_ > 0": "attribute",
    r"% group_ == 0|shape\[i\] >= 0|channels_ > 0": "shape",
}


def implied_attributes(call: Call) -> dict[str, Any]:
    """What the blobs say, for a case that leaves it out."""
    filters, group_channels, *taps = call.tensors[1].shape
    outputs = filters if call.name == "Convolution" else group_channels * call.attrs.get("group", 1)
    kernel = {} if {"kernel_h", "kernel_w"} & set(call.attrs) else {"kernel_size": taps or 1}
    return {"num_output": outputs, "bias_term": len(call.tensors) == 3, **kernel}


def run(call: Call) -> list[Tensor]:
    attrs = {**implied_attributes(call), **call.attrs}
    if attrs["bias_term"] != (len(call.tensors) == 3):
        raise RefusalError("attribute", "Caffe loads no model whose blobs are more or fewer than the layer's")
    with refusals(REFUSALS):
        return caffe_runner.run(replace(call, attrs=attrs))
