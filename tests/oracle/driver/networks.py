"""Networks mode: has TPU-MLIR lower whole graphs to INT8, and holds opsem's lowering against the result.

The comparison itself is in tests/convert/lower_test.cpp, which reads recorded and fresh graphs alike.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import Any, cast

import numpy as np

from driver.casefile import Json, encode_tensor, write_cases
from driver.environment import PROJECT_FOLDER
from driver.lowering import passes_test
from driver.process import Worker
from driver.record import SEED
from generators.networks import random_network
from suites.tpu_mlir import TPU_MLIR

RECORDING = PROJECT_FOLDER / "tests" / "cases" / "tpu_mlir" / "networks" / f"{TPU_MLIR.release}.jsonl"
RECORDED_COUNT = 30
CONFIGURATIONS = (("bm1684x", False), ("bm1684x", True), ("cv18xx", False))


def lowered(rng: np.random.Generator, count: int) -> Iterator[Json]:
    """Leaves out the graphs on which the tool aborts, and those with a value that is all but zero."""
    TPU_MLIR.install()
    with Worker(replace(TPU_MLIR, family="networks")) as worker:
        for number, (backend, asymmetric) in enumerate(islice(cycle(CONFIGURATIONS), count)):
            call = random_network(rng, backend, asymmetric=asymmetric)
            answer = worker.run(call)
            if not isinstance(answer, list):
                continue
            report, nodes = cast(Any, answer[0]), call.attrs["nodes"]
            (x, sample), *weights = zip(call.attrs["names"], map(encode_tensor, call.tensors), strict=True)
            graph = {
                "inputs": [x],
                "constants": dict(weights),
                "nodes": nodes,
                "outputs": nodes[-1]["outputs"],
            }
            question = {"id": f"network-{number}", "backend": backend, "graph": graph, "input": sample}
            yield question | report | {"output": encode_tensor(report["output"])}


def record_networks() -> None:
    lines = list(lowered(np.random.default_rng(SEED), RECORDED_COUNT))
    write_cases(RECORDING, lines)
    print(
        f"{RECORDING.relative_to(PROJECT_FOLDER)}: {len(lines)} graphs, {RECORDING.stat().st_size // 1000} kB"
    )


def compare_networks(count: int, seed: int) -> bool:
    """True if they agree. Otherwise the graphs are kept."""
    lines = list(lowered(np.random.default_rng(seed), count))
    print(f"{TPU_MLIR.name}, networks, seed {seed}: {len(lines)} of {count} graphs", flush=True)
    return passes_test("whole graphs*", "OPSEM_NETWORKS", lines, f"networks-{seed}")
