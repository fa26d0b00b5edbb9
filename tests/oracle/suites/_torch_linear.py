"""Cases of torch.ops.quantized.linear on each engine. No backend means the x86 engine."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from driver.suite import Case
from generators.compositions import compositions_differ
from generators.dtypes import rounded
from generators.quantized_operands import (
    SPREADS,
    Scales,
    any_integers,
    around,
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
from suites._torch_quantize import quantized

BACKENDS = (None, "fbgemm", "avx2", "qnnpack", "onednn")

# A case file has no infinite or NaN scale, but the last of these is infinite in float32.
ODD_SCALES = (0.0, -0.5, 1e-12, 1e12, 1e38, 1e39)


@dataclass(frozen=True)
class Linear:
    backend: str | None
    x: Tensor
    weight: Tensor
    bias: Tensor | None
    scale: float
    zero_point: int

    def case(self, label: str) -> Case:
        inputs = [self.x, self.weight, self.bias] if self.bias else [self.x, self.weight]
        attrs = {"output_scale": self.scale, "output_zero_point": self.zero_point}
        call = Call("torch.ops.quantized.linear", inputs, attrs, self.backend)
        return Case(f"linear-{self.backend or 'x86'}-{label}", call)


def random_linear(
    rng: np.random.Generator, backend: str | None, shape: Shape, outputs: int, spread: int, odd: bool = False
) -> Linear:
    """Most biases are about a whole number of the sum's units, and so keep the results near their ties."""
    per_channel = rng.random() < 0.5
    channels = (outputs,) if per_channel else ()
    takes_int8 = backend == "onednn" or (backend == "qnnpack" and not per_channel)
    dtype = "int8" if takes_int8 and rng.random() < 0.3 else "uint8"
    x_zero, w_zero = any_integers(rng, dtype), any_integers(rng, "int8", channels)
    x_zero.array[...] *= rng.random() < 0.8
    w_zero.array[...] *= backend != "onednn" and rng.random() < 0.5
    by_row = reshaped(w_zero, (*channels, 1))
    x, weight = around(rng, x_zero, shape, spread), around(rng, by_row, (outputs, shape[-1]), spread)
    magnitude = typical_sum(offsets(x, x_zero), offsets(weight, by_row), shape[-1])
    scales = near_tie_scales(rng, magnitude, channels)
    units = np.rint(rng.normal(0, magnitude, outputs)) + pick(rng, (0, 0, 0, 0.5, rng.random(outputs)))
    bias = rounded(units * scales.x * scales.w, "float32") if rng.random() < 0.7 else None
    if odd:
        scales = with_odd_scale(rng, scales, ODD_SCALES)
    elif rng.random() < 0.6:
        # PyTorch holds scales in float64, and the engines differ in when they narrow them.
        exact = (scales.x, scales.w, scales.y)
        scales = Scales(*(each * (1 + rng.uniform(-1, 1, each.shape) * 2**-24) for each in exact))
    x = quantized(x, scales.x, x_zero.array)
    weight = quantized(weight, scales.w, w_zero.array, 0 if per_channel else None)
    return Linear(backend, x, weight, bias, float(scales.y), int(central_zero_point(rng, dtype).array))


def long_linear(rng: np.random.Generator, backend: str | None, terms: int, outputs: int) -> Linear:
    """Sums beyond 2^24, which float32 rounds, and whose pairs of terms overflow int16."""
    x = around(rng, Tensor.of(255, "uint8"), (1, terms), 9)
    weight = around(rng, Tensor.of(127, "int8"), (outputs, terms), 9)
    zero_point = 0 if backend == "onednn" else -128
    scales = tuned_scales(rng, (weight.array.astype(np.int64) - zero_point) @ x.array[0])
    weight = quantized(weight, scales.w, [zero_point] * outputs, 0)
    return Linear(backend, quantized(x, scales.x, 0), weight, None, float(scales.y), 101)


def bias_ties(rng: np.random.Generator, backend: str | None, outputs: int) -> Linear:
    """The sums are zero and the multiplier about 1, so the result shows how the bias alone is rounded."""
    x_scale, w_scale = 2.0 ** rng.uniform(-7, 0, 2)
    x, weight = quantized(ones("uint8", 1, 1), x_scale, 1), ones("int8", outputs, 1)
    per_channel = rng.random() < 0.5
    channels = outputs if per_channel else 1
    weight = quantized(weight, [w_scale] * channels, [0] * channels, 0 if per_channel else None)
    bias = rounded((rng.integers(-100, 100, outputs) + 0.5) * x_scale * w_scale, "float32")
    return Linear(backend, x, weight, bias, float(x_scale * w_scale), 127)


def composition_ties(rng: np.random.Generator, outputs: int) -> Linear:
    """qnnpack on int8. The bias becomes an accumulator so large that the multiplier's last bit shows."""
    while True:
        x_scale, w_scale, y_scale = (rng.uniform(1, 2, 3) * (1, 1, 2**22)).astype(np.float32).tolist()
        if compositions_differ(x_scale, w_scale, y_scale):
            break
    x, weight = quantized(ones("int8", 1, 1), x_scale, 1), quantized(ones("int8", outputs, 1), w_scale, 0)
    bias = rounded((rng.integers(-100, 100, outputs) + 0.5) * y_scale, "float32")
    return Linear("qnnpack", x, weight, bias, y_scale, 1)


def pairing(backend: str | None) -> Case:
    """A row for each two of five terms. Only a pair that is summed in int16 saturates."""
    rows = [[127 * (term in (i, j)) for term in range(5)] for i in range(5) for j in range(i)]
    weight = quantized(Tensor.of([*rows, [-128] * 5], "int8"), 1.0, 0)
    x = quantized(Tensor.of([[255] * 5], "uint8"), 1.0, 100)
    return Linear(backend, x, weight, None, 1024.0, 128).case("pairing")


def signatures(backend: str | None) -> Iterator[Case]:
    x, weight = quantized(counting("uint8", 2, 3), 0.5, 1), quantized(counting("int8", 2, 3), 0.25, 0)
    base = Linear(backend, x, weight, None, 0.125, 101)
    inputs = {
        "1d": quantized(counting("uint8", 3), 0.5, 1),
        "0d": quantized(ones("uint8"), 0.5, 1),
        "i8": quantized(counting("int8", 2, 3), 0.5, 1),
        "i32": quantized(counting("int32", 2, 3), 0.5, 1),
        "f32": counting("float32", 2, 3),
        "per-channel": quantized(x, [0.5, 1.0], [0, 0], 0),
    }
    if backend != "qnnpack":  # It would read beyond the weights.
        inputs["too-wide"] = quantized(counting("uint8", 2, 4), 0.5, 1)
    for label, tensor in inputs.items():
        yield replace(base, x=tensor).case(f"x-{label}")
    weights = {
        "1d": quantized(counting("int8", 3), 0.25, 0),
        "3d": quantized(counting("int8", 1, 2, 3), 0.25, 0),
        "f32": counting("float32", 2, 3),
        "zero-point": quantized(weight, 0.25, 3),
        "huge-scale": quantized(weight, 1e39, 0),
        "huge-channel-scale": quantized(weight, [0.25, 1e39], [0, 0], 0),
    }
    for label, tensor in weights.items():
        yield replace(base, weight=tensor).case(f"weight-{label}")
    for shape in ((1,), (3,)):
        yield replace(base, bias=ones("float32", *shape)).case(f"bias-{shape_name(shape)}")
    if backend != "onednn":  # It checks neither type, and misreads the bytes.
        yield replace(base, weight=quantized(counting("uint8", 2, 3), 0.25, 0)).case("weight-u8")
        yield replace(base, bias=ones("float64", 2)).case("bias-f64")
    if backend != "qnnpack":  # It casts the bias to int32.
        for value in (math.nan, math.inf, 1e12):
            yield replace(base, bias=rounded([value, -value], "float32")).case(f"bias-{value}")
    for scale in ODD_SCALES:
        yield replace(base, scale=scale).case(f"output-scale-{scale}")
        yield replace(base, x=quantized(x, scale, 1)).case(f"x-scale-{scale}")
    for zero_point in (-5, 300):
        yield replace(base, zero_point=zero_point).case(f"output-zero-point-{zero_point}")
    if backend == "qnnpack":
        per_channel = quantized(weight, [0.5, 1.0], [0, 0], 0)
        yield replace(base, x=inputs["i8"], weight=per_channel).case("x-i8-weight-per-channel")


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    for backend in BACKENDS:
        yield pairing(backend)
        is_like_x86 = backend in ("fbgemm", "avx2")
        for number in range(3 if is_like_x86 else 30):
            yield random_linear(rng, backend, (8, 1), 11, 12).case(f"ties-{number}")
        for shape, spread in product(((3, 37), (2, 1, 2, 5)), (3, 255)):
            yield random_linear(rng, backend, shape, 4, spread).case(f"{shape_name(shape)}-within-{spread}")
        if not is_like_x86:
            yield random_linear(rng, backend, (0, 3), 2, 3).case("no-rows")
            yield long_linear(rng, backend, 600 if backend == "onednn" else 300, 6).case("long")
            for number in range(8):
                yield bias_ties(rng, backend, 16).case(f"bias-ties-{number}")
            yield from signatures(backend)
    # oneDNN adds the zero point before it rounds, and a large one would hide the product's last bit.
    for number in range(20):
        yield replace(random_linear(rng, "onednn", (10, 1), 11, 12), zero_point=1).case(f"low-ties-{number}")
    yield composition_ties(rng, 48).case("compositions")


def live(rng: np.random.Generator) -> Iterator[Case]:
    for backend in BACKENDS:
        for _ in range(12):
            rows, terms, outputs = (pick(rng, (1, 2, 3, 7, 16, 21, 37, 70)) for _size in "mkn")
            shape = (*pick(rng, ((), (), (2,), (3, 1))), rows, terms)
            odd = rng.random() < 0.1
            yield random_linear(rng, backend, shape, outputs, pick(rng, SPREADS), odd).case("random")
        yield long_linear(rng, backend, int(rng.integers(600, 1200)), 20).case("long")
        yield random_linear(rng, backend, (3, int(rng.integers(250, 1200))), 9, 255).case("deep")
        yield bias_ties(rng, backend, 200).case("bias-ties")
