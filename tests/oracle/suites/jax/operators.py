"""The table of JAX's elementwise operators."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from driver.suite import Case
from generators.dtypes import NUMPY_TYPES, is_float
from generators.elementwise import Operator, with_condition, within
from generators.operands import (
    ACTIVATION,
    ARITHMETIC,
    BOUNDED,
    DIVISION,
    ORDER,
    POWER,
    SHIFT,
    UNARY,
    Operands,
)
from runners.protocol import Tensor
from suites.jax import subnormals

TYPES = (*NUMPY_TYPES, "bfloat16")


class Division(Operator):
    """A broadcast divisor becomes a reciprocal, so one element alone is no test of its position."""

    def case(self, label: str, *operands: Tensor) -> Case:
        made = super().case(label, *operands)
        return made if operands[0].shape == operands[1].shape else replace(made, expanded=None)


class Logical(Operator):
    """Widening bfloat16 to float64 flushes, but a kernel of one element skips the widening."""

    def case(self, label: str, *operands: Tensor) -> Case:
        made = super().case(label, *operands)
        widens = {operand.dtype for operand in operands} == {"bfloat16", "float64"}
        return replace(made, expanded=None) if widens else made


def _operators(module: str, names: str, operands: Operands, **options: Any) -> list[Operator]:
    return [Operator(f"jax.{module}.{name}", operands, **options) for name in names.split()]


def _power(name: str) -> Operator:
    return Operator(name, POWER, undefined=subnormals.of_power, tolerance=lambda _, result: within(result, 2))


def _bound_first(operands: Sequence[Tensor]) -> list[Tensor]:
    x, low, high = operands
    return [low, x, high]


def astype(dtype: str) -> Operator:
    return Operator("jax.numpy.astype", UNARY, {"dtype": dtype})


def convert(dtype: str) -> Operator:
    return Operator("jax.lax.convert_element_type", UNARY, {"new_dtype": dtype})


def leaky_relu(**attrs: float) -> Operator:
    return Operator("jax.nn.leaky_relu", ACTIVATION, attrs)


def elu(**attrs: float) -> Operator:
    return Operator("jax.nn.elu", ACTIVATION, attrs, tolerance=lambda _, result: within(result, 4))


NUMPY = [
    Division("jax.numpy.true_divide", DIVISION),
    Division("jax.numpy.floor_divide", DIVISION, undefined=subnormals.of_floor_divide),
    *_operators("numpy", "remainder fmod", DIVISION),
    *_operators("numpy", "add subtract multiply", ARITHMETIC),
    _power("jax.numpy.power"),
    *_operators("numpy", "maximum minimum", ORDER),
    *_operators("numpy", "fmax fmin", ORDER, undefined=subnormals.of_fmax),
    *_operators("numpy", "round rint floor ceil trunc sign abs negative logical_not", UNARY),
    *_operators("numpy", "left_shift right_shift", SHIFT),
    *_operators("numpy", "equal not_equal less less_equal greater greater_equal", ORDER),
    *(Logical(f"jax.numpy.logical_{name}", ORDER) for name in ("and", "or", "xor")),
    *_operators("numpy", "where", ORDER, arrange=with_condition),
    *_operators("numpy", "clip", BOUNDED),
]
LAX = [
    Division("jax.lax.div", DIVISION),
    *_operators("lax", "rem", DIVISION),
    *_operators("lax", "add sub mul", ARITHMETIC),
    _power("jax.lax.pow"),
    *_operators("lax", "max min", ORDER),
    *_operators("lax", "round", UNARY),
    *_operators("lax", "shift_left shift_right_logical shift_right_arithmetic", SHIFT),
    *_operators("lax", "select", ORDER, arrange=with_condition),
    *_operators("lax", "clamp", BOUNDED, arrange=_bound_first),
]
NN = [
    *_operators("nn", "relu relu6 hard_tanh", ACTIVATION),
    leaky_relu(),
    elu(),
    *_operators("nn", "sigmoid", ACTIVATION, tolerance=lambda _, result: within(result, 4)),
]
TABLE = [*NUMPY, *LAX, *NN]
BY_NAME = {op.name.removeprefix("jax."): op for op in TABLE}

ROUND_AWAY, ROUND_EVEN = (
    Operator("jax.lax.round", UNARY, {"rounding_method": method})
    for method in ("AWAY_FROM_ZERO", "TO_NEAREST_EVEN")
)
# Their condition is of any type and shape.
ANY_WHERE = Operator("jax.numpy.where", BOUNDED)
ANY_SELECT = Operator("jax.lax.select", BOUNDED)
CLIP_BELOW = Operator("jax.numpy.clip", ORDER, arrange=lambda operands: [*operands, None])
CLIP_ABOVE = Operator("jax.numpy.clip", ORDER, arrange=lambda operands: [operands[0], None, operands[1]])
CLIP_NOTHING = Operator("jax.numpy.clip", UNARY, arrange=lambda operands: [*operands, None, None])
VARIANTS = [ROUND_AWAY, ROUND_EVEN, ANY_WHERE, ANY_SELECT, CLIP_BELOW, CLIP_ABOVE, CLIP_NOTHING]


def accepts(op: Operator, dtype: str) -> bool:
    """Whether the operator takes operands that are all of this type."""
    name = op.name.removeprefix("jax.")
    if name in ("lax.pow", "lax.round", "nn.sigmoid"):
        return is_float(dtype)
    if dtype == "bool":
        if name.startswith("lax."):
            return name in ("lax.max", "lax.min", "lax.select", "lax.clamp")
        return name not in ("numpy.subtract", "numpy.round", "numpy.sign", "numpy.negative")
    return not (is_float(dtype) and ("shift" in name or op is ANY_SELECT))
