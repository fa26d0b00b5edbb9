"""Reshape and Permute, which the lowerings put between other operators."""

from collections.abc import Iterator
from itertools import product

from driver.suite import Case
from suites.tpu_mlir.drawing import BACKENDS, BYTES, REALS, Drawing, case


def cases(draw: Drawing) -> Iterator[Case]:
    for dialect, backend in product(("top", "tpu"), BACKENDS):
        dtype = "float32" if dialect == "top" else draw.pick([*BYTES, *REALS])
        shape = draw.shape(2)
        x = draw.quantized(dtype, shape) if dtype in BYTES else draw.reals(dtype, shape)
        order = [int(axis) for axis in draw.rng.permutation(len(shape))] if draw.is_live else [1, 0]
        yield case(f"{dialect}.Permute", backend, "", [x], {"order": order})
        yield case(f"{dialect}.Reshape", backend, "", [x], {"shape": draw.pick([[0, 1, -1], [-1, shape[0]]])})
