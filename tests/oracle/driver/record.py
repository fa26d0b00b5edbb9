"""Record mode: writes a framework's answers to a suite's fixed cases under tests/cases."""

from collections import Counter

import numpy as np

from driver.casefile import encode_question, encode_result, write_cases
from driver.environment import PROJECT_FOLDER, Environment
from driver.errors import OracleError
from driver.observer import InexpressibleError, observing
from driver.results import Values
from driver.suite import Suite

SEED = 0


def record(suite: Suite, environment: Environment) -> None:
    cases = list(suite.recorded(np.random.default_rng(SEED), environment))
    if repeated := [name for name, count in Counter(case.id for case in cases).items() if count > 1]:
        raise OracleError(f"{environment.name} repeats the ids {', '.join(repeated)}")

    lines = []
    with observing(environment) as observer:
        for case in cases:
            try:
                result = observer.observe(case)
            except InexpressibleError as reason:
                print(f"{environment.name}: left out {case.id}: {reason}")
                continue
            if isinstance(result, Values):
                observer.mark_position_dependent(case, result, ~result.unspecified[0])
            lines.append(encode_question(case, environment) | encode_result(case, result))

    stem = environment.label.partition("-")[2]
    path = PROJECT_FOLDER / "tests" / "cases" / environment.framework / f"{stem}.jsonl"
    write_cases(path, lines)
    refused = sum("error" in line for line in lines)
    unspecified = sum(len(indices) for line in lines for indices in line.get("unspecified", ()))
    print(
        f"{path.relative_to(PROJECT_FOLDER)}: {len(lines)} cases, {refused} refused, "
        f"{unspecified} unspecified elements, {path.stat().st_size // 1000} kB"
    )
