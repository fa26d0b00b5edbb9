"""Takes hard inputs, with their expected results, from `opsem cases`."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from driver.casefile import Json, decode_result, decode_tensor
from driver.errors import OracleError
from driver.live import opsem_program
from driver.results import Values, differing
from driver.suite import Mask, Tolerance
from runners.protocol import Call, Tensor


@dataclass(frozen=True, eq=False)
class HardCase:
    call: Call
    expected: Values
    tolerance: Tolerance | None = None

    @property
    def want(self) -> Tensor:
        return self.expected.outputs[0]

    def wrong_elements(self, got: Tensor, output: int = 0) -> Mask:
        """`got` has the expected shape."""
        expected = self.expected
        return differing(expected.outputs[output], got, self.tolerance) & ~expected.unspecified[output]

    def elements(self, positions: Sequence[int]) -> "HardCase":
        """Those alone, of an elementwise call whose inputs broadcast as in NumPy."""

        def pick(tensor: Tensor) -> Tensor:
            return replace(
                tensor, array=np.broadcast_to(tensor.array, self.want.shape).ravel()[list(positions)]
            )

        call = replace(self.call, inputs=[pick(tensor) for tensor in self.call.tensors])
        return HardCase(call, Values.specified([pick(self.want)]), self.tolerance)


def opsem_lines(*arguments: str) -> list[Json]:
    """Status 1 is an answer: the framework refuses, or there is no exact mapping."""
    result = subprocess.run([opsem_program(), *arguments], capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise OracleError(f"opsem {' '.join(arguments)}: {result.stderr}{result.stdout}")
    return [json.loads(line) for line in result.stdout.splitlines()]


def hard_cases(op: str, seed: int, *flags: str) -> Iterator[HardCase]:
    """Those that have a result, on tensors alone."""
    for fields in opsem_lines("cases", op, "--seed", str(seed), *flags):
        expected = decode_result(fields)
        if isinstance(expected, Values) and not any(each and each.get("weak") for each in fields["inputs"]):
            inputs = [each and decode_tensor(each) for each in fields["inputs"]]
            tolerance = Tolerance(**fields["tolerance"]) if "tolerance" in fields else None
            yield HardCase(Call(fields["op"], inputs, fields.get("attrs", {})), expected, tolerance)
