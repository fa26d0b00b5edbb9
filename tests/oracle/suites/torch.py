"""torch.div, with its three rounding modes and its type promotion, and the other families of operators."""

from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite, elementwise
from generators.division import hard_pairs, random_pairs, without_traps
from generators.dtypes import ALL_TYPES, FLOATS, SIGNED, is_float, rounded, short_name
from generators.shapes import HARD_SHAPE_PAIRS, random_shape_pair, shape_name
from generators.values import concatenated, random_values, small_values
from runners.protocol import Call, Tensor
from suites import _torch_elementwise, _torch_elementwise_live, _torch_linear, _torch_quantize
from suites._torch_operators import OLD_FLOOR_DIVIDES, describe, with_odd_integers
from suites._torch_unstable import HALVES

MODES = (None, "trunc", "floor")
KERNEL_TYPES = ("uint8", *SIGNED, *FLOATS, "bfloat16")
PROMOTED_TYPES = tuple(dtype for dtype in ALL_TYPES if dtype not in ("int4", "uint4"))
WEAK_TYPES = ("bool", "int64", "float64")

# Divisors that a 16-bit float cannot hold, and a dividend that it rounds differently through float32.
UNREPRESENTABLE_DIVISORS = (0.3, 1e5, 2049)
ROUNDS_TWICE = {"float16": 1 + 2**-11 + 2**-40, "bfloat16": 1 + 2**-8 + 2**-40}


def case(mode: str | None, label: str, x: Tensor, y: Tensor) -> Case:
    case_id = f"div-{mode or 'true'}-{label}"
    call = Call("torch.div", [x, y], {"rounding_mode": mode} if mode else {})
    # With 16-bit floats a one-element divisor selects another formula, so no element can be rerun alone.
    return Case(case_id, call) if {x.dtype, y.dtype} & set(HALVES) else elementwise(case_id, call)


def same_type_cases(rng: np.random.Generator) -> Iterator[Case]:
    for mode, dtype in product(MODES, ALL_TYPES):
        name = short_name(dtype)
        if dtype not in KERNEL_TYPES:
            yield case(mode, name, small_values(rng, dtype, [3]), small_values(rng, dtype, [3]))
            continue
        x, y = map(concatenated, hard_pairs(dtype), random_pairs(rng, dtype, 8))
        if mode and not is_float(dtype):
            yield case(mode, f"{name}-zero-divisor", Tensor.of([7, 7], dtype), Tensor.of([1, 0], dtype))
            x, y = without_traps(x, y, overflow=False)
        yield case(mode, name, x, y)


def half_precision_cases() -> Iterator[Case]:
    """A one-element divisor keeps its float32 value, and spares the steps their rounding to 16 bits."""
    for mode, dtype in product(MODES, HALVES):
        name = short_name(dtype)
        x = rounded([6, -6, 4100, 6976, 9.6875, -143, 60000, 2048], dtype)
        for divisor, shape in product((0.3, 3), ((), (1, 1), (8,))):
            y = rounded(np.full(shape, divisor), dtype)
            yield case(mode, f"{name}-by-{divisor}-{shape_name(shape)}", x, y)
        for divisor in UNREPRESENTABLE_DIVISORS:
            yield case(mode, f"{name}-by-weak-{divisor}", x, Tensor.scalar(divisor))
        for count in (1, 8):
            yield case(mode, f"{name}-by-{count}-wide-integers", x, Tensor.of([100_001] * count, "int64"))
        for label, dividend in (("large", 1e5), ("rounded-twice", ROUNDS_TWICE[dtype])):
            yield case(mode, f"weak-{label}-by-{name}", Tensor.scalar(dividend), rounded([2**-10, 7], dtype))


def promotion_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Each type meets a few others as a tensor, as a 0-d tensor and as a Python scalar."""
    modes = cycle(("floor", None, "trunc", "floor", "trunc"))
    for dtype in PROMOTED_TYPES:
        others = [other for other in PROMOTED_TYPES if other != dtype]
        pairs = [
            (small_values(rng, dtype, first), small_values(rng, other, second, limit=9))
            for first, second in (([2], [2]), ([2], []), ([], [2]), ([], []))
            for other in rng.choice(others, 3, replace=False).tolist()
        ]
        pairs += [(small_values(rng, dtype, [2]), Tensor.scalar(value)) for value in (True, -7, 2.5)]
        pairs += [(Tensor.scalar(value), small_values(rng, dtype, [])) for value in (300, 0.5)]
        for x, y in pairs:
            yield case(next(modes), describe(x, y), x, y)
    for mode in MODES:
        x = Tensor.of([100, -128], "int8")
        yield case(mode, "i8-by-u8", x, Tensor.of([200, 3], "uint8"))
        yield case(mode, "f16-by-bf16", rounded([1, 7], "float16"), rounded([3, 2], "bfloat16"))
        yield case(mode, "weak-by-weak", Tensor.scalar(-7), Tensor.scalar(2))
        for divisor in (300, 256):
            yield case(mode, f"i8-by-weak-{divisor}", x, Tensor.scalar(divisor))


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    if environment.release in OLD_FLOOR_DIVIDES:
        yield from _torch_elementwise.recorded_of_old_release(OLD_FLOOR_DIVIDES[environment.release])
        return
    yield from same_type_cases(rng)
    yield from half_precision_cases()
    yield from promotion_cases(rng)
    for mode, (first, second) in zip(cycle(MODES), HARD_SHAPE_PAIRS):
        x, y = small_values(rng, "int32", first), small_values(rng, "int32", second, limit=9)
        yield case(mode, f"broadcast-{shape_name(first)}-{shape_name(second)}", x, y)
    yield case("floor", "empty-by-zero", Tensor.of([], "int32"), Tensor.of(0, "int32"))
    operands = [Tensor.of([-7], "int32"), Tensor.of([2], "int32")]
    for mode in (None, "ceil"):
        yield Case(f"div-mode-{mode or 'null'}", Call("torch.div", operands, {"rounding_mode": mode}))
    yield from _torch_quantize.recorded(rng)
    yield from _torch_linear.recorded(rng)
    yield from _torch_elementwise.recorded(rng)


def random_operand(rng: np.random.Generator, length: int) -> Tensor:
    if rng.random() < 0.2:
        return Tensor.scalar(random_values(rng, str(rng.choice(WEAK_TYPES)), []).array.item())
    shape = ((), (1,), (length,), (length,))[rng.integers(4)]
    return random_values(rng, str(rng.choice(PROMOTED_TYPES)), shape)


def live(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    if environment.release in OLD_FLOOR_DIVIDES:
        yield from _torch_elementwise_live.live_of_old_release(rng, OLD_FLOOR_DIVIDES[environment.release])
        return
    for mode, dtype in product(MODES, KERNEL_TYPES):
        x, y = random_pairs(rng, dtype, int(rng.integers(1, 6000)))
        yield case(mode, "random", *(without_traps(x, y) if mode else (x, y)))
        yield case(mode, "few-with-traps", *without_traps(*random_pairs(rng, dtype, 20), overflow=False))
        yield case(mode, "one-divisor", with_odd_integers(x), random_values(rng, dtype, []))
        first, second = random_shape_pair(rng)
        yield case(mode, "broadcast", small_values(rng, dtype, first), small_values(rng, dtype, second))
    for mode in MODES * 100:
        length = int(rng.integers(2, 200))
        yield case(mode, "mixed", *(with_odd_integers(random_operand(rng, length)) for _side in "xy"))
    yield from _torch_quantize.live(rng)
    yield from _torch_linear.live(rng)
    yield from _torch_elementwise_live.live(rng)


def cpu_build(release: str, python: str, *conda: str) -> Environment:
    isa_levels = [{"ATEN_CPU_CAPABILITY": level} for level in ("avx2", "default")]
    return Environment("torch", release, python=python, conda=conda, isa_levels=isa_levels)


SUITE = Suite(
    environments=[
        *(
            cpu_build(release, "3.10", f"pytorch={release}=cpu*", "numpy=1.26.4")
            for release in OLD_FLOOR_DIVIDES
        ),
        cpu_build("2.10.0", "3.12", "pytorch-cpu=2.10.0=cpu_generic*", "numpy=2.5.4"),
    ],
    recorded=recorded,
    live=live,
)
