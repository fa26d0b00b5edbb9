"""TPU-MLIR's interpreter, on the elementwise operators of its Top and Tpu dialects."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Suite
from suites.tpu_mlir import arithmetic, conversion, layout
from suites.tpu_mlir.drawing import Drawing

# The two programs need only NumPy; the wheel's other requirements serve its model importers.
TPU_MLIR = Environment(
    "tpu_mlir", "1.30.2", python="3.10", pip=["--no-deps", "tpu-mlir==1.30.2", "numpy==1.24.3"]
)


def cases(draw: Drawing) -> Iterator[Case]:
    yield from arithmetic.cases(draw)
    yield from conversion.cases(draw)
    yield from layout.cases(draw)


def recorded(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    return cases(Drawing(rng, is_live=False))


def live(rng: np.random.Generator, _: Environment) -> Iterator[Case]:
    return cases(Drawing(rng, is_live=True))


SUITE = Suite([TPU_MLIR], recorded, live)
