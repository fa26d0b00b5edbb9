"""Cases of QLinearAdd and QLinearMul, which only ONNX Runtime has."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

import numpy as np

from driver.suite import Case
from generators.dtypes import rounded, short_name
from generators.quantized_operands import (
    BYTES,
    ODD_SCALES,
    SPREADS,
    Scales,
    any_integers,
    around,
    as_float32,
    central_zero_point,
    near_tie_scales,
    offsets,
    ones,
    pick,
    typical_sum,
    with_odd_scale,
)
from generators.shapes import HARD_SHAPE_PAIRS, Shape, random_shape_pair, shape_name
from runners.protocol import Call, Tensor
from suites._onnx_product import EXTREME_SCALES

OPERATORS = ("QLinearAdd", "QLinearMul")

# The sum takes its terms in the other order when A is the operand that stands still in the inner loop.
ORDER_SHAPES: tuple[tuple[Shape, Shape], ...] = (
    ((48,), (48,)),
    ((48,), ()),
    ((), (48,)),
    ((8, 1), (8,)),
    ((8,), (8, 1)),
    ((48, 1), (48, 1)),
    ((1, 1), (48, 1)),
    ((48, 1), ()),
    ((48, 1), (1,)),
)


def sum_scales(rng: np.random.Generator) -> Scales:
    """Both ratios to the output's scale are about a multiple of 1/n, so one sum in n is near a tie."""
    y, n = (2.0 ** -rng.integers(7), 4) if rng.random() < 0.15 else (2.0 ** rng.uniform(-7, 0), 6)
    a, b = (2 * rng.integers(0, 4, 2) + 1) * y / pick(rng, (n, n, 10))
    return Scales(as_float32(a), as_float32(b), as_float32(y))


def random_case(
    rng: np.random.Generator, op: str, label: str, dtype: str, shapes: tuple[Shape, Shape], odd: bool = False
) -> Case:
    a_zero, b_zero = any_integers(rng, dtype), any_integers(rng, dtype)
    spread = pick(rng, SPREADS[1:] if op == "QLinearMul" else (30, 30, 255))
    a, b = around(rng, a_zero, shapes[0], spread), around(rng, b_zero, shapes[1], spread)
    if op == "QLinearAdd":
        scales = sum_scales(rng)
    else:
        scales = near_tie_scales(rng, typical_sum(offsets(a, a_zero), offsets(b, b_zero), 1))
    if odd:
        scales = with_odd_scale(rng, scales, ODD_SCALES + EXTREME_SCALES)
    sa, sb, sc = (rounded(scale, "float32") for scale in (scales.x, scales.w, scales.y))
    inputs = [a, sa, a_zero, b, sb, b_zero, sc, central_zero_point(rng, dtype)]
    return Case(f"{op}-{label}-{short_name(dtype)}", Call(f"onnxruntime.{op}", inputs))


def with_input(case: Case, label: str, index: int, tensor: Tensor | None) -> Case:
    inputs = [tensor if number == index else each for number, each in enumerate(case.call.inputs)]
    return Case(f"{case.id}-{label}", replace(case.call, inputs=inputs))


def signatures(base: Case) -> Iterator[Case]:
    for (name, index), scale in product((("a", 1), ("c", 6)), ODD_SCALES + EXTREME_SCALES):
        yield with_input(base, f"{name}-scale-{scale}", index, rounded(scale, "float32"))
    for name, index in (("a", 2), ("b", 5), ("c", 7)):
        yield with_input(base, f"null-{name}-zero-point", index, None)
    yield Case(f"{base.id}-seven-inputs", replace(base.call, inputs=base.call.inputs[:7]))
    for length in (1, 2):
        yield with_input(base, f"{length}-scales", 1, ones("float32", length))
        yield with_input(base, f"{length}-zero-points", 7, ones("int8", length))
    yield with_input(base, "f16-scale", 4, ones("float16"))
    yield with_input(base, "u8-b", 3, ones("uint8", 6))
    yield with_input(base, "u8-output", 7, ones("uint8"))


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    dtypes = cycle(BYTES)
    for op in OPERATORS:
        for shapes in HARD_SHAPE_PAIRS[:: 1 if op == "QLinearAdd" else 3]:
            yield random_case(rng, op, "-by-".join(map(shape_name, shapes)), next(dtypes), shapes)
        for number, shapes in product(range(4 if op == "QLinearAdd" else 0), ORDER_SHAPES):
            label = f"ties-{number}-{'-by-'.join(map(shape_name, shapes))}"
            yield random_case(rng, op, label, next(dtypes), shapes)
        yield random_case(rng, op, "wide", "int16", ((2,), (2,)))
        yield from signatures(random_case(rng, op, "base", "int8", ((6,), (6,))))
    # The product's last bit shows only where the zero point is too small to round it away.
    for number in range(18):
        case = random_case(rng, "QLinearMul", f"table-{number}", "int8", ((12, 1), (11,)))
        yield with_input(case, "small-zero-point", 7, Tensor.of(number % 3 * 4 - 7, "int8"))


def live(rng: np.random.Generator) -> Iterator[Case]:
    for op, dtype in list(product(OPERATORS, BYTES)) * 4:
        length = int(rng.integers(1, 4000))
        for shapes in (((length,), (length,)), pick(rng, ORDER_SHAPES), random_shape_pair(rng)):
            yield random_case(rng, op, "random", dtype, shapes, odd=rng.random() < 0.1)
