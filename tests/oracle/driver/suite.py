"""What a suite declares, and how suites are found."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from driver.environment import ORACLE_FOLDER, Environment
from driver.errors import OracleError
from runners.protocol import Call, Tensor

Mask = NDArray[np.bool_]

# What `suites` itself holds: the elementwise and the quantized operators.
MAIN_FAMILY = "main"


@dataclass(frozen=True)
class Tolerance:
    """The error may be `absolute` plus `relative` times the expected magnitude."""

    relative: float
    absolute: float


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    call: Call
    # For an elementwise operator, the same call with every input either 0-d or of the output's size.
    # It lets the driver rerun single elements, to find those that crash or depend on their position.
    expanded: Call | None = None
    # For each output, the elements that are undefined by a rule, such as an out-of-range C++ cast.
    undefined: Sequence[Mask] = ()
    # By the result's type. It must be the bound that opsem declares, and None for an exact operator.
    tolerance: Callable[[str], Tolerance | None] = lambda _result: None


def elementwise(case_id: str, call: Call, undefined: Sequence[Mask] = ()) -> Case:
    """A case of an elementwise operator whose inputs line up as they do in NumPy."""
    try:
        shape = np.broadcast_shapes(*(tensor.shape for tensor in call.tensors))
    except ValueError:
        return Case(case_id, call, undefined=undefined)

    def expand(tensor: Tensor | None) -> Tensor | None:
        if tensor is None or not tensor.shape:
            return tensor
        return replace(tensor, array=np.broadcast_to(tensor.array, shape))

    return Case(case_id, call, replace(call, inputs=[expand(tensor) for tensor in call.inputs]), undefined)


CaseGenerator = Callable[[np.random.Generator, Environment], Iterable[Case]]


@dataclass(frozen=True)
class Suite:
    environments: Sequence[Environment]
    recorded: CaseGenerator  # The cases to commit.
    live: CaseGenerator  # One round of random cases; live mode asks for as many rounds as it needs.


def families() -> list[str]:
    return [MAIN_FAMILY, *(module.name for module in pkgutil.iter_modules([str(ORACLE_FOLDER / "families")]))]


def in_family(family: str, suite: Suite, environment: Environment) -> tuple[Suite, Environment] | None:
    """A family asks the newest release of each framework that it has a module for, or those in `RELEASES`."""
    if family == MAIN_FAMILY:
        return suite, environment
    name = f"families.{family}.{environment.framework}"
    if importlib.util.find_spec(name) is None:
        return None
    module = importlib.import_module(name)
    if environment.release not in getattr(module, "RELEASES", [suite.environments[-1].release]):
        return None
    reruns = [*environment.isa_levels, *getattr(module, "RERUNS", ())]
    environment = replace(environment, family=family, isa_levels=reruns)
    return Suite([environment], module.recorded, module.live), environment


def select(names: Sequence[str]) -> list[tuple[Suite, Environment]]:
    """The named environments. A framework stands for all its releases, and no name for everything."""
    modules = pkgutil.iter_modules([str(ORACLE_FOLDER / "suites")])
    frameworks = [module.name for module in modules if not module.name.startswith("_")]
    selected = []
    for name in names or frameworks:
        framework = name.partition("-")[0]
        if framework not in frameworks:
            raise OracleError(f"no suite is named {framework}; there are {', '.join(frameworks)}")
        suite: Suite = importlib.import_module(f"suites.{framework}").SUITE
        matches = [each for each in suite.environments if name in (framework, each.name)]
        if not matches:
            known = ", ".join(each.name for each in suite.environments)
            raise OracleError(f"no environment is named {name}; there are {known}")
        selected += [(suite, environment) for environment in matches]
    return selected
