"""Cases of MatMulInteger and QLinearMatMul, for the standard and for its runtime."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, product

import numpy as np

from driver.suite import Case
from generators.quantized_operands import (
    BYTES,
    SPREADS,
    Scales,
    any_integers,
    around,
    as_float32,
    central_zero_point,
    counting,
    near_tie_scales,
    offsets,
    ones,
    pick,
    tuned_scales,
    typical_sum,
    with_odd_scale,
)
from generators.shapes import Shape, shape_name
from generators.values import reshaped
from runners.protocol import Call, Tensor
from suites._onnx_product import ALL_TYPES, Product, Types, odd_scales, supported_types

SHAPE_PAIRS: tuple[tuple[Shape, Shape], ...] = (
    ((3, 7), (7, 5)),
    ((2, 2, 3), (3, 2)),
    ((2, 3), (2, 3, 2)),
    ((2, 1, 2, 3), (3, 3, 2)),
    ((4,), (4, 3)),
    ((4,), (2, 4, 3)),
    ((2, 3, 4), (4,)),
    ((5,), (5,)),
    ((0, 3), (3, 2)),
    ((2, 3), (3, 0)),
    ((0, 2, 3), (3, 2)),
    ((0, 2, 3), (1, 3, 2)),
    ((0, 2, 3), (0, 3, 2)),
    ((0, 2, 3), (3,)),
    ((1, 2, 3), (0, 3, 2)),
    ((2, 0, 2, 3), (2, 1, 3, 2)),
    ((2, 0), (0, 3)),
    ((2, 3), (4, 2)),
    ((2, 2, 3), (3, 3, 2)),
    ((), (3,)),
)

# Shapes of b, each with one for its zero point and scale that only the standard allows, or that neither does.
RUNTIME_MISFITS: tuple[tuple[Shape, Shape], ...] = (
    ((3, 2), (3,)),
    ((3, 2), (1, 1)),
    ((3, 2), (3, 2)),
    ((2, 3, 2), (2,)),
    ((2, 3, 2), (1, 1, 2)),
    ((3,), (3,)),
)


def random_product(
    rng: np.random.Generator, types: Types, shapes: tuple[Shape, Shape], spread: int, per: str = "tensor"
) -> Product:
    """`per` is tensor, row, column or both. A matrix has its parameters in a vector or in a matrix."""
    a_shape, b_shape = shapes
    rows = (*a_shape[:-1], 1) if per in ("row", "both") and len(a_shape) > 1 else ()
    columns = (*b_shape[:-2], 1, b_shape[-1]) if per in ("column", "both") and len(b_shape) > 1 else ()
    a_zero, b_zero = any_integers(rng, types[0], rows), any_integers(rng, types[1], columns)
    for zero_point in (a_zero, b_zero):
        zero_point.array[...] *= rng.random() < 0.8
    a, b = around(rng, a_zero, a_shape, spread), around(rng, b_zero, b_shape, spread)
    magnitude = typical_sum(offsets(a, a_zero), offsets(b, b_zero), a_shape[-1] if a_shape else 1)
    scales = near_tie_scales(rng, magnitude, columns)
    scales = replace(scales, x=as_float32(scales.x * rng.choice([1, 3, 0.5], rows)) if rows else scales.x)
    if len(rows) == 2 and rng.random() < 0.7:
        a_zero, scales = reshaped(a_zero, [-1]), replace(scales, x=scales.x.ravel())
    if len(columns) == 2 and rng.random() < 0.7:
        b_zero, scales = reshaped(b_zero, [-1]), replace(scales, w=scales.w.ravel())
    return Product(a, a_zero, b, b_zero, scales, central_zero_point(rng, types[2]))


def long_product(rng: np.random.Generator, types: Types, terms: int, columns: int) -> Product:
    """Sums beyond 2^24, which float32 rounds, and whose pairs of terms overflow int16."""
    a_zero = Tensor.of(np.iinfo(types[0]).min, types[0])
    b_zero = Tensor.of([np.iinfo(types[1]).min] * columns, types[1])
    a, b = (
        around(rng, Tensor.of(np.iinfo(dtype).max, dtype), shape, 9)
        for dtype, shape in zip(types, ((1, terms), (terms, columns)), strict=False)
    )
    scales = tuned_scales(rng, (offsets(a, a_zero) @ offsets(b, b_zero))[0])
    return Product(a, a_zero, b, b_zero, scales, central_zero_point(rng, types[2]))


def random_shapes(rng: np.random.Generator) -> tuple[Shape, Shape]:
    m, k, n = (pick(rng, (1, 2, 3, 7, 16, 21, 37, 70)) for _size in "mkn")
    batch = rng.integers(1, 4, rng.integers(3)).tolist()
    a, b = (
        tuple(pick(rng, (dim, dim, 1)) for dim in batch[rng.integers(len(batch) + 1) // 2 :])
        for _side in "ab"
    )
    return ((k,) if rng.random() < 0.1 else (*a, m, k)), ((k,) if rng.random() < 0.1 else (*b, k, n))


@dataclass(frozen=True)
class MatMulCases:
    framework: str

    @property
    def is_standard(self) -> bool:
        return self.framework == "onnx"

    def integer(self, label: str, question: Product) -> Case:
        return question.integer_case(f"{self.framework}.MatMulInteger", label)

    def qlinear(self, label: str, question: Product, backend: str | None = None) -> Case:
        return question.qlinear_case(f"{self.framework}.QLinearMatMul", label, backend)

    def both(self, label: str, question: Product) -> Iterator[Case]:
        yield self.integer(label, question)
        yield self.qlinear(label, question)

    def recorded(self, rng: np.random.Generator) -> Iterator[Case]:
        supported = supported_types(self.framework)
        for types, shapes in zip(cycle(supported), SHAPE_PAIRS):
            label = "-by-".join(map(shape_name, shapes))
            yield from self.both(label, random_product(rng, types, shapes, 12))
        for types in ALL_TYPES:
            question = random_product(rng, types, ((2, 9), (9, 3)), 255)
            yield self.qlinear("types", question)
            if types[0] == types[2]:
                yield self.integer("types", question)
        for types, (per, shapes) in zip(
            cycle(supported), product(("row", "column", "both"), SHAPE_PAIRS[:4])
        ):
            label = f"per-{per}-{'-by-'.join(map(shape_name, shapes))}"
            yield from self.both(label, random_product(rng, types, shapes, 3, per))
        for number, types in zip(range(18), cycle(supported)):
            question = random_product(rng, types, ((12, 1), (1, 7)), 12, pick(rng, ("tensor", "column")))
            yield self.qlinear(f"ties-{number}", question)
            if self.is_standard:
                yield self.qlinear(f"ties-{number}-evaluator", question, "evaluator")
            if number < (12 if self.is_standard else 3):
                halves = replace(question, scale_type=("float16", "bfloat16")[number % 2])
                yield self.qlinear(f"ties-{number}-{halves.scale_type}", halves)
        yield from self.both("long", long_product(rng, supported[0], 300, 8))
        yield from self._scales(rng)
        yield from self._signatures(rng)

    def live(self, rng: np.random.Generator) -> Iterator[Case]:
        supported = supported_types(self.framework)
        layouts = ("tensor", "column", "row", "both") if self.is_standard else ("tensor", "column")
        for _ in range(30):
            types = pick(rng, supported if rng.random() < 0.9 else ALL_TYPES)
            question = random_product(rng, types, random_shapes(rng), pick(rng, SPREADS), pick(rng, layouts))
            yield self.integer("random", question)
            if rng.random() < 0.1:
                scales = with_odd_scale(rng, question.scales, odd_scales(self.framework))
                question = replace(question, scales=scales)
            elif rng.random() < 0.3:
                question = replace(question, scale_type=pick(rng, ("float16", "bfloat16")))
            # The evaluator misplaces a vector of per-row parameters, and any that meet a vector operand.
            has_vector = 1 in (len(each.shape) for each in (question.x, question.w, question.x_zero_point))
            as_is = self.is_standard and not has_vector and rng.random() < 0.3
            yield self.qlinear("random", question, "evaluator" if as_is else None)
        yield from self.both("long", long_product(rng, pick(rng, supported), int(rng.integers(300, 900)), 40))

    def _scales(self, rng: np.random.Generator) -> Iterator[Case]:
        for dtype in BYTES:
            question = random_product(rng, (dtype, dtype, dtype), ((5, 1), (1, 5)), 255)
            question = replace(question, scales=Scales(*map(as_float32, (0.5, 0.5, 4))))
            yield self.qlinear("out-of-range", question)
            if self.is_standard:
                yield self.qlinear("out-of-range-evaluator", question, "evaluator")
        question = random_product(rng, ("int8", "int8", "int8"), ((2, 1), (1, 5)), 3)
        for name, scale in product("xy", odd_scales(self.framework)):
            scales = replace(question.scales, **{name: as_float32(scale)})
            yield self.qlinear(f"{name}-scale-{scale}", replace(question, scales=scales))

    def _signatures(self, rng: np.random.Generator) -> Iterator[Case]:
        base = random_product(rng, ("uint8", "uint8", "uint8"), ((2, 3), (3, 2)), 3)
        one = ones("uint8")
        for opset, scale_type in product((10, 20, 21), ("float32", "float16")):
            question = replace(base, attrs={"opset": opset}, scale_type=scale_type)
            yield self.qlinear(f"opset{opset}-{scale_type}", question)
        yield self.qlinear("f64-scales", replace(base, scale_type="float64"))
        yield from self.both("zero-point-of-other-type", replace(base, x_zero_point=ones("int8")))
        yield from self.both("wide", replace(base, x=counting("int16", 2, 3), x_zero_point=ones("int16")))
        zeros = ones("uint8", 1)
        scales = Scales(*(scale.reshape(1) for scale in (base.scales.x, base.scales.w, base.scales.y)))
        yield from self.both("one-element-parameters", Product(base.x, zeros, base.w, zeros, scales, zeros))
        op = f"{self.framework}.MatMulInteger"
        optional: dict[str, list[Tensor | None]] = {"none": [], "a": [one], "b": [None, one]}
        for label, zero_points in optional.items():
            yield Case(f"MatMulInteger-zero-points-{label}", Call(op, [base.x, base.w, *zero_points]))
        if self.is_standard:
            return
        for b, shape in RUNTIME_MISFITS:
            question = replace(base, w=counting("uint8", *b), w_zero_point=ones("uint8", *shape))
            yield from self.both(f"b-{shape_name(b)}-zero-point-{shape_name(shape)}", question)
        for length in (2, 3):
            scales = replace(base.scales, w=base.scales.w * 2.0 ** np.arange(length))
            yield self.qlinear(f"{length}-scales-one-zero-point", replace(base, scales=scales))
        yield self.qlinear("one-scale-2-zero-points", replace(base, w_zero_point=counting("uint8", 2)))
        yield self.qlinear("2-output-zero-points", replace(base, y_zero_point=ones("uint8", 2)))
