"""Replays the ONNX standard's node tests through opsem's command line."""

import json
import os
import pickle
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from driver.casefile import encode_question, encode_result, write_cases
from driver.environment import ORACLE_FOLDER, Environment, oracle_home
from driver.errors import OracleError
from driver.live import opsem_program
from driver.results import Values
from driver.suite import Case, Tolerance, select
from runners.protocol import NodeTest

# That of the standard's own test runner. `check` applies it only to an operator that is declared approximate.
STANDARD_TOLERANCE = Tolerance(relative=1e-3, absolute=1e-7)


def load_node_tests(environment: Environment) -> list[NodeTest]:
    environment.install()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tests.pickle"
        command: list[str | Path] = [environment.interpreter, "-s", "-m", "runners.onnx_node_tests", path]
        if subprocess.run(
            command, env={**os.environ, "PYTHONPATH": str(ORACLE_FOLDER)}, check=False
        ).returncode:
            raise OracleError(f"could not read the node tests of {environment.name}")
        tests: list[NodeTest] = pickle.loads(path.read_bytes())
    return tests


def declared_operators() -> set[str]:
    listed = subprocess.run([opsem_program(), "list", "--json"], stdout=subprocess.PIPE, check=False)
    if listed.returncode != 0:
        raise OracleError(f"{opsem_program()} ended with status {listed.returncode}")
    return {entry["op"] for entry in json.loads(listed.stdout)}


def replay_node_tests(operators: Sequence[str]) -> bool:
    """True if every test passes whose types a case file can state."""
    _, environment = select(["onnx"])[-1]
    wanted = {f"onnx.{name}" for name in operators} or declared_operators()
    tests = [test for test in load_node_tests(environment) if test.call.op in wanted]
    lines = []
    for test in tests:
        if test.outputs is not None:
            case = Case(test.name, test.call, tolerance=lambda _result: STANDARD_TOLERANCE)
            expected = Values.specified(list(test.outputs))
            lines.append(encode_question(case, environment) | encode_result(case, expected))
    path = oracle_home() / "node-tests" / f"{'-'.join(operators) or 'all'}.jsonl"
    write_cases(path, lines)
    print(
        f"{len(lines)} tests in {path}; {len(tests) - len(lines)} more have types that opsem lacks",
        flush=True,
    )
    return subprocess.run([opsem_program(), "check", path], check=False).returncode == 0
