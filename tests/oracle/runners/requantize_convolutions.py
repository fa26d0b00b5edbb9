"""Makes real runtimes requantize given accumulators.

A 1x1 convolution of zeros has a channel for each accumulator, and that accumulator as the channel's bias.
"""

from __future__ import annotations

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from runners import onnxruntime_runner
from runners.protocol import Call, Tensor
from runners.requantize_problem import Problem


def onnxruntime_qlinear_conv(problem: Problem) -> Any:
    channels = problem.accumulators.size
    inputs = [
        Tensor.of(np.zeros((1, 1, 1, 1)), problem.dtype),
        Tensor.of(problem.input_scale, "float32"),
        Tensor.of(0, problem.dtype),
        Tensor.of(np.ones((channels, 1, 1, 1)), "int8"),
        Tensor.of(problem.weight_scales),
        Tensor.of(0, "int8"),
        Tensor.of(problem.output_scale, "float32"),
        Tensor.of(problem.zero_point, problem.dtype),
        Tensor.of(problem.accumulators),
    ]
    return onnxruntime_runner.run(Call("onnxruntime.QLinearConv", inputs))[0].array.ravel()


def tflite_reference_conv(problem: Problem) -> Any:
    interpreter = Interpreter(
        model_content=_tflite_model(problem), experimental_op_resolver_type=OpResolverType.BUILTIN_REF
    )
    interpreter.allocate_tensors()
    interpreter.set_tensor(0, np.zeros((1, 1, 1, 1), problem.dtype))
    interpreter.invoke()
    return interpreter.get_tensor(3).ravel()


def _tflite_model(problem: Problem) -> bytes:
    channels = problem.accumulators.size
    constants: list[Any] = [np.ones(channels, np.int8), problem.accumulators]
    tensors = [
        _tflite_tensor(problem.dtype, [1, 1, 1, 1], [problem.input_scale]),
        _tflite_tensor("int8", [channels, 1, 1, 1], problem.weight_scales, buffer=1),
        _tflite_tensor("int32", [channels], problem.input_scale * problem.weight_scales, buffer=2),
        _tflite_tensor(problem.dtype, [1, 1, 1, channels], [problem.output_scale], problem.zero_point),
    ]
    convolution = schema.OperatorT(
        inputs=[0, 1, 2],
        outputs=[3],
        builtinOptionsType=schema.BuiltinOptions.Conv2DOptions,
        builtinOptions=schema.Conv2DOptionsT(strideW=1, strideH=1, quantizedBiasType=schema.TensorType.INT32),
    )
    code = schema.BuiltinOperator.CONV_2D
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code)],
        subgraphs=[schema.SubGraphT(tensors=tensors, inputs=[0], outputs=[3], operators=[convolution])],
        buffers=[schema.BufferT(), *(schema.BufferT(data=each.view(np.uint8)) for each in constants)],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def _tflite_tensor(dtype: str, shape: list[int], scales: Any, zero_point: int = 0, buffer: int = 0) -> Any:
    return schema.TensorT(
        shape=shape,
        type=getattr(schema.TensorType, dtype.upper()),
        buffer=buffer,
        quantization=schema.QuantizationParametersT(scale=list(scales), zeroPoint=[zero_point] * len(scales)),
    )
