"""Saves one Paddle operator as a model, and runs it in Paddle or through a converter, as `call.backend` says.

A model that cannot be saved, converted or run is a refusal with the tool's own message.
"""

from __future__ import annotations

import tempfile
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable

import numpy as np
import onnxruntime
import openvino as ov
import paddle
import paddle2onnx

from runners import onnxruntime_runner, openvino_runner, paddle_runner
from runners.protocol import Call, RefusalError, Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = paddle.__version__

ONNX_OPSET = 17  # It raises this where an operator needs more.

# These functions no longer write the protobuf form, but their operators still run in it.
ONLY_AS_OPERATORS = ("round", "floor", "ceil", "abs", "sign")

onnxruntime.set_default_logger_severity(4)


def feed(call: Call) -> dict[str, NDArray[Any]]:
    """A quantization's scale and zero point are parameters instead, as in a real model."""
    fed = call.tensors[:1] if call.name in paddle_runner.QUANTIZATIONS else call.tensors
    return {f"x{number}": tensor.array for number, tensor in enumerate(fed)}


def parameter(tensor: Tensor) -> Any:
    initializer = paddle.nn.initializer.Assign(tensor.array)
    return paddle.static.create_parameter(tensor.shape, tensor.dtype, default_initializer=initializer)


def apply(call: Call, operands: list[Any]) -> Any:
    if paddle_runner.is_operator(call):
        input_names, output_name = paddle_runner.slots_of(call)
    elif call.name in ONLY_AS_OPERATORS and not paddle.framework.in_pir_mode():
        input_names, output_name = ["X"], "Out"
    else:
        return attrgetter(call.name)(paddle)(*operands, **call.attrs)
    block = paddle.static.default_main_program().global_block()
    output = block.create_var(name=output_name, dtype=operands[0].dtype)
    slots = dict(zip(input_names, operands))
    block.append_op(type=call.name, inputs=slots, outputs={output_name: output}, attrs=dict(call.attrs))
    return output


def build(call: Call) -> tuple[Any, list[Any], Any]:
    """The program, its inputs and its output. Its parameters are set."""
    program, startup = paddle.static.Program(), paddle.static.Program()
    with paddle.static.program_guard(program, startup):
        inputs = [paddle.static.data(name, each.shape, each.dtype.name) for name, each in feed(call).items()]
        output = apply(call, [*inputs, *map(parameter, call.tensors[len(inputs) :])])
    paddle.static.Executor(paddle.CPUPlace()).run(startup)
    return program, inputs, output


def save(call: Call, folder: Path, *, protobuf: bool) -> Path:
    """OpenVINO reads only the protobuf form, and only that form has operators with an axis."""
    with paddle.pir_utils.OldIrGuard() if protobuf else paddle.pir_utils.IrGuard():
        program, inputs, output = build(call)
        executor = paddle.static.Executor(paddle.CPUPlace())
        paddle.static.save_inference_model(str(folder / "model"), inputs, [output], executor, program=program)
    return folder / ("model.pdmodel" if protobuf else "model.json")


def in_paddle(call: Call, _folder: Path) -> Tensor:
    with paddle.pir_utils.OldIrGuard():
        program, _, output = build(call)
        return Tensor.of(paddle.static.Executor(paddle.CPUPlace()).run(program, feed(call), [output])[0])


def in_openvino(call: Call, folder: Path) -> Tensor:
    model = openvino_runner.runtime().read_model(save(call, folder, protobuf=True))
    inputs = [ov.Tensor(feed(call)[each.any_name].copy()) for each in model.inputs]
    return openvino_runner.run_model(model, inputs, "cpu")[0]


def in_onnxruntime(call: Call, folder: Path) -> Tensor:
    path = save(call, folder, protobuf=paddle_runner.is_operator(call))
    model = paddle2onnx.export(str(path), str(folder / "model.pdiparams"), opset_version=ONNX_OPSET)
    session = onnxruntime_runner.session_of(model)
    inputs = {each.name: feed(call)[each.name] for each in session.get_inputs()}
    return Tensor.of(np.asarray(session.run(None, inputs)[0]))


ROUTES: dict[str | None, Callable[[Call, Path], Tensor]] = {
    "paddle": in_paddle,
    "openvino": in_openvino,
    "paddle2onnx": in_onnxruntime,
}


def run(call: Call) -> list[Tensor]:
    paddle.enable_static()
    route = ROUTES[call.backend]
    with tempfile.TemporaryDirectory() as folder:
        try:
            return [route(call, Path(folder))]
        except Exception as error:
            raise RefusalError("value", f"{type(error).__name__}: {error}") from error
