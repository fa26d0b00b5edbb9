"""The wheel's two programs: tpuc-opt, which rewrites a module, and pymlir, which interprets one.

Importing the package `tpu_mlir` would put its copy of Ubuntu's libc on the library path, so nothing does.
"""

from __future__ import annotations

import importlib
import io
import os
import re
import struct
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from runners import tpu_mlir_text as text
from runners.protocol import Call, RefusalError, Tensor

VERSION = distribution("tpu-mlir").version
PACKAGE = Path(str(distribution("tpu-mlir").locate_file("tpu_mlir")))
sys.path.append(str(PACKAGE / "python"))
pymlir = importlib.import_module("pymlir")
# As model_runner does. By default a result may overwrite an input that is still to be read.
pymlir.set_mem_mode("value_mem")

CHIPS = {None: "bm1684x", "bm1684x": "bm1684x", "cv18xx": "cv183x"}

# The program's own search path would pair the wheel's libc with the system's loader.
LOADER = ["/lib64/ld-linux-x86-64.so.2", "--library-path", "/lib/x86_64-linux-gnu:/lib64"]


class ToolError(Exception):
    """tpuc-opt failed. It checks its input with assertions, so it usually aborts."""


@lru_cache(maxsize=None)
def definition(op: str) -> text.Definition:
    dialect, _, name = op.partition(".")
    folder = PACKAGE / "include" / "tpu_mlir" / "Dialect" / dialect.title()
    return text.Definition.parse((folder / "IR" / f"{dialect.title()}Ops.td").read_text(), name)


@contextmanager
def scratch_folder() -> Iterator[None]:
    """Both programs keep weights and logs in the current folder."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(before)


def _stored(tensor: Tensor) -> NDArray[Any]:
    if tensor.dtype == "bfloat16":
        return (tensor.array.view(np.uint32) >> 16).astype(np.uint16)
    return tensor.array.view(np.uint16) if tensor.dtype == "float16" else tensor.array


def read_weight(module: str, weight: text.Operation) -> Tensor:
    # zipfile rejects the tool's archives. Their members are not compressed.
    archive = Path(text.module_attribute(module, "weight_file")).read_bytes()
    name = f"{weight.name}.npy".encode()
    header = re.search(re.escape(struct.pack("<H", len(name))) + b".." + re.escape(name), archive, re.DOTALL)
    assert header, weight.name
    member = io.BytesIO(archive[archive.index(b"\x93NUMPY", header.end()) :])
    array = np.load(member).reshape(weight.result.shape)
    dtype = weight.result.dtype
    if dtype == "bfloat16":
        return Tensor(dtype, (array.astype(np.uint32) << 16).view(np.float32))
    return Tensor(dtype, array.view(dtype), quantization=weight.result.quantization)


def write_module(call: Call, shape: Sequence[int] | None, weights: Sequence[int] = ()) -> str:
    """Returns the text, and saves the weights: the inputs at those places."""
    given: dict[str, Any] = {
        text.input_name(index): _stored(tensor)
        for index, tensor in enumerate(call.inputs)
        if tensor and index in weights
    }
    np.savez(text.WEIGHT_FILE, **(given or {"unused": np.zeros(1, np.float32)}))
    chip = CHIPS[call.backend] if call.name.startswith("tpu.") else "ALL"
    return text.module_text(call, definition(call.name), text.output_type(call, shape), weights, chip)


def optimize(module: str, *passes: str) -> str:
    Path("before.mlir").write_text(module)
    command = [*LOADER, str(PACKAGE / "bin" / "tpuc-opt"), "before.mlir", *passes, "-o", "after.mlir"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        raise ToolError(f"{result.stderr[:2000]}\n{module}")
    return Path("after.mlir").read_text()


def interpret(module: str, inputs: Sequence[Tensor | None]) -> Mapping[str, NDArray[np.float32]]:
    """Every tensor, by name. Integers are held in float32, as the interpreter holds them."""
    Path("run.mlir").write_text(module)
    interpreter = pymlir.module()
    interpreter.load("run.mlir")
    for index, tensor in enumerate(inputs):
        name = text.input_name(index)
        if tensor and name in interpreter.input_names:
            interpreter.set_tensor_from_int(name, tensor.array.astype(np.float32), tensor.shape)
    interpreter.invoke(False)
    return {name: np.array(array) for name, array in interpreter.get_all_tensor().items()}


def as_tensor(array: NDArray[np.float32], result: text.Type) -> Tensor:
    with np.errstate(invalid="ignore", over="ignore"):
        return Tensor(result.dtype, Tensor.of(array, result.dtype).array, quantization=result.quantization)


def inferred_shape(call: Call, weights: Sequence[int] = ()) -> tuple[int, ...]:
    """Of a Top operator's result, by the tool's own shape inference."""
    with scratch_folder():
        try:
            module = optimize(write_module(call, None, weights), "--shape-infer")
        except ToolError as error:
            if "Assertion" in str(error) or "UNREACHABLE" in str(error) or "ASSERT" in str(error):
                raise RefusalError("shape", str(error)) from error
            raise
    return text.operations(module)[-1].result.shape or ()


def evaluate(call: Call, shape: Sequence[int], weights: Sequence[int] = ()) -> Tensor:
    """Interprets one Top or Tpu operator whose result has that shape."""
    with scratch_folder():
        array = interpret(write_module(call, shape, weights), call.inputs)[text.OUTPUT]
    return as_tensor(array, text.output_type(call, shape))
