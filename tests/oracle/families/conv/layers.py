"""Random convolutions, apart from any framework's spelling, and the cases that are made of them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from driver.suite import Case
from generators.dtypes import float_limits, is_float, rounded, short_name
from generators.quantized_operands import pick
from generators.shapes import Shape
from generators.sums import sum_tolerance
from generators.values import random_values, small_values
from runners.protocol import Call, Tensor

# Groups, and the inputs and outputs of each.
CHANNELS = ((1, 1, 1), (1, 1, 2), (1, 2, 1), (1, 2, 2), (2, 1, 1), (2, 1, 2), (2, 2, 1))
# These reach the frameworks' blocked kernels, and several of opsem's blocks.
WIDE_CHANNELS = ((1, 3, 5), (3, 2, 3), (1, 8, 16), (16, 1, 1), (1, 70, 2), (1, 2, 67), (2, 4, 9))


@dataclass(frozen=True)
class Layer:
    transposed: bool
    images: int
    groups: int
    inputs: int  # Of a group, as are the outputs.
    outputs: int
    lengths: list[int]
    taps: list[int]
    strides: list[int]
    dilations: list[int]
    before: list[int]
    after: list[int]
    output_padding: list[int]

    @property
    def rank(self) -> int:
        return len(self.lengths)

    @property
    def x(self) -> Shape:
        return (self.images, self.groups * self.inputs, *self.lengths)

    @property
    def channels_last(self) -> Shape:
        return (self.images, *self.lengths, self.groups * self.inputs)

    @property
    def weights(self) -> Shape:
        many, few = (self.inputs, self.outputs) if self.transposed else (self.outputs, self.inputs)
        return (self.groups * many, few, *self.taps)

    @property
    def spans(self) -> Any:
        return (np.array(self.taps) - 1) * self.dilations + 1

    @property
    def uncropped(self) -> Any:
        """The output lengths of the transposed convolution, without any padding."""
        return (np.array(self.lengths) - 1) * self.strides + self.spans

    def bias(self, rng: np.random.Generator) -> Shape | None:
        return (self.groups * self.outputs,) if rng.random() < 0.6 else None


def random_layer(rng: np.random.Generator, transposed: bool, rank: int, small: bool) -> Layer:
    """Now and then a window overhangs the input, or the padding crops the whole output."""

    def draw(low: int, high: int, chance: float = 1) -> list[int]:
        values: list[int] = (
            rng.integers(low, high + 1, rank) if rng.random() < chance else np.full(rank, low)
        ).tolist()
        return values

    is_wide = not small and rank < 3 and rng.random() < 0.15
    groups, inputs, outputs = pick(rng, WIDE_CHANNELS if is_wide else CHANNELS)
    if small and rank > 2:
        groups, inputs, outputs = pick(rng, ((1, 1, 2), (1, 2, 1), (2, 1, 1)))
    taps = draw(1, max(2, (5 if small else 6) - rank))
    strides, dilations = (
        draw(1, max(2, (5 if small else 6) - rank), 0.7),
        draw(1, 3 if rank == 1 else 2, 0.35),
    )
    lengths = np.array(draw(1, ((5, 3, 2, 2) if small or is_wide else (20, 6, 3, 2))[rank - 1]))
    if not transposed and rng.random() < 0.9:
        lengths += (np.array(taps) - 1) * dilations
    crop = (
        np.minimum(2, np.array(taps) - 1 + (rng.random() < 0.2))
        if transposed
        else np.full(rank, 2 if rank < 3 else 1)
    )
    before, after = (rng.integers(0, crop + 1).tolist() for _ in range(2))
    extra = rng.integers(0, np.array(strides) + (rng.random() < 0.15)) * (rng.random() < 0.5)
    images = 2 if rng.random() < (0.3 if rank == 1 or not small else 0) else 1
    shape = lengths.tolist(), taps, strides, dilations, before, after, extra.tolist()
    return Layer(transposed, images, groups, inputs, outputs, *shape)


@dataclass(frozen=True)
class Question:
    """A call, but for the values of its input, weights and bias."""

    op: str
    x: Shape
    weights: Shape
    bias: Shape | None = None
    attrs: Mapping[str, Any] = field(default_factory=dict)
    dtype: str = "float32"
    backend: str | None = None
    terms: int = 0  # Of one sum; needed for a tolerance.
    precision: str | None = None  # If it is not `dtype`.
    other_types: Mapping[str, str] = field(default_factory=dict)  # Of "weights" or "bias".
    arrange: Callable[[list[Tensor]], list[Tensor]] = list
    # Whether the framework has one answer where an infinite weight meets padding.
    takes_infinite_weights: bool = True
    # Whether a sum starts from the bias on some paths and from +0 on others, which a bias of -0 tells apart.
    starts_either_way: bool = False

    def given(self, **attrs: Any) -> "Question":
        return replace(self, attrs={**self.attrs, **attrs})

    def _case(self, label: str, values: Callable[[str, Shape], Tensor], approximate: bool) -> Case:
        shapes = {"x": self.x, "weights": self.weights, "bias": self.bias}
        tensors = [
            values(self.other_types.get(name, self.dtype), s) for name, s in shapes.items() if s is not None
        ]
        name = "-".join(
            filter(None, [self.op.rpartition(".")[2], self.backend, short_name(self.dtype), label])
        )
        case = Case(name, Call(self.op, self.arrange(tensors), self.attrs, self.backend))
        bias = tensors[2] if self.bias is not None else None
        if self.starts_either_way and bias is not None:
            approximate |= bool(np.any(np.signbit(bias.array) & (bias.array == 0)))
        if not approximate:
            return case
        bound = sum_tolerance(self.terms, self.precision or self.dtype, tensors[:2], addend=(bias, 1.0))
        return replace(case, tolerance=bound)

    def exact(self, rng: np.random.Generator, label: str) -> Case:
        """Whole numbers, so small that no partial sum is rounded. Integers wrap instead."""
        if not is_float(self.dtype):
            return self._case(label, lambda dtype, shape: random_values(rng, dtype, shape), False)
        exact_up_to = 2 ** (float_limits(self.dtype).nmant + 1)
        limit = min(9, math.isqrt(exact_up_to // (self.terms + 1)))
        return self._case(
            label, lambda dtype, shape: small_values(rng, dtype, shape, max(limit, 1)), limit == 0
        )

    def inexact(self, rng: np.random.Generator, label: str) -> Case:
        return self._case(label, lambda dtype, shape: rounded(rng.normal(size=shape), dtype), True)

    def special(self, rng: np.random.Generator, label: str) -> Case:
        """Zeros of both signs, infinities and NaN among ones."""

        def values(dtype: str, shape: Shape) -> Tensor:
            array = rng.choice([-1.0, 1.0, 0.0, -0.0], shape)
            if (
                array.size
                and (shape is not self.weights or self.takes_infinite_weights)
                and rng.random() < 0.5
            ):
                array.flat[rng.integers(array.size)] = pick(rng, (np.inf, -np.inf, np.nan))
            return rounded(array, dtype)

        return self._case(label, values, False)


def question_of(layer: Layer, op: str, dtype: str, attrs: Mapping[str, Any], **changes: Any) -> Question:
    terms = layer.inputs * math.prod(layer.taps)
    return replace(Question(op, layer.x, layer.weights, None, attrs, dtype, terms=terms), **changes)


def non_default(rng: np.random.Generator, **attrs: tuple[Any, Any]) -> dict[str, Any]:
    """Of pairs of a value and its default, mostly those values that differ from it."""
    return {
        name: value
        for name, (value, default) in attrs.items()
        if np.any(np.not_equal(value, default)) or rng.random() < 0.1
    }


def shortened(rng: np.random.Generator, values: list[int]) -> int | list[int]:
    """One number may stand for a list of equal ones."""
    return values[0] if len(set(values)) == 1 and rng.random() < 0.7 else values


@dataclass(frozen=True)
class Operator:
    name: str
    transposed: bool
    ranks: Sequence[int]
    dtypes: Sequence[str]
    spell: Callable[[np.random.Generator, str, Layer, str], Question]

    def random(self, rng: np.random.Generator, small: bool, dtype: str | None = None) -> Question:
        layer = random_layer(rng, self.transposed, pick(rng, self.ranks), small)
        return self.spell(rng, self.name, layer, dtype or pick(rng, ("float32", *self.dtypes)))

    def plain(self, rng: np.random.Generator, dtype: str) -> Question:
        """Three terms a sum, and nothing that a framework would refuse."""
        rank = self.ranks[0]
        ones, zeros = [1] * rank, [0] * rank
        layer = Layer(
            self.transposed, 1, 1, 1, 1, [*ones[1:], 3], [*ones[1:], 3], ones, ones, zeros, zeros, zeros
        )
        return self.spell(rng, self.name, layer, dtype)


def recorded_cases(
    rng: np.random.Generator, operators: Sequence[Operator], count: int, chosen: Mapping[str, Question]
) -> Iterator[Case]:
    """`count` random cases of each operator, one for each of its types, and the chosen ones."""
    for index, operator in enumerate(operators):
        for number in range(count):
            question = operator.random(rng, True)
            is_special = number % 8 == 7 and is_float(question.dtype)
            yield (question.special if is_special else question.exact)(rng, f"{index}-{number}")
        for dtype in operator.dtypes:
            question = operator.plain(rng, dtype)
            yield (
                question.inexact(rng, f"{index}-inexact")
                if is_float(dtype)
                else question.exact(rng, f"{index}")
            )
    for label, question in chosen.items():
        yield question.exact(rng, label.partition(":")[2] or label)


def live_cases(rng: np.random.Generator, operators: Sequence[Operator]) -> Iterator[Case]:
    for _ in range(150):
        question = pick(rng, operators).random(rng, rng.random() < 0.5)
        kinds = (question.exact, question.exact, question.inexact, question.special)
        yield pick(rng, kinds if is_float(question.dtype) else kinds[:1])(rng, "random")


def line(op: str, **changes: Any) -> Question:
    """Two channels of four elements, under two taps."""
    return replace(Question(op, (1, 2, 4), (2, 2, 2), terms=4), **changes)


def variations(
    base: Question, attrs: Sequence[Mapping[str, Any]], fields: Sequence[Mapping[str, Any]]
) -> dict[str, Question]:
    """The base with each set of attributes, and with each change of its fields, under labels that say so."""

    def label(changes: Mapping[str, Any]) -> str:
        words = (f"{name}={value}" for name, value in changes.items())
        return f"{base.op}/{base.backend}:" + ",".join(words).translate(str.maketrans("", "", " '"))

    return {label(each): base.given(**each) for each in attrs} | {
        label(each): replace(base, **each) for each in fields
    }


# Changes of `line` that every framework with its layout is asked about.
ODD_SHAPES: list[dict[str, Any]] = [
    {"x": (0, 2, 4)},
    {"x": (1, 3, 4)},
    {"x": (1, 2, 1)},
    {"other_types": {"weights": "float64"}},
    {"dtype": "bool"},
]
