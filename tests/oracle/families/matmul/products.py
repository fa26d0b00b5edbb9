"""Turns the description of a matrix product into cases."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from driver.suite import Case, Mask
from generators.dtypes import NUMPY_TYPES, is_float, rounded, short_name
from generators.shapes import Shape, shape_name
from generators.sums import sum_tolerance
from generators.values import random_values, small_values
from runners.protocol import Call, Tensor

Rng = np.random.Generator
Shapes = tuple[Shape, ...]  # a, b, and the addend if there is one

# `whole` sums are exact in any order. `special` adds zeros, NaN and the infinities to those.
Values = Literal["whole", "special", "real"]

HALVES = ("float16", "bfloat16")
FLOAT_TYPES = (*HALVES, "float32", "float64")


def at_least_float32(call: Call) -> str:
    return "float64" if call.tensors[0].dtype == "float64" else "float32"


@dataclass(frozen=True)
class Product:
    op: str
    dtypes: Sequence[str]
    ranks: Sequence[int] = (1, 2, 2, 3, 4)
    equal_batches: bool = False
    transposes: Sequence[str] = ()  # The two attributes.
    weight_rows: bool = False  # b is given as [N,K], or as [K].
    addend: Literal["none", "first", "last", "optional"] = "none"
    scales: bool = False
    attrs: Mapping[str, Any] = field(default_factory=dict)
    backend: str | None = None
    other_types: Sequence[str] = (*NUMPY_TYPES, "bfloat16")  # To ask for, beside its own.
    precision: Callable[[Call], str] = at_least_float32
    undefined: Callable[[Call], Sequence[Mask]] = lambda _call: ()
    # Whether a sum of negative zeros is negative depends on the kernel that the sizes and the CPU pick.
    zero_signs_vary: bool = False

    @property
    def label(self) -> str:
        words = [
            self.op.rpartition(".")[2],
            self.backend,
            *(f"{key}{value}" for key, value in self.attrs.items()),
        ]
        return "-".join(filter(None, words))

    def case(self, name: str, tensors: Sequence[Tensor], bounded: bool = False, **attrs: Any) -> Case:
        """The tensors are a, b and the addend, whatever the operator's order."""
        a, b, *addend = tensors
        inputs = [*addend, a, b] if self.addend == "first" else tensors
        call = Call(self.op, inputs, {**self.attrs, **attrs}, self.backend)
        case = Case(f"{self.label}-{name}", call, undefined=self.undefined(call))
        if not bounded or not a.shape:
            return case
        terms = a.shape[-2 if len(a.shape) > 1 and self.transposes and attrs.get(self.transposes[0]) else -1]
        alpha, beta = (attrs.get(scale, 1) for scale in ("alpha", "beta"))
        extra = addend[0] if addend else None
        return replace(
            case, tolerance=sum_tolerance(terms, self.precision(call), [a, b], alpha, (extra, beta))
        )

    def drawn(
        self, rng: Rng, name: str, dtype: str, shapes: Shapes, values: Values = "whole", **attrs: Any
    ) -> Case:
        """The shapes are those before any transposition."""
        swaps = [bool(attrs.get(key)) for key in self.transposes] or [False, self.weight_rows]
        stored = [
            swapped(shape) if swap else shape for shape, swap in zip(shapes, [*swaps, False], strict=False)
        ]
        tensors = [draw(rng, dtype, shape, values) for shape in stored]
        bounded = values == "real" or (values == "special" and self.zero_signs_vary)
        return self.case(name, tensors, bounded, **attrs)

    def plain_shapes(self, rows: int = 2, terms: int = 3, columns: int = 2) -> Shapes:
        batch = () if 2 in self.ranks else (2,)
        shapes = (*batch, rows, terms), (*batch, terms, columns)
        return shapes if self.addend == "none" else (*shapes, (rows, columns))


def swapped(shape: Shape) -> Shape:
    return (*shape[:-2], *shape[-2:][::-1])


def draw(rng: Rng, dtype: str, shape: Shape, values: Values) -> Tensor:
    if values != "whole" and not is_float(dtype):
        return random_values(rng, dtype, shape) if values == "real" else small_values(rng, dtype, shape, 2000)
    if values == "real":
        return rounded(rng.normal(size=shape) * 2.0 ** rng.integers(-4, 4), dtype)
    whole = small_values(rng, dtype, shape, 9 if values == "whole" else 2)
    if values == "whole":
        return whole
    specials = rng.choice([0.0, -0.0, math.nan, math.inf, -math.inf], shape, p=[0.35, 0.35, 0.1, 0.1, 0.1])
    return rounded(np.where(rng.random(shape) < 0.25, specials, whole.array), dtype)


def filled(shape: Shape, value: float, dtype: str) -> Tensor:
    return rounded(np.full(shape, value), dtype)


def _random_dim(rng: Rng, large: bool) -> int:
    return int(rng.integers(1, 80) if large else rng.choice(6, p=[0.05, 0.25, 0.25, 0.2, 0.15, 0.1]))


def _stretching(rng: Rng, shape: Shape) -> Shape:
    return tuple(1 if rng.random() < 0.3 else dim for dim in shape)


def random_shapes(rng: Rng, product: Product) -> Shapes:
    """Shapes that fit."""
    large = rng.random() < 0.04
    rows, terms, columns = (_random_dim(rng, large and rng.random() < 0.7) for _ in range(3))
    ranks = [int(rng.choice(product.ranks)) for _side in "ab"]
    if product.equal_batches:
        ranks[1] = ranks[0]
    if product.weight_rows:
        ranks[1] = 2 if rng.random() < 0.9 else 1
    full = tuple(min(_random_dim(rng, False), 3) for _ in range(max(ranks) - 2))
    batches = [full[len(full) + 2 - rank :] if rank > 2 else () for rank in ranks]
    if not product.equal_batches:
        batches = [_stretching(rng, batch) for batch in batches]
    a = (*batches[0], rows, terms) if ranks[0] > 1 else (terms,)
    b = (*batches[1], terms, columns) if ranks[1] > 1 else (terms,)
    if product.addend == "none" or (product.addend == "optional" and rng.random() < 0.25):
        return a, b
    result = np.matmul(np.empty(a, bool), np.empty(b, bool)).shape
    return a, b, _stretching(rng, result[rng.integers(len(result) + 1) :]) if rng.random() < 0.7 else result


def _spoiled(rng: Rng, shapes: Shapes) -> Shapes:
    """Changes, adds or drops one dim."""
    which = int(rng.integers(len(shapes)))
    dims = list(shapes[which])
    place = int(rng.integers(len(dims) + 1))
    dims[place : place + int(rng.integers(2))] = [int(rng.integers(4))] * int(rng.random() < 0.8)
    return tuple(tuple(dims) if number == which else shape for number, shape in enumerate(shapes))


def random_attributes(rng: Rng, product: Product, values: Values) -> dict[str, Any]:
    attrs: dict[str, Any] = {key: bool(rng.integers(2)) for key in product.transposes if rng.random() < 0.7}
    for key in ("alpha", "beta") if product.scales else ():
        if rng.random() < 0.6:
            attrs[key] = float(
                rng.choice([0, 1, -1, 2, 3, 0.5, -0.25, *[rng.normal()] * 4 * (values == "real")])
            )
    return attrs


def random_cases(rng: Rng, product: Product, count: int) -> Iterator[Case]:
    """Each has at most one fault: a shape, the type of all the operands, or that of the second."""
    kinds: Sequence[Values] = ("whole", "whole", "special", "real")
    for number in range(count):
        dtype, values = str(rng.choice(product.dtypes)), kinds[int(rng.integers(len(kinds)))]
        shapes, fault = random_shapes(rng, product), rng.random()
        if fault < 0.15:
            shapes = _spoiled(rng, shapes)
        elif fault < 0.22:
            dtype, shapes = (
                str(rng.choice(product.other_types)),
                shapes[:2] + product.plain_shapes(1, 1, 1)[2:],
            )
            shapes = shapes[:2] if product.addend == "optional" else shapes
        attrs = {} if 0.15 <= fault < 0.25 else random_attributes(rng, product, values)
        if 0.22 <= fault < 0.25:
            a, b, *addend = product.plain_shapes(3, 3, 3)
            dtypes = [dtype, str(rng.choice(product.dtypes)), dtype]
            tensors = [
                draw(rng, each, shape, "whole") for each, shape in zip(dtypes, (a, b, *addend), strict=False)
            ]
            yield product.case(f"mixed{number}", tensors)
        else:
            yield product.drawn(rng, f"random{number}", dtype, shapes, values, **attrs)


def type_cases(
    rng: Rng, product: Product, refused: Sequence[str] = ("bool", "int8", "uint32")
) -> Iterator[Case]:
    """Each type on whole numbers, and on numbers that round or wrap."""
    for dtype in dict.fromkeys([*product.dtypes, *refused]):
        yield product.drawn(rng, short_name(dtype), dtype, product.plain_shapes(1, 2, 2))
        if dtype in product.dtypes:
            yield product.drawn(
                rng, f"{short_name(dtype)}-real", dtype, product.plain_shapes(2, 2, 1), "real"
            )
        if dtype in product.dtypes and dtype in HALVES:
            # A half's own sum would lose each 1, and the result lies halfway between two halves.
            a, b, *addend = product.plain_shapes(1, 4, 1)
            first = np.broadcast_to([2048 if dtype == "float16" else 256, 1, 1, 1], a)
            tensors = [rounded(first, dtype), filled(swapped(b) if product.weight_rows else b, 1, dtype)]
            yield product.case(f"{short_name(dtype)}-tie", [*tensors, *(filled(c, 2, dtype) for c in addend)])


FACTOR_SHAPES: Sequence[Shapes] = (
    *(
        ((), (2,)),
        ((3,), (3,)),
        ((3,), (2,)),
        ((3,), (3, 2)),
        ((2, 3), (3,)),
        ((2, 3), (2, 2)),
        ((2, 1), (3, 2)),
    ),
    *(
        ((2,), (2, 2, 3)),
        ((2, 1, 3), (3,)),
        ((2, 1, 2), (2, 2, 1)),
        ((2, 1, 2), (3, 2, 1)),
        ((1, 2, 2), (2, 2, 1)),
    ),
    *(
        ((2, 2), (2, 2, 1)),
        ((2, 2, 2), (2, 1)),
        ((2, 1, 1, 2), (3, 2, 1)),
        ((0, 3), (3, 2)),
        ((2, 3), (3, 0)),
    ),
    *(
        ((2, 0), (0, 2)),
        ((0,), (0,)),
        ((2, 0), (0,)),
        ((0, 3), (3,)),
        ((2, 1, 0), (2, 0, 2)),
        ((2, 1, 0), (0, 2)),
    ),
    *(((0, 2, 3), (3, 1)), ((1, 1, 2), (0, 2, 1)), ((2, 1, 2), (0, 2, 1)), ((0, 1, 2), (0, 2, 1))),
)
ADDEND_SHAPES: Sequence[Shape] = ((), (1,), (3,), (2,), (2, 1), (1, 3), (2, 3), (3, 2), (1, 2, 3), (2, 1, 1))


def shape_cases(rng: Rng, product: Product) -> Iterator[Case]:
    addend: Shapes = ((1,),) if product.addend in ("first", "last") else ()
    is_batched = max(product.ranks) > 2
    for a, b in FACTOR_SHAPES:
        if is_batched or max(len(a), len(b)) <= 2 or a == (2, 2, 2):
            yield product.drawn(rng, f"{shape_name(a)}-by-{shape_name(b)}", "float32", (a, b, *addend))
    for c in ADDEND_SHAPES if product.addend != "none" else ():
        yield product.drawn(rng, f"plus-{shape_name(c)}", "float32", ((2, 1), (1, 3), c))
    for a_swaps, b_swaps in ((True, False), (False, True), (True, True)) if product.transposes else ():
        attrs: dict[str, Any] = dict(zip(product.transposes, (a_swaps, b_swaps), strict=True))
        yield product.drawn(rng, f"swap{a_swaps:d}{b_swaps:d}", "float32", product.plain_shapes(), **attrs)
        if 1 in product.ranks:
            yield product.drawn(
                rng, f"swap{a_swaps:d}{b_swaps:d}-vector", "float32", ((3,), (2, 3, 1)), **attrs
            )
    yield product.drawn(rng, "special", "float32", product.plain_shapes(3, 2, 3), "special")


# The inner dim, a's elements, the addend's, alpha and beta.
SCALINGS = (
    *((2, 3, 5, 0.5, -2.0), (2, math.nan, 1, 0.0, 1.0), (2, 1, math.nan, 1.0, 0.0), (2, 0, 1, -1.0, 0.0)),
    *((2, -1, -0.0, 0.0, 1.0), (0, 1, 3, 1.0, 2.0), (0, 1, math.nan, 1.0, 0.0), (0, 1, -0.0, 1.0, 1.0)),
    (2, 1, 0, 0.1, 1.0),
)


def scale_cases(product: Product, dtypes: Sequence[str]) -> Iterator[Case]:
    for dtype in dtypes:
        for number, (terms, a, addend, alpha, beta) in enumerate(SCALINGS):
            tensors = [
                filled((1, terms), a, dtype),
                filled((terms, 2), 1, dtype),
                filled((1, 2), addend, dtype),
            ]
            yield product.case(f"{short_name(dtype)}-scales{number}", tensors, alpha=alpha, beta=beta)


def all_cases(rng: Rng, product: Product, count: int = 6) -> Iterator[Case]:
    yield from type_cases(rng, product)
    yield from shape_cases(rng, product)
    if product.scales:
        yield from scale_cases(product, [dtype for dtype in product.dtypes if dtype.startswith("float")])
    small = (
        case for case in random_cases(rng, product, 100) if sum(t.array.size for t in case.call.tensors) < 40
    )
    yield from islice(small, count)


def order_matters_in_float32(a: Any, b: Any) -> Mask:
    """For a product of integers: whether a partial sum can pass 2^24, unless it is one term within int32."""
    a, b = (np.asarray(factor).astype(np.float32).astype(float) for factor in (a, b))
    signed, magnitude, terms = a @ b, np.abs(a) @ np.abs(b), np.sign(np.abs(a)) @ np.sign(np.abs(b))
    single = rounded(signed, "float32").array
    lone = (terms == 1) & (single >= -(2**31)) & (single < 2**31)
    return np.asarray((magnitude + np.abs(signed) > 2**25) & ~lone)


def factors(call: Call, transposes: Sequence[str]) -> list[Any]:
    """a and b after their transpositions."""
    arrays = [tensor.array for tensor in call.tensors[:2]]
    swaps = [call.attrs.get(key) and array.ndim > 1 for key, array in zip(transposes, arrays, strict=True)]
    return [np.swapaxes(array, -1, -2) if swap else array for array, swap in zip(arrays, swaps, strict=True)]


def integer_cases(product: Product, dtypes: Sequence[str]) -> Iterator[Case]:
    """Sums that tell an exact kernel from one in float32, and wrapping from saturation."""
    rows = [[2**24 + 1, 0], [2**33 + 5, 0], [-100, -100], [30000, 30000], [2**22, 2**22], [2**30, 2**30]]
    for dtype in dtypes:
        yield product.case(f"{short_name(dtype)}-wide", [rounded(rows, dtype), rounded([[1], [3]], dtype)])
