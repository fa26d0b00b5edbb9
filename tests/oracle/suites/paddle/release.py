"""What the generators know of a release. It only steers the inputs: every answer comes from Paddle."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driver.environment import Environment
from driver.suite import Case, Mask
from generators.shapes import Shape
from runners.protocol import Call, Tensor

OPERATORS = ("elementwise_floordiv", "elementwise_div", "elementwise_mod")
FUNCTIONS = ("floor_divide", "divide", "remainder")
FLOOR_DIVISIONS = ("elementwise_floordiv", "floor_divide")
DIVISIONS = ("elementwise_div", "divide")

WIDE_INTEGERS = ("int32", "int64")
NARROW_INTEGERS = ("uint8", "int8", "int16")
WIDE_FLOATS = ("float32", "float64")
NARROW_FLOATS = ("float16", "bfloat16")
TYPES = ("bool", *NARROW_INTEGERS, *WIDE_INTEGERS, *NARROW_FLOATS, *WIDE_FLOATS)


@dataclass(frozen=True)
class Release:
    number: tuple[int, int]

    @classmethod
    def of(cls, environment: Environment) -> Self:
        major, minor, _ = map(int, environment.release.split("."))
        return cls((major, minor))

    @property
    def functions(self) -> tuple[str, ...]:
        return FUNCTIONS if self.number >= (2, 0) else ()

    @property
    def operators_and_functions(self) -> tuple[str, ...]:
        return (*OPERATORS, *self.functions)

    @property
    def flushes_subnormals(self) -> bool:
        """In the dynamic graph only."""
        return (2, 1) <= self.number <= (2, 3)

    def kernel_types(self, op: str, axis: int | None = None) -> tuple[str, ...]:
        if op in FLOOR_DIVISIONS:
            return TYPES[1:] if self.number >= (2, 5) else WIDE_INTEGERS
        # An explicit axis selects a division kernel that lacks the narrow integers.
        narrow = (
            ("bool", *(NARROW_INTEGERS if axis in (None, -1) else ()))
            if op in DIVISIONS and self.number >= (2, 6)
            else ()
        )
        return (*narrow, *WIDE_INTEGERS, *WIDE_FLOATS)

    def depends_on_cpu(self, op: str, x_type: str, y_type: str) -> bool:
        """Lacking a kernel of its own, the executor turns to oneDNN's, which not every CPU can run."""
        return op == "elementwise_div" and x_type == y_type == "bfloat16" and self.number >= (3, 0)

    def is_well_defined(self, x: Shape, y: Shape, axis: int) -> bool:
        """False where Paddle overruns a buffer or returns negative dimensions, which no case can state."""
        if x == y:
            return True
        # Each empty dimension is inferred as -1, and two of them make a positive element count.
        if self.number < (3, 0) and (*x, *y).count(0) > 1:
            return False
        sticks_out = abs(len(x) - len(y)) < axis < max(len(x), len(y))
        return not sticks_out or (len(x) == len(y) and self.number >= (2, 2))

    def paired_case(self, op: str, label: str, x: Tensor, y: Tensor) -> Case:
        """For operands that are 0-d or of one size. Their ranks choose the kernel, so reruns keep them."""
        call = Call(f"paddle.{op}", [x, y])
        return Case(f"{op}-{label}", call, expanded=call, undefined=self._undefined(op, x, y))

    def _undefined(self, op: str, x: Tensor, y: Tensor) -> list[Mask]:
        """From 2.0 to 2.3 the quotient passes through a double, which may round it up and out of range."""
        if op in FLOOR_DIVISIONS and (2, 0) <= self.number <= (2, 3) and x.dtype == y.dtype == "int64":
            return [(np.abs(y.array) == 1) & (x.array.astype(float) * y.array == 2.0**63)]
        return []


def broadcast_case(op: str, label: str, x: Tensor, y: Tensor, axis: int | None = None) -> Case:
    return Case(f"{op}-{label}", Call(f"paddle.{op}", [x, y], {} if axis is None else {"axis": axis}))
