"""TFLite's builtin operators under its three backends. Each family of operators has a module."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite
from suites.tflite import activations, arithmetic, conversion, faults, linear, logistic, plain, reduction

FAMILIES = (conversion, arithmetic, linear, reduction, logistic, activations, faults)

# Holds ruy, which multiplies matrices for the optimized kernels, to AVX2. XNNPACK has no such switch.
ISA_LEVELS = ({"RUY_PATHS": "0x20"},)


def recorded(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    # The backends get the same questions, so that the file shows where they part.
    for family, family_rng in zip(FAMILIES, rng.spawn(len(FAMILIES)), strict=True):
        for question in family.recorded(family_rng):
            yield from question.cases(environment)
    yield from plain.recorded(rng, environment.framework)


def live(rng: np.random.Generator, environment: Environment) -> Iterator[Case]:
    for family in FAMILIES:
        for question in family.live(rng):
            yield from question.cases(environment)
    yield from plain.live(rng, environment.framework)


TENSORFLOW = Environment(
    "tflite", "2.19.1", python="3.12", pip=["tensorflow-cpu==2.19.1"], isa_levels=ISA_LEVELS
)
SUITE = Suite([TENSORFLOW], recorded, live)
