"""A call that is not yet tied to a framework or a backend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from driver.environment import Environment
from driver.suite import Case, Mask, elementwise
from generators.dtypes import short_name
from runners.protocol import Call, Tensor

BACKENDS = ("reference", "optimized", "xnnpack")


@dataclass(frozen=True, eq=False)
class Question:
    op: str
    label: str
    inputs: Sequence[Tensor | None]
    attrs: Mapping[str, Any]
    backends: Sequence[str] = BACKENDS
    # Asks for the position test. It gathers elements, so it cannot keep per-channel scales in step.
    is_elementwise: bool = False
    undefined: Sequence[Mask] = ()
    undefined_if_optimized: Sequence[Mask] = ()
    frameworks: Sequence[str] = ("tflite", "litert")

    def cases(self, environment: Environment) -> list[Case]:
        asked = self.backends if environment.framework in self.frameworks else ()
        return [self.case(environment, backend) for backend in asked]

    def case(self, environment: Environment, backend: str) -> Case:
        op = f"{environment.framework}.{self.op}"
        call = Call(op, self.inputs, self.attrs, None if backend == "reference" else backend)
        case_id = f"{self.op}-{short_name(call.tensors[0].dtype)}-{self.label}-{backend}"
        undefined = [*self.undefined, *(self.undefined_if_optimized if call.backend else ())]
        if self.is_elementwise:
            return elementwise(case_id, call, undefined)
        return Case(case_id, call, undefined=undefined)

    def but(self, label: str, **attrs: Any) -> Self:
        return replace(self, label=label, attrs={**self.attrs, **attrs})

    def with_input(self, label: str, index: int, tensor: Tensor | None) -> Self:
        return replace(self, label=label, inputs=[*self.inputs[:index], tensor, *self.inputs[index + 1 :]])

    def tensor(self, index: int) -> Tensor:
        tensor = self.inputs[index]
        assert tensor is not None
        return tensor

    def on(self, *backends: str) -> Self:
        return replace(self, backends=backends)

    def frugal(self) -> Self:
        """Keeps the recorded file small: XNNPACK leaves int16 to the optimized kernels."""
        return self.on("reference", "optimized") if self.tensor(0).dtype == "int16" else self
