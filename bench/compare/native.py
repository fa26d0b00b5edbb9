"""Runners for opsem and for kernels in C, through native/bridge.cpp."""

import ctypes
import json
import os
import weakref
from collections.abc import Mapping, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int64, c_size_t, c_void_p
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from compare.contest import BenchError, Runner, runner_into
from runners.protocol import Tensor

LIBRARY = ctypes.CDLL(os.environ["OPSEM_BENCH_LIBRARY"])
LIBRARY.bench_isa.restype = LIBRARY.bench_error.restype = c_char_p
LIBRARY.bench_prepare.restype = c_void_p
ISA = LIBRARY.bench_isa().decode()


class Operand(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("dtype", c_char_p),
        ("rank", c_size_t),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("is_constant", c_bool),
        ("channels", c_size_t),
        ("scales", POINTER(c_double)),
        ("zero_points", POINTER(c_int64)),
        ("axis", c_int64),
    )


def _list(element: Any, values: Sequence[Any]) -> Any:
    return (element * len(values))(*values)


def _operand(tensor: Tensor | NDArray[Any], *, is_constant: bool = False) -> Operand:
    array, fields = (tensor.array, tensor.quantization) if isinstance(tensor, Tensor) else (tensor, {})
    scales = fields.get("scale", [])
    zero_points = list(fields.get("zero_point", [0]))
    return Operand(
        array.ctypes.data,
        array.dtype.name.encode(),
        array.ndim,
        _list(c_int64, array.shape),
        _list(c_int64, [stride // array.itemsize for stride in array.strides]),
        is_constant,
        len(scales),
        _list(c_double, scales),
        _list(c_int64, zero_points if len(zero_points) > 1 else zero_points * len(scales)),
        fields.get("axis", 0),
    )


def spelled(op: str, attrs: Mapping[str, Any]) -> str:
    values = {name: value if isinstance(value, str) else json.dumps(value) for name, value in attrs.items()}
    return f"{op}({','.join(f'{name}={value}' for name, value in values.items())})" if attrs else op


def opsem(
    op: str,
    inputs: Sequence[Tensor | NDArray[Any]],
    out: NDArray[Any],
    *,
    has_weights: bool = False,
    threads: int = 1,
    prepares: bool = False,
) -> Runner:
    """With `has_weights`, every input but the first is a constant. `prepares` makes a plan for each run."""
    operands = [_operand(each, is_constant=has_weights and place > 0) for place, each in enumerate(inputs)]
    arguments = _list(Operand, operands), c_size_t(len(operands)), ctypes.byref(_operand(out))
    call = c_void_p(LIBRARY.bench_prepare(op.encode(), *arguments))

    def run(repeats: int, _kept_alive: object = inputs) -> None:
        LIBRARY.bench_run(call, threads, prepares, c_size_t(repeats))

    weakref.finalize(run, LIBRARY.bench_release, call)
    if error := LIBRARY.bench_error(call):
        raise BenchError(error.decode())
    return runner_into("opsem", run, out)


def c_kernel(name: str, function: Any, inputs: Sequence[NDArray[Any]], out: NDArray[Any]) -> Runner:
    """`function` is `void(const void* const* inputs, void* output, size_t count)`, from a ctypes library."""
    arguments = _list(c_void_p, [each.ctypes.data for each in inputs]), c_void_p(out.ctypes.data)

    def run(repeats: int, _kept_alive: object = inputs) -> None:
        LIBRARY.bench_run_kernel(function, *arguments, c_size_t(out.size), c_size_t(repeats))

    return runner_into(name, run, out)


def as_limit(runner: Runner) -> Runner:
    """For a peer that does other work, so that its output is not compared."""
    return replace(runner, result=None)
