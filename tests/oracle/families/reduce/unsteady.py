"""The results that depend on the order in which a loop meets a set. Each mask keeps the reduced dims."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from driver.suite import Mask
from families.reduce.question import Question
from generators.dtypes import float_limits, is_float


def _winners(question: Question, x: NDArray[Any]) -> Any:
    return (np.max if question.kind == "max" else np.min)(x, question.axes, keepdims=True)


def both_zeros_win(question: Question, flushes: bool = False) -> Mask | bool:
    """Or, where subnormals tie with zero, any two different numbers."""
    x = question.x.array
    if not is_float(question.x.dtype):
        return False
    zeros = np.abs(x) < float(float_limits(question.x.dtype).tiny) if flushes else x == 0
    bits = x.astype(np.float64).view(np.uint64)
    highest = bits.max(question.axes, keepdims=True, initial=0, where=zeros)
    mixed: Mask = (_winners(question, np.where(zeros, 0, x)) == 0) & question.any(zeros & (bits != highest))
    return mixed


def nan_among_numbers(question: Question) -> Mask:
    nan = np.isnan(question.x.array)
    return question.any(nan) & question.any(~nan)


def only_bit_31_decides(question: Question) -> Mask:
    x = question.x.array
    return question.any((x ^ _winners(question, x)) >> 31 == 1)


def overflow_depends_on_order(question: Question, precision: str) -> Mask | bool:
    x = question.x.array.astype(np.longdouble)
    if question.terms < 3:
        return False
    gains, losses = (np.where(side, x, 0).sum(question.axes, keepdims=True) for side in (x > 0, ~(x > 0)))
    total, by_sign = (gains + losses).astype(precision), gains.astype(precision) + losses.astype(precision)
    slack = question.terms * float(float_limits(precision).eps)
    absorbed = np.isfinite(((gains + losses) / (1 + slack)).astype(precision))
    depends: Mask = np.where(
        np.isinf(total), np.isnan(by_sign) | absorbed, np.isfinite(total) & ~np.isfinite(by_sign)
    )
    return depends


def beside(question: Question, special: Mask) -> Mask:
    """Of a softmax: the elements below +inf whose set has a special one."""
    spared: Mask = question.any(special) & (question.x.array < np.inf)
    return spared


def subnormal_wins(question: Question) -> Mask:
    """A vector loop flushes such a bfloat16, and the tail keeps it."""
    winners = _winners(question, question.x.array)
    return np.asarray((winners != 0) & (np.abs(winners) < np.finfo(np.float32).tiny))


def fills_rows(question: Question, columns_too: bool = False) -> bool:
    """Whether Eigen's tensor reductions have a whole vector of a set's elements, or of neighbouring sets."""
    pattern, sizes = question.runs()
    lanes = 4 if question.x.dtype == "float64" else 8
    if len(pattern) > 3 and question.terms >= lanes:
        return True
    return bool(pattern) and sizes[-1] >= lanes and (columns_too or pattern.endswith("R"))
