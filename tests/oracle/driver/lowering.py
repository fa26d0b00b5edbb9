"""Lowering mode: has TPU-MLIR lower one-operator models, and holds opsem's lowering against the result.

The comparison itself is tests/convert/tpu_mlir_test.cpp, which reads recorded and fresh lowerings alike.
"""

import importlib
import os
import pkgutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from driver.casefile import Json, encode_question, encode_tensor, write_cases
from driver.environment import ORACLE_FOLDER, PROJECT_FOLDER, oracle_home
from driver.process import Worker
from driver.record import SEED
from driver.suite import Case
from generators.lowering import Model
from suites.tpu_mlir import TPU_MLIR

CASTS = ("tpu_mlir.tpu.Cast", "tpu_mlir.tpu.GenericCpu")


def groups() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(ORACLE_FOLDER / "lowerings")])]


def encode_node(node: Json, is_last: bool) -> Json:
    output = encode_tensor(node["output"])
    if node["op"] in CASTS and not is_last:
        del output["data"]
    return node | {"weights": [each and encode_tensor(each) for each in node["weights"]], "output": output}


def lowered(models: Iterable[Model]) -> Iterator[Json]:
    TPU_MLIR.install()
    with Worker(replace(TPU_MLIR, family="lowering")) as worker:
        for model in models:
            answer = worker.run(model.request)
            if not isinstance(answer, list):
                print(f"left out {model.id}, on which TPU-MLIR fails: {str(answer)[:200]}")
                continue
            report = cast(Any, answer[0])
            nodes = [encode_node(node, node is report["nodes"][-1]) for node in report["nodes"]]
            question = encode_question(Case(model.id, model.call), TPU_MLIR)
            yield question | model.settings | {"flops": report["flops"], "nodes": nodes}


def record_lowerings(names: Sequence[str]) -> None:
    for name in names:
        models = importlib.import_module(f"lowerings.{name}").recorded(np.random.default_rng(SEED))
        path = (
            PROJECT_FOLDER / "tests" / "cases" / "tpu_mlir" / "lowerings" / f"{TPU_MLIR.release}-{name}.jsonl"
        )
        lines = list(lowered(models))
        write_cases(path, lines)
        print(f"{path.relative_to(PROJECT_FOLDER)}: {len(lines)} models, {path.stat().st_size // 1000} kB")


def compare_lowerings(names: Sequence[str], rounds: int, seed: int) -> bool:
    """True if they agree. Otherwise the models are kept."""
    rng = np.random.default_rng(seed)
    modules = [importlib.import_module(f"lowerings.{name}") for name in names]
    models = (
        replace(model, id=f"{model.id}-{number}")
        for number in range(rounds)
        for module in modules
        for model in module.live(rng)
    )
    print(f"{TPU_MLIR.name}, lowering, seed {seed}", flush=True)
    return passes_test("*TPU-MLIR lowers*", "OPSEM_LOWERINGS", lowered(models), f"lowerings-{seed}")


def passes_test(test_case: str, variable: str, models: Iterable[Json], name: str) -> bool:
    """Runs the C++ test that reads its models from the folder that the variable names."""
    folder = oracle_home() / "mismatches" / name
    write_cases(folder / "models.jsonl", models)
    program = os.environ.get("OPSEM_TESTS")
    command = (
        [program, f"--test-case={test_case}"]
        if program
        else [str(PROJECT_FOLDER / "tools" / "test"), "-R", "^unit$", "-V"]
    )
    if subprocess.run(command, env={**os.environ, variable: str(folder)}, check=False).returncode != 0:
        print(f"FAILED; replay the models with {variable}={folder}")
        return False
    (folder / "models.jsonl").unlink()
    folder.rmdir()
    return True
