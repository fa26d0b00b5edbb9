"""Draws the cases of one framework: shapes, axes, values and faults."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, nan, prod

import numpy as np

from driver.suite import Case, Mask, Tolerance
from families.reduce.question import ALL_FLOATS, HALVES, SUMS, Dialect, Question
from families.reduce.unsteady import overflow_depends_on_order
from generators.dtypes import float_limits, integer_limits, is_float, rounded, short_name
from generators.sums import EPSILON, SMALLEST_NORMAL, sum_tolerance
from generators.values import edge_values, random_values
from runners.protocol import Call, Tensor

FLAVOURS = ("whole", "moderate", "special", "zeros", "edges", "random")
FAULTS = ("type", "range", "repeat", "empty", "empty", "deep")
LIVE_CASES = 40  # For each operator and backend, in one round.


def softmax_tolerance(terms: int, precision: str, result: str) -> Tolerance:
    """Restates include/opsem/op/families/softmax.hpp."""
    relative = (terms + 12) * EPSILON[precision] + EPSILON[result]
    return Tolerance(relative, EPSILON[precision] / 512 + SMALLEST_NORMAL[result] * EPSILON[result])


def case_of(dialect: Dialect, case_id: str, call: Call, question: Question, exact: bool = True) -> Case:
    x, kind, terms = question.x, question.kind, question.terms
    result = call.attrs.get("dtype", x.dtype)
    question = replace(question, result=result)
    precision = dialect.precision(question, result)
    with np.errstate(all="ignore"):
        undefined: Mask | bool = dialect.unsteady(question)
        if kind in ("sum", "mean") and result in ALL_FLOATS:
            undefined = undefined | overflow_depends_on_order(question, precision)
    mask = np.asarray(undefined)
    if kind != "softmax" and mask.ndim and not question.keep:
        mask = mask.squeeze(question.axes)
    case = Case(case_id, call, undefined=[mask] if mask.any() else ())
    if exact or result not in ALL_FLOATS or x.array.size == 0:
        return case
    if kind == "softmax":
        return replace(case, tolerance=lambda dtype: softmax_tolerance(terms, precision, dtype))
    if kind in SUMS:
        factors, weight = [x, x] if kind == "squares" else [x], 1 / terms if kind == "mean" else 1
        return replace(case, tolerance=sum_tolerance(terms, precision, factors, weight))
    return case


def draw_values(rng: np.random.Generator, flavour: str, dtype: str, shape: Sequence[int]) -> Tensor:
    if dtype == "bool":
        return Tensor.of(rng.random(shape) < rng.choice([0.1, 0.5, 0.9]), dtype)
    if dtype not in ALL_FLOATS and (is_float(dtype) or dtype.endswith("t4")):
        return Tensor.of(np.ones(shape), dtype)
    if flavour == "random":
        return random_values(rng, dtype, shape)
    if flavour == "edges":
        edges = rng.choice(edge_values(dtype).array, 4)
        return Tensor.of(rng.choice(edges, tuple(shape)), dtype)
    if not is_float(dtype):
        return rounded(rng.integers(max(integer_limits(dtype)[0], -5), 6, shape), dtype)
    if flavour == "moderate":
        return rounded(rng.integers(-40, 41, shape) / rng.choice([4, 10]), dtype)
    if flavour == "zeros":
        tiny = float(float_limits(dtype).smallest_subnormal)
        pools = [[-0.0], [0.0, -0.0], [0.0, -0.0, -1], [0.0, -0.0, 1], [0.0, tiny, -tiny, 3 * tiny]]
        return rounded(rng.choice(pools[rng.integers(len(pools))], tuple(shape)), dtype)
    values = np.asarray(rng.integers(-3, 4, shape), float)
    if flavour == "special":
        chosen = rng.random(shape) < rng.choice([0.05, 0.3, 0.9])
        values = np.where(chosen, rng.choice(rng.choice([nan, nan, inf, -inf], 2), tuple(shape)), values)
    return rounded(values, dtype)


def draw_shape(rng: np.random.Generator, fault: str | None, most_elements: int) -> list[int]:
    if fault == "deep":
        return [int(size) for size in rng.permutation([2, 2, 2] + [1] * rng.integers(2, 8))]
    while True:
        rank = rng.choice(6, p=[0.05, 0.2, 0.3, 0.25, 0.15, 0.05])
        shape = [int(size) for size in rng.choice([1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 35, 70, 300], rank)]
        if prod(shape) <= most_elements:
            return [0 if fault == "empty" and rng.random() < 0.5 else size for size in shape]


def draw_axes(rng: np.random.Generator, rank: int, one: bool, fault: str | None) -> list[int]:
    """A 0-d tensor gets an axis too, which some frameworks take."""
    span = max(rank, 1)
    count = 1 if one else rng.integers(0 if rng.random() < 0.3 else 1, span + 1)
    axes = [int(axis) - span * int(rng.random() < 0.3) for axis in rng.permutation(span)[:count]]
    if fault == "range":
        return [*axes[1:], int(rng.choice([span, -span - 1, 99]))]
    return [*axes, axes[0] % span] if fault == "repeat" and axes and not one else axes


def is_exact(dialect: Dialect, call: Call, question: Question, flavour: str) -> bool:
    """Whether every partial sum is a small whole number, in any order."""
    narrow = dialect.precision(question, call.attrs.get("dtype", question.x.dtype)) in HALVES
    if question.kind == "softmax" or (narrow and question.terms > 80):
        return False
    return flavour in ("whole", "special") or (
        flavour == "zeros" and bool(np.isin(question.x.array, [-1, 0, 1]).all())
    )


def draw(
    rng: np.random.Generator,
    dialect: Dialect,
    name: str,
    backend: str | None,
    most_elements: int,
    dtype: str | None = None,
    flavour: str | None = None,
) -> Case:
    """A case with at most one fault. Given a type, it has none, and some elements."""
    kind = dialect.operators[name]
    types = dialect.types(kind, backend)
    is_free = dtype is None
    fault = str(rng.choice(FAULTS)) if is_free and rng.random() < 0.3 else None
    dtype = dtype or str(rng.choice(dialect.other_types if fault == "type" else types))
    flavour = flavour or str(rng.choice(FLAVOURS))
    shape = draw_shape(rng, fault, most_elements)
    if fault == "type" or not is_free:
        shape = shape if prod(shape) > 2 else [2, 3]
    listed = draw_axes(rng, len(shape), kind.startswith(("arg", "soft")), fault)
    question = Question(
        name, kind, draw_values(rng, flavour, dtype, shape), listed, bool(rng.integers(2)), backend
    )
    if not is_float(dtype) and dtype != "bool" and dialect.rounds_integers(question):
        limit = min(integer_limits(dtype)[1], 2**24 - 1) // (max(prod(shape), 1) if kind in SUMS else 1)
        question = replace(question, x=Tensor.of(np.clip(question.x.array, -limit, limit), dtype))
    call, question = dialect.spell(rng, question)
    case_id = "-".join([name.rpartition(".")[2], fault or flavour, short_name(dtype)])
    return case_of(dialect, case_id, call, question, is_exact(dialect, call, question, flavour))


def live_cases(rng: np.random.Generator, dialect: Dialect) -> Iterator[Case]:
    for backend in dialect.backends:
        for name in dialect.operators:
            for _ in range(LIVE_CASES):
                yield draw(rng, dialect, name, backend, int(rng.choice([12, 100, 1000])))


def recorded_cases(
    rng: np.random.Generator, dialect: Dialect, extra: int, spelled: Sequence[tuple[Call, Question]] = ()
) -> Iterator[Case]:
    """For each operator a case of each type, with its bound if any, and `extra` more; then `spelled`."""
    cases = []
    for backend in dialect.backends:
        for name, kind in dialect.operators.items():
            for dtype in dialect.types(kind, backend):
                if extra or dtype in ALL_FLOATS:
                    flavour = "moderate" if is_float(dtype) else "edges"
                    cases.append(_with_result_of_own_type(rng, dialect, name, backend, dtype, flavour))
            cases += filter(_has_finite_bound, (draw(rng, dialect, name, backend, 16) for _ in range(extra)))
    cases += [case_of(dialect, f"{question.name}-fixed", call, question) for call, question in spelled]
    return (replace(case, id=f"{case.id}-{number}") for number, case in enumerate(cases))


def _has_finite_bound(case: Case) -> bool:
    """A case file cannot state another."""
    tolerance = case.tolerance("float64")
    return tolerance is None or tolerance.absolute < inf


def _with_result_of_own_type(
    rng: np.random.Generator, dialect: Dialect, name: str, backend: str | None, dtype: str, flavour: str
) -> Case:
    """One that no release refuses: in the newest opset, with axes, and without a conversion."""
    while True:
        case = draw(rng, dialect, name, backend, 8, dtype, flavour)
        lists_axes = all(axes.array.size for axes in case.call.tensors[1:])
        if lists_axes and not case.call.attrs.keys() & {"opset", "dtype"}:
            return case


def fixed(
    dialect: Dialect, name: str, x: Tensor, reduced: Sequence[int], *more: Tensor, **attrs: object
) -> tuple[Call, Question]:
    """A call that is spelled out."""
    backend = "cpu" if attrs.pop("on_cpu", False) else None
    keep = bool(attrs.get("keepdims", dialect.framework.startswith("onnx")))
    question = Question(name, dialect.operators[name], x, reduced, keep, backend)
    return Call(f"{dialect.framework}.{name}", [x, *more], attrs, backend), question


def floats(values: object, dtype: str = "float32") -> Tensor:
    return Tensor.of(values, dtype)


def int64s(values: object) -> Tensor:
    return Tensor.of(values, "int64")


def empty(*shape: int, dtype: str = "float32") -> Tensor:
    return Tensor.of(np.zeros(shape), dtype)


# A NaN in each place of a short set, and sets at the ends of the range.
NANS = [[nan, 1, 2], [1, nan, 2], [2, 1, nan], [nan, nan, nan], [-inf, -inf, -inf], [inf, 1, inf]]
ZEROS = [[0.0, -0.0], [-0.0, 0.0], [-0.0, -0.0]]


def conversion(rng: np.random.Generator, question: Question, targets: Sequence[str]) -> dict[str, str]:
    """Now and then the attribute `dtype`, on a sound call whose values every type holds."""
    x = question.x.array
    is_sound = x.size > 0 and len(question.axes) == len(question.listed) and x.ndim < 10
    if not is_sound or not np.isin(x, range(-5, 6)).all() or rng.random() < 0.5:
        return {}
    target = str(rng.choice(targets))
    return {} if target.startswith("u") and is_float(question.x.dtype) else {"dtype": target}
