"""Runs Caffe's Pooling layer on the CPU."""

from __future__ import annotations

from runners import caffe_runner as base
from runners.protocol import Call, Tensor, refusals

VERSION = base.VERSION

REFUSALS = {
    "Filter (size|dimensions)|non-square filters": "attribute",
    "pad is pad|Stride is stride|With Global_pooling": "attribute",
    "Padding implemented only|pad_._ < kernel|Expected integer|Not Implemented": "attribute",
    r"Input must have 4 axes|shape\[i\] >= 0": "shape",
}


def run(call: Call) -> list[Tensor]:
    with refusals(REFUSALS):
        return base.run(call)
