"""Judges opsem's reply to one case against the framework's result."""

from dataclasses import dataclass, field

import numpy as np

from driver.casefile import Json, decode_result, encode_result
from driver.observer import InexpressibleError, Observer
from driver.results import Values, differing, same_types
from driver.suite import Case, Mask
from runners.protocol import Refusal


@dataclass(frozen=True)
class Failure:
    reason: str
    case: Json  # With the framework's result, ready for `opsem check`.


@dataclass
class Tally:
    cases: int = 0
    refused: int = 0  # Cases that both sides refuse alike.
    left_out: int = 0  # Cases whose result the format cannot state.
    compared: int = 0  # Elements.
    skipped: int = 0  # Elements that are unspecified in the framework.
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.cases += other.cases
        self.refused += other.refused
        self.left_out += other.left_out
        self.compared += other.compared
        self.skipped += other.skipped
        self.failures += other.failures


def judge(observer: Observer, case: Case, question: Json, reply: Json) -> Tally:
    try:
        expected = observer.observe(case)
    except InexpressibleError:
        return Tally(cases=1, left_out=1)

    tally = Tally(cases=1)
    reason = None
    actual = None if "unsupported" in reply else decode_result(reply)
    if actual is None:
        reason = f"unsupported: {reply['unsupported']}"
    elif isinstance(expected, Refusal) and isinstance(actual, Refusal) and expected.kind == actual.kind:
        tally.refused = 1
    elif (
        isinstance(expected, Values)
        and isinstance(actual, Values)
        and same_types(expected.outputs, actual.outputs)
    ):
        # Testing every element's position would take a call each, so only the disputed ones are tested.
        if case.expanded is not None:
            observer.mark_position_dependent(
                case, expected, np.any(_disputed(case, expected, actual), axis=0)
            )
        tally.skipped = sum(int(mask.sum()) for mask in expected.unspecified)
        tally.compared = sum(mask.size for mask in expected.unspecified) - tally.skipped
        reason = _first_dispute(case, expected, actual)
    else:
        reason = f"opsem gives {_summary(actual)}, the framework {_summary(expected)}"

    if reason:
        tally.failures.append(Failure(reason, question | encode_result(case, expected)))
    return tally


def _disputed(case: Case, expected: Values, actual: Values) -> list[Mask]:
    """For each output, the elements that the framework specifies and that opsem gets wrong or leaves open."""
    sides = zip(expected.outputs, actual.outputs, expected.unspecified, actual.unspecified, strict=True)
    return [
        (differing(want, got, case.tolerance(want.dtype)) | left_open) & ~skipped
        for want, got, skipped, left_open in sides
    ]


def _first_dispute(case: Case, expected: Values, actual: Values) -> str | None:
    for number, mask in enumerate(_disputed(case, expected, actual)):
        if mask.any():
            index = mask.argmax()
            got = (
                "unspecified"
                if actual.unspecified[number][index]
                else actual.outputs[number].array.flat[index]
            )
            return (
                f"{mask.sum()} of {mask.size} elements of output {number} differ; "
                f"at {index} opsem gives {got}, the framework {expected.outputs[number].array.flat[index]}"
            )
    return None


def _summary(result: Values | Refusal) -> str:
    if isinstance(result, Refusal):
        return f"the refusal `{result.kind}`"
    return ", ".join(f"{output.dtype}{list(output.shape)}" for output in result.outputs)
