"""Makes a case of a call, with its tolerance and its unspecified elements."""

from dataclasses import replace
from typing import Any

import numpy as np

from driver.suite import Case, Tolerance
from generators.dtypes import is_float
from generators.elementwise import within
from runners.protocol import Call, Tensor
from suites.paddle.elementwise.table import BY_NAME, CLIP, COMPARISONS, POWERS, PRELU
from suites.paddle.elementwise.unspecified import unspecified
from suites.paddle.release import Release


def case(release: Release, name: str, label: str, *inputs: Tensor | None, **attrs: Any) -> Case:
    call = Call(f"paddle.{name}", [tensor and _with_plain_nans(tensor) for tensor in inputs], attrs)
    paired = _is_paired(call)
    return Case(
        "-".join([name.rpartition(".")[2], *map(str, attrs.values()), label]),
        call,
        expanded=call if paired and _is_worth_rerunning(release, call) else None,
        undefined=unspecified(release, call) if paired or name == CLIP.name else [],
        tolerance=lambda result: tolerance(release, call, result),
    )


def tolerance(release: Release, call: Call, result: str) -> Tolerance | None:
    if call.name in POWERS:
        # Eigen's vector power loses more bits as a float64 exponent grows.
        is_eigen = call.tensors[1].weak and release.number >= (2, 1)
        return within(result, 512 if is_eigen and result == "float64" else 2)
    if call.name == "nn.functional.elu":
        return within(result, 2, 2)
    return within(result, 4) if call.name == "nn.functional.sigmoid" else None


def _with_plain_nans(tensor: Tensor) -> Tensor:
    """A case file has one NaN, but fmax tells a signalling one apart, and a float8 cast a negative one."""
    if not is_float(tensor.dtype):
        return tensor
    return replace(tensor, array=np.where(np.isnan(tensor.array), np.nan, tensor.array))


def _is_worth_rerunning(release: Release, call: Call) -> bool:
    # In 2.0 a comparison of two single elements has a path of its own, which does not swap them.
    if release.number == (2, 0) and call.name in COMPARISONS:
        return call.tensors[0].array.ndim >= call.tensors[1].array.ndim
    # Building a program for each element is slow, and the functions test the same kernels.
    return not BY_NAME[call.name].is_operator


def _is_paired(call: Call) -> bool:
    """Whether single elements can be rerun without changing the ranks, which choose the kernel."""
    shapes = {tensor.shape for tensor in call.tensors} - {()}
    if call.name == PRELU.name or "axis" in call.attrs:
        return False
    if call.name == CLIP.name:
        return not any(bound.shape for bound in call.tensors[1:])
    return len({tuple(np.trim_zeros(np.array(shape) - 1, "f")) for shape in shapes}) <= 1
