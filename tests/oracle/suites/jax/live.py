"""One round of random cases. XLA compiles each new shape and type, so mixtures are only sampled."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from generators.casts import hard_cast_values, random_cast_values
from generators.dtypes import ALL_TYPES, is_float
from generators.elementwise import Operator
from generators.shapes import random_shape_pair
from generators.values import concatenated, random_values
from runners.protocol import Tensor
from suites.jax import operators as ops

# Both leave a tail after any vector loop, and the first holds every pair of edge values.
LONG, SHORT = 1021, 101


def _head(tensor: Tensor, count: int) -> Tensor:
    return Tensor.of(tensor.array[:count], tensor.dtype)


def _long_case(rng: np.random.Generator, op: Operator, dtype: str) -> Case:
    edges = op.operands.edges(dtype)
    kept = np.sort(rng.permutation(edges[0].array.size)[: LONG * 2 // 3])
    columns = zip(edges, op.operands.random(rng, dtype, LONG - kept.size), strict=True)
    return op.case("long", *(concatenated(Tensor.of(a.array[kept], dtype), b) for a, b in columns))


def _mixtures(rng: np.random.Generator, op: Operator, dtype: str) -> Iterator[Case]:
    def any_values(shape: Sequence[int]) -> Tensor:
        return random_values(rng, str(rng.choice(ops.TYPES)), shape)

    def any_scalar() -> Tensor:
        source = rng.choice(["bool", "int8", "int16", "int64", "float32", "float64", "float64"])
        return Tensor.scalar(random_values(rng, str(source), ()).array.item())

    count = op.operands.count
    first, *others = op.operands.random(rng, dtype, SHORT)
    zero_dim = [Tensor.of(operand.array[0], dtype) for operand in (first, *others)]
    yield op.case("weak", *(any_scalar() for _ in range(count)))
    if count == 1:
        yield op.case("0d", *zero_dim)
        return
    yield op.case("0d-second", first, *zero_dim[1:])
    yield op.case("0d-first", zero_dim[0], *others)
    yield op.case("mixed", first, *(any_values(first.shape) for _ in others))
    pair = random_shape_pair(rng)
    shapes = [*pair, pair[rng.integers(2)]][:count]
    yield op.case("shapes", *(random_values(rng, dtype, shape) for shape in shapes))
    # These two refuse some 0-d operands, which with another type would be two faults.
    if op.name not in ("jax.lax.select", "jax.lax.clamp"):
        yield op.case("mixed-0d", first, *(any_values(()) for _ in others))
        yield op.case("weak-second", first, *(any_scalar() for _ in others))
        yield op.case("weak-first", any_scalar(), *others)


def _casts(rng: np.random.Generator) -> Iterator[Case]:
    for source, target in product(ALL_TYPES, repeat=2):
        op = ops.astype(target) if rng.random() < 0.5 else ops.convert(target)
        values = concatenated(hard_cast_values(source, target), random_cast_values(rng, source, target, LONG))
        yield op.case("long", _head(values, LONG))


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    slopes = [float(rng.choice([0.2, -1.5, 0.0, 3.0, rng.normal()])) for _ in range(2)]
    for op in (*ops.TABLE, *ops.VARIANTS, ops.leaky_relu(negative_slope=slopes[0]), ops.elu(alpha=slopes[1])):
        for dtype in ops.TYPES:
            yield _long_case(rng, op, dtype)
        accepted = [dtype for dtype in ops.TYPES if ops.accepts(op, dtype)]
        for floating in (False, True):
            if choices := [dtype for dtype in accepted if is_float(dtype) == floating]:
                yield from _mixtures(rng, op, str(rng.choice(choices)))
    yield from _casts(rng)
