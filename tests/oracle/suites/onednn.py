"""oneDNN's int8 matmul and convolution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite
from generators.dtypes import integer_limits, rounded, short_name
from generators.shapes import Shape
from runners.protocol import Call, Tensor

BACKENDS = (None, "ref", "avx2")
SRC_TYPES = ("uint8", "int8")
OUTPUT_TYPES = ("uint8", "int8", "int32", "float32")
BIAS_TYPES = (None, "float32", "float32", "int32", "int8")
# Which scale (src's, the weights', the output's) and its value.
ODD_SCALES = ((0, 0.0), (1, 0.0), (0, -0.3), (1, -0.3), (2, -0.3), (0, 1e-42), (1, 1e30), (2, 1e-30))
# These give NaN, whose conversion to an integer changes with the kernel and the position.
FLOAT_ONLY_SCALES = ((2, 0.0), (2, 1e-42), (0, 3e38), (1, 3e38))


@dataclass(frozen=True)
class Geometry:
    op: str
    src: Shape
    weights: Shape
    attrs: dict[str, Any] = field(default_factory=dict)

    @property
    def channel_axis(self) -> int:
        return len(self.weights) - 1 if self.op == "matmul" else 0

    @property
    def channels(self) -> int:
        return self.weights[self.channel_axis]

    @property
    def has_irregular_groups(self) -> bool:
        """Here a heuristic chooses between kernels that multiply the two scales in different orders."""
        groups = self.attrs.get("groups", 1)
        widths = self.weights[0] // groups, self.weights[1]
        is_depthwise = widths == (1, 1) and len(self.src) < 5
        return groups > 1 and not is_depthwise and any(width % 4 for width in widths)

    @property
    def may_miscount_padding(self) -> bool:
        """The VNNI kernels sometimes correct these wrongly for a zero point or a signed src."""
        if "padding_l" not in self.attrs:
            return False
        window = (self.attrs[name] for name in ("strides", "dilates", "padding_l", "padding_r"))
        for size, kernel, stride, gap, left, right in zip(
            self.src[2:], self.weights[2:], *window, strict=True
        ):
            offsets = np.arange(kernel) * (gap + 1)
            taps = np.arange(-left, size + right - offsets[-1], stride)[:, None] + offsets
            misses_src = not ((taps >= 0) & (taps < size)).any(axis=1).all()
            if misses_src or (left + right and len(self.src) == 5 and self.has_irregular_groups):
                return True
        return False

    @property
    def bias(self) -> Shape:
        return (1,) * self.channel_axis + (self.channels,)


def convolution(src: Shape, weights: Shape, **attrs: Any) -> Geometry:
    return Geometry("convolution", src, weights, attrs)


MATMUL = Geometry("matmul", (4, 5), (5, 6))
CONVOLUTION = convolution((1, 3, 3, 4), (4, 3, 2, 2))
GEOMETRIES = {
    "batched": Geometry("matmul", (2, 1, 2, 3), (1, 2, 3, 2)),
    "vector": Geometry("matmul", (1, 33), (33, 1)),
    "no-rows": Geometry("matmul", (0, 3), (3, 2)),
    "padded": convolution((1, 2, 3, 3), (2, 2, 3, 3), padding_l=[1, 2], padding_r=[0, 1]),
    "strided": convolution((2, 1, 5, 6), (2, 1, 2, 2), strides=[2, 3], dilates=[1, 0]),
    "grouped": convolution((1, 8, 2, 2), (8, 4, 1, 2), groups=2),
    "depthwise": convolution((1, 3, 3, 3), (3, 1, 3, 3), groups=3, padding_l=[1, 1], padding_r=[1, 1]),
    "multiplier": convolution((1, 2, 3, 3), (4, 1, 2, 2), groups=2),
    "1d": convolution((1, 2, 5), (2, 2, 2), strides=[2]),
    "3d": convolution((1, 1, 2, 3, 3), (2, 1, 2, 2, 2)),
    "overhanging": convolution((1, 2, 2), (2, 2, 3), strides=[2]),
    "cropped": convolution((1, 2, 5), (2, 2, 1), strides=[2], padding_r=[-1]),
    "cropped-by-a-stride": convolution((1, 1, 5), (1, 1, 1), strides=[2], padding_r=[-2]),
    "negative-dilation": convolution((1, 1, 3), (1, 1, 1), dilates=[-1]),
    "inner-mismatch": Geometry("matmul", (1, 2), (3, 1)),
    "batch-mismatch": Geometry("matmul", (2, 1, 1), (3, 1, 1)),
    "rank-mismatch": Geometry("matmul", (2, 1, 2), (2, 1)),
    "channel-mismatch": convolution((1, 2, 1, 1), (1, 3, 1, 1)),
    "groups-against-src": convolution((1, 3, 1, 1), (2, 1, 1, 1), groups=2),
    "groups-against-weights": convolution((1, 2, 1, 1), (3, 1, 1, 1), groups=2),
    "kernel-too-large": convolution((1, 1, 1, 1), (1, 1, 1, 3)),
    "zero-stride": convolution((1, 1, 1, 1), (1, 1, 1, 1), strides=[0, 1]),
    "negative-padding": convolution((1, 1, 1, 3), (1, 1, 1, 1), padding_l=[0, -1]),
}


def pick(rng: np.random.Generator, choices: Sequence[Any]) -> Any:
    return choices[int(rng.integers(len(choices)))]


def integers(rng: np.random.Generator, dtype: str, shape: Shape, around: int | None = None) -> Tensor:
    low, high = integer_limits(dtype)
    if around is not None:
        low, high = max(low, around - 4), min(high, around + 4)
    return Tensor.of(rng.integers(low, high + 1, shape), dtype)


def quantized(tensor: Tensor, scales: Any, zero_points: Any, axis: int = 0) -> Tensor:
    scale, zero_point = np.broadcast_arrays(np.array(scales, np.float32, ndmin=1), zero_points)
    fields = {"scale": scale.tolist(), "zero_point": zero_point.tolist()}
    return replace(tensor, quantization=fields | ({"axis": axis} if scale.size > 1 else {}))


def random_call(
    rng: np.random.Generator, geometry: Geometry, types: Sequence[Any], backend: str | None, style: str
) -> Call:
    """`types` are those of src, the bias and the output.

    The style `wide` uses each type's whole range, and `large` its ends, so that sums outgrow float32.
    `near-ties` and `ties` keep the sums small and make the output scale an even multiple of the product of
    the others; `ties` does so with powers of two.
    """
    src_type, bias_type, dtype = types
    wide = style in ("wide", "large")
    src_zero = int(integers(rng, src_type, ()).array) * pick(rng, [0, 1, 1])
    weights_zero = pick(rng, [0, 0, 3, -7]) if geometry.op == "matmul" else 0
    ends = pick(rng, integer_limits(src_type)), pick(rng, integer_limits("int8"))
    centers = {"wide": (None, None), "large": ends}.get(style, (src_zero, weights_zero))
    src = integers(rng, src_type, geometry.src, centers[0])
    weights = integers(rng, "int8", geometry.weights, centers[1])

    fractions = rng.random(2) * (style != "ties")
    if backend is None and geometry.has_irregular_groups:
        fractions[0] = 0  # With a power of two the order does not matter.
    src_scale, scale = (2.0 ** (rng.integers(-8, 2, 2) + fractions)).astype(np.float32)
    factors = rng.choice([1, 3, 0.5], pick(rng, [1, geometry.channels]))
    step = float(src_scale * scale)
    ratio = 2.0 ** rng.uniform(7, 11) if wide else pick(rng, [2, 4] if style == "ties" else [2, 6, 10])
    if wide and dtype == "int32":
        ratio *= pick(rng, [1, 2.0**-14, 2.0**-24])
    inputs = [
        quantized(src, src_scale, src_zero),
        quantized(weights, scale * factors, weights_zero, geometry.channel_axis),
    ]
    if bias_type:
        steps = rng.integers(-20, 21, geometry.bias) * (rng.uniform(100, 500) if wide else 1)
        inputs.append(rounded(steps * step, bias_type))
    zero_point = pick(rng, [0, 1, 5, -3]) + (dtype == "uint8") * 126
    output = {"output_scale": float(np.float32(step * ratio)), "output_zero_point": zero_point}
    return Call(f"onednn.{geometry.op}", inputs, geometry.attrs | output | {"output_dtype": dtype}, backend)


def with_input(call: Call, index: int, tensor: Tensor) -> Call:
    return replace(call, inputs=[*call.inputs[:index], tensor, *call.inputs[index + 1 :]])


def with_odd_scale(call: Call, index: int, scale: float) -> Call:
    """Index 2 is the output."""
    if index == 2:
        return replace(call, attrs={**call.attrs, "output_scale": float(np.float32(scale))})
    tensor = call.tensors[index]
    return with_input(call, index, quantized(tensor, scale, tensor.quantization["zero_point"][0]))


def special_calls(rng: np.random.Generator, geometry: Geometry, backend: str | None) -> dict[str, Call]:
    call = random_call(rng, geometry, ("uint8", "float32", "float32"), backend, "wide")
    src, weights, bias = call.tensors
    bare = [Tensor.of(src.array), Tensor.of(weights.array)]
    axis, counts = geometry.channel_axis, np.arange(geometry.channels)
    return {
        "accumulators": replace(call, inputs=bare, attrs=geometry.attrs | {"output_dtype": "int32"}),
        "defaults": replace(call, inputs=[src, weights], attrs=geometry.attrs),
        "weights-zero-point": with_input(call, 1, quantized(weights, 0.3, 5)),
        "weights-zero-points": with_input(call, 1, quantized(weights, 0.3, counts, axis)),
        "u8-weights": with_input(call, 1, quantized(rounded(weights.array, "uint8"), 0.3, 0)),
        "one-bias": with_input(call, 2, Tensor.of(bias.array[..., :1])),
        "long-bias": with_input(call, 2, Tensor.of(np.concatenate([bias.array, bias.array], axis=-1))),
    }


def fixed_cases(rng: np.random.Generator, backend: str | None) -> Iterator[Case]:
    for label, geometry in GEOMETRIES.items():
        types = pick(rng, SRC_TYPES), "float32", "int8" if backend else "float32"
        yield Case(f"{geometry.op}-{label}", random_call(rng, geometry, types, backend, "wide"))
    for geometry in (MATMUL, CONVOLUTION):
        for label, call in special_calls(rng, geometry, backend).items():
            yield Case(f"{geometry.op}-{label}", call)


def recorded_cases(rng: np.random.Generator, backend: str | None) -> Iterator[Case]:
    for geometry, src_type, dtype in product((MATMUL, CONVOLUTION), SRC_TYPES, OUTPUT_TYPES):
        for style in ("wide",) if dtype == "float32" else ("wide", "ties", "near-ties"):
            call = random_call(rng, geometry, (src_type, pick(rng, BIAS_TYPES), dtype), backend, style)
            yield Case(f"{geometry.op}-{short_name(src_type)}-{short_name(dtype)}-{style}", call)
    tiny = Geometry("matmul", (2, 1), (1, 3))
    odd = [
        *product(OUTPUT_TYPES, [(0, 0.0), (1, -0.3), (2, 1e-30)]),
        *product(["float32"], FLOAT_ONLY_SCALES),
    ]
    for dtype, (index, scale) in odd:
        call = random_call(rng, tiny, ("int8", None, dtype), backend, "ties")
        yield Case(f"matmul-{short_name(dtype)}-scale{index}({scale})", with_odd_scale(call, index, scale))
    for inner, src_type in ((301, "uint8"), (700, "int8")):
        call = random_call(
            rng,
            Geometry("matmul", (1, inner), (inner, 1)),
            (src_type, None, "int32"),
            backend,
            "wide" if inner < 500 else "large",
        )
        yield Case(f"matmul-inner({inner})", call)
    for label in ("padded", "depthwise"):
        call = random_call(rng, GEOMETRIES[label], ("int8", None, "float32"), backend, "large")
        yield Case(f"convolution-{label}-large", call)
    yield from fixed_cases(rng, backend)


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for backend in BACKENDS:
        for case in recorded_cases(rng, backend):
            yield replace(case, id=f"{case.id}-{backend}" if backend else case.id)
    # If the padding held the zero point, its pairs would saturate.
    call = random_call(rng, GEOMETRIES["padded"], ("uint8", None, "float32"), "avx2", "large")
    yield Case("convolution-padded-zero-point-avx2", with_input(call, 0, quantized(call.tensors[0], 1, 250)))


def random_matmul(rng: np.random.Generator) -> Geometry:
    rows, inner, columns = (pick(rng, [1, 2, 3, 7, 16, 33, 70]) for _ in range(3))
    inner = pick(rng, [inner, 64, int(rng.integers(200, 900)), 2050]) if rows * columns < 300 else inner
    batch = rng.integers(1, 4, pick(rng, [0, 0, 1, 2]))
    src, weights = (np.where(rng.random(batch.size) < 0.3, 1, batch).tolist() for _ in range(2))
    return Geometry("matmul", (*src, rows, inner), (*weights, inner, columns))


def random_convolution(rng: np.random.Generator) -> Geometry:
    rank = pick(rng, [1, 2, 2, 2, 2, 3])
    groups = pick(rng, [1, 1, 1, 2, 3, 16])
    widths = [1, 2, 3, 4, 8, 16, 19] if groups < 16 else [1, 1, 2, 4]
    inputs, outputs = (1, 1) if rng.random() < 0.15 else (pick(rng, widths), pick(rng, widths))
    kernel = rng.integers(1, 4, rank) if rng.random() < 0.8 else np.ones(rank, int)
    dilates = rng.integers(0, 3, rank) * (rng.random() < 0.3)
    reach = (kernel - 1) * (dilates + 1) + 1
    left, right = (rng.integers(0, reach + (rng.random() < 0.2)) * (rng.random() < 0.6) for _ in range(2))
    sizes = np.maximum(reach - left - right, 1) + rng.integers(0, 24 // rank**2 + 3, rank)
    window = {"strides": rng.choice([1, 1, 2, 3], rank), "dilates": dilates}
    attrs = {name: value.tolist() for name, value in dict(window, padding_l=left, padding_r=right).items()}
    src = (pick(rng, [1, 1, 2]), groups * inputs, *sizes.tolist())
    return convolution(src, (groups * outputs, inputs, *kernel.tolist()), groups=groups, **attrs)


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for backend in BACKENDS:
        for make, src_type, dtype in product((random_matmul, random_convolution), SRC_TYPES, OUTPUT_TYPES):
            for style in ("wide", "large", "ties", "near-ties"):
                geometry = make(rng)
                if backend is None and geometry.may_miscount_padding:
                    continue
                call = random_call(rng, geometry, (src_type, pick(rng, BIAS_TYPES), dtype), backend, style)
                if rng.random() < 0.1 and not geometry.has_irregular_groups:
                    odd = ODD_SCALES + FLOAT_ONLY_SCALES * (dtype == "float32")
                    call = with_odd_scale(call, *pick(rng, odd))
                yield Case(f"{call.name}-{style}", call)
        yield from fixed_cases(rng, backend)


SUITE = Suite(
    environments=[
        Environment("onednn", "3.13.4", python="3.12", conda=["onednn=3.13.4=omp*"], pip=["numpy==2.4.6"])
    ],
    recorded=recorded,
    live=live,
)
