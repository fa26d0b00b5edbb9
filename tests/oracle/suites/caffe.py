"""Caffe's elementwise layers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.environment import Environment
from driver.results import differing
from driver.suite import Case, Mask, Suite
from generators.dtypes import rounded
from generators.elementwise import Operator, live_cases, type_cases, value_cases, within
from generators.operands import ACTIVATION, ARITHMETIC, BOUNDED, INF, NAN, ORDER, SLOPED
from generators.shapes import Shape, random_shape, shape_name
from generators.values import random_values, reshaped, small_values
from runners.protocol import Call, Tensor

FLOAT = "float32"
OPERATIONS = ("PROD", "SUM", "MAX")

Floats = NDArray[np.float32]


def fused(factor: float, x: Floats, total: Floats) -> Floats:
    """fmaf. The sum is rounded to odd in float64, so that rounding it again does no harm."""
    exact = factor * x.astype(np.float64)
    rough = exact + total
    share = rough - exact
    error = (exact - (rough - share)) + (total - share)
    even = np.isfinite(rough) & (error != 0) & (np.asarray(rough).view(np.int64) % 2 == 0)
    return np.where(even, np.nextafter(rough, np.copysign(INF, error)), rough).astype(np.float32)


def fusing_shows(call: Call) -> Mask:
    """BLAS's axpy fuses the multiplication or not, by the CPU."""
    stepwise = at_once = np.zeros(call.tensors[0].shape, np.float32)
    with np.errstate(all="ignore"):
        for factor, tensor in zip(rounded(call.attrs["coeff"], FLOAT).array, call.tensors, strict=False):
            if factor != 0:
                stepwise = stepwise + factor * tensor.array
                at_once = fused(float(factor), tensor.array, at_once)
    return differing(Tensor.of(stepwise), Tensor.of(at_once)).reshape(call.tensors[0].shape)


def eltwise(**attrs: Any) -> Operator:
    weighted = "coeff" in attrs and attrs.get("operation", "SUM") == "SUM"
    return Operator("caffe.Eltwise", ARITHMETIC, attrs, undefined=fusing_shows if weighted else None)


def relu(**attrs: Any) -> Operator:
    return Operator("caffe.ReLU", ACTIVATION, attrs)


# It adds 1 to a tanh in float64, so the error of a small result is absolute.
SIGMOID = Operator("caffe.Sigmoid", ACTIVATION, tolerance=lambda _call, result: within(result, 1, 2**-30))


def layer(name: str, label: str, inputs: Sequence[Tensor], **attrs: Any) -> Case:
    """For the layers whose inputs do not line up as they do in NumPy."""
    words = [name, label, *(shape_name(t.shape) for t in inputs), *(f"{k}={v}" for k, v in attrs.items())]
    return Case("-".join(words), Call(f"caffe.{name}", inputs, attrs))


def whole_numbers(rng: np.random.Generator, *shapes: Shape) -> list[Tensor]:
    return [small_values(rng, FLOAT, shape, limit=9) for shape in shapes]


def eltwise_cases(rng: np.random.Generator) -> Iterator[Case]:
    for operation in OPERATIONS:
        op = eltwise(operation=operation)
        yield op.case("two", *(ORDER if operation == "MAX" else ARITHMETIC).hard(FLOAT))
        yield op.case("three", *BOUNDED.hard(FLOAT))
        yield op.case("four", *(random_values(rng, FLOAT, [2, 2]) for _ in range(4)))
    in_order = [rounded(row, FLOAT) for row in ([1e30, 1], [1e30, 1e8], [1e-30, -1e8])]
    yield eltwise().case("in-order", *in_order)
    yield eltwise(operation="PROD").case("in-order", *in_order)
    for coeff in ([1, -1], [0, 1], [0.5, 2], [0.3, -1.7]):
        yield from value_cases(eltwise(coeff=coeff), [FLOAT])
    yield eltwise(coeff=[1, -2, 0.25]).case("three", *BOUNDED.hard(FLOAT))
    pair = whole_numbers(rng, (2,), (2,))
    for operation, coeff in (("MAX", [2, -3]), ("PROD", [1, 1]), ("SUM", [1]), ("MAX", [1, 1, 1])):
        yield eltwise(operation=operation, coeff=coeff).case("coeff", *pair)
    yield eltwise(operation="MIN").case("unknown", *pair)
    for shapes in (((), ()), ((2,),), ((0,), (0,)), ((2,), (1,)), ((2,), ()), ((1, 2), (2,))):
        yield layer("Eltwise", "shapes", whole_numbers(rng, *shapes))


def along_axis_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Scale, Scale with a bias, and Bias."""
    x, y = ARITHMETIC.hard(FLOAT)
    for name in ("Scale", "Bias"):
        yield layer(name, "values", [x, y], axis=0)
    yield layer("Scale", "values", BOUNDED.hard(FLOAT), axis=0)
    near_one = rounded([1 + 2**-23, -0.0, NAN], FLOAT)
    rest = rounded([1 - 2**-23, 1, 0], FLOAT), rounded([-1, -0.0, 1], FLOAT)
    yield layer("Scale", "not-fused", [near_one, *rest], axis=0)
    forms = [("Scale", 1), ("Scale", 2), ("Bias", 1)]
    placements: list[tuple[Shape, Shape, int]] = [
        ((2, 3, 2), (2, 3), 0), ((2, 3), (3,), -1), ((2, 3), (2,), -2), ((2, 3), (1,), 1), ((2, 3), (2,), 1),
        ((2, 3), (3, 1), 1), ((2, 3), (3,), 2), ((2, 3), (2,), -3), ((2, 0), (2,), 0),
    ]  # fmt: skip
    for (name, count), (outer, inner, axis) in zip(cycle(forms), placements):
        yield layer(name, "shapes", whole_numbers(rng, outer, *[inner] * count), axis=axis)
    for (name, count), (outer, inner) in product(forms, (((2, 2, 2), (2,)), ((2,), ()), ((), ()))):
        yield layer(name, "shapes", whole_numbers(rng, outer, *[inner] * count))
    yield layer("Scale", "unlike-bias", whole_numbers(rng, (2, 3), (3,), (1,)))
    for name in ("Scale", "Bias"):
        yield layer(name, "ignored", whole_numbers(rng, (2, 3), (3,)), num_axes=2)
    yield layer("Scale", "stated", whole_numbers(rng, (2, 3), (3,), (3,)), bias_term=True)


def prelu_cases(rng: np.random.Generator) -> Iterator[Case]:
    x, slopes = SLOPED.hard(FLOAT)
    yield layer("PReLU", "values", [reshaped(x, (1, -1)), slopes])
    for shapes in (((2, 3, 2), (3,)), ((2, 3), (1,)), ((2, 3), ()), ((3,), (3,)), ((0, 2), (2,))):
        yield layer("PReLU", "shapes", whole_numbers(rng, *shapes))
    for shared in (((2, 3), ()), ((2, 3), (1,)), ((2, 3), (3,)), ((3,), ())):
        yield layer("PReLU", "shapes", whole_numbers(rng, *shared), channel_shared=True)


def refused_types(dtypes: Sequence[str]) -> Iterator[Case]:
    for op in (eltwise(), relu(), SIGMOID):
        yield from type_cases(op, dtypes)
    for name, dtype in product(("Scale", "Bias", "PReLU"), dtypes):
        yield layer(name, dtype, [Tensor.of([[1]], dtype), Tensor.of([1], dtype)])


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    yield from eltwise_cases(rng)
    yield from along_axis_cases(rng)
    yield from prelu_cases(rng)
    for op in (relu(), relu(negative_slope=0.3), relu(negative_slope=-2), SIGMOID):
        yield from value_cases(op, [FLOAT])
    yield SIGMOID.case("tail", rounded([-30, -40, -80], FLOAT))
    for op, shape in product((relu(), SIGMOID), ((), (0,))):
        yield op.case(shape_name(shape), *whole_numbers(rng, shape))
    yield from refused_types(["int32", "float64"])


def filled_shape(rng: np.random.Generator) -> Shape:
    """Not empty, and with one long dimension, as BLAS picks its kernels by size."""
    dims = [max(dim, 1) for dim in random_shape(rng)]
    if dims:
        dims[rng.integers(len(dims))] = int(rng.integers(1, 300))
    return tuple(dims)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    def values(*shapes: Shape) -> list[Tensor]:
        return [random_values(rng, FLOAT, shape) for shape in shapes]

    for op in (relu(), relu(negative_slope=float(rng.normal())), SIGMOID):
        yield from live_cases(rng, op, FLOAT, 80000)
    for operation in OPERATIONS:
        yield from live_cases(rng, replace(eltwise(operation=operation), operands=ORDER), FLOAT, 50000)
    for count in (2, 3, 4) * 4:
        coeff = rng.choice([0, 1, -1, 0.5, 3, rng.normal()], count).tolist()
        for op in (eltwise(coeff=coeff), *(eltwise(operation=operation) for operation in OPERATIONS)):
            yield op.case("several", *values(*[filled_shape(rng)] * count))
    for name in ("Scale", "Bias"):
        yield layer(name, "edges", ARITHMETIC.edges(FLOAT), axis=0)
    for name, count in (("Scale", 1), ("Scale", 2), ("Bias", 1)) * 25:
        shape = filled_shape(rng)
        start, stop = sorted(rng.integers(len(shape) + 1, size=2).tolist())
        axis = start - len(shape) * int(rng.integers(2)) if rng.random() < 0.85 else int(rng.integers(-5, 5))
        yield layer(name, "random", values(shape, *[shape[start:stop]] * count), axis=axis)
    x, slopes = SLOPED.edges(FLOAT)
    yield layer("PReLU", "edges", [reshaped(x, (1, -1)), slopes])
    for shared in (False, True) * 10:
        shape = filled_shape(rng)
        yield layer("PReLU", "random", values(shape, () if shared else shape[1:2]), channel_shared=shared)
    yield from refused_types(["bool", "uint8", "int32", "int64", "float16", "bfloat16", "float64"])


# Given by its address, the package comes without its dependencies, which no longer solve.
PACKAGE = "https://conda.anaconda.org/conda-forge/linux-64/caffe-1.0-py38h651ffd7_210.tar.bz2"
LIBRARIES = (
    "boost=1.72", "gflags=2.2.2", "glog=0.4", "hdf5=1.10.6", "libprotobuf=3.12", "libopencv=4.3.0", "lmdb",
    "leveldb", "snappy=1.1", "libopenblas=0.3.34", "numpy=1.19.5",
)  # fmt: skip

SUITE = Suite(
    environments=[
        Environment(
            "caffe",
            "1.0",
            python="3.8",
            conda=[PACKAGE, *LIBRARIES],
            pip=["protobuf==3.12.4", "scikit-image==0.18.3", "scipy==1.7.3", "numpy==1.19.5"],
            variables={"GLOG_minloglevel": "2"},
            isa_levels=[{"OPENBLAS_CORETYPE": "Nehalem"}],
        )
    ],
    recorded=recorded,
    live=live,
)
