"""Conv, MatMul and the pools of both dialects, and the operators that their lowerings bring along."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.fused import integers
from generators.dtypes import rounded, short_name
from generators.fused import Draw, Layer, Shape
from generators.sums import sum_tolerance
from runners.protocol import Call, Tensor

BACKENDS = (None, "cv18xx")
FLOATS = ("float32", "float16", "bfloat16")


def whole(draw: Draw, shape: Shape, dtype: str, unit: float = 1.0) -> Tensor:
    """Their sums are exact in float32 in any order, and mostly too long for 16 bits."""
    return rounded(draw.rng.integers(-120, 120, shape) * unit, dtype)


def extreme_unit(draw: Draw, dtype: str) -> float:
    """Brings some results beyond float16, or among a 16-bit type's subnormal numbers."""
    if draw.chance(0.7):
        return 1.0
    return draw.pick(2.0**4, 2.0**-24) if dtype == "float16" else 2.0**-133


def product(
    draw: Draw, op: str, layer: Layer, dtype: str, backend: str | None, *, is_real: bool = False
) -> Case:
    shapes = [layer.x, layer.weights, *([(layer.outputs,)] if draw.chance(0.7) else [])]
    types = [dtype, dtype, dtype if "MatMul" in op and backend is None else "float32"]
    attrs = layer.attrs | draw.relu(6.0, 1000.5)
    if not is_real and draw.chance(0.9 if draw.is_small else 0.75):
        units = [unit := extreme_unit(draw, dtype), 1.0, unit]
        inputs = [whole(draw, *each) for each in zip(shapes, types, units, strict=False)]
        return Case(f"{op}-{short_name(dtype)}", Call(f"tpu_mlir.{op}", inputs, attrs, backend))
    inputs = [rounded(draw.rng.normal(size=shape), each) for shape, each in zip(shapes, types, strict=False)]
    tolerance = sum_tolerance(layer.terms, "float32", inputs[:2], addend=([*inputs, None][2], 1.0))
    return Case(f"{op}-real", Call(f"tpu_mlir.{op}", inputs, attrs, backend), tolerance=tolerance)


def pool(
    draw: Draw, op: str, layer: Layer, dtype: str, backend: str | None, *, is_real: bool = False
) -> Case:
    attrs = layer.attrs | draw.relu(6.0, 50.5)
    averages = "Avg" in (attrs.get("pool_mode"), op[4:7])
    if is_real or (averages and draw.chance(0.1 if draw.is_small else 0.25)):
        x = rounded(draw.rng.normal(size=layer.x), dtype)
        tolerance = sum_tolerance(layer.terms, "float32", [x], 1 / layer.terms)
        return Case(f"{op}-real", Call(f"tpu_mlir.{op}", [x], attrs, backend), tolerance=tolerance)
    x = whole(draw, layer.x, dtype, extreme_unit(draw, dtype))
    if draw.chance(0.3):
        odd = draw.rng.choice([np.nan, np.inf, -np.inf, -np.inf, 0.0, -0.0], layer.x)
        x = rounded(np.where(draw.rng.random(layer.x) < (0.1 if averages else 0.7), odd, x.array), dtype)
    return Case(f"{op}-{short_name(dtype)}", Call(f"tpu_mlir.{op}", [x], attrs, backend))


def top_conv(draw: Draw) -> Case:
    layer = draw.conv(rank := draw.pick(1, 2, 2, 2, 3))
    if rank == 2 and draw.chance(0.3):
        layer.attrs.update(auto_pad=draw.pick("SAME_UPPER", "SAME_LOWER", "VALID"), dilations=[1, 1])
    return product(draw, "top.Conv", layer, "float32", draw.pick(*BACKENDS))


def top_matmul(draw: Draw) -> Case:
    layer = draw.matmul()
    form = draw.pick("plain", "plain", "rows", "flat", "stretched", "column")
    if form == "rows":
        layer = replace(layer, attrs=layer.attrs | {"keep_dims": False}, weights=layer.weights[-2:])
    elif form == "flat":
        layer = Layer((2, layer.terms, 2, 2), {}, (4 * layer.terms, 3), 3, 4 * layer.terms)
    elif form == "stretched":
        left, right = draw.pick(
            ((1,), (2,)), ((2, 1), (2, 3)), ((1, 3), (2, 3)), ((2, 3), (1, 3)), ((2, 1), (1, 3))
        )
        layer = replace(layer, x=(*left, *layer.x[-2:]), weights=(*right, *layer.weights[-2:]))
    elif form == "column":
        layer = replace(layer, attrs={}, weights=(layer.terms,), outputs=1)
    return product(draw, "top.MatMul", layer, "float32", draw.pick(*BACKENDS))


def top_pool(draw: Draw) -> Case:
    layer = draw.pool(rank := draw.pick(1, 2, 2, 2, 3))
    form = draw.pick("plain", "plain", "ceil", "ceil", "same", "global")
    if form == "ceil":
        layer.attrs["ceil_mode"] = True
    elif form == "same" and rank == 2:
        layer.attrs["auto_pad"] = draw.pick("SAME_UPPER", "SAME_LOWER")
    elif form == "global":
        attrs = {"kernel_shape": [], "strides": [], "pads": [], "keepdims": rank == 3 or draw.chance(0.5)}
        layer = Layer(layer.x, attrs, terms=int(np.prod(layer.x[2:])))
    return pool(draw, draw.pick("top.AvgPool", "top.MaxPool"), layer, "float32", draw.pick(*BACKENDS))


def chip_types(draw: Draw) -> tuple[str, str | None]:
    backend = draw.pick(None, *BACKENDS)
    return ("bfloat16" if backend else draw.pick(*FLOATS)), backend


def tpu_conv(draw: Draw) -> Case:
    rank = draw.pick(2, 2, 2, 3)
    return product(draw, f"tpu.Conv{rank}D", draw.conv(rank), *chip_types(draw))


def tpu_matmul(draw: Draw) -> Case:
    return product(draw, "tpu.MatMul", draw.matmul(), *chip_types(draw))


def tpu_pool(draw: Draw) -> Case:
    layer = draw.pool(rank := draw.pick(1, 2, 2, 2, 3))
    layer.attrs["pool_mode"] = draw.pick("Avg", "Avg", "Max")
    return pool(draw, f"tpu.Pool{rank}D", layer, *chip_types(draw))


def bounded(draw: Draw) -> Iterator[Case]:
    """A sum of real numbers for each operator, backend and type."""
    for backend in BACKENDS:
        yield product(draw, "top.Conv", draw.conv(1), "float32", backend, is_real=True)
        yield product(draw, "top.MatMul", draw.matmul(), "float32", backend, is_real=True)
        yield pool(draw, "top.AvgPool", draw.pool(1), "float32", backend, is_real=True)
        for dtype in ("bfloat16",) if backend else FLOATS:
            yield product(draw, "tpu.MatMul", draw.matmul(), dtype, backend, is_real=True)
            for rank in (2, 3):
                yield product(draw, f"tpu.Conv{rank}D", draw.conv(rank), dtype, backend, is_real=True)
            for rank in (1, 2, 3):
                layer = draw.pool(rank)
                layer.attrs["pool_mode"] = "Avg"
                yield pool(draw, f"tpu.Pool{rank}D", layer, dtype, backend, is_real=True)


def overhanging(draw: Draw) -> Iterator[Case]:
    """Windows that are longer than the padded input, or lie wholly in the padding."""
    long = {"kernel_shape": [3], "strides": [2], "pads": [0, 0]}
    yield product(draw, "top.Conv", Layer((1, 1, 2), long, (1, 1, 3), 1, 3), "float32", None)
    outside = {
        "kernel_shape": [1],
        "strides": [2],
        "pads": [0, 0],
        "ceil_mode": True,
        "count_include_pad": True,
    }
    for op in ("top.AvgPool", "top.MaxPool"):
        for attrs in (long, long | {"count_include_pad": True}, outside):
            yield Case(op, Call(f"tpu_mlir.{op}", [whole(draw, (1, 1, 2), "float32")], attrs))


def refusals() -> Iterator[Case]:
    def ones(*shapes: Shape) -> list[Tensor]:
        return [rounded(np.ones(shape), "float32") for shape in shapes]

    line = {"kernel_shape": [2], "strides": [1], "pads": [0, 0]}
    yield Case("ranks", Call("tpu_mlir.top.Conv", ones((1, 1, 3), (1, 1, 2, 2)), line))
    yield Case("terms", Call("tpu_mlir.top.MatMul", ones((2, 3), (4, 2))))
    for op in ("tpu_mlir.top.AvgPool", "tpu_mlir.top.MaxPool"):
        yield Case("axes", Call(op, ones((1, 1, 3, 3)), line))
        yield Case("pads", Call(op, ones((1, 1, 3)), line | {"pads": [0]}))
        yield Case("same", Call(op, ones((1, 1, 3)), line | {"auto_pad": "SAME_UPPER"}))


# With the share of the cases that each gets.
KINDS: dict[Callable[[Draw], Case], int] = {
    top_conv: 2,
    top_matmul: 2,
    top_pool: 3,
    tpu_conv: 3,
    tpu_matmul: 2,
    tpu_pool: 4,
    integers.conv: 5,
    integers.matmul: 4,
    integers.pool: 6,
    integers.companion: 3,
}


def random_cases(draw: Draw, rounds: int) -> Iterator[Case]:
    return (kind(draw) for kind, share in KINDS.items() for _ in range(rounds * share))


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    draw = Draw(rng, is_small=True)
    cases = [*refusals(), *overhanging(draw), *bounded(draw), *random_cases(draw, 7)]
    return (replace(case, id=f"{case.id}-{number}") for number, case in enumerate(cases))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return random_cases(Draw(rng, is_small=False), 2)
