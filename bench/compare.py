"""Prints opsem's speed as a multiple of each peer's. The argument is the build folder."""

import json
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

COUNT = 65_536

# Each is a description, opsem's benchmark in kernels.cpp, the peer, and the peer's benchmark.
CPP_PAIRS = [
    ("int32 floor division", "floor_div_opsem", "the scalar rule", "floor_div_scalar_rule"),
    *(
        (f"requantization, {scheme}", f"requantize_opsem/{scheme}", "gemmlowp, AVX2", "requantize_gemmlowp")
        for scheme in ("double_rounding", "single_rounding", "float32")
    ),
]


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    isa: str
    opsem_seconds: float
    peer_seconds: float


def json_from(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def numpy_rows(program: Path, folder: Path) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    x, y = (
        (rng.integers(1, largest, COUNT) * rng.choice([-1, 1], COUNT)).astype(np.int32)
        for largest in (2**31, 1000)
    )
    out = np.empty_like(x)
    files = folder / "x.npy", folder / "y.npy"
    np.save(files[0], x)
    np.save(files[1], y)
    for work, ufunc in (("int32 floor division", np.floor_divide), ("int32 remainder", np.remainder)):
        call = f"numpy.{ufunc.__name__}", "--json", "-i", *files
        if json_from(program, "eval", *call)["outputs"][0]["data"] != ufunc(x, y).tolist():
            sys.exit(f"{work}: the outputs differ")
        ours = json_from(program, "bench", *call)
        timer = timeit.Timer("ufunc(x, y, out)", globals={"ufunc": ufunc, "x": x, "y": y, "out": out})
        yield Row(work, f"NumPy {np.__version__}", ours["isa"], ours["seconds"], min(timer.repeat(2000, 1)))


def cpp_rows(program: Path) -> Iterator[Row]:
    options = "format=json", "repetitions=20", "min_time=0.02", "enable_random_interleaving=true"
    runs = json_from(program, *(f"--benchmark_{option}" for option in options))["benchmarks"]
    for run in runs:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")

    def best(name: str) -> Any:
        return min((run for run in runs if run["name"] == name), key=lambda run: run["real_time"])

    for work, ours, peer, theirs in CPP_PAIRS:
        yield Row(
            work, peer, best(ours)["label"], best(ours)["real_time"] / 1e9, best(theirs)["real_time"] / 1e9
        )


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [*numpy_rows(build / "opsem", Path(folder)), *cpp_rows(build / "bench" / "opsem_bench")]
    print("| Work | Peer | Path | opsem, µs | Peer, µs | Ratio |\n|---|---|---|--:|--:|--:|")
    for row in rows:
        times = f"{row.opsem_seconds * 1e6:.1f} | {row.peer_seconds * 1e6:.1f}"
        print(
            f"| {row.work} | {row.peer} | {row.isa} | {times} | {row.peer_seconds / row.opsem_seconds:.1f} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
