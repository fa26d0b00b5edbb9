"""Prints opsem's speed as a multiple of each peer's. The argument is the build folder."""

import json
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


def numpy_work() -> Iterator[tuple[str, Callable[..., Any], list[NDArray[Any]]]]:
    rng = np.random.default_rng(0)
    integers = [
        (rng.integers(1, largest, COUNT) * rng.choice([-1, 1], COUNT)).astype(np.int32)
        for largest in (2**31, 1000)
    ]
    floats = list(rng.normal(size=(2, COUNT)).astype(np.float32))
    yield "int32 floor division", np.floor_divide, integers
    yield "int32 remainder", np.remainder, integers
    yield "float32 add", np.add, floats
    yield "float16 add", np.add, [each.astype(np.float16) for each in floats]
    yield "float32 maximum", np.maximum, floats
    yield "float32 less", np.less, floats
    yield "float32 clip", np.clip, [floats[0], np.array(-1, np.float32), np.array(1, np.float32)]
    yield "float32 rint", np.rint, floats[:1]


def numpy_rows(program: Path, folder: Path) -> Iterator[Row]:
    for work, function, inputs in numpy_work():
        files = [folder / f"{number}.npy" for number in range(len(inputs))]
        for file, array in zip(files, inputs, strict=True):
            np.save(file, array)
        out = function(*inputs)
        call: list[str | Path] = [f"numpy.{function.__name__}", "--json", "-i", *files]
        if json_from(program, "eval", *call)["outputs"][0]["data"] != out.tolist():
            sys.exit(f"{work}: the outputs differ")
        ours = json_from(program, "bench", *call)
        theirs = min(timeit.repeat(partial(function, *inputs, out=out), repeat=2000, number=1))
        yield Row(work, f"NumPy {np.__version__}", ours["isa"], ours["seconds"], theirs)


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
