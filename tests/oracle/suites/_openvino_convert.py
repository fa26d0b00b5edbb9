"""Convert, on OpenVINO's core kernels and on its CPU plugin."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from driver.suite import Case, elementwise
from generators.casts import fits, hard_cast_values, random_cast_values
from generators.dtypes import ALL_TYPES, is_float, rounded, short_name
from generators.shapes import random_shape
from generators.values import concatenated, edge_values, random_values
from runners.protocol import Call, Tensor

BACKENDS = (None, "cpu")
PAIRS = tuple(product(ALL_TYPES, repeat=2))

# The pairs with a quirk on either backend.
QUIRKY_PAIRS = (
    *(("float32", target) for target in ALL_TYPES),
    *(("float64", target) for target in ("bool", "int32", "float16", "bfloat16", "float32", "float64")),
    *(("int32", target) for target in ("bool", "int8", "float16", "float64", "float8_e5m2")),
    *(("int64", target) for target in ("bool", "int64", "float16", "float32")),
    ("uint32", "bool"),
    ("uint32", "int64"),
    ("uint32", "uint32"),
    ("float16", "bfloat16"),
    ("float8_e4m3fn", "bool"),
)

# Just below a power of two among the subnormals of float16, where its software conversion doubles the value.
DOUBLED = [sign * 2.0**power * (1 - 2.0**-12) for power in (-14, -15, -17, -24, -25) for sign in (1, -1)]


def convert(label: str, x: Tensor, target: str, backend: str | None) -> Case:
    call = Call("openvino.Convert", [x], {"destination_type": target}, backend)
    undefined = []
    if is_float(x.dtype) and not is_float(target) and target != "bool":
        with np.errstate(invalid="ignore"):
            whole = np.trunc(x.array.astype(float))
        undefined = [~fits(whole, target) | ((backend == "cpu") & ~fits(whole, "int32"))]
    words = ["Convert", backend, short_name(x.dtype), short_name(target), label]
    return elementwise("-".join(filter(None, words)), call, undefined)


def doubling_cases(backend: str | None) -> Iterator[Case]:
    for source, target in product(("float32", "float64"), ("float16", "float8_e5m2")):
        yield convert("subnormal", rounded(DOUBLED, source), target, backend)


def recorded() -> Iterator[Case]:
    for turn, backend in enumerate(BACKENDS):
        for source, target in dict.fromkeys([*QUIRKY_PAIRS, *PAIRS[turn::11]]):
            yield convert("hard", hard_cast_values(source, target), target, backend)
        yield from doubling_cases(backend)
        yield convert("0d", Tensor.of(2.5, "float32"), "int32", backend)
        yield convert("empty", Tensor.of([], "float32"), "int32", backend)


def recorded_briefly() -> Iterator[Case]:
    for backend, target in product(BACKENDS, ("bool", "bfloat16")):
        yield convert("hard", hard_cast_values("float32", target), target, backend)


def live(rng: np.random.Generator) -> Iterator[Case]:
    for backend in BACKENDS:
        # Compiling is slow, so the CPU plugin gets a sample of the pairs.
        for index in rng.permutation(len(PAIRS))[: 60 if backend == "cpu" else None]:
            source, target = PAIRS[index]
            random = random_cast_values(rng, source, target, int(rng.integers(2, 600)))
            x = concatenated(hard_cast_values(source, target), edge_values(source), random)
            yield convert("values", x, target, backend)
        yield from doubling_cases(backend)
        yield convert("shape", random_values(rng, "int32", random_shape(rng)), "float32", backend)
