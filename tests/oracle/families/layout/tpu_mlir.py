"""TPU-MLIR's Reshape and Permute."""

from collections.abc import Iterator

import numpy as np

from driver.environment import Environment
from driver.suite import Case
from families.layout.questions import Dice, numbered, ramp
from families.layout.tflite import scaled
from runners.protocol import Call

TYPES = {"top": ("float32",), "tpu": ("float32", "float16", "bfloat16", "int8", "uint8")}


def random(dice: Dice) -> Iterator[Call]:
    for backend in (None, "cv18xx"):
        for dialect, dtypes in TYPES.items():
            for dtype in dtypes:
                shape = tuple(max(dim, 1) for dim in dice.shape(dice.between(2, 4)))
                data = scaled(ramp(shape, dtype))
                target = dice.pick(([0, -1], [-1, shape[0]], [*reversed(shape)]))
                order = dice.rng.permutation(len(shape)).tolist()
                yield Call(f"tpu_mlir.{dialect}.Reshape", [data], {"shape": target}, backend)
                yield Call(f"tpu_mlir.{dialect}.Permute", [data], {"order": order}, backend)


def recorded(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng, small=True)))


def live(rng: np.random.Generator, _environment: Environment) -> Iterator[Case]:
    return numbered(random(Dice(rng)))
