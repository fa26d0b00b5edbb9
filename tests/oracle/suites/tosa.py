"""RESCALE on TOSA's reference model. int64 stands for int48, and the flags say which bits are unsigned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from driver.environment import Environment
from driver.suite import Case, Mask, Suite
from generators.dtypes import rounded, short_name
from generators.shapes import Shape, shape_name
from runners.protocol import Call

BITS = {"int8": 8, "int16": 16, "int32": 32, "int64": 48}
OUTPUT_TYPES = ("int8", "int16", "int32")
SINGLE, DOUBLE, INEXACT = MODES = ("SINGLE_ROUND", "DOUBLE_ROUND", "INEXACT_ROUND")


@dataclass(frozen=True)
class Variant:
    source: str = "int32"
    target: str = "int8"
    scale32: bool = True
    rounding_mode: str = SINGLE
    input_unsigned: bool = False
    output_unsigned: bool = False

    @property
    def label(self) -> str:
        sides = (self.source, self.input_unsigned), (self.target, self.output_unsigned)
        types = [short_name(dtype) + "(u)" * unsigned for dtype, unsigned in sides]
        return "-".join([*types, "scale32" if self.scale32 else "scale16", self.rounding_mode])

    @property
    def is_valid(self) -> bool:
        """Only steers the inputs: the other variants are tried too."""
        flags = self.input_unsigned + self.output_unsigned
        widest = max(BITS[self.source], BITS[self.target])
        fits_scale = self.source != "int64" if self.scale32 else self.rounding_mode != DOUBLE
        return fits_scale and (flags == 0 or (flags == 1 and widest <= 16))

    def case(
        self, label: str, values: Sequence[ArrayLike], zero_points: Sequence[int] = (0, 0), **attrs: Any
    ) -> Case:
        """`values` are the input, the multipliers and the shifts. Unsigned values wrap to their bits."""
        types = self.source, "int32" if self.scale32 else "int16", "int8", self.source, self.target
        arrays = [*values, *([each] for each in zero_points)]
        inputs = [rounded(array, dtype) for array, dtype in zip(arrays, types, strict=True)]
        names = "scale32", "rounding_mode", "input_unsigned", "output_unsigned"
        attrs = {name: getattr(self, name) for name in names} | {"per_channel": False} | attrs
        undefined = out_of_range_casts(values, zero_points[0]) if self.rounding_mode == INEXACT else []
        return Case(f"{self.label}-{label}", Call("tosa.RESCALE", inputs, attrs), undefined=undefined)


FLAGS = (False, True)
VARIANTS = [Variant(*fields) for fields in product(BITS, OUTPUT_TYPES, FLAGS, MODES, FLAGS, FLAGS)]


def out_of_range_casts(values: Sequence[ArrayLike], zero_point: int) -> list[Mask]:
    """INEXACT_ROUND computes in float32 and casts to int32 unchecked."""
    x, multiplier, shift = values
    product32 = (np.asarray(x) - zero_point).astype(np.float32) * np.asarray(multiplier, np.float32)
    scaled = np.ldexp(product32.astype(float), -np.asarray(shift)).reshape(np.shape(x))
    return [(scaled < -(2.0**31)) | (scaled >= 2.0**31)]


def random_zero_point(rng: np.random.Generator, dtype: str, unsigned: bool) -> int:
    if dtype == "int8":
        return int(rng.integers(256)) - 128 * (not unsigned)
    return int(rng.choice([0, 32768])) * unsigned


def random_case(rng: np.random.Generator, variant: Variant, shape: Shape, per_channel: bool) -> Case:
    """Inputs lie at and next to ties, and at the earlier ties of a double rounding."""
    count = shape[-1] if per_channel else 1
    width, bits = 31 if variant.scale32 else 15, BITS[variant.source]
    multiplier = rng.integers(2 ** (width - 1), 2**width, count)
    multiplier = np.where(rng.random(count) < 0.4, rng.choice([4, 5, 6], count) << width - 3, multiplier)
    headroom = rng.integers(-1, 4, count) if rng.random() < 0.4 else rng.integers(0, bits - 3, count)
    shift = np.minimum(width + headroom, 62)
    reach = 2.0 ** np.minimum(BITS[variant.target] - 0.8, bits - 1 - headroom)
    steps = np.floor(rng.uniform(-reach, reach, shape) * rng.choice([1, 1, 0.01], shape)) + 0.5
    centered = np.rint(steps * 2.0**shift / multiplier).astype(np.int64) + rng.integers(-1, 2, shape)
    # Beyond these bounds the whole result is unpredictable.
    bound = 2 ** (shift - 1) if variant.scale32 else 2 ** np.minimum(headroom + 30, 47)
    zero_points = [
        random_zero_point(rng, variant.source, variant.input_unsigned),
        random_zero_point(rng, variant.target, variant.output_unsigned),
    ]
    low = 0 if variant.input_unsigned else -(2 ** (bits - 1))
    x = np.clip(np.clip(centered, -bound, bound - 1) + zero_points[0], low, low + 2**bits - 1)
    return variant.case(
        shape_name(shape), [x.reshape(shape), multiplier, shift], zero_points, per_channel=per_channel
    )


def limit_cases() -> Iterator[Case]:
    """Each side of each of the specification's requirements."""
    for scale32, mode in product(FLAGS, MODES):
        variant = Variant("int32", "int32", scale32, mode)
        if not variant.is_valid:
            continue
        largest = 2 ** (31 if scale32 else 15) - 1
        probes: dict[str, Sequence[ArrayLike]] = {
            "negative-multiplier": ([1], [-3], [2]),
            "zero-multiplier": ([-2, 1], [0], [2]),
            **{f"shift({shift})": ([-1, 0], [largest // 2], [shift]) for shift in (-1, 1, 2, 62, 63, 127)},
            "within-shift": ([-8, 7], [largest], [4]),
            "above-shift": ([8, 1], [3], [4]),
            "below-shift": ([-9, 1], [3], [4]),
            "extremes": ([-(2**31), 2**31 - 1], [largest], [32]),
            "least": ([-(2**30), 2**30 - 1], [8], [2]),
            "overflow": ([2**30, 1], [8], [2]),
        }
        yield from (variant.case(label, values) for label, values in probes.items())
        narrow = replace(variant, target="int8")
        yield narrow.case("zero-point-overflows", ([2**30 - 1, 1], [8], [2]), (0, 2))
        yield narrow.case("zero-point-underflows", ([-(2**30), 1], [8], [2]), (0, -1))
    yield Variant("int64", "int32", False).case("extremes", ([-(2**47), 2**47 - 1], [32767], [31]))


def operand_cases() -> Iterator[Case]:
    one = [1], [1], [2]
    for dtype, unsigned, zero_point in product(("int16", "int32"), FLAGS, (1, -32768)):
        if not unsigned or dtype == "int16":
            yield Variant(dtype, input_unsigned=unsigned).case(
                f"input_zp({zero_point})", one, (zero_point, 0)
            )
            variant = Variant("int8", dtype, output_unsigned=unsigned)
            yield variant.case(f"output_zp({zero_point})", one, (0, zero_point))
    for shape in ((), (0,), (1,) * 6, (1,) * 7):
        yield Variant().case(f"shape-{shape_name(shape)}", (np.full(shape, 10), [2**30], [32]))
    yield Variant().case("0d-per-channel", (1, [1], [2]), per_channel=True)
    for per_channel, (multipliers, shifts) in product(FLAGS, [(1, 2), (2, 1)]):
        values = [1, 1], [1] * multipliers, [2] * shifts
        yield Variant().case(f"lengths-{multipliers}-{shifts}-{per_channel}", values, per_channel=per_channel)
    yield Variant(rounding_mode="UNKNOWN").case("mode", one)
    yield Variant(source="float32").case("type", one)
    yield Variant(target="int64").case("type", one)


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for variant in VARIANTS:
        if variant.is_valid:
            yield random_case(rng, variant, (4, 6), per_channel=True)
            if variant.source == "int32":
                yield random_case(rng, variant, (24,), per_channel=False)
        elif variant.rounding_mode == SINGLE and not variant.scale32:
            yield variant.case("flags", ([1], [1], [2]))
    yield Variant(scale32=False, rounding_mode=DOUBLE).case("flags", ([1], [1], [2]))
    yield Variant(source="int64").case("flags", ([1], [1], [2]))
    yield from limit_cases()
    yield from operand_cases()


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    for variant in VARIANTS:
        if variant.is_valid:
            shape = tuple(rng.integers(1, 30, rng.integers(1, 4)).tolist())
            yield random_case(rng, variant, shape, per_channel=rng.random() < 0.6)
        elif rng.random() < 0.1:
            yield variant.case("flags", ([1], [1], [2]))
    yield from limit_cases()
    yield from operand_cases()


SUITE = Suite(
    environments=[
        Environment(
            "tosa",
            "2026.11.0",
            python="3.12",
            pip=["tosa-tools==2026.11.0", "numpy==2.1.3"],
            # At each error the model spends seconds on a stack trace, if it finds gdb.
            variables={"PATH": "{prefix}/bin"},
        )
    ],
    recorded=recorded,
    live=live,
)
