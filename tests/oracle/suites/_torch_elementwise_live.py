"""A round of random cases for PyTorch's elementwise operators other than div."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from driver.suite import Case
from generators.casts import random_cast_values
from generators.dtypes import is_float
from generators.elementwise import live_cases, type_cases
from generators.shapes import random_shape
from generators.values import random_values
from runners.protocol import Tensor
from suites._torch_operators import (
    CAST,
    CAST_TYPES,
    CLAMP_ABOVE,
    CLAMP_BELOW,
    COMMON,
    FUNCTIONS,
    NUMBERS,
    PROMOTING,
    REALS,
    TYPES,
    Function,
    prelu_case,
)

LONGEST = 1200
EXPONENTS = (0, 1, 2, 3, -1, -2, 0.5, -0.5, 0.3, -1.7, 7)


def scalar(rng: np.random.Generator) -> Tensor:
    dtype = str(rng.choice(["bool", "int8", "int64", "float64", "float64"]))
    return Tensor.scalar(random_values(rng, dtype, []).array.item())


def mixed_tensors(rng: np.random.Generator, count: int, dtypes: Sequence[str]) -> list[Tensor]:
    length = int(rng.integers(2, 150))
    shapes = [((), (1,), (length,), (length,))[rng.integers(4)] for _ in range(count)]
    return [random_values(rng, str(rng.choice(dtypes)), shape) for shape in shapes]


def mixed_cases(rng: np.random.Generator, op: Function, dtypes: Sequence[str], count: int) -> Iterator[Case]:
    for _ in range(count):
        yield op.case("mixed", *mixed_tensors(rng, op.operands.count, dtypes))
        x = random_values(rng, str(rng.choice(COMMON)), [int(rng.integers(1, 150))])
        scalars = [scalar(rng) for _ in range(op.operands.count - 1)]
        scalar_first = op.name != "torch.clamp" and rng.random() < 0.3
        yield op.case("weak", *([*scalars, x] if scalar_first else [x, *scalars]))


def attribute_cases(rng: np.random.Generator, dtype: str) -> Iterator[Case]:
    def number() -> float:
        return float(rng.normal() * 3) if rng.random() < 0.7 else int(rng.integers(-3, 4))

    low, high = sorted([number(), number()])
    ops = [FUNCTIONS["hardtanh"].having(min_val=low, max_val=high)]
    for name in ("add", "sub"):
        ops.append(
            FUNCTIONS[name].having(alpha=number() if is_float(dtype) else int(rng.integers(-127, 128)))
        )
    if is_float(dtype):
        ops += [
            FUNCTIONS["leaky_relu"].having(negative_slope=number()),
            FUNCTIONS["elu"].having(alpha=number()),
        ]
    for op in ops:
        yield from live_cases(rng, op, dtype, LONGEST)


def prelu_cases(rng: np.random.Generator, dtype: str) -> Iterator[Case]:
    op = FUNCTIONS["prelu"]
    for x, slopes in (op.operands.edges(dtype), op.operands.random(rng, dtype, LONGEST)):
        yield prelu_case("channels", Tensor.of(x.array[np.newaxis], dtype), slopes)
    for _ in range(10):
        shape = random_shape(rng)
        slope_shape = (shape[1:2], shape[1:2], (1,), shape[-1:], random_shape(rng, 2))[rng.integers(5)]
        yield prelu_case("shapes", random_values(rng, dtype, shape), random_values(rng, dtype, slope_shape))


def live(rng: np.random.Generator) -> Iterator[Case]:
    for (name, op), dtype in product(FUNCTIONS.items(), TYPES):
        if dtype not in op.accepts:
            yield from type_cases(op, [dtype])
        elif name == "prelu":
            yield from prelu_cases(rng, dtype)
        else:
            yield from live_cases(rng, op, dtype, LONGEST)
    for op, dtype in product((CLAMP_BELOW, CLAMP_ABOVE), COMMON):
        yield from live_cases(rng, op, dtype, LONGEST)
    for op in (*PROMOTING.values(), CLAMP_BELOW, CLAMP_ABOVE):
        yield from mixed_cases(rng, op, (*COMMON, *TYPES), 20)
    for dtype in NUMBERS:
        yield from attribute_cases(rng, dtype)
    for dtype, exponent in product(REALS, EXPONENTS):
        yield FUNCTIONS["pow"].case("exponent", random_values(rng, dtype, [300]), Tensor.scalar(exponent))
    for source, target in product(CAST_TYPES, CAST_TYPES):
        yield CAST.having(dtype=target).case("random", random_cast_values(rng, source, target, 300))


def live_of_old_release(rng: np.random.Generator, op: Function) -> Iterator[Case]:
    cases = [case for dtype in NUMBERS * 4 for case in live_cases(rng, op, dtype, 12000)]
    cases += [*type_cases(op, ["bool"]), *mixed_cases(rng, op, COMMON, 100)]
    # The float16 of 1.13.1 depends on the position, which the driver cannot vary when all operands are 0-d.
    return (case for case in cases if any(tensor.shape for tensor in case.call.tensors))
