"""Runs each recipe of `opsem map --all` in the real targets, and holds their results against its verdicts."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from driver.casefile import Json, decode_result, decode_tensor
from driver.environment import Environment
from driver.errors import OracleError
from driver.hard_cases import HardCase, hard_cases, opsem_lines
from driver.literals import literal
from driver.process import Answer, Worker
from driver.results import Values, same_types
from driver.suite import Mask, Tolerance, select
from runners.graph.nodes import Graph, Node
from runners.protocol import Call, Refusal, Tensor

CASES_EACH = 6
LONGEST_INPUT = 2000  # It must fit in one argument of a command.
HOLDING = ("proved_equal", "no_difference_found")
TARGETS = {"openvino": ("core", "cpu"), "onnxruntime": (None,)}


@dataclass(frozen=True)
class Runtime:
    environment: Environment
    backend: str | None
    keeps_nodes_apart: bool

    @property
    def name(self) -> str:
        """As `map --to` takes it."""
        environment = self.environment
        return f"{environment.framework}@{environment.release}{f'/{self.backend}' if self.backend else ''}"

    def verdict_on(self, recipe: Json) -> str:
        """An older release is listed only where its verdict is another."""
        framework, release = self.environment.framework, self.environment.release.rpartition(".")[0]
        backend = f"/{self.backend}" if self.backend else ""
        verdicts = {each["backend"].partition("(")[0]: each["verdict"] for each in recipe["backends"]}
        return str(verdicts.get(f"{framework}@{release}{backend}") or verdicts[f"{framework}{backend}"])

    def run(self, worker: Worker, graph: Graph, inputs: list[Tensor]) -> Answer:
        """A target does not fuse away a value that is an output."""
        between = [name for node in graph.nodes for name in node.outputs if name not in graph.outputs]
        outputs = [*graph.outputs, *(between if self.keeps_nodes_apart else [])]
        real = worker.run(Call("graph.run", inputs, {"graph": replace(graph, outputs=outputs)}, self.backend))
        return real[: len(graph.outputs)] if isinstance(real, list) else real

    def node(self, node: Json) -> Json:
        op = f"{self.environment.framework}.{node['op'].partition('.')[2]}"
        backend = {"backend": self.backend} if self.backend else {}
        return node | {"op": op, "version": self.environment.release} | backend


def type_text(declared: Json) -> str:
    dims = ",".join("?" if dim is None else str(dim) for dim in declared.get("shape", ["*"]))
    scales = ",".join(f"{key}={declared[key]}" for key in ("scale", "zero_point", "axis") if key in declared)
    return f"{declared['dtype']}{f'{{{scales}}}' if scales else ''}[{dims}]"


def defined_part(case: HardCase) -> HardCase:
    """An element that the source leaves open, such as one with a zero divisor, may crash the target."""
    is_open = case.expected.unspecified[0]
    if is_open.any() and all(each.shape == is_open.shape for each in case.call.tensors):
        return case.elements((~is_open).nonzero()[0].tolist())
    return case


def cases_for(recipe: Json, seed: int) -> list[HardCase]:
    def is_usable(case: HardCase) -> bool:
        sizes = [each.array.size for each in case.call.tensors]
        return case.want.array.size > 0 and max(sizes) <= LONGEST_INPUT

    cases = hard_cases(recipe["source"], seed, "-i", *map(type_text, recipe["inputs"]))
    return list(islice(filter(is_usable, map(defined_part, cases)), CASES_EACH))


def graph_of(fields: Json) -> Graph:
    nodes = [
        Node(Call(each["op"], [], each["attrs"]), [name or "" for name in each["inputs"]], each["outputs"])
        for each in fields["nodes"]
    ]
    constants = {name: decode_tensor(each) for name, each in fields["constants"].items()}
    return Graph([each["name"] for each in fields["inputs"]], constants, nodes, fields["outputs"])


def prediction(graph: Json, case: HardCase) -> tuple[Values | Refusal | None, Tolerance | None]:
    """What opsem says that the target does with the graph. None if it does not know."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "recipe.json"
        path.write_text(json.dumps(graph))
        try:
            reply = opsem_lines("eval", str(path), "--json", "-i", *map(literal, case.call.tensors))[0]
        except OracleError:
            return None, None
    return decode_result(reply), Tolerance(**reply["tolerance"]) if "tolerance" in reply else None


def faults(claim: HardCase, real: Answer) -> Iterator[str]:
    if not isinstance(real, list):
        yield f"it gives no result: {real}"
    elif not same_types(real, claim.expected.outputs):
        yield f"it gives {[(each.dtype, each.shape) for each in real]}"
    else:
        for index, output in enumerate(real):
            for at in claim.wrong_elements(output, index).nonzero()[0][:1]:
                want = claim.expected.outputs[index].array.flat[at]
                yield f"element {at} is {output.array.flat[at]}, not {want}"


def open_elements(case: HardCase, predicted: Values | Refusal | None, holds: bool) -> list[Mask]:
    """Those on which the target may fail. A recipe that holds adds none to the source's."""
    added = predicted.unspecified if isinstance(predicted, Values) and not holds else []
    return [*case.expected.unspecified, *added]


def try_recipe(worker: Worker, runtime: Runtime, recipe: Json, cases: Sequence[HardCase]) -> Counter[str]:
    """A recipe that holds must give the source's results, and any recipe what opsem predicts for it."""
    holds = runtime.verdict_on(recipe) in HOLDING
    graph = recipe | {"nodes": [runtime.node(node) for node in recipe["nodes"]]}
    tally = Counter({"exact recipes" if holds else "other recipes": 1})
    for case in cases:
        predicted, tolerance = prediction(graph, case)
        inputs = [replace(each, quantization={}) for each in case.call.tensors]
        real = runtime.run(worker, graph_of(graph), inputs)
        if not isinstance(real, list) and any(each.any() for each in open_elements(case, predicted, holds)):
            tally["cases left out"] += 1
            continue
        found = [f"against the source, {each}" for each in faults(case, real)] if holds else []
        if isinstance(predicted, Values) and not predicted.unspecified[0].all():
            claim = HardCase(case.call, predicted, tolerance or case.tolerance)
            found += [f"against opsem, {each}" for each in faults(claim, real)]
        elif isinstance(predicted, Refusal) and isinstance(real, list):
            found.append("it runs, where opsem says that it refuses")
        elif not holds and not isinstance(predicted, Refusal):
            tally["cases left out"] += 1
            continue
        tally.update(cases=1, elements=case.want.array.size, failed=bool(found))
        if found:
            operands = " ".join(literal(each)[:200] for each in case.call.tensors)
            print(f"FAILED on {runtime.name}: {recipe['source']} -i {operands}\n  {found[0]}", flush=True)
            break
    return tally


def run_recipes(names: Sequence[str], pattern: str, seed: int, *, apart: bool) -> bool:
    """True if every verdict stood."""
    agreed = True
    for _, environment in select(names or list(TARGETS)):
        if environment.framework not in TARGETS:
            raise OracleError(f"the targets are {' and '.join(TARGETS)}")
        environment.install()
        target = "onnx" if environment.framework == "onnxruntime" else environment.framework
        recipes = opsem_lines("map", "--all", "--to", target, "--json")
        backends = TARGETS[environment.framework]
        tallies = {Runtime(environment, each, apart): Counter[str]() for each in backends}
        with Worker(replace(environment, family="graph")) as worker:
            for recipe in (each for each in recipes if each["nodes"] and pattern in each["source"]):
                cases = cases_for(recipe, seed)
                if not cases:
                    raise OracleError(f"no hard input fits the recipe for {recipe['source']}")
                for runtime, tally in tallies.items():
                    tally.update(try_recipe(worker, runtime, recipe, cases))
        for runtime, tally in tallies.items():
            print(f"{runtime.name}, seed {seed}: {', '.join(f'{n} {what}' for what, n in tally.items())}")
            agreed &= tally["cases"] > 0 and tally["failed"] == 0
    return agreed
