"""The cases of elementwise operators that the ONNX standard and ONNX Runtime share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, product
from typing import Any

import numpy as np

from driver.suite import Case, Mask, Tolerance
from generators.dtypes import is_float, rounded, short_name
from generators.elementwise import Operator, live_cases, shape_cases, type_cases, value_cases, with_condition
from generators.operands import ACTIVATION, BOUNDED, INF, NAN, ORDER, POWER
from generators.quantized_operands import ones, pick
from generators.shapes import random_shape_pair
from generators.values import random_values, small_values
from runners.protocol import Call, Tensor
from suites._onnx_operators import OPERANDS, TYPES, History

# Elu's error grows with alpha, and its tolerance holds up to 2.
ALPHAS = (0.3, -0.3, 0, 1.6732632, 2)

VARIANTS: Mapping[str, Sequence[Mapping[str, Any]]] = {
    "Mod": ({"fmod": 1}, {}),
    "BitShift": ({"direction": "LEFT"}, {"direction": "RIGHT"}),
}

HARD_BOUNDS = ((5, 2), (NAN, 5), (2, NAN), (0.0, 1), (-0.0, 1), (-1, -0.0), (-1, 0.0), (-INF, INF))

Inputs = Sequence[Tensor | None]


def opset_of(call: Call) -> int:
    """An absent opset is later than every change."""
    return int(call.attrs.get("opset", 99))


def is_negative_zero(values: Any) -> Mask:
    return np.asarray((values == 0) & np.signbit(values))


def zeros_tie(call: Call) -> Mask:
    """Where Max or Min has to choose between the two zeros."""
    values = np.array(np.broadcast_arrays(*(tensor.array for tensor in call.tensors)))
    extreme = values.max(axis=0) if call.name == "Max" else values.min(axis=0)
    return np.asarray((extreme == 0) & is_negative_zero(values).any(0) & is_negative_zero(-values).any(0))


def _with_0d_bounds(operands: Sequence[Tensor]) -> Inputs:
    x, *bounds = operands
    return [x, *(Tensor.of([*bound.array.flat, 1][0], bound.dtype) for bound in bounds)]


def _without_bounds(operands: Sequence[Tensor]) -> Inputs:
    return operands[:1]


@dataclass(frozen=True)
class ElementwiseCases:
    framework: str
    newest_opset: int
    histories: Mapping[str, History]
    undefined: Callable[[Call], Mask]
    tolerance: Callable[[Call, str], Tolerance | None]

    def operator(self, name: str, **attrs: Any) -> Operator:
        op = Operator(f"{self.framework}.{name}", OPERANDS[name], attrs, tolerance=self.tolerance)
        if name == "Where":
            op = replace(op, arrange=with_condition)
        if name == "Clip":
            op = replace(op, arrange=_with_0d_bounds if attrs.get("opset", 11) >= 11 else _without_bounds)
        return replace(op, undefined=np.errstate(all="ignore")(self.undefined))

    def case(self, name: str, label: str, *inputs: Tensor | None, **attrs: Any) -> Case:
        """Takes the inputs as they are."""
        return replace(self.operator(name, **attrs), arrange=lambda _: inputs).case(label)

    def accepted(self, name: str, opset: int | None = None) -> tuple[str, ...]:
        history = self.histories[name]
        return history.get(max((since for since in history if since <= (opset or 99)), default=0), ())

    def recorded(self, rng: np.random.Generator) -> Iterator[Case]:
        for name in self.histories:
            yield from self._recorded_types(name)
            if name != "Clip":
                for op, dtypes in self._variants(name):
                    yield from value_cases(op, dtypes)
        yield from shape_cases(rng, [self.operator(name) for name in ("Sub", "Less", "Max", "Div")], "int32")
        yield from shape_cases(rng, [self.operator(name) for name in ("PRelu", "Where", "Pow")], "float32")
        yield from self._recorded_clips()
        yield from self._recorded_extrema(rng)
        yield from self._recorded_signatures()
        for name, (alpha, dtype) in product(
            ("LeakyRelu", "ThresholdedRelu", "Elu"), zip(ALPHAS, cycle(("float16", "float32")))
        ):
            yield self.case(name, short_name(dtype), *ACTIVATION.hard(dtype), alpha=alpha)
        # 0.3 rounds up in float16, so the result shows the type in which they are compared.
        yield self.case("ThresholdedRelu", "at-alpha", rounded([0.3], "float16"), alpha=0.3)
        for base, exponent in product(
            ("int32", "int64", "float16", "float32"), ("int64", "float16", "float64")
        ):
            x, y = [2, -2, 3, -1, 0, 4, 7, 3], [3, 3, -1, -3, -1, 0.5, 1.5, 39]
            label = f"{short_name(base)}-to-{short_name(exponent)}"
            yield self.case("Pow", label, rounded(x, base), rounded(y, exponent))

    def live(self, rng: np.random.Generator) -> Iterator[Case]:
        for name, history in self.histories.items():
            ends = [*list(history)[1:], self.newest_opset + 1]
            for since, end in zip(history, ends, strict=True):
                opset = int(rng.integers(since, end))
                yield from type_cases(self._plain(name, opset), TYPES)
                for op, dtypes in self._variants(name, opset=opset):
                    for dtype in dtypes:
                        varied = self._with_random_attributes(rng, name, op)
                        if end > self.newest_opset or rng.random() < 0.4:
                            yield from live_cases(rng, varied, dtype, 1500)
        for name, count, dtype in product(("Max", "Min"), (1, 3, 4), self.accepted("Max")):
            shapes = random_shape_pair(rng) if rng.random() < 0.5 else ((150,), pick(rng, ((150,), ())))
            yield self.case(
                name, "many", *(random_values(rng, dtype, pick(rng, shapes)) for _ in range(count))
            )
        for dtype, present in product(self.accepted("Clip"), product((False, True), repeat=2)):
            x, *bounds = _with_0d_bounds(BOUNDED.random(rng, dtype, 200))
            yield self.case(
                "Clip", "optional", x, *(b if p else None for b, p in zip(bounds, present, strict=True))
            )
        for dtype in self.accepted("Where") * 4:
            shapes = random_shape_pair(rng)
            condition, x, y = (random_values(rng, each, pick(rng, shapes)) for each in ("bool", dtype, dtype))
            yield self.case("Where", "stretched", condition, x, y)
        yield from self._live_mixed_types(rng)

    def _plain(self, name: str, opset: int | None = None) -> Operator:
        return self.operator(name, **VARIANTS.get(name, [{}])[0], **({"opset": opset} if opset else {}))

    def _variants(self, name: str, **attrs: Any) -> Iterator[tuple[Operator, Sequence[str]]]:
        for variant in VARIANTS.get(name, [{}]):
            dtypes = self.accepted(name, attrs.get("opset"))
            if name == "Mod" and not variant:
                dtypes = tuple(dtype for dtype in dtypes if not is_float(dtype))
            yield self.operator(name, **variant, **attrs), dtypes

    def _with_random_attributes(self, rng: np.random.Generator, name: str, op: Operator) -> Operator:
        extra = {}
        if name in ("LeakyRelu", "ThresholdedRelu", "Elu") and rng.random() < 0.8:
            extra = {"alpha": pick(rng, (*ALPHAS, rng.uniform(-2, 2)))}
        if name == "Clip" and op.attrs["opset"] < 11:
            bounds = zip(("min", "max"), sorted(rng.normal(size=2) * 9), strict=True)
            extra = {key: float(value) for key, value in bounds if rng.random() < 0.7}
        return replace(op, attrs={**op.attrs, **extra})

    def _live_mixed_types(self, rng: np.random.Generator) -> Iterator[Case]:
        for base, exponent in product(self.accepted("Pow"), TYPES):
            x, y = POWER.random(rng, base, 300)[0], POWER.random(rng, exponent, 300)[1]
            yield self.case("Pow", "mixed", x, y)
            yield self.case("Pow", "mixed-0d", x, rounded(pick(rng, (2, 3, 0.5, 5)), exponent))
            opset = int(rng.integers(7, 16))
            yield self.case("Pow", "mixed-one", ones(base, 1), ones(exponent, 1), opset=opset)
        for name in self.histories:
            if name != "Pow" and (count := OPERANDS[name].count) > 1:
                yield self._plain(name).case("mixed", *(ones(pick(rng, TYPES), 1) for _ in range(count)))

    def _recorded_types(self, name: str) -> Iterator[Case]:
        """Two refused types, and at each change some of the types that it brings or takes, on both sides."""
        turn = list(self.histories).index(name)
        refused = [dtype for dtype in TYPES[::-1] if dtype not in self.accepted(name)]
        yield from type_cases(self._plain(name), dict.fromkeys(refused[:1] + _some(refused, turn, 1)))
        probes: dict[tuple[int, str], None] = {}
        for since, dtypes in self.histories[name].items():
            changed = [
                dtype for dtype in TYPES if (dtype in dtypes) != (dtype in self.accepted(name, since - 1))
            ]
            if since == 1:
                changed = _some(dtypes or ["float16"], turn, 1)
            sides = range(max(since - 1, 1), since + 1)
            probes.update(dict.fromkeys(product(sides, _some(changed, turn, 2))))
        for opset, dtype in probes:
            yield from type_cases(self._plain(name, opset), [dtype])

    def _recorded_clips(self) -> Iterator[Case]:
        for dtype in self.accepted("Clip"):
            x, low, high = *ACTIVATION.hard(dtype), rounded(1, dtype), rounded(5, dtype)
            yield self.case("Clip", short_name(dtype), x, low, high)
            if is_float(dtype) or dtype == "int64":
                yield self.case("Clip", f"only-min-{short_name(dtype)}", x, low)
                yield self.case("Clip", f"only-max-{short_name(dtype)}", x, None, high)
        for bounds, dtype in zip(HARD_BOUNDS, cycle(("float32", "float16", "float64"))):
            inputs = [rounded(values, dtype) for values in ([0.0, -0.0, 3.5, -7, INF, NAN], *bounds)]
            yield self.case("Clip", "from-{}-to-{}".format(*bounds), *inputs)
        yield self.case("Clip", "crossed-i32", *(Tensor.of(values, "int32") for values in ([0, 3, 7], 5, 2)))
        for opset in (6, 11, 12):
            for dtype in self.accepted("Clip", min(opset, 11)):
                yield self.case(
                    "Clip", f"unbounded-{short_name(dtype)}", rounded([-INF, 1, INF], dtype), opset=opset
                )
        for dtype in self.accepted("Clip", 10):
            yield self.case("Clip", short_name(dtype), *ACTIVATION.hard(dtype), opset=10, min=-0.1, max=6)
        x = ones("float32", 2)
        yield self.case("Clip", "crossed", x, opset=6, min=5, max=2)
        yield self.case("Clip", "late-attribute", x, opset=11, min=0)
        for label, shape in (("1", (1,)), ("2", (2,)), ("1x1", (1, 1))):
            bound = rounded(np.full(shape, 3), "float32")
            yield replace(self.case("Clip", f"bound-{label}", x, bound), expanded=None)
        yield self.case("Clip", "mixed", x, ones("float64"))

    def _recorded_extrema(self, rng: np.random.Generator) -> Iterator[Case]:
        shapes = ((2, 1), (3,), (), (2, 3))
        for name in ("Max", "Min"):
            for count in (1, 3, 4):
                inputs = (small_values(rng, "int32", shape) for shape in shapes[:count])
                yield self.case(name, f"{count}-inputs", *inputs)
            x, y = ORDER.hard("float32")
            yield self.case(name, "3-inputs-f32", x, y, Tensor.of(np.roll(x.array, 1)))
            yield self.case(name, "same-shapes", x, y, opset=6)
            for opset in (7, 8):
                yield self.case(name, "stretched", ones("float32", 2), rounded([3], "float32"), opset=opset)
            yield self.case(name, "third-misfits", *(ones("float32", length) for length in (2, 1, 3)))
            yield self.case(name, "third-differs", *map(ones, ("int32", "int32", "int64")))

    def _recorded_signatures(self) -> Iterator[Case]:
        one, byte = ones("float32", 1), ones("uint8", 1)
        for name in ("Add", "Max", "Less", "PRelu"):
            yield self.case(name, "mixed", one, ones("float16", 1))
        yield self.case("Where", "mixed", ones("bool", 1), one, ones("float64", 1))
        yield self.case("Where", "u8-condition", byte, one, one)
        yield self.case(
            "Where",
            "three-shapes",
            Tensor.of([[True], [False]]),
            rounded([1, 2, 3], "float32"),
            ones("float32"),
        )
        for exponent, opset in (
            ("float64", 11),
            ("float64", 12),
            ("uint8", 12),
            ("bfloat16", 14),
            ("bfloat16", 15),
            ("bool", 15),
        ):
            yield self.case("Pow", f"to-{short_name(exponent)}", one, ones(exponent, 1), opset=opset)
        yield self.case("Mod", "floats-without-fmod", one, one)
        yield self.case("Mod", "unknown-fmod", byte, byte, fmod=2)
        yield self.case("BitShift", "no-direction", byte, byte)
        yield self.case("BitShift", "unknown-direction", byte, byte, direction="left")
        yield self.case("Add", "late-broadcast", one, one, opset=7, broadcast=1)
        yield self.case("Relu", "late-consumed-inputs", one, opset=6, consumed_inputs=[0])
        yield self.case("Neg", "0d", ones("float32"))
        yield self.case("Floor", "empty", ones("float32", 2, 0))


def _some(dtypes: Sequence[str], turn: int, count: int) -> list[str]:
    """Lets the operators take turns at the types."""
    return list(dict.fromkeys(dtypes[(turn + 3 * step) % len(dtypes)] for step in range(count) if dtypes))
