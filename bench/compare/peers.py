"""Runners for the frameworks. Each has one thread, and writes into a ready output where it can."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from compare.contest import Runner, repeating, runner_into
from runners import onednn_api, onednn_runner
from runners.litert_runner import RUNTIME
from runners.protocol import Call

torch.set_num_threads(1)


def numpy(function: Callable[..., Any], inputs: Sequence[NDArray[Any]], out: NDArray[Any]) -> Runner:
    return runner_into("NumPy", repeating(partial(function, *inputs, out)), out)


def _tensor(array: NDArray[Any]) -> Any:
    if array.dtype.name == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def pytorch(function: Callable[..., Any], inputs: Sequence[NDArray[Any]], out: NDArray[Any]) -> Runner:
    call = partial(function, *map(_tensor, inputs), out=_tensor(out))
    return runner_into("PyTorch", repeating(call), out)


def pytorch_cast(x: NDArray[Any], out: NDArray[Any]) -> Runner:
    return runner_into("PyTorch", repeating(partial(_tensor(out).copy_, _tensor(x))), out)


def pytorch_quantize(x: NDArray[Any], scale: float, zero_point: int) -> Runner:
    """Copying into a quantized tensor is `quantize_per_tensor` without the allocation."""
    out = torch.quantize_per_tensor(torch.zeros(x.shape), scale, zero_point, torch.qint8)
    call = partial(out.copy_, _tensor(x))
    return Runner("PyTorch", repeating(call), lambda: call().int_repr().numpy())


def onnx_runtime(
    op: str,
    inputs: Sequence[NDArray[Any]],
    out: NDArray[Any],
    constants: Sequence[NDArray[Any]] = (),
    **attrs: Any,
) -> Runner:
    """The constants follow the inputs."""
    names = [f"x{place}" for place in range(len(inputs) + len(constants))]
    buffers = {**dict(zip(names, inputs, strict=False)), "y": out}
    types = {name: helper.np_dtype_to_tensor_dtype(array.dtype) for name, array in buffers.items()}
    infos = [helper.make_tensor_value_info(name, types[name], array.shape) for name, array in buffers.items()]
    stored = list(map(numpy_helper.from_array, constants, names[len(inputs) :]))
    graph = helper.make_graph(
        [helper.make_node(op, names, ["y"], **attrs)], op, infos[:-1], infos[-1:], stored
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    for name, array in buffers.items():
        bind = binding.bind_output if name == "y" else binding.bind_input
        bind(name, "cpu", 0, types[name], array.shape, array.ctypes.data)
    return runner_into("ONNX Runtime", repeating(partial(session.run_with_iobinding, binding)), out)


def onednn(context: onednn_api.Context, call: Call) -> Runner:
    """Its weights are reordered beforehand."""
    tensors = onednn_runner.operands(call)
    descriptor = onednn_runner.describe_quantized(context, call, tensors, chooses_weights=True)
    run, fetch = context.prepare(descriptor, tensors)

    def result() -> NDArray[Any]:
        run()
        fetch()
        return tensors[onednn_api.DST].array

    return Runner("oneDNN", repeating(run), result)


def litert(name: str, call: Call) -> Runner:
    interpreter = RUNTIME.prepared(call)

    def result() -> Any:
        # An earlier run may have reused the inputs' memory.
        fresh = RUNTIME.prepared(call)
        fresh.invoke()
        return fresh.get_tensor(len(call.tensors))

    return Runner(name, repeating(interpreter.invoke), result)
