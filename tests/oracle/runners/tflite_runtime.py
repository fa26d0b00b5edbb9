"""Runs one operator in TFLite's interpreter, whether it comes from TensorFlow or from LiteRT."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Sequence

from runners.protocol import Call, Tensor, refusals
from runners.tflite_format import Format, from_stored, output_type, to_stored

RESOLVERS = {
    "reference": "BUILTIN_REF",
    "optimized": "BUILTIN_WITHOUT_DEFAULT_DELEGATES",
    "xnnpack": "AUTO",  # The optimized kernels run the nodes that the delegate declines.
}

# Most messages quote the condition that failed.
REFUSALS = {
    r"Transpose op only supports": "shape",
    r"Division by 0|div\.cc:\d+ data\[i\] != ": "division_by_zero",
    r"POW does not support negative value": "value",
    r"unsupported by op|not supported by|(only|Only .*) support|Does not support type": "dtype",
    r"Unsupported data ?type|is not supported, requires|only currently supports": "dtype",
    r"stride_\w+ > 0|dilation_\w+ > 0|params->activation": "attribute",
    r"->type |is_supported_type|is_optional_bias_int|not supported for per-channel|output types": "dtype",
    r"zero_point|_offset != 0|_shift|scale|has_bias|input_num_dims|Invalid axis|elegate": "value",
    r"not broadcastable|dims->|NumDimensions|NumElements|SizeOfDimension|HaveSameShapes|channels? %": "shape",
}


@dataclass(frozen=True)
class Runtime:
    format: Format
    interpreter_module: Any

    def run(self, call: Call) -> list[Tensor]:
        with refusals(REFUSALS):
            try:
                interpreter = self.prepared(call)
                interpreter.invoke()
            except RuntimeError:
                if call.backend == "xnnpack":  # The delegate gives no reason, but the kernels may.
                    self.prepared(replace(call, backend="reference"))
                raise
        dtype, quantization = output_type(call)
        result = from_stored(interpreter.get_tensor(len(call.tensors)), dtype)
        return [Tensor(dtype, result, quantization=quantization)]

    def prepared(self, call: Call) -> Any:
        """An interpreter that holds the call's inputs."""
        model = self.format.single_operator(call, self._output_shape(call))
        interpreter = self.load(model, call.backend)
        for details in interpreter.get_input_details():
            tensor = call.tensors[details["index"]]
            if tensor.array.size:
                interpreter.set_tensor(details["index"], to_stored(tensor))
        return interpreter

    def load(self, model: bytes, backend: str | None) -> Any:
        resolver = self.interpreter_module.OpResolverType[RESOLVERS[backend or "reference"]]
        try:
            interpreter = self.interpreter_module.Interpreter(
                model_content=model, experimental_op_resolver_type=resolver, num_threads=1
            )
        except ValueError as error:
            # TensorFlow's reference resolver omits CEIL, ELU and ROUND, which have one kernel for both.
            if resolver.name != RESOLVERS["reference"] or "Didn't find op" not in str(error):
                raise
            return self.load(model, "optimized")
        interpreter.allocate_tensors()
        return interpreter

    def _output_shape(self, call: Call) -> Sequence[int]:
        """The kernels work the shape out, but the delegate expects the model to state it."""
        shape = call.tensors[0].shape
        if call.name == "SELECT_V2":  # On single elements its kernel keeps the stated shape, too.
            shape = max((tensor.shape for tensor in call.tensors), key=len)
        if call.backend == "xnnpack":
            with suppress(RuntimeError):  # Whether the delegate refuses too is for the real run to say.
                interpreter = self.load(self.format.single_operator(call, shape), "reference")
                shape = interpreter.get_output_details()[0]["shape"].tolist()
        return shape
