"""What the driver and a runner say to each other.

A runner is a module with `VERSION`, the installed release, and `run(call)`, which returns the output tensors
or raises `RefusalError`.
"""

from __future__ import annotations

import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Iterator, Mapping, Sequence

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

REFUSAL_KINDS = ("shape", "dtype", "attribute", "division_by_zero", "value")

# A type that NumPy lacks is held, by value, in a wider one that represents it exactly.
_WIDER_STORAGE = {
    "bfloat16": "float32",
    "float8_e4m3fn": "float32",
    "float8_e5m2": "float32",
    "int4": "int8",
    "uint4": "uint8",
}


def storage_type(dtype: str) -> np.dtype[Any]:
    return np.dtype(_WIDER_STORAGE.get(dtype, dtype))


@dataclass(frozen=True, eq=False)
class Tensor:
    dtype: str
    array: NDArray[Any]
    weak: bool = False
    # The case format's scale, zero_point and axis, on a quantized tensor.
    quantization: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(values: Any, dtype: str | None = None) -> Tensor:
        """Copies an array or a nested list. The values must be representable in `dtype`."""
        dtype = dtype or np.asarray(values).dtype.name
        return Tensor(dtype, np.array(values, dtype=storage_type(dtype), order="C"))

    @staticmethod
    def scalar(value: bool | int | float) -> Tensor:
        """A Python scalar, which is bool, int64, uint64 (from 2**63) or float64 in a case file."""
        array = np.array(value)
        return Tensor(array.dtype.name, array, weak=True)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.array.shape)

    def quieted(self) -> Tensor:
        """With the one NaN that a case file can state.

        Random bits include others. C's pow and fmax treat a signalling one apart, and some conversions turn
        a payload into infinity.
        """
        if self.array.dtype.kind != "f":
            return self
        array = self.array.copy()
        array[np.isnan(array)] = np.nan
        return replace(self, array=array)

    def __reduce__(self) -> tuple[Any, ...]:
        # NumPy 1 cannot read the pickles of NumPy 2.
        data = self.array.astype(storage_type(self.dtype), copy=False).tobytes()
        return _tensor_from_bytes, (self.dtype, self.shape, data, self.weak, dict(self.quantization))


def _tensor_from_bytes(
    dtype: str, shape: tuple[int, ...], data: bytes, weak: bool, quantization: Mapping[str, Any]
) -> Tensor:
    return Tensor(dtype, np.frombuffer(data, storage_type(dtype)).reshape(shape).copy(), weak, quantization)


@dataclass(frozen=True, eq=False)
class Call:
    op: str  # With its framework: "numpy.fmod".
    inputs: Sequence[Tensor | None]  # None is an omitted optional input.
    attrs: Mapping[str, Any] = field(default_factory=dict)
    backend: str | None = None

    @property
    def name(self) -> str:
        """The operator without its framework."""
        return self.op.partition(".")[2]

    @property
    def tensors(self) -> list[Tensor]:
        """The inputs that are present."""
        return [tensor for tensor in self.inputs if tensor is not None]


@dataclass(frozen=True, eq=False)
class NodeTest:
    name: str
    call: Call
    outputs: Sequence[Tensor] | None  # None if it has a type that case files lack.


@dataclass(frozen=True)
class Refusal:
    kind: str
    message: str = ""


@dataclass(frozen=True)
class Crash:
    """The process died or hung."""

    reason: str


@dataclass(frozen=True)
class RunnerFailure:
    """The runner raised something that it could not name as a refusal."""

    traceback: str


class RefusalError(Exception):
    def __init__(self, kind: str, message: str = "") -> None:
        if kind not in REFUSAL_KINDS:
            raise ValueError(f"{kind!r} is not one of {REFUSAL_KINDS}")
        super().__init__(message)
        self.refusal = Refusal(kind, message)


@contextmanager
def refusals(kind_by_pattern: Mapping[str, str]) -> Iterator[None]:
    """Names a framework's exception by the first pattern found in "Type: message".

    Any other exception passes through and stops the run, so that a runner's bug is never taken for a refusal.
    """
    try:
        yield
    except RefusalError:
        raise
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        for pattern, kind in kind_by_pattern.items():
            if re.search(pattern, message, re.DOTALL):
                raise RefusalError(kind, message) from error
        raise
