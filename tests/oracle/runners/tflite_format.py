"""Translates between calls and TFLite's flatbuffers. TensorFlow and LiteRT each bring a schema module."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Mapping, Sequence

import flatbuffers
import numpy as np
from numpy.typing import NDArray

from runners.protocol import Call, Tensor

OPTIONS = {
    "QUANTIZE": "QuantizeOptions",
    "DEQUANTIZE": "DequantizeOptions",
    "ADD": "AddOptions",
    "SUB": "SubOptions",
    "MUL": "MulOptions",
    "FULLY_CONNECTED": "FullyConnectedOptions",
    "CONV_2D": "Conv2DOptions",
    "DEPTHWISE_CONV_2D": "DepthwiseConv2DOptions",
    "AVERAGE_POOL_2D": "Pool2DOptions",
    "MAX_POOL_2D": "Pool2DOptions",
    "MEAN": "ReducerOptions",
    "LOGISTIC": None,
}

# Of the operators that are asked only about plain tensors, those that have options.
PLAIN_OPTIONS = {"DIV": "DivOptions", "LEAKY_RELU": "LeakyReluOptions", "CAST": "CastOptions"}

COMPARISONS = ("EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL")

# Their inputs after the first are constants in a converted model, and XNNPACK takes them only then.
WITH_CONSTANTS = (
    "FULLY_CONNECTED",
    "CONV_2D",
    "DEPTHWISE_CONV_2D",
    "MEAN",
    "PRELU",
    "RESHAPE",
    "TRANSPOSE",
    "PADV2",
)

# Two to a byte. The interpreter's Python side cannot feed them, so they are constants too.
PACKED = ("int4", "uint4")

ENUMERATIONS = {
    "padding": "Padding",
    "fused_activation_function": "ActivationFunctionType",
    "weights_format": "FullyConnectedOptionsWeightsFormat",
    "quantized_bias_type": "TensorType",
    "out_data_type": "TensorType",
}

# A model keeps these on the output tensor, not among the operator's options.
OUTPUT_ATTRIBUTES = ("output_dtype", "output_scale", "output_zero_point", "axis")


def _usual_output_dtype(call: Call) -> str:
    if call.name in COMPARISONS:
        return "bool"
    if call.name == "CAST":
        return str(call.attrs["out_data_type"])
    return "float32" if call.name == "DEQUANTIZE" else call.tensors[call.name == "SELECT_V2"].dtype


def output_type(call: Call) -> tuple[str, dict[str, Any]]:
    """The output's element type and quantization."""
    attrs = call.attrs
    dtype = attrs.get("output_dtype", _usual_output_dtype(call))
    if "output_scale" not in attrs:
        return dtype, {}
    return dtype, {
        "scale": np.ravel(attrs["output_scale"]).tolist(),
        "zero_point": np.ravel(attrs["output_zero_point"]).tolist(),
        **({"axis": attrs["axis"]} if "axis" in attrs else {}),
    }


def output_attributes(output: Tensor, first_input: Tensor) -> dict[str, Any]:
    """The inverse of `output_type`."""
    fields = output.quantization
    if not fields:
        return {}
    attrs = {} if output.dtype == first_input.dtype else {"output_dtype": output.dtype}
    if "axis" in fields:
        lists = {"output_scale": fields["scale"], "output_zero_point": fields["zero_point"]}
        return {**attrs, **lists, "axis": fields["axis"]}
    return {**attrs, "output_scale": fields["scale"][0], "output_zero_point": fields["zero_point"][0]}


def to_stored(tensor: Tensor) -> NDArray[Any]:
    """The interpreter's Python side lacks bfloat16, so a model takes and gives its bits."""
    if tensor.dtype == "bfloat16":
        return np.array(tensor.array.view(np.uint32) >> 16, np.uint16)
    return tensor.array.copy()


def from_stored(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    return np.array(array.astype(np.uint32) << 16).view(np.float32) if dtype == "bfloat16" else array


def _constant_bytes(tensor: Tensor) -> NDArray[Any]:
    data = np.frombuffer(to_stored(tensor).tobytes(), np.uint8)
    if tensor.dtype not in PACKED:
        return data
    nibbles = np.pad(data & 15, (0, data.size % 2))
    return np.asarray(nibbles[::2] | nibbles[1::2] << 4)


@dataclass(frozen=True)
class Format:
    schema: Any

    def single_operator(self, call: Call, output_shape: Sequence[int]) -> bytes:
        """A model whose tensors are the inputs that are present, and then the output."""
        tensors, buffers, fed = [], [self._table("Buffer")], []
        for index, tensor in enumerate(call.tensors):
            tensors.append(self._tensor(tensor.dtype, tensor.shape, tensor.quantization))
            if (index and call.name in WITH_CONSTANTS) or tensor.dtype in PACKED:
                tensors[-1].buffer = len(buffers)
                buffers.append(self._table("Buffer", data=_constant_bytes(tensor)))
            else:
                fed.append(index)
        output = len(tensors)
        dtype, quantization = output_type(call)
        tensors.append(self._tensor(dtype, output_shape, quantization))

        operator = self._table("Operator", inputs=list(range(output)), outputs=[output])
        self._set_options(operator, call)
        codes = [self._operator_code(call.name)]
        graph = self._table("SubGraph", tensors=tensors, inputs=fed, outputs=[output], operators=[operator])
        if self._expose_bfloat16_bits(graph):
            codes.append(self._operator_code("BITCAST"))
        return self.pack(
            self._table("Model", version=3, operatorCodes=codes, subgraphs=[graph], buffers=buffers)
        )

    def pack(self, model: Any) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())

    def unpack(self, content: bytes) -> Any:
        model = self.schema.ModelT.InitFromObj(self.schema.Model.GetRootAs(content, 0))
        # Constants that are stored after the flatbuffer would be lost in packing it again.
        for buffer in model.buffers:
            if buffer.offset > 1:
                buffer.data = np.frombuffer(content, np.uint8, buffer.size, buffer.offset)
                buffer.offset = buffer.size = 0
        return model

    def operator_name(self, model: Any, operator: Any) -> str:
        code = model.operatorCodes[operator.opcodeIndex]
        return self._member("BuiltinOperator", max(code.builtinCode, code.deprecatedBuiltinCode))

    def dtype(self, tensor: Any) -> str:
        return self._member("TensorType", tensor.type).lower()

    def quantization(self, tensor: Any) -> dict[str, Any]:
        table = tensor.quantization
        if table is None or table.scale is None or len(table.scale) == 0:
            return {}
        scales = np.asarray(table.scale).tolist()
        fields = {"scale": scales, "zero_point": np.broadcast_to(table.zeroPoint, len(scales)).tolist()}
        if len(scales) == 1:
            return fields
        # Old converters gave a depthwise convolution's bias the axis of its filter.
        return {**fields, "axis": table.quantizedDimension if len(tensor.shape) > 1 else 0}

    def attributes(self, operator: Any) -> dict[str, Any]:
        """The options that are not at their defaults."""
        options, attrs = operator.builtinOptions, {}
        for field, value in vars(options).items() if options else ():
            if value != getattr(type(options)(), field):
                name = re.sub("([A-Z])", r"_\1", field).lower()
                attrs[name] = self._member(ENUMERATIONS[name], value) if name in ENUMERATIONS else value
        if "quantized_bias_type" in attrs:
            attrs["quantized_bias_type"] = attrs["quantized_bias_type"].lower()
        return attrs

    def _operator_code(self, name: str) -> Any:
        code = getattr(self.schema.BuiltinOperator, name)
        # The older field is one signed byte, whose largest value defers to the newer field.
        return self._table("OperatorCode", deprecatedBuiltinCode=min(code, 127), builtinCode=code)

    def _expose_bfloat16_bits(self, graph: Any) -> bool:
        """Makes each bfloat16 tensor uint16, joined to the operator by a BITCAST. True if there is one."""
        operator = graph.operators[0]
        for ends in (operator.inputs, operator.outputs):
            for place, index in enumerate(ends):
                outer = graph.tensors[index]
                if self.dtype(outer) != "bfloat16":
                    continue
                outer.type, ends[place] = self.schema.TensorType.UINT16, len(graph.tensors)
                graph.tensors.append(self._tensor("bfloat16", outer.shape, {}))
                is_input = ends is operator.inputs
                source, target = (index, ends[place]) if is_input else (ends[place], index)
                bitcast = self._table("Operator", opcodeIndex=1, inputs=[source], outputs=[target])
                graph.operators.insert(0 if is_input else len(graph.operators), bitcast)
        return len(graph.operators) > 1

    def _set_options(self, operator: Any, call: Call) -> None:
        fields = {}
        for name, value in call.attrs.items():
            if name not in OUTPUT_ATTRIBUTES:
                field = re.sub("_(.)", lambda match: match[1].upper(), name)
                enumeration = name in ENUMERATIONS and getattr(self.schema, ENUMERATIONS[name])
                fields[field] = getattr(enumeration, value.upper()) if enumeration else value
        table = {**OPTIONS, **PLAIN_OPTIONS}.get(call.name)
        if table:
            operator.builtinOptionsType = getattr(self.schema.BuiltinOptions, table)
            operator.builtinOptions = self._table(table, **fields)

    def _tensor(self, dtype: str, shape: Sequence[int], fields: Mapping[str, Any]) -> Any:
        tensor = self._table("Tensor", shape=list(shape), type=getattr(self.schema.TensorType, dtype.upper()))
        if fields:
            tensor.quantization = self._table(
                "QuantizationParameters",
                scale=fields["scale"],
                zeroPoint=fields["zero_point"],
                quantizedDimension=fields.get("axis", 0),
            )
        return tensor

    def _table(self, kind: str, **fields: Any) -> Any:
        table = getattr(self.schema, f"{kind}T")()
        for field, value in fields.items():
            if not hasattr(table, field):
                raise AttributeError(f"{kind} has no field {field}")
            setattr(table, field, value)
        return table

    def _member(self, enumeration: str, value: int) -> str:
        members: dict[str, Any] = vars(getattr(self.schema, enumeration))
        return next((name for name in members if name.isupper() and members[name] == value), str(value))
