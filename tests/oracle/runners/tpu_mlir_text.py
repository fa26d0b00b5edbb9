"""TPU-MLIR's text format: writes a small module, and reads the operators of one back.

An operator is a Call under MLIR's own names. Its result's type is in the attributes output_dtype,
output_scale and output_zero_point, as in a case file.
"""

from __future__ import annotations

import ast
import re
import struct
from dataclasses import dataclass, field, replace
from typing import Any, Mapping, Sequence

from runners.protocol import Call, Tensor

ELEMENTS = {
    "float32": "f32",
    "float16": "f16",
    "bfloat16": "bf16",
    "int8": "si8",
    "uint8": "ui8",
    "int16": "si16",
    "uint16": "ui16",
    "int32": "si32",
}
DTYPES = {element: dtype for dtype, element in ELEMENTS.items()}
OUTPUT_ATTRIBUTES = ("output_dtype", "output_scale", "output_zero_point")
WEIGHT_FILE = "weights.npz"
OUTPUT = "y"


@dataclass(frozen=True)
class Type:
    dtype: str
    shape: tuple[int, ...] | None  # None leaves it to --shape-infer.
    quantization: Mapping[str, Any] = field(default_factory=dict)
    expressed: str = "float32"  # The type that a Cast quantizes in.

    @staticmethod
    def of(tensor: Tensor) -> Type:
        return Type(tensor.dtype, tensor.shape, tensor.quantization)

    @property
    def zero_point(self) -> int:
        return int(self.quantization.get("zero_point", [0])[0])

    def __str__(self) -> str:
        element = ELEMENTS[self.dtype]
        if self.quantization:
            storage = element.replace("si", "i").replace("ui", "u")
            scaling = f"{self.quantization['scale'][0]:.17e}:{self.zero_point}"
            element = f"!quant.uniform<{storage}:{ELEMENTS[self.expressed]}, {scaling}>"
        dims = "*x" if self.shape is None else "".join(f"{dim}x" for dim in self.shape)
        return f"tensor<{dims}{element}>"

    @staticmethod
    def parse(text: str) -> Type:
        match = re.fullmatch(r"tensor<((?:\d+x)*)(.*?)(?:, \d+ : i64)?>", text)
        assert match, text
        shape = tuple(int(dim) for dim in match[1].split("x")[:-1])
        uniform = re.fullmatch(r"!quant.uniform<([iu])(\d+):\w+, ([^:>]+)(?::(-?\d+))?>", match[2])
        if uniform:
            dtype = ("uint" if uniform[1] == "u" else "int") + uniform[2]
            return Type(dtype, shape, {"scale": [float(uniform[3])], "zero_point": [int(uniform[4] or 0)]})
        element = re.sub(r"!quant.calibrated<(\w+)<.*", r"\1", match[2])
        return Type(DTYPES[re.sub("^i", "si", element)], shape)


@dataclass(frozen=True)
class Definition:
    """An operator's arguments, as the dialect's TableGen file lists them."""

    operands: int  # 0 if it takes any number.
    attributes: Mapping[str, str]  # The name of each one's type.
    enums: Mapping[str, str]  # The mnemonic of each such type that is an enum.

    @staticmethod
    def parse(tablegen: str, op: str) -> Definition:
        tablegen = re.sub("//.*", "", tablegen)
        parents = r'def \w+ *: *(\w+)<"' + op + '"'
        own = re.search(parents + r"((?:(?!\ndef |\nclass ).)*)", tablegen, re.DOTALL)
        assert own, op
        body = own[2] if "let arguments" in own[2] else re.split(rf"class {own[1]} *<", tablegen)[1]
        listed = body.partition("let arguments")[2].partition(");")[0].partition("ins")[2]
        arguments = re.findall(r"([\w<]+)[^$]*:\s*\$(\w+)", listed)
        attributes = {name: kind.rpartition("<")[2] for kind, name in arguments if "Attr" in kind}
        variadic = "Variadic" in listed
        enums = dict(re.findall(r'def (\w+) *: *EnumAttr<\w+, *\w+, *"(\w+)">', tablegen))
        operands = sum(
            name not in attributes and not kind.startswith("Optional<") for kind, name in arguments
        )
        return Definition(0 if variadic else operands, attributes, enums)

    def spell(self, name: str, value: Any) -> str:
        kind = self.attributes[name]
        if kind in self.enums:
            return f"#tpu<{self.enums[kind]} {value}>"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{key} = {each:.9e} : f32' for key, each in value.items())}}}"
        if "Array" in kind:
            return f"[{', '.join(_number(kind, each) for each in value)}]"
        if isinstance(value, bool):
            return str(value).lower()
        return f'"{value}"' if isinstance(value, str) else _number(kind, value)


def _number(kind: str, value: float) -> str:
    if kind.startswith("F64"):
        return f"0x{struct.pack('>d', value).hex()} : f64"
    return f"{value} : {re.sub('(Array)?Attr', '', kind).lower()}"


def input_name(index: int) -> str:
    return f"x{index}"


def output_type(call: Call, shape: Sequence[int] | None) -> Type:
    attrs = call.attrs
    scaling = {"scale": [attrs.get("output_scale")], "zero_point": [attrs.get("output_zero_point", 0)]}
    dtype = attrs.get("output_dtype", call.tensors[0].dtype)
    result = Type(dtype, None if shape is None else tuple(shape), scaling if "output_scale" in attrs else {})
    # As the lowering types a Cast's result.
    is_from_half = call.name == "tpu.Cast" and call.tensors[0].dtype in ("float16", "bfloat16")
    return replace(result, expressed=call.tensors[0].dtype) if is_from_half else result


def module_text(call: Call, definition: Definition, result: Type, weights: Sequence[int], chip: str) -> str:
    """A module of one operator. It is asymmetric if some zero point is not 0."""
    types = [tensor and Type.of(tensor) for tensor in call.inputs]
    types += [None] * (definition.operands - len(types))
    parameters, lines = [], ['%none = "top.None"() : () -> none loc(unknown)']
    for index, each in enumerate(types):
        name = input_name(index)
        if each and index in weights:
            lines.append(f'%{name} = "top.Weight"() : () -> {each} loc("{name}")')
        elif each:
            parameters.append(f"%arg{index}: {each} loc(unknown)")
            lines.insert(
                len(parameters), f'%{name} = "top.Input"(%arg{index}) : ({each}) -> {each} loc("{name}")'
            )
    operands = ", ".join(f"%{input_name(index)}" if each else "%none" for index, each in enumerate(types))
    own = {name: value for name, value in call.attrs.items() if name not in OUTPUT_ATTRIBUTES}
    attributes = ", ".join(f"{name} = {definition.spell(name, value)}" for name, value in own.items())
    signature = f"({', '.join(str(each or 'none') for each in types)}) -> {result}"
    lines.append(f'%y = "{call.name}"({operands}) {{{attributes}}} : {signature} loc("{OUTPUT}")')

    asymmetric = any(each.zero_point for each in (*types, result) if each)
    state = 'module.state = "TOP_F32", module.top_run_mode = "STATIC"'
    if call.name.startswith("tpu."):
        mode = "INT8" if result.quantization else ELEMENTS[result.dtype].upper().replace("SI32", "INT8")
        state = f'module.state = "TPU_LOWERED", module.mode = "{mode}"'
        state += f", module.asymmetric = {str(asymmetric).lower()}"
    return "\n".join(
        [
            f'module @model attributes {{module.chip = "{chip}", module.platform = "ONNX", {state}, '
            f'module.weight_file = "{WEIGHT_FILE}"}} {{',
            f"func.func @main({', '.join(parameters)}) -> {result} {{",
            *lines,
            f"return %y : {result} loc(unknown)",
            "} loc(unknown)",
            "} loc(unknown)",
        ]
    )


@dataclass(frozen=True)
class Operation:
    op: str  # "tpu.Add"
    name: str  # Of its result.
    operands: Sequence[str | None]  # By name.
    attrs: Mapping[str, Any]
    result: Type


def _parse_attributes(text: str) -> dict[str, Any]:
    text = re.sub(r"#tpu<\w+ (\w+)>", r'"\1"', text)
    text = re.sub(r"#tpu\.lg<(.*?)>", r"{\1}", text)
    text = re.sub(r"array<i64:?(.*?)>", r"[\1]", text)
    text = re.sub(
        r"0x(\w{16}) : f64", lambda bits: repr(struct.unpack(">d", bytes.fromhex(bits[1]))[0]), text
    )
    text = re.sub(r" : [a-z]+\d+", "", text)
    text = re.sub(r"\b(true|false)\b", lambda word: word[1].title(), text)
    return dict(ast.literal_eval(re.sub(r"([\w.]+) = ", r'"\1": ', text)))


def operations(text: str) -> list[Operation]:
    """Those with one tensor result, in order, the inputs and the weights among them."""
    locations = dict(re.findall(r'^(#loc\d*) = loc\("(.*)"\)$', text, re.MULTILINE))
    line = r'^ *(%\w+) = "([\w.]+)"\((.*?)\) (\{.*\} )?: \(.*\) -> (tensor<.*>) loc\((#loc\d*)\)$'
    names: dict[str, str] = {}
    found = []
    for value, op, operands, attrs, result, location in re.findall(line, text, re.MULTILINE):
        names[value] = locations.get(location, value)
        sources = [names.get(each) for each in operands.split(", ") if each]
        found.append(
            Operation(op, names[value], sources, _parse_attributes(attrs or "{}"), Type.parse(result))
        )
    return found


def module_attribute(text: str, name: str) -> str:
    match = re.search(rf'module\.{name} = "?([^" ,}}]+)', text)
    assert match, name
    return match[1]
