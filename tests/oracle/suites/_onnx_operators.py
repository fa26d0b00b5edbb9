"""ONNX's elementwise operators: their operands, and their types by opset in the standard and its runtime."""

from collections.abc import Mapping
from typing import Any

from generators.dtypes import FLOATS, INTEGERS, SIGNED, UNSIGNED
from generators.operands import (
    ACTIVATION,
    ARITHMETIC,
    BOUNDED,
    DIVISION,
    ORDER,
    POWER,
    SHIFT,
    SLOPED,
    UNARY,
    Operands,
)

# From each opset at which the types or the meaning changed, the accepted types.
History = Mapping[int, tuple[str, ...]]

BOOL, BFLOAT16, INDICES = ("bool",), ("bfloat16",), ("int32", "int64")
NUMBERS = INTEGERS + FLOATS
TYPES = BOOL + NUMBERS + BFLOAT16
_REALS = FLOATS + BFLOAT16
_WIDE = (*INDICES, "uint32", "uint64", *FLOATS)
_SINGLE = ("float16", "float32")
_NOT_SHORT = ("int8", "uint8", *_WIDE)


def _by_name(rows: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for names, value in rows.items() for name in names.split()}


OPERANDS: Mapping[str, Operands] = _by_name(
    {
        "Add Sub Mul": ARITHMETIC,
        "Div Mod": DIVISION,
        "Pow": POWER,
        "Max Min Equal Less LessOrEqual Greater GreaterOrEqual And Or Xor Where": ORDER,
        "Round Floor Ceil Sign Abs Neg Not": UNARY,
        "BitShift": SHIFT,
        "Clip": BOUNDED,
        "Relu LeakyRelu ThresholdedRelu Elu Sigmoid": ACTIVATION,
        "PRelu": SLOPED,
    }
)

STANDARD: Mapping[str, History] = _by_name(
    {
        "Add Sub Mul Div": {1: FLOATS, 6: _WIDE, 7: _WIDE, 13: _WIDE + BFLOAT16, 14: NUMBERS + BFLOAT16},
        "Mod": {10: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Pow": {1: FLOATS, 7: FLOATS, 12: INDICES + FLOATS, 13: INDICES + _REALS, 15: INDICES + _REALS},
        "Max Min": {1: FLOATS, 6: FLOATS, 8: FLOATS, 12: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Round": {11: FLOATS, 22: _REALS},
        "Floor Ceil Sigmoid": {1: FLOATS, 6: FLOATS, 13: _REALS},
        "Sign": {9: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Abs": {1: FLOATS, 6: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Neg": {1: FLOATS, 6: SIGNED + FLOATS, 13: SIGNED + _REALS},
        "BitShift": {11: UNSIGNED},
        "Equal": {1: BOOL + INDICES, 7: BOOL + INDICES, 11: BOOL + NUMBERS, 13: TYPES},
        "Less Greater": {1: FLOATS, 7: FLOATS, 9: NUMBERS, 13: NUMBERS + BFLOAT16},
        "LessOrEqual GreaterOrEqual": {12: NUMBERS, 16: NUMBERS + BFLOAT16},
        "And Or Xor": {1: BOOL, 7: BOOL},
        "Not": {1: BOOL},
        "Where": {9: BOOL + NUMBERS, 16: TYPES},
        "Clip": {1: FLOATS, 6: FLOATS, 11: FLOATS, 12: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Relu": {1: FLOATS, 6: FLOATS, 13: _REALS, 14: SIGNED + _REALS},
        "LeakyRelu": {1: FLOATS, 6: FLOATS, 16: _REALS},
        "ThresholdedRelu": {10: FLOATS, 22: _REALS},
        "Elu": {1: FLOATS, 6: FLOATS, 22: _REALS},
        "PRelu": {1: FLOATS, 6: FLOATS, 7: FLOATS, 9: _WIDE, 16: _WIDE + BFLOAT16},
    }
)

# Around opset 18, the runtime expands an activation's function body for the types that have no kernel.
RUNTIME: Mapping[str, History] = _by_name(
    {
        "Add Sub Mul Div": {1: (), 7: _WIDE, 14: NUMBERS},
        "Mod": {10: NUMBERS},
        "Pow": {1: (), 7: FLOATS, 12: INDICES + FLOATS},
        "Max Min": {1: (), 6: _SINGLE, 8: FLOATS, 12: _NOT_SHORT},
        "Round": {11: FLOATS},
        "Floor Ceil Sigmoid": {1: (), 6: FLOATS},
        "Sign": {9: NUMBERS, 13: NUMBERS + BFLOAT16},
        "Abs": {1: (), 6: NUMBERS},
        "Neg": {1: (), 6: SIGNED + FLOATS},
        "BitShift": {11: ("uint8", "uint32", "uint64")},
        "Equal": {1: (), 7: BOOL + INDICES, 11: BOOL + NUMBERS},
        "Less Greater": {1: (), 7: FLOATS, 9: NUMBERS},
        "LessOrEqual GreaterOrEqual": {12: NUMBERS},
        "And Or Xor": {1: (), 7: BOOL},
        "Not": {1: BOOL},
        "Where": {9: ("uint8", *INDICES, *FLOATS)},
        "Clip": {1: (), 6: _SINGLE, 11: _SINGLE, 12: _NOT_SHORT},
        "Relu": {
            1: (),
            6: FLOATS,
            14: ("int8", "int32", *FLOATS),
            18: ("int8", *INDICES, *FLOATS),
            19: ("int8", "int32", *FLOATS),
        },
        "LeakyRelu": {1: (), 6: _SINGLE, 16: FLOATS, 19: _SINGLE},
        "ThresholdedRelu": {1: ("float32",), 6: _SINGLE, 18: FLOATS, 19: _SINGLE},
        "Elu": {1: (), 6: _SINGLE, 18: FLOATS, 19: _SINGLE},
        "PRelu": {1: (), 7: _SINGLE, 16: INDICES + FLOATS, 19: _SINGLE},
    }
)
