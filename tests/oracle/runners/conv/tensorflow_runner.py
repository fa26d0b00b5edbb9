"""Runs TensorFlow's convolutions: without oneDNN for the backend `cpu`, and with it for `onednn`."""

from __future__ import annotations

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from runners.protocol import Call, Refusal, RefusalError, Tensor, refusals

# The environment's second level turns oneDNN on. The backend does that here, so the level holds it to AVX2.
if os.environ["TF_ENABLE_ONEDNN_OPTS"] == "1":
    os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"

# TensorFlow reads this once, so it is set before the import, and each backend has its own process.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = os.environ.get("OPSEM_WITH_ONEDNN", "0")

from runners import tensorflow_runner

VERSION = tensorflow_runner.VERSION

REFUSALS = {
    "should be larger than 0|not yet support|must specify \\d dim|explicit.padding|only support": "attribute",
    "does not support dilations|must be at least minimum": "attribute",
    "would be negative|evenly divisible|must be \\d-dim": "shape",
    "must have the same|stricly positive|non-zero": "shape",
    "must match last dim|doesn't match computed": "shape",
    "grouped convolutions|requires input_sizes|must be >= 0": "shape",
    "could not create a primitive descriptor": "shape",
}


@cache
def onednn_process() -> ProcessPoolExecutor:
    os.environ["OPSEM_WITH_ONEDNN"] = "1"
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def answer(call: Call) -> list[Tensor] | Refusal:
    """A refusal is returned, as its exception does not survive the way between processes."""
    try:
        with refusals(REFUSALS):
            return tensorflow_runner.run(call)
    except RefusalError as error:
        return error.refusal


def run(call: Call) -> list[Tensor]:
    try:
        result = onednn_process().submit(answer, call).result() if call.backend == "onednn" else answer(call)
    except BrokenProcessPool:
        os.abort()  # So that the worker sees the crash.
    if isinstance(result, Refusal):
        raise RefusalError(result.kind, result.message)
    return result
