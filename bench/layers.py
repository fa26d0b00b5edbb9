"""Times a model's layers in opsem and in TFLite's reference kernels. Takes the build folder and the file."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

ORACLE = Path(__file__).parents[1] / "tests" / "oracle" / "run"


@dataclass(frozen=True)
class Timing:
    opsem_seconds: float
    peer_seconds: float


def time_layer(program: Path, folder: Path, layer: dict[str, Any]) -> tuple[str, Timing]:
    def run(*arguments: str) -> bytes:
        call = [layer["op"], *arguments[1:], "-i", *(tensor or "none" for tensor in layer["inputs"])]
        return subprocess.run(
            [program, arguments[0], *call], cwd=folder, check=True, stdout=subprocess.PIPE
        ).stdout

    run("eval", "-o", "result.npy")
    wanted = layer["output"].rpartition(":")[2]
    if not np.array_equal(np.load(folder / "result.npy"), np.load(folder / wanted)):
        sys.exit(f"{layer['id']}: the outputs differ")
    timed = json.loads(run("bench", "--json"))
    return timed["isa"], Timing(timed["seconds"], layer["reference_seconds"])


def print_row(name: str, timings: list[Timing]) -> None:
    ours = sum(timing.opsem_seconds for timing in timings)
    theirs = sum(timing.peer_seconds for timing in timings)
    least = min(timing.peer_seconds / timing.opsem_seconds for timing in timings)
    times = f"{ours * 1e3:.3f} | {theirs * 1e3:.3f}"
    print(f"| {name} | {len(timings)} | {times} | {theirs / ours:.1f} | {least:.1f} |")


def main(build: Path, model: Path) -> None:
    rows: defaultdict[str, list[Timing]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([ORACLE, "model", model, "--save", folder], check=True, stdout=sys.stderr)
        for line in (folder / "layers.jsonl").read_text().splitlines():
            layer = json.loads(line)
            isa, timing = time_layer(build.resolve() / "opsem", folder, layer)
            rows[layer["id"].partition("-")[2]].append(timing)
    print(f"| Operator | Layers | opsem ({isa}), ms | Reference, ms | Ratio | Least of a layer |")
    print("|---|--:|--:|--:|--:|--:|")
    for op, timings in sorted(rows.items()):
        print_row(op, timings)
    print_row("all", [timing for timings in rows.values() for timing in timings])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
