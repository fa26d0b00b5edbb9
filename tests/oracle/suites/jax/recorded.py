"""The cases to commit."""

from collections.abc import Iterator
from itertools import combinations, cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.casts import hard_cast_values
from generators.dtypes import ALL_TYPES, INTEGERS, SIGNED, UNSIGNED, is_float, short_name
from generators.elementwise import shape_cases, type_cases, value_cases
from generators.operands import DIVISION
from generators.values import small_values
from runners.protocol import Tensor
from suites.jax import operators as ops
from suites.jax.quirks import ALL_FLOATS, quirk_cases

PROMOTING_NAMES = "add true_divide multiply maximum floor_divide subtract where remainder fmin power fmod"
PROMOTING = [ops.BY_NAME[f"numpy.{name}"] for name in PROMOTING_NAMES.split()]


def table_cases() -> Iterator[Case]:
    """Operators take turns at the signed types, the unsigned ones, and the float types that flush."""
    signed, unsigned, flushing = cycle(SIGNED), cycle(UNSIGNED), cycle(ALL_FLOATS[1:])
    with_attributes = [
        ops.ROUND_AWAY,
        ops.ROUND_EVEN,
        ops.leaky_relu(negative_slope=-0.2),
        ops.elu(alpha=1.7),
    ]
    for op in (*ops.TABLE, *with_attributes):
        whole = INTEGERS if "shift" in op.name else [next(signed), next(unsigned)]
        if (op.operands is DIVISION and op in ops.NUMPY) or op in ops.NN or op in PROMOTING:
            floats = list(ALL_FLOATS)
        else:
            floats = ["float16", next(flushing)]
        for dtype in ("bool", *whole, *floats):
            yield from (value_cases if ops.accepts(op, dtype) else type_cases)(op, [dtype])


def cast_cases() -> Iterator[Case]:
    for (row, source), (column, target) in product(enumerate(ALL_TYPES), repeat=2):
        to_float = is_float(target) and (is_float(source) or source == "int64")
        if (
            to_float
            or source == "float32"
            or (target == "bool" and is_float(source))
            or (row + column) % 5 == 0
        ):
            op = ops.astype(target) if (row + column) % 2 else ops.convert(target)
            yield op.case(short_name(source), hard_cast_values(source, target))


def promotion_cases(rng: np.random.Generator) -> Iterator[Case]:
    turns = cycle(PROMOTING)
    for pair in combinations(ops.TYPES, 2):
        first, second = rng.permutation(pair).tolist()
        x, y = small_values(rng, first, [1]), small_values(rng, second, [1], limit=3)
        yield next(turns).case(f"{short_name(first)}-{short_name(second)}", x, y)
    for dtype, value in product(ops.TYPES, (True, 3, -2.5)):
        label = f"weak({value})-{short_name(dtype)}"
        yield next(turns).case(label, Tensor.scalar(value), small_values(rng, dtype, [1], limit=3))
    for a, b in product((True, -7, 7.5), (True, 2, -2.0)):
        yield next(turns).case(f"weak({a})-weak({b})", Tensor.scalar(a), Tensor.scalar(b))


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    yield from table_cases()
    yield from cast_cases()
    yield from quirk_cases()
    yield from promotion_cases(rng)
    for names in ("numpy.add numpy.where numpy.clip numpy.less", "lax.sub lax.div lax.max"):
        yield from shape_cases(rng, [ops.BY_NAME[name] for name in names.split()], "int32")
