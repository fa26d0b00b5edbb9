"""Puts opsem's hard inputs through real converters, and lists what each gets wrong."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from driver.errors import OracleError
from driver.hard_cases import HardCase, hard_cases
from driver.literals import literal, parse_literal, parse_operator
from driver.process import Answer, Worker
from driver.results import differing, same_types
from runners.protocol import Call, Crash, Refusal
from suites._converters import CONVERTERS, ENVIRONMENT, QUESTIONS

FIRST_CASES = 4  # They hold the hard values.
SMALL_CASES = 12  # Small ones show a fault of shapes best.


@dataclass(frozen=True, eq=False)
class Finding:
    converter: str
    kind: str
    case: HardCase

    @property
    def size(self) -> tuple[int, int]:
        return sum(each.array.size for each in self.case.call.tensors), len(command(self.case.call))


def spelling(call: Call) -> str:
    attributes = ",".join(f"{name}={value}".replace(" ", "") for name, value in call.attrs.items())
    return f"{call.op}({attributes})" if attributes else call.op


def command(call: Call) -> str:
    return shlex.join([spelling(call), "-i", *map(literal, call.tensors)])


def shown(answer: Answer) -> str:
    if isinstance(answer, Crash):
        return f"crashes ({answer.reason})"
    if isinstance(answer, Refusal):
        return f"fails: {' '.join(answer.message.split())[-150:]}"
    return literal(answer[0])


def kind_of_element(inputs: Sequence[Any], want: Any, got: Any) -> str:
    """Keeps a fault on ordinary numbers apart from those that few models meet."""
    if not all(np.isfinite(value) for value in (*inputs, want)):
        return "NaN or infinity"
    if want == got:
        return "sign of zero"
    magnitudes = [abs(float(value)) for value in (*inputs, want) if value != 0]
    if any(not 2**-24 < magnitude < 2**24 for magnitude in magnitudes):
        return "extreme value"
    return "last bits" if abs(float(want) - float(got)) < 1e-6 * abs(float(want)) else "value"


def suspects(converter: str, case: HardCase, answer: Answer) -> Iterator[Finding]:
    if not isinstance(answer, list):
        yield Finding(converter, "no result", case)
    elif answer[0].shape != case.want.shape:
        yield Finding(converter, "shape", case)
    elif answer[0].dtype != case.want.dtype:
        yield Finding(converter, "type", case)
    else:
        for at in np.flatnonzero(case.wrong_elements(answer[0])):
            alone = case.elements([int(at)]) if lines_up(case) else None
            inputs = [each.array[0] for each in alone.call.tensors] if alone else []
            kind = kind_of_element(inputs, case.want.array.flat[at], answer[0].array.flat[at])
            yield Finding(converter, kind, alone or case)


def lines_up(case: HardCase) -> bool:
    """Whether each result follows from one element of each input, found as in NumPy."""
    call = case.call
    if any(word in call.op for word in ("pool", "interpolate", "softmax", "paddle.argmax", "quantize")):
        return False
    return "axis" not in call.attrs or all(each.shape == case.want.shape for each in call.tensors)


def ask(worker: Worker, route: str, call: Call) -> Answer:
    return worker.run(replace(call, backend=route))


def is_usable(case: HardCase) -> bool:
    """A saved model has one element type for its operands, and the converters take no empty tensors."""
    tensors = case.call.tensors
    return all(each.array.size for each in tensors) and len({each.dtype for each in tensors}) == 1


def search(worker: Worker, op: str, dtype: str, seed: int) -> tuple[int, list[Finding]]:
    """The number of cases, and the smallest suspect of each kind."""
    usable = list(filter(is_usable, hard_cases(op, seed, "--dtype", dtype)))
    later = sorted(usable[FIRST_CASES:], key=lambda each: each.want.array.size)
    cases = [
        *usable[:FIRST_CASES],
        *islice((each for each in later if each.want.array.size > 1), SMALL_CASES),
    ]
    smallest: dict[tuple[str, str], Finding] = {}
    for case in cases:
        for converter in CONVERTERS:
            for finding in suspects(converter, case, ask(worker, converter, case.call)):
                kept = smallest.setdefault((converter, finding.kind), finding)
                smallest[converter, finding.kind] = min(kept, finding, key=lambda each: each.size)
    return len(cases), list(smallest.values())


def confirm(worker: Worker, finding: Finding) -> bool:
    """Prints a suspect if the converter differs from Paddle itself. False if it is opsem that does."""
    case = finding.case
    real, converted = ask(worker, "paddle", case.call), ask(worker, finding.converter, case.call)
    if not isinstance(real, list):
        return True  # The dynamic graph takes calls that a saved model cannot hold.
    if not same_types(real, [case.want]) or case.wrong_elements(real[0]).any():
        print(f"FAILED: {command(case.call)}: opsem gives {literal(case.want)}, Paddle {shown(real)}")
        return False
    if (
        not isinstance(converted, list)
        or not same_types(real, converted)
        or differing(real[0], converted[0]).any()
    ):
        print(f"{finding.converter}, {finding.kind}: {command(case.call)}")
        print(f"  Paddle {shown(real)}\n  got    {shown(converted)}", flush=True)
    return True


def survey(operators: Sequence[str], seed: int) -> bool:
    """True unless opsem itself disagrees with Paddle: the converters' faults are what it is run for."""
    questions = [each for each in QUESTIONS if not operators or each[0].partition("(")[0] in operators]
    if not questions:
        raise OracleError(
            f"the operators are {', '.join(sorted({op.partition('(')[0] for op, _ in QUESTIONS}))}"
        )
    ENVIRONMENT.install()
    total, agreed = 0, True
    with Worker(ENVIRONMENT) as worker:
        for op, dtypes in questions:
            for dtype in dtypes:
                count, findings = search(worker, op, dtype, seed)
                total += count
                for finding in findings:
                    agreed &= confirm(worker, finding)
    print(f"{total} cases, seed {seed}")
    return agreed and total > 0


def show_one(op: str, literals: Sequence[str]) -> None:
    """One call in Paddle and through each converter, side by side."""
    inputs = [parse_literal(text) for text in literals]
    name, attributes = parse_operator(op)
    ENVIRONMENT.install()
    with Worker(ENVIRONMENT) as worker:
        for route in ("paddle", *CONVERTERS):
            print(f"{route:12} {shown(ask(worker, route, Call(name, inputs, attributes)))}")
