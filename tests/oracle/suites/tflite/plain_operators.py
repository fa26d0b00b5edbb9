"""The elementwise operators on tensors without a scale, and the types that each accepts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from driver.suite import Mask, Tolerance
from generators.casts import fits
from generators.division import without_traps
from generators.dtypes import INTEGERS, NUMPY_TYPES, integer_limits, is_float, short_name
from generators.elementwise import Operator, with_condition, within
from generators.operands import ACTIVATION, ARITHMETIC, DIVISION, ORDER, POWER, SHIFT, SLOPED, UNARY, Operands
from runners.protocol import Call, Tensor

TYPES = (*NUMPY_TYPES, "bfloat16")
NOTHING = np.zeros((), bool)

# The operators that XNNPACK takes on float32, and in LiteRT on float16.
DELEGATED = (
    "ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "PRELU", "ROUND", "FLOOR", "CEIL", "ABS", "NEG",
    "RELU", "RELU6", "RELU_N1_TO_1", "LEAKY_RELU", "ELU", "LOGISTIC",
)  # fmt: skip


def _named(short_names: str) -> list[str]:
    by_short_name = {short_name(dtype): dtype for dtype in TYPES}
    return [by_short_name[name] for name in short_names.split()]


@dataclass(frozen=True)
class Row:
    name: str
    operands: Operands
    in_both: str  # The accepted types, the most used first.
    in_litert: str = ""
    # These are taken for quantized, and crash or give nonsense without a scale.
    scaled: str = ""
    scaled_in_litert: str = ""

    def added(self, framework: str) -> list[str]:
        return _named(self.in_litert) if framework == "litert" else []

    def accepted(self, framework: str, backend: str | None = None) -> list[str]:
        """Without XNNPACK's float16, which has rules of its own."""
        dtypes = [*_named(self.in_both), *self.added(framework)]
        return [dtype for dtype in dtypes if not self._is_delegated_half(framework, backend, dtype)]

    def refused(self, framework: str, backend: str | None = None) -> list[str]:
        others = [*self.accepted(framework), *_named(self.scaled)]
        others += _named(self.scaled_in_litert) if framework == "litert" else []
        dtypes = [dtype for dtype in TYPES if dtype not in others]
        return [dtype for dtype in dtypes if not self._is_delegated_half(framework, backend, dtype)]

    def _is_delegated_half(self, framework: str, backend: str | None, dtype: str) -> bool:
        return (framework, backend, dtype) == ("litert", "xnnpack", "float16") and self.name in DELEGATED

    def operator(self, framework: str, backend: str | None = None, **attrs: Any) -> Operator:
        return Operator(
            f"{framework}.{self.name}",
            self.operands,
            {"alpha": 0.2, **attrs} if self.name == "LEAKY_RELU" else attrs,
            backend,
            partial(_arranged, framework, self.name),
            _undefined,
            _tolerance,
        )


_TABLE = (
    Row("ADD", ARITHMETIC, "f32 i16 i32 i64", "f16", scaled="i8 u8"),
    Row("SUB", ARITHMETIC, "f32 i32 i64", scaled="i8 u8 i16"),
    Row("MUL", ARITHMETIC, "f32 i16 i32 i64 u32", "f16", scaled="i8 u8"),
    Row("DIV", DIVISION, "f32 i32", scaled="u8", scaled_in_litert="i8 i16"),
    Row("FLOOR_DIV", DIVISION, "f32 i8 i16 i32"),
    Row("FLOOR_MOD", DIVISION, "f32 i8 i16 i32 i64"),
    Row("POW", POWER, "f32 i32"),
    Row("MAXIMUM", ORDER, "f32 i8 i16 i32 i64 u8", "f16 bf16"),
    Row("MINIMUM", ORDER, "f32 i8 i16 i32 i64 u8", "f16 bf16"),
    Row("ROUND", UNARY, "f32", "f16 bf16"),
    Row("FLOOR", UNARY, "f32", "f16 bf16"),
    Row("CEIL", UNARY, "f32"),
    Row("SIGN", UNARY, "f32 f64 i32"),
    Row("ABS", UNARY, "f32 i16 i32", scaled="i8"),
    Row("NEG", UNARY, "f32 i32 i64", "i8 i16 f16 bf16"),
    Row("RIGHT_SHIFT", SHIFT, "i32 i8 i16 u8 u16 u32"),
    Row("EQUAL", ORDER, "f32 bool i16 i32 i64", "f16", scaled="i8 u8"),
    # LiteRT takes int16 here, and then leaves the output unwritten.
    Row("NOT_EQUAL", ORDER, "f32 bool i32 i64", "f16", scaled="i8 u8", scaled_in_litert="i16"),
    Row("LESS", ORDER, "f32 i16 i32 i64", "f16 bf16", scaled="i8 u8"),
    Row("LESS_EQUAL", ORDER, "f32 i32 i64", "i16 f16", scaled="i8 u8"),
    Row("GREATER", ORDER, "f32 i32 i64", "i16 f16 bf16", scaled="i8 u8"),
    Row("GREATER_EQUAL", ORDER, "f32 i16 i32 i64", "f16", scaled="i8 u8"),
    Row("LOGICAL_AND", ORDER, "bool"),
    Row("LOGICAL_OR", ORDER, "bool"),
    Row("LOGICAL_NOT", UNARY, "bool"),
    Row("SELECT_V2", ORDER, "f32 bool i8 i16 i32 i64 u8 u32", "u16 u64 f16 bf16 f64"),
    Row("RELU", ACTIVATION, "f32", scaled="i8 u8 i16"),
    Row("RELU6", ACTIVATION, "f32", scaled="i8 u8 i16"),
    Row("RELU_N1_TO_1", ACTIVATION, "f32", scaled="i8 u8"),
    Row("RELU_0_TO_1", ACTIVATION, "f32", scaled="i8 u8"),
    Row("LEAKY_RELU", ACTIVATION, "f32", scaled="i8 u8 i16"),
    Row("PRELU", SLOPED, "f32", scaled="i8 u8", scaled_in_litert="i16"),
    Row("ELU", ACTIVATION, "f32", scaled="i8"),
    Row("LOGISTIC", ACTIVATION, "f32", "f16 bf16", scaled="i8 u8 i16"),
)
ROWS = {row.name: row for row in _TABLE}


def cast(framework: str, target: str, backend: str | None = None) -> Operator:
    return Operator(f"{framework}.CAST", UNARY, {"out_data_type": target}, backend, undefined=_undefined_cast)


def _arranged(framework: str, name: str, operands: Sequence[Tensor]) -> Sequence[Tensor]:
    """Keeps refusals and crashes out."""
    x, y = operands[0], operands[-1]
    if name == "SELECT_V2":
        return with_condition(operands)
    if name == "FLOOR_DIV":
        return x, Tensor.of(np.where(y.array == 0, 1, y.array), y.dtype)
    if name == "FLOOR_MOD":
        return without_traps(x, y, overflow=y.dtype in ("int32", "int64"))
    if name == "DIV":
        return without_traps(x, y, overflow=framework == "tflite")
    if name == "POW" and is_float(
        x.dtype
    ):  # A case file has no signalling NaN, and powf tells the two apart.
        return [
            Tensor.of(np.where(np.isnan(each.array), np.nan, each.array), each.dtype) for each in operands
        ]
    if name == "POW":
        return x, replace(y, array=np.where(y.array < 0, ~y.array, y.array))
    return operands


def _sloped_by_cpu(call: Call) -> Mask:
    """XNNPACK's AVX-512 kernels compare x with zero, flushing, and its AVX2 kernels test the sign bit."""
    x, tiny = call.tensors[0].array, np.finfo(np.float32).tiny
    if call.name == "PRELU":
        slope = call.tensors[1].array
        is_taken = call.op.startswith("litert") or slope.shape[-1:] == (slope.size,)
    else:
        slope = np.asarray(call.attrs.get("alpha", 0), np.float32)
        is_taken = bool(tiny <= abs(slope) < np.inf)
    changes_zero = np.signbit(slope) | ~np.isfinite(slope)
    return np.asarray(is_taken & np.signbit(x) & (x > -tiny) & ((x != 0) | changes_zero))


def _undefined(call: Call) -> Mask:
    dtype, x, y = call.tensors[-1].dtype, call.tensors[0].array, call.tensors[-1].array
    is_delegated = call.backend == "xnnpack" and dtype == "float32"
    if call.name == "FLOOR_DIV" and dtype in INTEGERS:
        return np.asarray((x == integer_limits(dtype)[0]) & (y == -1))
    if call.name == "POW" and dtype == "int32":
        with np.errstate(all="ignore"):
            return ~fits(x.astype(float) ** y, dtype)
    if call.name in ("MAXIMUM", "MINIMUM") and is_delegated:
        # XNNPACK swaps the operands when the first has one element along the last axis.
        zeros = np.maximum(np.abs(x), np.abs(y)) < np.finfo(np.float32).tiny
        return np.asarray((np.isnan(x) != np.isnan(y)) | (zeros & (np.signbit(x) != np.signbit(y))))
    if call.name in ("LEAKY_RELU", "PRELU") and is_delegated:
        return _sloped_by_cpu(call)
    if call.name == "LOGISTIC" and is_delegated:  # The AVX-512 kernel's polynomial mostly overflows to NaN.
        return np.asarray(np.isfinite(x) & (np.abs(x) >= 2.0**88))
    return NOTHING


def _undefined_cast(call: Call) -> Mask:
    """LiteRT saturates every float. TFLite saturates float32 to three types, and defines NaN for one."""
    x, target = call.tensors[0], call.attrs["out_data_type"]
    if call.op.startswith("litert") or not is_float(x.dtype) or target not in INTEGERS:
        return NOTHING
    if x.dtype == "float32" and target in ("int16", "uint8", "int32"):
        return np.asarray(np.isnan(x.array) & (target != "int32"))
    with np.errstate(invalid="ignore"):
        return ~fits(np.trunc(x.array.astype(float)), target)


def _tolerance(call: Call, result: str) -> Tolerance | None:
    if call.name == "LOGISTIC" and result == "float32":
        # Below -9 the reference kernel returns exp(x).
        return within(result, {None: 2048, "optimized": 8, "xnnpack": 4}[call.backend])
    # Over every float32 from -24 to -2^-11, XNNPACK's ELU is off by up to 2.2 epsilons under AVX2.
    errors = {"POW": 1, "ELU": 3 if call.backend == "xnnpack" else 2, "LOGISTIC": 2}
    return within(result, errors[call.name]) if call.name in errors else None
