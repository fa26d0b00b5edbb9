"""Shapes for the two operands of a broadcasting operator."""

from collections.abc import Sequence

import numpy as np

Shape = tuple[int, ...]

# Stretching on either side, 0-d and empty operands, and shapes that NumPy's rule refuses.
HARD_SHAPE_PAIRS: Sequence[tuple[Shape, Shape]] = (
    ((), ()),
    ((3,), ()),
    ((), (3,)),
    ((1,), ()),
    ((2, 3), (2, 3)),
    ((2, 3), (3,)),
    ((3,), (2, 3)),
    ((2, 3), (2, 1)),
    ((2, 1), (1, 3)),
    ((2, 1, 2), (3, 1)),
    ((0,), (0,)),
    ((0,), ()),
    ((0,), (1,)),
    ((1,), (0,)),
    ((2, 0), (2, 1)),
    ((0, 3), (3,)),
    ((0,), (2,)),
    ((2, 3), (2,)),
    ((2, 3), (3, 2)),
)


def random_shape(rng: np.random.Generator, max_rank: int = 4) -> Shape:
    """Small, with many dimensions of 1 and a few of 0."""
    dims = rng.choice(6, rng.integers(max_rank + 1), p=[0.04, 0.21, 0.25, 0.25, 0.15, 0.1])
    return tuple(dims.tolist())


def random_shape_pair(rng: np.random.Generator) -> tuple[Shape, Shape]:
    """Shapes that usually broadcast by NumPy's rule."""
    full = random_shape(rng)
    x, y = _perturbed(rng, full), _perturbed(rng, full[rng.integers(len(full) + 1) :])
    return (x, y) if rng.random() < 0.5 else (y, x)


def random_axis_shapes(rng: np.random.Generator) -> tuple[Shape, Shape, int]:
    """A shape, one that usually fits inside it at the axis, and an axis that is usually in range."""
    full = random_shape(rng)
    start, stop = sorted(rng.integers(len(full) + 1, size=2).tolist())
    inner = _perturbed(rng, full[start:stop]) + (1,) * (rng.random() < 0.1)
    axis = start if rng.random() < 0.75 else int(rng.integers(-2, len(full) + 2))
    return (full if rng.random() < 0.8 else _perturbed(rng, full)), inner, axis


def shape_name(shape: Sequence[int]) -> str:
    """For ids: 2x3, or 0d."""
    return "x".join(map(str, shape)) or "0d"


def _perturbed(rng: np.random.Generator, shape: Shape) -> Shape:
    """Turns some dimensions into 1, and now and then one into a size that does not fit."""
    return tuple(int(rng.choice([dim, 1, dim + 1], p=[0.72, 0.25, 0.03])) for dim in shape)
