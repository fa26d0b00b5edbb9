"""One round of random cases, each with at most one fault. Releases before 3.0 get fewer and shorter ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from driver.suite import Case
from generators.casts import fits, hard_cast_values, random_cast_values
from generators.dtypes import float_limits, is_float, rounded
from generators.operands import POWER, SLOPED
from generators.shapes import Shape, random_axis_shapes, random_shape, random_shape_pair
from generators.values import concatenated, edge_values, random_values, reshaped, small_values
from runners.protocol import Tensor
from suites.paddle.elementwise.cases import case
from suites.paddle.elementwise.table import (
    BINARIES,
    BY_NAME,
    CAST,
    CLIP,
    PRELU,
    UNARIES,
    WHERE,
    Entry,
    depends_on_cpu,
    present,
)
from suites.paddle.release import TYPES, Release

Generator = np.random.Generator
T = TypeVar("T")


def pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def length(rng: Generator, release: Release) -> int:
    return int(rng.integers(1, 1500 if release.number >= (3, 0) else 600))


def repeats(release: Release, count: int) -> range:
    return range(count if release.number >= (3, 0) else count // 2)


def mixable_shapes(release: Release) -> list[Shape]:
    """Before 2.5 a 0-d operand is a fault of its own."""
    return [(20,), ()] if release.number >= (2, 5) else [(20,)]


def python_scalar(rng: Generator) -> Tensor:
    whole = int(rng.integers(-(2**62), 2**62)) >> int(rng.integers(63))
    special = pick(rng, [0.0, -0.0, 1e-40, 1e300, np.inf, -np.inf, np.nan])
    usual = int(rng.integers(-4, 9)), int(rng.integers(-6, 7)) / 2, rng.normal(scale=9)
    return Tensor.scalar(pick(rng, [bool(rng.integers(2)), whole, special, *usual, *usual]))


def converts(scalar: Tensor, dtype: str, *, wraps: bool) -> bool:
    """False if the scalar's conversion is undefined in C++, so that even a refusal may be an accident."""
    if "int" not in dtype or (wraps and not is_float(scalar.dtype)):
        return True
    return bool(fits(np.trunc(rounded(scalar.array, "float32").array), dtype))


def value_cases(rng: Generator, release: Release, entry: Entry) -> Iterator[Case]:
    name, operands = entry.name, entry.operands
    for dtype, attrs in product(entry.types(release), [{}, *entry.attributes(release)]):
        yield case(release, name, "edges", *operands.edges(dtype), **attrs)
        yield case(release, name, "random", *operands.random(rng, dtype, length(rng, release)), **attrs)
        if operands.count == 1:
            yield case(release, name, "shape", random_values(rng, dtype, random_shape(rng)), **attrs)
            continue
        x, y = map(concatenated, operands.hard(dtype), operands.random(rng, dtype, 100))
        yield case(release, name, "higher-rank", x, reshaped(y, (1, -1)), **attrs)
        yield case(release, name, "lower-rank", reshaped(x, (1, -1)), y, **attrs)
        if release.number >= (2, 5):
            one = Tensor.of(rng.choice(y.array), dtype)
            yield case(release, name, "0d", *pick(rng, [(x, one), (one, y)]), **attrs)


def refused_cases(rng: Generator, release: Release, entry: Entry) -> Iterator[Case]:
    for dtype in TYPES:
        if dtype not in entry.types(release) and not depends_on_cpu(entry, release, dtype):
            x = small_values(rng, dtype, [1])
            inputs: dict[str, Sequence[Tensor | None]] = {
                WHERE.name: [Tensor.of([True]), x, x],
                CLIP.name: [x, None, None],
                PRELU.name: [x, x],
            }
            yield case(release, entry.name, "refused", *inputs.get(entry.name, [x] * entry.operands.count))


def broadcast_cases(rng: Generator, release: Release, entry: Entry) -> Iterator[Case]:
    for _ in repeats(release, 24 if entry.is_operator else 10):
        x, y, axis = random_axis_shapes(rng) if entry.is_operator else (*random_shape_pair(rng), -1)
        if rng.random() < 0.3:
            x, y = y, x
        if release.is_well_defined(x, y, axis):
            dtype = pick(rng, entry.types(release))
            operands = (small_values(rng, dtype, shape, limit=6) for shape in (x, y))
            yield case(
                release, entry.name, "broadcast", *operands, **({"axis": axis} if entry.is_operator else {})
            )


def mixed_cases(rng: Generator, release: Release, entry: Entry) -> Iterator[Case]:
    for _ in repeats(release, 16):
        types = pick(rng, [TYPES, TYPES[-4:]])
        x, y = (random_values(rng, pick(rng, types), pick(rng, mixable_shapes(release))) for _ in "xy")
        if not depends_on_cpu(entry, release, x.dtype, y.dtype):
            yield case(release, entry.name, "mixed", x, y)
    if not entry.is_operator:
        operands = [small_values(rng, pick(rng, entry.types(release)), [2]), Tensor.scalar(2)]
        yield case(release, entry.name, "weak", *operands[:: pick(rng, [1, -1])])


def scalar_cases(rng: Generator, release: Release) -> Iterator[Case]:
    for dtype, _ in product(BY_NAME["pow"].types(release), repeats(release, 16)):
        x = concatenated(edge_values(dtype), POWER.random(rng, dtype, 50)[0])
        y = python_scalar(rng)
        # An integer power never returns from a negative exponent.
        if is_float(dtype) or 0 <= y.array < 2**30:
            yield case(release, "pow", "weak", x, y)
    for name, _ in product(("pow", "equal") if release.number >= (2, 2) else ("pow",), repeats(release, 6)):
        yield case(
            release, name, "weak-shape", small_values(rng, "float32", random_shape(rng)), Tensor.scalar(2)
        )
    for dtype, _ in product(BY_NAME["equal"].types(release), repeats(release, 8)):
        y = python_scalar(rng)
        near = rounded(y.array + np.arange(-1, 2), dtype), rounded(rounded(y.array, "float32").array, dtype)
        if converts(y, dtype, wraps=release.number >= (3, 0)):
            yield case(release, "equal", "weak", concatenated(edge_values(dtype), *near), y)


def without_subnormals(tensor: Tensor) -> Tensor:
    if not is_float(tensor.dtype):
        return tensor
    is_tiny = np.abs(tensor.array) < float(float_limits(tensor.dtype).tiny)
    return replace(tensor, array=np.where(is_tiny, np.copysign(0, tensor.array), tensor.array))


def where_cases(rng: Generator, release: Release) -> Iterator[Case]:
    def condition(shape: Shape) -> Tensor:
        return Tensor.of(rng.random(shape) < 0.5)

    def where(label: str, shape: Shape, x: Tensor, y: Tensor) -> Case:
        # Broadcasting is done by arithmetic, only some steps of which flush subnormals.
        if release.flushes_subnormals and not shape == x.shape == y.shape:
            x, y = without_subnormals(x), without_subnormals(y)
        return case(release, "where", label, condition(shape), x, y)

    for dtype in WHERE.types(release):
        x, y = WHERE.operands.edges(dtype)
        yield where("edges", x.shape, x, y)
        yield where("higher-rank", x.shape, x, reshaped(y, (1, -1)))
        yield where("higher-condition", (1, *x.shape), x, y)
    for _ in repeats(release, 60):
        first, second = random_shape_pair(rng)
        shapes = [first, second, pick(rng, [first, second])[rng.integers(3) :]]
        c, *others = (shapes[index] for index in rng.permutation(3))
        if release.number >= (3, 0) or sum(shape.count(0) for shape in shapes) <= 1:
            dtype = pick(rng, WHERE.types(release))
            operands = (random_values(rng, dtype, shape) for shape in others)
            yield where("broadcast", c, *operands)
    for _ in repeats(release, 60):
        types = pick(rng, [TYPES, TYPES[-4:]])
        x, y = (
            random_values(rng, pick(rng, types), [size]) for size in pick(rng, [(20, 20), (20, 1), (1, 20)])
        )
        yield where("mixed", (20,), x, y)
        x, y = random_values(rng, pick(rng, WHERE.types(release)), [20]), python_scalar(rng)
        yield where("weak", (20,), *pick(rng, [(x, y), (y, x), (y, y)]))
    x = small_values(rng, "float32", [2])
    yield case(release, "where", "condition", small_values(rng, pick(rng, TYPES[1:]), [2]), x, x)


def clip_cases(rng: Generator, release: Release) -> Iterator[Case]:
    def bound(scalar: Tensor, dtype: str) -> Tensor | None:
        tensor = rounded(
            scalar.array.reshape(pick(rng, [(), (1,)])), pick(rng, [dtype, *CLIP.types(release)])
        )
        return pick(rng, [scalar, scalar, scalar, tensor, None])

    for dtype, _ in product(CLIP.types(release), repeats(release, 40)):
        scalars = [python_scalar(rng), python_scalar(rng)]
        if rng.random() < 0.9:
            scalars.sort(key=lambda scalar: scalar.array.item())
        x = concatenated(edge_values(dtype), random_values(rng, dtype, [40]))
        if rng.random() < 0.2:
            x = random_values(rng, dtype, random_shape(rng))
        bounds = [bound(scalar, dtype) for scalar in scalars]
        if all(each is None or converts(each, dtype, wraps=release.number >= (2, 4)) for each in bounds):
            yield case(release, "clip", "random", x, *bounds)


def prelu_cases(rng: Generator, release: Release) -> Iterator[Case]:
    for dtype in PRELU.types(release):
        x, weight = SLOPED.edges(dtype)
        yield case(release, PRELU.name, "edges", reshaped(x, (1, -1)), weight)
    for _ in repeats(release, 80):
        dtype, shape = pick(rng, PRELU.types(release)), random_shape(rng)
        layout = pick(rng, ["NC", "NCL", "NCHW", "NCDHW", "NLC", "NHWC", "NDHWC"])
        attrs = {"data_format": layout} if release.number >= (2, 2) and rng.random() < 0.7 else {}
        channels = shape[1:2] if attrs.get("data_format", "NC")[1] == "C" else shape[-1:]
        weights = pick(rng, [channels, channels, channels, (1,), (), (2,), (1, 1)])
        # Older kernels divide by the batch size.
        if 0 not in weights and (0 not in shape or release.number >= (2, 5)):
            operands = random_values(rng, dtype, shape), random_values(rng, dtype, weights)
            yield case(release, PRELU.name, "shapes", *operands, **attrs)
    yield case(release, PRELU.name, "mixed", *(small_values(rng, dtype, [1]) for dtype in TYPES[-2:]))


def cast_cases(rng: Generator, release: Release) -> Iterator[Case]:
    for source, target in product(sorted({*TYPES, *CAST.types(release)}), repeat=2):
        values = random_cast_values(rng, source, target, length(rng, release))
        yield case(
            release, "cast", "random", concatenated(hard_cast_values(source, target), values), dtype=target
        )
    for _ in repeats(release, 10):
        x = small_values(rng, pick(rng, ["int32", "float32"]), random_shape(rng))
        yield case(release, "cast", "shape", x, dtype="float64")


def live(rng: Generator, release: Release) -> Iterator[Case]:
    for entry in present([*BINARIES, *UNARIES], release):
        yield from value_cases(rng, release, entry)
    for entry in present([*BINARIES, *UNARIES, WHERE, CLIP, PRELU], release):
        yield from refused_cases(rng, release, entry)
    for entry in present(BINARIES, release):
        yield from broadcast_cases(rng, release, entry)
        yield from mixed_cases(rng, release, entry)
    if release.functions:
        for family in (scalar_cases, where_cases, clip_cases, prelu_cases, cast_cases):
            yield from family(rng, release)
