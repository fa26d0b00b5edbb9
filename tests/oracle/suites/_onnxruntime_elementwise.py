"""ONNX Runtime's elementwise operators: what rests on undefined C++, and the loops that shapes select."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from driver.suite import Case, Mask, Tolerance
from generators.casts import fits
from generators.division import without_traps
from generators.dtypes import integer_limits, is_float, rounded, short_name
from generators.elementwise import value_cases, within
from generators.operands import ACTIVATION, INF
from generators.quantized_operands import ones, pick
from generators.shapes import Shape, random_shape_pair, shape_name
from generators.values import random_values
from runners.protocol import Call, Tensor
from suites._onnx_elementwise import ElementwiseCases, opset_of, zeros_tie
from suites._onnx_operators import INDICES, RUNTIME

# Either operand, or neither, stands still in the inner loop.
LOOP_SHAPES: tuple[tuple[Shape, Shape], ...] = (
    ((2,), (2,)),
    ((2,), ()),
    ((), (2,)),
    ((1,), (1,)),
    ((2, 1), ()),
    ((2, 1), (1, 1)),
    ((2, 2), (2, 1)),
    ((2, 1), (2,)),
)

# Operands whose result tells the loops apart.
LOOP_PROBES = (
    ("Pow", "int64", 94906267, 2),
    ("PRelu", "float32", INF, 2),
    ("Max", "float16", 0.0, -0.0),
)


def _y_stands_still(x: Shape, y: Shape) -> bool:
    """The inner loop runs along the last axis of both operands that is longer than 1."""
    for x_dim, y_dim in zip(x[::-1] or (1,), y[::-1] or (1,), strict=False):
        if max(x_dim, y_dim) > 1:
            return y_dim == 1
    return False


def _has_half_kernel(call: Call) -> bool:
    """Max and Min of float16 have a loop of their own, which is not vectorized."""
    return call.tensors[0].dtype == "float16" and opset_of(call) >= 12


def _misordered(call: Call) -> Mask:
    """Where their high halves are equal, the vector loops order int64 by low halves taken as signed."""
    x, *others = (tensor and tensor.array for tensor in call.inputs)
    steps: list[tuple[Any, Any]] = [(np.maximum, 0)]
    if call.name in ("Max", "Min"):
        steps = [(np.maximum if call.name == "Max" else np.minimum, other) for other in others]
    elif call.name == "Clip":
        bounds = zip((np.maximum, np.minimum), [*others, None, None], integer_limits("int64"), strict=False)
        steps = [(choose, limit if bound is None else bound) for choose, bound, limit in bounds]
    mask = np.array(False)
    for choose, other in steps:
        mask, x = mask | ((x ^ other) >> 31 == 1), choose(x, other)
    return mask


def undefined(call: Call) -> Mask:
    name, dtype = call.name, call.tensors[0].dtype
    x, y = call.tensors[0].array, call.tensors[-1].array
    mask: Any = False
    if is_float(dtype):
        mask = name in ("Max", "Min") and not _has_half_kernel(call) and zeros_tie(call)
    elif name in ("Div", "Mod"):
        overflows = dtype in INDICES and not call.attrs.get("fmod")
        mask = (y == 0) | ((x == integer_limits(dtype)[0]) & (y == -1) & overflows)
    elif name in ("Max", "Min", "Clip", "Sign", "Relu"):
        mask = all(tensor.dtype == "int64" for tensor in call.tensors) and _misordered(call)
    elif name == "BitShift":
        mask = y >= max(32, 8 * x.itemsize)
    elif name == "Pow":
        multiplied = ((y == 2) | (y == 3)) & _y_stands_still(x.shape, y.shape)
        mask = ~multiplied & ~fits(np.trunc(np.float_power(x, y)), dtype)
    return np.asarray(mask, bool)


def tolerance(call: Call, result: str) -> Tolerance | None:
    absolute = 0 if result == "float16" else 2
    bounds = {"Pow": (2, 0), "Sigmoid": (1, absolute), "Elu": (1, absolute)}
    return within(result, *bounds[call.name]) if call.name in bounds else None


CASES = ElementwiseCases("onnxruntime", 25, RUNTIME, undefined, tolerance)


def _follows_shapes(case: Case) -> Case:
    """Spares a case the position test if the test's own shapes would select another loop."""
    call = case.call
    selects = call.name in ("Pow", "PRelu", "Where")
    selects |= call.name in ("Max", "Min", "Relu") and _has_half_kernel(call)
    return replace(case, expanded=None) if selects else case


def _tamed(case: Case) -> Case:
    """Keeps crashes, which are slow, and the zeros that several chained loops would order, out of a case."""
    call, inputs = case.call, case.call.tensors
    if call.name in ("Div", "Mod") and not call.attrs.get("fmod"):
        inputs = list(without_traps(*inputs, overflow=inputs[0].dtype in INDICES))
    elif call.name in ("Max", "Min") and len(inputs) > 2 and _has_half_kernel(call):
        inputs = [Tensor.of(np.where(each.array == 0, 0, each.array), each.dtype) for each in inputs]
    else:
        return case
    return replace(CASES.case(call.name, "", *inputs, **call.attrs), id=case.id)


def _stretches_expanded_prelu(case: Case) -> bool:
    """The standard forbids x to stretch. In the expanded function body, it would move the signs of zeros."""
    call = case.call
    if call.name != "PRelu" or not 16 <= opset_of(call) <= 18 or call.tensors[0].dtype == "float32":
        return False
    return case.expanded is not None and _y_stands_still(
        case.expanded.tensors[1].shape, call.tensors[0].shape
    )


def _ordering_cases(x: Tensor, y: Tensor, z: Tensor) -> Iterator[Case]:
    for name in ("Max", "Min", "Less"):
        yield CASES.case(name, "halves", x, y)
    yield CASES.case("Max", "three-halves", x, y, z)
    yield CASES.case("Sign", "halves", x)
    yield CASES.case("Relu", "halves", x, opset=18)
    yield CASES.case("Clip", "halves", x, Tensor.of(y.array[0]), Tensor.of(z.array[0]))
    yield CASES.case("Clip", "unbounded-halves", x)


def _recorded(rng: np.random.Generator) -> Iterator[Case]:
    yield from CASES.recorded(rng)
    for shapes in LOOP_SHAPES:
        label = "loop-" + "-".join(map(shape_name, shapes))
        for name, dtype, *values in LOOP_PROBES:
            inputs = (Tensor.of(np.full(shape, v), dtype) for shape, v in zip(shapes, values, strict=True))
            yield CASES.case(name, label, *inputs)
        zeros = [rounded(np.full(shape, -0.0), "float32") for shape in shapes]
        for chosen in (True, False):
            yield CASES.case("Where", f"{label}-{chosen}", Tensor.of(chosen), *zeros)
    yield CASES.case("Min", "0d-first", rounded(0.0, "float16"), rounded([-0.0, 1], "float16"))
    yield CASES.case("Max", "cast-zeros", rounded([0.0], "float16"), rounded([-0.0], "float16"), opset=11)
    for dtype, exponent in product(("int32", "int64", "float32"), (2, 3)):
        label = f"0d-{exponent}-{short_name(dtype)}"
        yield CASES.case(
            "Pow", label, rounded([-3, 2001, 2**20 + 1, 2**31 - 1], dtype), rounded(exponent, "float32")
        )
    for name in ("Relu", "LeakyRelu", "ThresholdedRelu", "Elu", "PRelu"):
        attrs = {} if name in ("Relu", "PRelu") else {"alpha": -0.3 if name == "ThresholdedRelu" else 0.3}
        expanded = [dtype for dtype in CASES.accepted(name, 18) if dtype not in CASES.accepted(name)]
        yield from value_cases(CASES.operator(name, opset=18, **attrs), ["float16", *expanded])
    for opset in (15, 16, 19):
        yield CASES.case(
            "LeakyRelu", "rounding", rounded(-np.arange(1, 12), "float16"), opset=opset, alpha=0.3
        )
    yield CASES.case("ThresholdedRelu", "at-alpha", rounded([0.3], "float16"), opset=18, alpha=0.3)
    yield CASES.case("LeakyRelu", "zero-product", rounded([-1, -0.0], "float16"), opset=17, alpha=0)
    yield CASES.case("Relu", "one-zero", rounded([-0.0], "float16"), opset=18)
    x = [2**31, 2**31 - 1, 2**32 - 1, 2**32, -(2**31) - 1, -(2**31), 2**63 - 2**32, 2**32 + 2**31]
    yield from _ordering_cases(*(Tensor.of(v, "int64") for v in (x, [1, -1] * 4, [2**32 + 1] * 8)))
    # The function body of an unbounded Clip is Identity, which takes any type.
    for dtype, opset in product(("int16", "uint16", "bfloat16"), (12, 13)):
        yield CASES.case("Clip", f"identity-{short_name(dtype)}", *ACTIVATION.hard(dtype), opset=opset)
    yield CASES.case("Add", "legacy", ones("float32", 2), ones("float32", 1), opset=6, broadcast=1)


def _live(rng: np.random.Generator) -> Iterator[Case]:
    yield from (_tamed(case) for case in CASES.live(rng) if not _stretches_expanded_prelu(case))
    for name, dtype, *values in LOOP_PROBES * 20:
        shapes = random_shape_pair(rng)
        inputs = (Tensor.of(np.full(shape, v), dtype) for shape, v in zip(shapes, values, strict=True))
        yield CASES.case(name, "loop", *inputs)
    highs = rng.choice([0, -1, 1, 2**31 - 1, -(2**31)], (3, 500))
    yield from _ordering_cases(*map(Tensor.of, highs << 32 | rng.integers(0, 2**32, highs.shape)))
    for _ in range(40):
        shapes = random_shape_pair(rng)
        zeros = [rounded(np.full(shape, -0.0), "float32") for shape in shapes]
        yield CASES.case("Where", "loop", random_values(rng, "bool", pick(rng, (*shapes, ()))), *zeros)


def recorded(rng: np.random.Generator) -> Iterator[Case]:
    return map(_follows_shapes, _recorded(rng))


def live(rng: np.random.Generator) -> Iterator[Case]:
    return map(_follows_shapes, _live(rng))
