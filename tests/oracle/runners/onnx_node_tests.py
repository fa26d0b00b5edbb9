"""Writes the installed onnx package's single-node tests as pickled calls: python -m ... FILE."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from onnx import helper, numpy_helper

from runners.onnx_model import TYPE_ATTRIBUTES
from runners.protocol import Call, NodeTest, Tensor, storage_type

FOLDER = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"

CASE_TYPES = {"bool", "float16", "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (4, 8, 16, 32, 64)
}


def type_name(element_type: int) -> str:
    return str(helper.tensor_dtype_to_np_dtype(element_type).name)


def attribute_value(attribute: Any) -> Any:
    value = helper.get_attribute_value(attribute)
    if attribute.name in TYPE_ATTRIBUTES:
        return type_name(value)
    return value.decode() if isinstance(value, bytes) else value


def load(path: Path) -> Tensor:
    array = numpy_helper.to_array(onnx.load_tensor(path))
    return Tensor.of(array.astype(storage_type(array.dtype.name)), array.dtype.name)


def node_tests() -> Iterator[NodeTest]:
    for folder in sorted(FOLDER.iterdir()):
        model = onnx.load(folder / "model.onnx")
        graph, node, data = model.graph, model.graph.node[0], folder / "test_data_set_0"
        if len(graph.node) > 1 or node.domain:
            continue
        # A sequence or an optional has the element type 0 here.
        types = [value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]]
        has_plain_attributes = not any(each.HasField("g") or each.HasField("t") for each in node.attribute)
        if not (all(types) and {*map(type_name, types)} <= CASE_TYPES and has_plain_attributes):
            yield NodeTest(folder.name, Call(f"onnx.{node.op_type}", []), None)
            continue
        given = {value.name: load(data / f"input_{number}.pb") for number, value in enumerate(graph.input)}
        attrs = {attribute.name: attribute_value(attribute) for attribute in node.attribute}
        attrs["opset"] = next(entry.version for entry in model.opset_import if not entry.domain)
        call = Call(f"onnx.{node.op_type}", [given.get(name) for name in node.input], attrs)
        yield NodeTest(folder.name, call, [load(data / f"output_{n}.pb") for n in range(len(graph.output))])


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(list(node_tests())))
