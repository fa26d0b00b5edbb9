"""The operators, and the release from which each takes a type. It only steers the inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from generators.operands import ACTIVATION, ARITHMETIC, ORDER, POWER, SHIFT, UNARY, Operands
from suites.paddle.release import NARROW_FLOATS, NARROW_INTEGERS, TYPES, WIDE_FLOATS, WIDE_INTEGERS, Release

Number = tuple[int, int]
History = Mapping[Number, Sequence[str]]  # The types that each release adds.

WIDE = (*WIDE_INTEGERS, *WIDE_FLOATS)
INTEGERS = (*NARROW_INTEGERS, *WIDE_INTEGERS)
FLOAT8S = ("float8_e4m3fn", "float8_e5m2")


@dataclass(frozen=True)
class Entry:
    name: str
    operands: Operands
    history: History
    variants: Sequence[Mapping[str, Any]] = ()  # Attributes other than the defaults.

    def types(self, release: Release) -> list[str]:
        added = {dtype for since, new in self.history.items() if since <= release.number for dtype in new}
        return [dtype for dtype in (*TYPES, *FLOAT8S) if dtype in added]

    def attributes(self, release: Release) -> list[Mapping[str, Any]]:
        # thresholded_relu gained `value` in 3.0.
        return [each for each in self.variants if "value" not in each or release.number >= (3, 0)]

    @property
    def is_operator(self) -> bool:
        return self.name.startswith("elementwise_")


def _operator_and_function(operator: str, function: str, operands: Operands, later: History) -> list[Entry]:
    return [
        Entry(f"elementwise_{operator}", operands, {(1, 8): WIDE, **later}),
        Entry(function, operands, {(2, 0): WIDE, **later}),
    ]


def _activation(name: str, *variants: Mapping[str, Any]) -> Entry:
    return Entry(f"nn.functional.{name}", ACTIVATION, {(2, 0): WIDE_FLOATS}, variants)


POWERS = ("elementwise_pow", "pow")
COMPARISONS = ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")
_COMPARED: History = {
    (2, 0): WIDE,
    (2, 1): ["bool"],
    (2, 3): ["int16"],
    (2, 4): ["float16"],
    (2, 5): ["bfloat16"],
    (2, 6): ["uint8", "int8"],
}
_LOGICAL: History = {(2, 0): ["bool"], (2, 2): ["int8", "int16", *WIDE]}
_FLOORED: History = {(2, 0): WIDE_FLOATS, (3, 0): INTEGERS, (3, 2): NARROW_FLOATS}

BINARIES = (
    *_operator_and_function("add", "add", ARITHMETIC, {(2, 3): ["int16"], (3, 0): ["bool", "uint8", "int8"]}),
    *_operator_and_function("sub", "subtract", ARITHMETIC, {(2, 3): ["int16", "bfloat16"]}),
    *_operator_and_function("mul", "multiply", ARITHMETIC, {(2, 2): ["bool"], (2, 3): ["bfloat16"]}),
    *_operator_and_function("pow", "pow", POWER, {(2, 5): ["bfloat16"]}),
    *_operator_and_function("max", "maximum", ORDER, {(2, 3): ["bfloat16"]}),
    *_operator_and_function("min", "minimum", ORDER, {(2, 3): ["bfloat16"]}),
    *(Entry(name, ORDER, {(2, 3): WIDE}) for name in ("fmax", "fmin")),
    *(
        Entry(f"bitwise_{side}_shift", SHIFT, {(3, 0): INTEGERS}, [{"is_arithmetic": False}])
        for side in ("left", "right")
    ),
    *(Entry(name, ORDER, _COMPARED) for name in COMPARISONS),
    *(Entry(f"logical_{name}", ORDER, _LOGICAL) for name in ("and", "or", "xor")),
)

UNARIES = (
    Entry("round", UNARY, {(2, 0): WIDE_FLOATS, (3, 1): WIDE_INTEGERS}),
    Entry("floor", UNARY, _FLOORED),
    Entry("ceil", UNARY, _FLOORED),
    Entry("trunc", UNARY, {(2, 2): WIDE}),
    Entry("sign", UNARY, {(2, 0): WIDE_FLOATS, (2, 6): INTEGERS}),
    Entry("abs", UNARY, {(2, 0): WIDE}),
    Entry(
        "neg", UNARY, {(2, 2): [*INTEGERS, "bfloat16", *WIDE_FLOATS], (2, 4): ["float16"], (2, 6): ["bool"]}
    ),
    Entry("logical_not", UNARY, _LOGICAL),
    _activation("relu"),
    _activation("relu6"),
    _activation("leaky_relu", *({"negative_slope": slope} for slope in (0.0, -0.3, 1.0, 2.7))),
    _activation("hardtanh", {"min": 0.0, "max": 0.7}, {"min": -0.3, "max": 0.0}, {"min": 2.0, "max": -1.0}),
    _activation(
        "thresholded_relu", {"threshold": 0.0}, {"threshold": -0.3}, {"threshold": 0.7, "value": -0.1}
    ),
    _activation("elu", *({"alpha": alpha} for alpha in (0.3, -1.5, 0.0))),
    Entry("nn.functional.sigmoid", ACTIVATION, {(2, 0): WIDE_FLOATS, (3, 0): INTEGERS}),
)

WHERE = Entry("where", ORDER, {(2, 0): WIDE, (3, 0): ["bool"]})
CLIP = Entry("clip", ACTIVATION, {(2, 0): WIDE_FLOATS, (2, 1): WIDE_INTEGERS})
PRELU = _activation("prelu")
CAST = Entry(
    "cast",
    UNARY,
    {
        (2, 0): ["bool", "uint8", "float16", *WIDE],
        (2, 1): ["bfloat16"],
        (2, 2): ["int16"],
        (2, 3): ["int8"],
        (3, 0): FLOAT8S,
    },
)

BY_NAME = {entry.name: entry for entry in (*BINARIES, *UNARIES, WHERE, CLIP, PRELU, CAST)}


def present(entries: Sequence[Entry], release: Release) -> list[Entry]:
    return [entry for entry in entries if entry.types(release)]


def depends_on_cpu(entry: Entry, release: Release, *dtypes: str) -> bool:
    """Lacking a kernel of its own, the executor turns to oneDNN's, which not every CPU can run."""
    return entry.name == "elementwise_add" and set(dtypes) == {"bfloat16"} and release.number >= (3, 0)
