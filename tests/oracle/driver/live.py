"""Live mode: compares opsem's command line with a framework on fresh random cases."""

import json
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from driver.casefile import Json, encode_question, write_cases
from driver.environment import PROJECT_FOLDER, Environment, oracle_home
from driver.errors import OracleError
from driver.observer import observing
from driver.suite import Case, Suite
from driver.verdict import Tally, judge

FAILURES_SHOWN = 10


def live(suite: Suite, environment: Environment, elements: int, seed: int) -> bool:
    """Runs rounds of cases until enough elements are compared or one fails. True if the two sides agree."""
    rng = np.random.default_rng(seed)
    rows: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
    total = Tally()
    with observing(environment) as observer:
        while total.compared < elements and not total.failures:
            cases = [
                replace(case, id=f"{case.id}-{total.cases + number}")
                for number, case in enumerate(suite.live(rng, environment))
            ]
            questions = [encode_question(case, environment) for case in cases]
            compared_before = total.compared
            for case, question, reply in zip(cases, questions, ask_opsem(questions), strict=True):
                tally = judge(observer, case, question, reply)
                rows[case.call.op, type_label(case)].add(tally)
                total.add(tally)
            if total.compared == compared_before:
                break

    print(f"{environment.label}, seed {seed}")
    print_table({**dict(sorted(rows.items())), ("total", ""): total})
    if total.failures:
        path = oracle_home() / "mismatches" / f"{environment.label}-{seed}.jsonl"
        write_cases(path, (failure.case for failure in total.failures))
        for failure in total.failures[:FAILURES_SHOWN]:
            print(f"{failure.case['id']}: {failure.reason}")
        print(f"FAILED: {len(total.failures)} cases; replay them with `tools/opsem check {path}`")
        return False
    if total.compared < max(elements, 1):
        print(f"FAILED: only {total.compared} elements could be compared")
        return False
    return True


def opsem_program() -> str | Path:
    return os.environ.get("OPSEM") or PROJECT_FOLDER / "tools" / "opsem"


def ask_opsem(questions: Sequence[Json]) -> list[Json]:
    program = opsem_program()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "questions.jsonl"
        write_cases(path, questions)
        result = subprocess.run([program, "eval", "--cases", path], stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        raise OracleError(f"{program} ended with status {result.returncode}")
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    if [reply["id"] for reply in replies] != [question["id"] for question in questions]:
        raise OracleError(f"{program} did not answer each case once, in order")
    return replies


def type_label(case: Case) -> str:
    """The inputs' type. All mixtures share a row, or promotion would fill the report with hundreds."""
    dtypes = {tensor.dtype for tensor in case.call.tensors if not tensor.weak}
    return dtypes.pop() if len(dtypes) == 1 else "mixed"


def print_table(rows: dict[tuple[str, str], Tally]) -> None:
    width = max(len(op) for op, _ in rows)
    layout = f"{{:{width}}}  {{:13}} {{:>7}} {{:>8}} {{:>9}} {{:>7}} {{:>10}} {{:>8}}"
    print(layout.format("operator", "type", "cases", "refused", "left out", "failed", "compared", "skipped"))
    for (op, dtype), tally in rows.items():
        cases = tally.cases, tally.refused, tally.left_out, len(tally.failures)
        print(layout.format(op, dtype, *cases, tally.compared, tally.skipped))
