"""Cases of the elementwise operators on tensors without a scale."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle, product

import numpy as np
from numpy.typing import ArrayLike

from driver.suite import Case
from generators.casts import hard_cast_values, random_cast_values
from generators.dtypes import rounded, short_name
from generators.elementwise import live_cases, shape_cases, type_cases, value_cases
from generators.values import concatenated, edge_values, random_values
from runners.protocol import Tensor
from suites.tflite.plain_operators import ROWS, TYPES, cast

BACKENDS = (None, "optimized", "xnnpack")
FUSING = ("ADD", "SUB", "MUL", "DIV")
ACTIVATIONS = ("RELU", "RELU6", "RELU_N1_TO_1", "TANH")


def recorded(rng: np.random.Generator, framework: str) -> Iterator[Case]:
    yield from _values_and_types(framework)
    yield from _fused(framework)
    yield from shape_cases(
        rng, [ROWS[name].operator(framework) for name in ("SUB", "LESS", "SELECT_V2")], "int32"
    )
    yield from _faults(framework)
    yield from _kernel_choices(framework)
    yield from _casts(framework)


def live(rng: np.random.Generator, framework: str) -> Iterator[Case]:
    for row, backend in product(ROWS.values(), BACKENDS):
        op = row.operator(framework, backend)
        for dtype in row.accepted(framework, backend):
            yield from _safe(live_cases(rng, op, dtype, longest=900))
            if row.name in FUSING:
                fused = row.operator(
                    framework, backend, fused_activation_function=str(rng.choice(ACTIVATIONS))
                )
                yield from _safe(live_cases(rng, fused, dtype, longest=100))
        yield from type_cases(op, row.refused(framework, backend))
        # LiteRT does not check the type of a slope.
        if row.operands.count == 2 and (row.name, framework) != ("PRELU", "litert"):
            yield op.case("mixed", Tensor.of([1], row.accepted(framework)[0]), Tensor.of([1], "int64"))
    for backend in BACKENDS:
        for alpha in (0.0, float(np.float32(rng.normal()))):
            yield from live_cases(
                rng, ROWS["LEAKY_RELU"].operator(framework, backend, alpha=alpha), "float32"
            )
        exponent = rounded(rng.integers(1, 12) + rng.choice([0, 4e-6, 4e-5]), "float32")
        yield (
            ROWS["POW"]
            .operator(framework, backend)
            .case("whole", random_values(rng, "float32", [99]), exponent)
        )
    for source, target in product(_cast_types(framework), repeat=2):
        hard = hard_cast_values(source, target), edge_values(source)
        x = _even(concatenated(*hard, random_cast_values(rng, source, target, 400)))
        yield cast(framework, target, BACKENDS[rng.integers(3)]).case("values", x)


def _safe(cases: Iterable[Case]) -> Iterator[Case]:
    """XNNPACK trusts a node's shapes, so it is not given any that the kernels refuse."""
    for case in cases:
        call, expanded = case.call, case.expanded
        shapes = [tensor.shape for tensor in call.tensors]
        fitting = expanded is not None and (call.name != "PRELU" or np.broadcast_shapes(*shapes) == shapes[0])
        if fitting or call.backend != "xnnpack":
            yield case


def _values_and_types(framework: str) -> Iterator[Case]:
    for turn, row in enumerate(ROWS.values()):
        first, *others = row.accepted(framework)
        if framework == "litert":  # It shows its own types, and takes turns at the rest.
            others = [
                dtype for n, dtype in enumerate(others) if dtype in row.added(framework) or n == turn % 4
            ]
        yield from value_cases(row.operator(framework), [first, *others])
        for backend in BACKENDS[1:]:
            yield from value_cases(row.operator(framework, backend), [first])
        step = 8 if framework == "litert" else 3
        yield from type_cases(row.operator(framework), row.refused(framework)[turn % step :: step])


def _fused(framework: str) -> Iterator[Case]:
    x = [-7, -0.0, 0.5, 7, np.inf, np.nan, 1e-40]
    pairs = [(name, dtype) for name in FUSING for dtype in ROWS[name].accepted(framework)]
    for (name, dtype), activation in zip(pairs, cycle(ACTIVATIONS[:3])):
        values = rounded(x if "float" in dtype else [-7, 0, 1, 7], dtype)
        op = ROWS[name].operator(framework, fused_activation_function=activation)
        yield op.case(short_name(dtype), values, Tensor.of(1, dtype))
    for activation in ACTIVATIONS:
        op = ROWS["MUL"].operator(framework, "xnnpack", fused_activation_function=activation)
        yield op.case("f32", rounded(x, "float32"), Tensor.of(1, "float32"))
    op = ROWS["MUL"].operator(framework, fused_activation_function="RELU_N1_TO_1")
    yield op.case("unsigned-bound", Tensor.of([0, 7], "uint32"), Tensor.of(1, "uint32"))


def _faults(framework: str) -> Iterator[Case]:
    def case(name: str, label: str, *inputs: Tensor) -> Case:
        return replace(ROWS[name].operator(framework), arrange=list).case(label, *inputs)

    x, empty = Tensor.of([7, -(2**31)], "int32"), Tensor.of([], "int32")
    for name in ("DIV", "FLOOR_DIV", "FLOOR_MOD"):
        yield case(name, "zero", x, Tensor.of([0, 2], "int32"))
        yield case(name, "zero-empty", empty, Tensor.of(0, "int32"))
        yield case(name, "overflow", x, Tensor.of([-1, -1], "int32"))
    yield case("FLOOR_DIV", "zero-f32", Tensor.of([7], "float32"), Tensor.of([-0.0], "float32"))
    yield case("POW", "negative", x, Tensor.of([1, -1], "int32"))
    yield case("POW", "negative-empty", empty, Tensor.of(-1, "int32"))
    yield case("ADD", "mixed", x, Tensor.of([1, 1], "int64"))
    yield case("SELECT_V2", "integer-condition", x, x, x)
    yield case("PRELU", "wider-slope", Tensor.of([-1], "float32"), Tensor.of([1, 2], "float32"))


def _kernel_choices(framework: str) -> Iterator[Case]:
    """Shapes and attributes that select another kernel."""
    bases = rounded([1.1, -3, 1e30, -np.inf, np.nan], "float32")
    exponents: dict[str, ArrayLike] = {"1": 1, "3": [3], "near-3": 3.000004, "999": 999, "-3": -3}
    for label, exponent in exponents.items():
        yield ROWS["POW"].operator(framework).case(f"single-{label}", bases, rounded(exponent, "float32"))
    x = rounded([[-0.0, -1e-40], [-3.0, 2.0]], "float32")
    for label, slope in {"0d": -2, "row": [-2, 2], "column": [[-2], [2]]}.items():
        yield ROWS["PRELU"].operator(framework, "xnnpack").case(label, x, Tensor.of(slope, "float32"))
    for backend, alpha in product((None, "xnnpack"), (0.0, -2.5)):
        yield ROWS["LEAKY_RELU"].operator(framework, backend, alpha=alpha).case("zeros", x)
    tiny = Tensor.of([-(2.0**-20), -1], "float16"), Tensor.of([2.0**-20, 1], "float16")
    yield ROWS["MUL"].operator(framework, fused_activation_function="RELU").case("underflow", *tiny)
    yield ROWS["LOGISTIC"].operator(framework).case("cutoff", rounded([-9.001, -9, 16.7], "float32"))


def _cast_types(framework: str) -> list[str]:
    return [*TYPES, "int4", *(["uint4"] if framework == "litert" else [])]


def _even(x: Tensor) -> Tensor:
    """The cast from int4 writes past the end of an output of odd length."""
    return replace(x, array=np.resize(x.array, x.array.size + x.array.size % 2))


def _casts(framework: str) -> Iterator[Case]:
    step = 9 if framework == "litert" else 2
    for (row, source), (column, target) in product(enumerate(_cast_types(framework)), repeat=2):
        if (
            (2 * row + column + row // 2) % step == 0
            or source == "float32"
            or (source, target) == ("int4", "float32")
        ):
            x = hard_cast_values(source, target)
            yield cast(framework, target).case(short_name(source), _even(x) if source == "int4" else x)
    for backend in BACKENDS[1:]:
        yield cast(framework, "float16", backend).case("f64", hard_cast_values("float64", "float16"))
