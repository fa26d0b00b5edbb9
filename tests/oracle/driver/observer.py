"""Asks a framework for a case's result, and finds the elements on which it has no stable answer."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from driver.environment import Environment
from driver.process import Worker
from driver.results import Values, differing, same_types
from driver.suite import Case, Mask
from runners.protocol import Call, Crash, Refusal, Tensor

Indices = NDArray[np.intp]

# A whole number of iterations of any vector loop, even one that is unrolled over AVX-512 bytes.
VECTOR_BODY = 256


class InexpressibleError(Exception):
    """The case format cannot state what the framework did, because even the result's type is in doubt."""


@dataclass(frozen=True)
class Observer:
    worker: Worker
    isa_workers: Sequence[Worker]

    def observe(self, case: Case) -> Values | Refusal:
        """Marks the elements that crash, are undefined by rule, or change with the run or the ISA level."""
        answer = self.worker.run(case.call)
        if isinstance(answer, Crash):
            values = self._survivors(case, answer)
        elif isinstance(answer, Refusal):
            return self._confirmed(case.call, answer)
        else:
            values = Values.specified(answer)
            self._mark_unrepeatable(case, case.call, values)
        for output, mask, undefined in zip(values.outputs, values.unspecified, case.undefined, strict=False):
            mask |= np.broadcast_to(undefined, output.shape).ravel()
        return values

    def mark_position_dependent(self, case: Case, values: Values, suspects: Mask) -> None:
        """Marks those suspects that differ between a vector loop's body and its tail. Costs a call each."""
        indices = np.flatnonzero(suspects)
        if case.expanded is None or indices.size == 0:
            return
        padded = np.resize(indices, indices.size + -indices.size % VECTOR_BODY)
        in_body = self.worker.run(_gather(case.expanded, padded))
        if not isinstance(in_body, list):
            return
        for position, index in enumerate(indices):
            alone = self.worker.run(_gather(case.expanded, indices[position : position + 1]))
            if isinstance(alone, list):
                for mask, body, tail in zip(values.unspecified, in_body, alone, strict=True):
                    element = Tensor.of(body.array.flat[position])
                    mask[index] |= differing(element, tail, case.tolerance(tail.dtype))[0]

    def _confirmed(self, call: Call, refusal: Refusal) -> Refusal:
        for worker in (self.worker, *self.isa_workers):
            again = worker.run(call)
            if not isinstance(again, Refusal) or again.kind != refusal.kind:
                raise InexpressibleError("it is refused in only some runs")
        return refusal

    def _mark_unrepeatable(self, case: Case, call: Call, values: Values) -> None:
        for worker in (self.worker, *self.isa_workers):
            again = worker.run(call)
            if not isinstance(again, list) or not same_types(again, values.outputs):
                raise InexpressibleError("it crashes, is refused or changes its type in only some runs")
            for mask, first, second in zip(values.unspecified, values.outputs, again, strict=True):
                mask |= differing(first, second, case.tolerance(first.dtype))

    def _survivors(self, case: Case, crash: Crash) -> Values:
        """The result of a call that crashes, with every element that can be had without the crash."""
        harmless = [
            tensor and replace(tensor, array=np.ones_like(tensor.array)) for tensor in case.call.inputs
        ]
        outputs = self.worker.run(replace(case.call, inputs=harmless))
        if not isinstance(outputs, list):
            raise InexpressibleError(f"it crashes ({crash.reason}), and gives no result on ones either")
        values = Values(outputs, [np.ones(output.array.size, bool) for output in outputs])
        if case.expanded is not None and outputs[0].array.size > 1:
            self._bisect(case, case.expanded, np.arange(outputs[0].array.size), values)
            if not values.unspecified[0].any():
                raise InexpressibleError(f"it crashes ({crash.reason}), though none of its elements does")
        return values

    def _bisect(self, case: Case, expanded: Call, indices: Indices, values: Values) -> None:
        call = _gather(expanded, indices)
        answer = self.worker.run(call)
        if isinstance(answer, Refusal):
            raise InexpressibleError(f"some elements crash and others are refused ({answer.kind})")
        if isinstance(answer, list):
            part = Values.specified(answer)
            self._mark_unrepeatable(case, call, part)
            for number, output in enumerate(answer):
                values.outputs[number].array.flat[indices] = output.array.ravel()
                values.unspecified[number][indices] = part.unspecified[number]
        elif indices.size > 1:
            for half in np.array_split(indices, 2):
                self._bisect(case, expanded, half, values)


def _gather(expanded: Call, indices: Indices) -> Call:
    """The call on some of its elements. Ranks are kept, since they can decide the type or the kernel."""

    def gather(tensor: Tensor | None) -> Tensor | None:
        if tensor is None or not tensor.shape:
            return tensor
        return replace(tensor, array=np.array(tensor.array.flat[indices], ndmin=tensor.array.ndim))

    return replace(expanded, inputs=[gather(tensor) for tensor in expanded.inputs])


@contextmanager
def observing(environment: Environment) -> Iterator[Observer]:
    environment.install()
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(environment, level)) for level in ({}, *environment.isa_levels)]
        yield Observer(workers[0], workers[1:])
