"""Cases of OpenVINO's elementwise operators, on the core kernels and on the CPU plugin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from driver.suite import Case
from generators.dtypes import ALL_TYPES, rounded, short_name
from generators.elementwise import Operator, type_cases, value_cases
from generators.values import concatenated
from runners.protocol import Tensor
from suites import _openvino_shapes
from suites._openvino_operators import COMPARISONS, TABLE, find, name_of, with_attrs

BACKENDS = (None, "cpu")
# Each of these has a path of its own; the other types take turns.
MAIN_TYPES = {None: ("float32", "int32", "bool"), "cpu": ("float32", "int32", "int8", "uint8")}

# Clamp's min and max: zeros of either sign, beyond the types, and with no integer in between.
BOUNDS = ((0, 1e30), (-1e10, -0.0), (-0.0, 0), (2.3, 2.6), (-5, -2), (300, 40000), (2**24 + 1, 3e9))
FINE_BOUNDS = (2 + 2.0**-30, 2**24 + 3)  # Rounding these to float32 changes the integers between them.
ALPHAS = (1, -0.3)

# Operator, type, x and y, on the CPU plugin.
CPU_QUIRKS: Sequence[tuple[str, str, Sequence[float], Sequence[float]]] = (
    ("Subtract", "int8", [-128, -101, 0, 100], [-128, -128, -128, -100]),
    ("Multiply", "uint8", [16, 181, 182], [16, 181, 182]),
    ("Add", "int16", [32767, -32768], [1, -1]),
    ("Add", "int64", [2**40 + 1, 2**31 - 1], [1, 1]),
    ("Add", "float64", [0.1, 1e300, 3e38, 1e-50], [0.2, -1e39, 3e38, 0]),
    ("Add", "bfloat16", [1840, 1848, 2.0**-130], [4.5, 4.5, 0]),
    ("Less", "uint32", [2**31, 1], [1, 2**32 - 1]),
    ("Power", "int32", [2, -1, -2, 0], [-1, -3, -1, -1]),
)

# Operator, type and x. With pdpd, the type and the ranks decide which of these run on a core kernel.
FALLBACKS: Sequence[tuple[str, str, Sequence[float]]] = (
    ("Add", "int8", [127, -128]),
    ("Add", "bfloat16", [1024, 2.0**-130]),
    ("Subtract", "uint8", [1, 200]),
    ("Subtract", "int8", [-128, 5]),
    ("Multiply", "int8", [1, 2]),
    ("Multiply", "float64", [0.1, 1e300]),
    ("Divide", "int64", [2**40 + 2**26 + 7, -7]),
    ("Divide", "float32", [5, 41]),
    ("Divide", "uint8", [7, 2]),
    ("Mod", "int32", [2**24 + 1, -7]),
    ("Mod", "float32", [7, -7]),
    ("FloorMod", "float32", [1e10, -7]),
    ("Maximum", "float16", [np.nan, 1]),
)


def refused_types(op: Operator, accepted: Sequence[str]) -> list[str]:
    """Leaves out what the CPU plugin takes by widening it: the 4-bit types, and float8 in Sign."""
    widened = ["int4", "uint4", *(("float8_e4m3fn", "float8_e5m2") if name_of(op) == "Sign" else ())]
    skipped = widened if op.backend == "cpu" else []
    return [dtype for dtype in ALL_TYPES if dtype not in (*accepted, *skipped)]


def in_turn(dtypes: Sequence[str], turn: int, count: int) -> list[str]:
    start = turn * count
    return list(dict.fromkeys(islice(cycle(dtypes), start, start + count)))


def fault_cases(backend: str | None) -> Iterator[Case]:
    one = Tensor.of([1], "float32")
    for name in ("Add", "Less", "Select"):
        yield find(name, backend).case("mixed", one, Tensor.of([1], "float16"))
    yield replace(find("Select", backend), arrange=list).case("condition", Tensor.of([1], "uint8"), one, one)
    yield with_attrs(find("Round", backend), mode="up").case("mode", one)
    yield with_attrs(find("Clamp", backend), min=2, max=1).case("inverted", one)


def fallback_cases() -> Iterator[Case]:
    for name, dtype, x in FALLBACKS:
        op = with_attrs(find(name, "cpu"), auto_broadcast="pdpd")
        for y in (3, [3]):
            yield _openvino_shapes.shaped_case(op, rounded(x, dtype), rounded(y, dtype))


def fine_bound_cases() -> Iterator[Case]:
    low, high = FINE_BOUNDS
    for backend in BACKENDS:
        yield from value_cases(with_attrs(find("Clamp", backend), min=low, max=high), ["int8", "int32"])


def attribute_cases(backend: str | None) -> Iterator[Case]:
    for (low, high), dtype in zip(BOUNDS, cycle(["uint8", "int16", "uint32", "int64"])):
        yield from value_cases(with_attrs(find("Clamp", backend), min=low, max=high), ["float32", dtype])
    yield from value_cases(replace(find("Round", backend), attrs={}), ["float32"])
    if backend == "cpu":
        for alpha in ALPHAS:
            yield from value_cases(with_attrs(find("Elu", backend), alpha=alpha), ["float32"])


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    for turn, (op, accepted) in enumerate(TABLE):
        main = [dtype for dtype in accepted if dtype in MAIN_TYPES[op.backend]]
        others = [dtype for dtype in accepted if dtype not in main]
        yield from value_cases(op, [*main, *in_turn(others, turn, 6)])
        yield from type_cases(op, in_turn(refused_types(op, accepted), turn, 4))
    for name, dtype, x, y in CPU_QUIRKS:
        yield find(name, "cpu").case(f"quirk-{short_name(dtype)}", rounded(x, dtype), rounded(y, dtype))
    yield from fallback_cases()
    yield from fine_bound_cases()
    for backend in BACKENDS:
        yield from attribute_cases(backend)
        yield from fault_cases(backend)
        yield from _openvino_shapes.recorded(rng, backend)


def recorded_briefly() -> Iterator[Case]:
    """For 2026.4: a case an operator, and the integer paths of the CPU plugin that 2026.5 changed."""
    for op, accepted in TABLE:
        yield from value_cases(op, ["float32"] if "float32" in accepted else accepted[:1])
        if op.backend == "cpu" and name_of(op) in ("Divide", *COMPARISONS):
            yield from value_cases(op, ["int8", "int32", "int64"])
    yield from fallback_cases()
    yield from fine_bound_cases()


def live_value_case(rng: np.random.Generator, op: Operator, dtype: str) -> Case:
    """Edge values and random ones share a case, since the CPU plugin compiles each shape anew."""
    random = op.operands.random(rng, dtype, int(rng.integers(1, 1200)))
    return op.case("values", *map(concatenated, op.operands.edges(dtype), random))


def zero_dim_case(rng: np.random.Generator, op: Operator, dtype: str) -> Case:
    inputs = list(op.operands.random(rng, dtype, int(rng.integers(1, 100))))
    side = -1 if name_of(op) == "PRelu" else rng.integers(len(inputs))
    inputs[side] = Tensor.of(inputs[side].array[0], dtype)
    return op.case("0d", *inputs)


def live(rng: np.random.Generator) -> Iterator[Case]:
    for op, accepted in TABLE:
        # Compiling is slow, so the CPU plugin gets a sample of the types.
        value_types, shape_types = (6, 2) if op.backend == "cpu" else (None, None)
        yield from type_cases(op, refused_types(op, accepted))
        for dtype in map(str, rng.permutation(accepted)[:value_types]):
            yield live_value_case(rng, op, dtype)
        for dtype in map(str, rng.permutation(accepted)[:shape_types]):
            yield zero_dim_case(rng, op, dtype)
            yield from _openvino_shapes.live(rng, op, dtype)
        for dtype in map(str, rng.permutation(accepted)[:2]):
            if name_of(op) == "Clamp":
                for low, high in BOUNDS:
                    yield live_value_case(rng, with_attrs(op, min=low, max=high), dtype)
            if name_of(op) == "Elu":
                for alpha in ALPHAS:
                    yield live_value_case(rng, with_attrs(op, alpha=alpha), dtype)
    yield from fallback_cases()
    yield from fine_bound_cases()
    for backend in BACKENDS:
        yield from fault_cases(backend)
