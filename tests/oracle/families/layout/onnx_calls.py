"""The calls that the standard and ONNX Runtime are both asked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from driver.suite import Mask
from families.layout.questions import (
    HARD_AXES,
    HARD_ORDERS,
    HARD_PADS,
    HARD_TARGETS,
    Dice,
    Pads,
    integers,
    outside,
    ramp,
)
from generators.dtypes import ALL_TYPES, FLOATS, NUMPY_TYPES
from runners.protocol import Call, Tensor

MODES = ("constant", "reflect", "edge", "wrap")
OPSETS = (1, 2, 5, 6, 10, 11, 13, 14, 18, 19, 21, 23, 24, 25)

# Each type at the opset that adds it, and at the one before.
TYPE_STEPS = {
    "Pad": {"float16": 6, "int8": 11, "int16": 11, "bool": 13, "bfloat16": 13, "float8_e5m2": 21, "int4": 21},
    "Reshape": {"uint16": 5, "bfloat16": 13, "float8_e4m3fn": 19, "float8_e5m2": 21, "uint4": 21},
    "Transpose": {"bfloat16": 13, "float8_e4m3fn": 21, "int4": 21},
    "Unsqueeze": {"bfloat16": 13, "float8_e5m2": 21, "uint4": 21},
}

Asked = Iterator[Call | tuple[Call, Mask]]


@dataclass(frozen=True)
class OnnxCalls:
    framework: str
    first_pad_opset: int
    # For a mode, a dim and its pads: whether each index along the output's axis has a defined value.
    defined: Callable[[str, int, int, int], list[bool]]

    def call(self, name: str, opset: int, *inputs: Tensor | None, **attrs: Any) -> Call:
        return Call(f"{self.framework}.{name}", inputs, {"opset": opset, **attrs})

    def listing(self, name: str, opset: int, data: Tensor, entries: Sequence[int], **attrs: Any) -> Call:
        """With the list as an attribute or as an input. The model builder takes no empty attribute."""
        attribute, input_from = {
            "Pad": ("pads" if opset > 1 else "paddings", 11),
            "Reshape": ("shape", 5),
            "Transpose": ("perm", 99),
            "Unsqueeze": ("axes", 13),
        }[name]
        if name == "Transpose" and not entries:
            return self.call(name, opset, data)
        if opset < input_from and entries:
            return self.call(name, opset, data, **{attribute: list(entries)}, **attrs)
        return self.call(name, max(opset, input_from), data, integers(entries), **attrs)

    def masked(self, call: Call, pads: Pads) -> tuple[Call, Mask]:
        shape, mode = call.tensors[0].shape, call.attrs.get("mode", "constant")
        sides = list(zip(shape, pads, strict=True))
        if mode == "constant" or 0 in shape:
            return call, outside([])
        return call, outside([self.defined(mode, dim, *pad) for dim, pad in sides])

    def plain(self, name: str, opset: int, data: Tensor) -> Call:
        entries = {"Pad": [0, 1, 0, 0], "Reshape": [-1], "Transpose": [1, 0], "Unsqueeze": [1]}[name]
        return self.listing(name, opset, data, entries)

    def random_pad(self, dice: Dice) -> tuple[Call, Mask]:
        opset = dice.pick([each for each in OPSETS if each >= self.first_pad_opset])
        mode = dice.pick(MODES if opset >= 19 else MODES[:3])
        types = (*FLOATS, "int8", "uint8", "int32", "uint32", "int64", "uint64")
        data = dice.data(dice.shape(), dice.pick(types if opset >= 11 else FLOATS[opset < 6 :]))
        rank = len(data.shape)
        pads = dice.pads(data.shape, 0.15 if opset > 1 else 0)
        has_axes = opset >= 18 and dice.chance(0.6)
        axes = dice.rng.permutation(rank)[: dice.between(0, rank)].tolist() if has_axes else list(range(rank))
        pads = [pad if axis in axes else (0, 0) for axis, pad in enumerate(pads)]
        flat = [pads[axis][side] for side in (0, 1) for axis in axes]
        if opset < 11 and flat:
            fill = dice.fill()
            value = fill if isinstance(fill, str) else min(float(fill), 1e38)
            return self.masked(self.listing("Pad", opset, data, flat, mode=mode, value=value), pads)
        inputs = [
            data,
            integers(flat),
            dice.data(dice.pick([(), (1,)]), data.dtype) if dice.chance(0.6) else None,
        ]
        if has_axes:
            given = [axis - rank * dice.chance(0.4) for axis in axes]
            inputs.append(integers(given, dice.pick(["int32", "int64"])))
        return self.masked(self.call("Pad", max(opset, 11), *inputs, mode=mode), pads)

    def random(self, dice: Dice, rounds: int) -> Asked:
        for _ in range(rounds):
            yield self.random_pad(dice)
            yield self.random_pad(dice)
            opset = dice.pick(OPSETS)
            dtype = dice.pick(NUMPY_TYPES if opset >= 5 else FLOATS)
            attrs = {"allowzero": dice.between(0, 1)} if opset >= 14 else {}
            shape, entries = dice.target()
            yield self.listing("Reshape", opset, dice.data(shape, dtype), entries, **attrs)
            shape, entries = dice.order(0.02)
            yield self.listing("Transpose", opset, dice.data(shape, dtype), entries)
            shape, entries = dice.axes()
            yield self.listing("Unsqueeze", opset, dice.data(shape, dtype), entries)
            yield self.plain(dice.pick(list(TYPE_STEPS)), opset, dice.data((2, 3), dice.pick(ALL_TYPES)))

    def bad_pads(self) -> Asked:
        x, pads = ramp((2, 2)), integers([1, 0])
        for opset in (1, 2, 11):
            yield self.listing("Pad", opset, ramp((2,)), [1, 1], mode="edge")
        yield self.listing("Pad", 2, ramp((2,), "float64"), [1, -1], value=0.1)
        yield self.listing("Pad", 1, ramp((2,)), [1, 1], value=2.0)
        yield self.listing("Pad", 2, x, [1, 1])
        yield self.listing("Pad", 18, ramp((2,)), [1, 1], mode="wrap")
        yield self.listing("Pad", 19, ramp((2,)), [1, 1], mode="symmetric")
        yield self.listing("Pad", 19, ramp(()), [])
        yield self.call("Pad", 19, x, pads)
        yield self.call("Pad", 19, x, integers([[1, 0, 0, 0]]))
        yield self.call("Pad", 19, x, integers([1, 0, 0, 0], "int32"))
        yield self.call("Pad", 19, ramp((2,)), pads, ramp((2,)))
        yield self.call("Pad", 19, ramp((2,)), pads, ramp((), "float64"))
        yield self.call("Pad", 13, x, pads, None, integers([0]))
        yield self.call("Pad", 18, x, integers([1, 0, 0, 0]), None, integers([1, -1]))
        for axes in (integers([2]), integers([0, 1]), integers(0), integers([-1], "int32")):
            yield self.call("Pad", 18, x, pads, None, axes)

    def hard(self) -> Asked:
        for mode in MODES:
            for shape, pads in HARD_PADS:
                flat = [pad[side] for side in (0, 1) for pad in pads]
                yield self.masked(self.listing("Pad", 19, ramp(shape), flat, mode=mode), pads)
        yield from self.bad_pads()
        for shape, entries in HARD_TARGETS:
            yield self.listing("Reshape", 13, ramp(shape), entries)
            if 0 in entries:
                yield self.listing("Reshape", 14, ramp(shape), entries, allowzero=1)
        yield self.listing("Reshape", 1, ramp((2, 3)), [0, -1, 1])
        yield self.call("Reshape", 13, ramp((2,)), integers(2))
        yield self.call("Reshape", 4, ramp((2,)), integers([2]))
        yield from (self.listing("Transpose", 13, ramp(shape), entries) for shape, entries in HARD_ORDERS)
        yield from (self.listing("Unsqueeze", 13, ramp(shape), entries) for shape, entries in HARD_AXES)
        yield from (self.listing("Unsqueeze", opset, ramp((2,)), [-1, 0]) for opset in (1, 11))
        yield self.call("Unsqueeze", 13, ramp((2,)), integers(0))
        for name, steps in TYPE_STEPS.items():
            for dtype, opset in steps.items():
                yield from (self.plain(name, each, ramp((1, 2), dtype)) for each in (opset - 1, opset))
