"""The pool nodes that the standard and ONNX Runtime are both asked about."""

import math
from collections.abc import Iterator
from typing import Any

from driver.suite import Case
from families.pool.windows import Draw, given

OPSETS = (1, 7, 8, 10, 11, 12, 18, 19, 21, 22, 22, 22, 25)
FIRST_OPSETS = {"bfloat16": 22, "int8": 12, "uint8": 12}


def random_node(draw: Draw, *, is_standard: bool) -> Case:
    first = FIRST_OPSETS.get(draw.dtype, 1 if is_standard else 8 if draw.dtype != "float32" else 7)
    opset = draw.pick(*(each for each in OPSETS if each >= first))
    dilates = opset >= (19 if draw.averages else 10)
    windows = draw.windows(
        draw.pick(1, 2, 2, 3), dilates=dilates, most_padding=lambda taps: taps - 1 + is_standard
    )
    precision = draw.dtype if is_standard else None
    if "Global" in draw.op:
        return draw.case(windows.shape(), {"opset": opset}, windows.lengths, precision)

    attrs: dict[str, Any] = {
        "opset": opset,
        "kernel_shape": windows.taps,
        **draw.some_of(strides=windows.strides),
    }
    if draw.chance(0.4):
        attrs["auto_pad"] = draw.pick("VALID", "SAME_UPPER", "SAME_LOWER")
    if "auto_pad" not in attrs or (not is_standard and draw.chance(0.1)):
        attrs["pads"] = windows.before + windows.after
    if max(windows.dilations) > 1:
        attrs["dilations"] = windows.dilations
    if opset >= 10 and draw.chance(0.5):
        attrs["ceil_mode"] = 1
    if draw.averages and opset >= 7 and draw.chance(0.6):
        attrs["count_include_pad"] = 1
    if not draw.averages and opset >= 8 and draw.chance(0.5):
        attrs |= draw.some_of(num_outputs=2, storage_order=draw.pick(0, 1))
    return draw.case(windows.shape(), attrs, windows.taps, precision)


def fixed_nodes(framework: str) -> Iterator[Case]:
    maximum, average = f"{framework}.MaxPool", f"{framework}.AveragePool"
    halves: dict[str, Any] = {"kernel_shape": [2], "strides": [2]}
    for op in (maximum, average):
        yield given("no-kernel", op, (1, 1, 4))
        yield given("zero-kernel", op, (1, 1, 4), kernel_shape=[0])
        yield given("long-strides", op, (1, 1, 4), kernel_shape=[2], strides=[1, 1])
        yield given("short-pads", op, (1, 1, 4), kernel_shape=[2], pads=[1])
        yield given("wide-pads", op, (1, 1, 2), kernel_shape=[1], pads=[1, 0])
        yield given("negative-pads", op, (1, 1, 4), kernel_shape=[2], pads=[-1, 0])
        yield given("pads-and-auto-pad", op, (1, 1, 4), kernel_shape=[2], pads=[1, 1], auto_pad="VALID")
        yield given("vector", op, (4,), kernel_shape=[2])
        yield given("int32", op, (1, 1, 4), "int32", **halves)
        yield given("bf16-early", op, (1, 1, 4), "bfloat16", opset=21, **halves)
        yield given("first-opset", op, (1, 1, 4), opset=1, **halves)
        yield given("f64", op, (1, 1, 4), "float64", opset=7, **halves)
        yield given("sparse-same", op, (1, 1, 6), kernel_shape=[1], strides=[3], auto_pad="SAME_UPPER")
        yield given("valid-ceil", op, (1, 1, 5), auto_pad="VALID", ceil_mode=1, **halves)
        yield given("dilated-same", op, (1, 1, 5), auto_pad="SAME_UPPER", dilations=[2], **halves)
        for opset in (21, 22):
            yield given("last-window", op, (1, 1, 3), pads=[1, 1], ceil_mode=1, opset=opset, **halves)
        for taps in (3, 4, 6):
            yield given("overhang", op, (1, 1, 2), kernel_shape=[taps], strides=[2])
    for op in (maximum, f"{framework}.GlobalAveragePool", f"{framework}.GlobalMaxPool"):
        attrs: dict[str, Any] = {"kernel_shape": [1]} if op == maximum else {}
        for shape in ((0, 1, 2), (1, 0, 2), (1, 1, 0)):
            yield given("empty", op, shape, **attrs)
    for dims in ((2,), (1, 2), (1, 1, 2, 1, 1, 2)):
        yield given("rank", f"{framework}.GlobalAveragePool", dims)
    yield given("i8-early", maximum, (1, 1, 4), "int8", opset=11, **halves)
    for opset in (18, 19):
        counting: dict[str, Any] = {"count_include_pad": 1, "opset": opset}
        yield given("ceil-divisor", average, (1, 1, 3), ceil_mode=1, **halves, **counting)
        tall: dict[str, Any] = {"kernel_shape": [2, 1], "strides": [2, 1], "pads": [0, 0, 1, 0]}
        yield given("end-pad-of-height", average, (1, 1, 3, 1), **tall, **counting)
        yield given(
            "negative-zero", average, [[[[-0.0] * 3]]], kernel_shape=[1, 2], pads=[0, 1, 0, 0], **counting
        )
    odd = [[[[math.nan, 1, 1, math.nan, 0.0, -0.0], [2, math.nan, -math.inf, -math.inf, math.nan, -1]]]]
    yield given("nan-3d", maximum, [odd], kernel_shape=[1, 2, 1])
    for kernel in ([1, 2], [2, 1], [2, 6]):
        yield given("nan", maximum, odd, kernel_shape=kernel)
        yield given("nan", maximum, odd, kernel_shape=kernel, num_outputs=2, storage_order=1)
