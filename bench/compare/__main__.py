"""The command line of bench/run."""

import argparse
import os
import runpy
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from compare import elementwise, native, quantized, report
from compare.contest import BenchError, Contest, Row, measure
from runners import onednn_api

GROUPS: dict[str, Callable[[], Iterator[Contest]]] = {
    "division": lambda: chain(elementwise.division(), elementwise.other_division()),
    "broadcast": elementwise.broadcast,
    "arithmetic": elementwise.arithmetic,
    "requantization": quantized.requantization,
    "conversion": quantized.conversion,
    "matmul": quantized.matmul,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/run", description="Times opsem beside its peers.")
    parser.add_argument(
        "--only", nargs="*", choices=GROUPS, default=list(GROUPS), help="of the built-in work"
    )
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="a .tflite file, whose int8 layers to time"
    )
    parser.add_argument("--mine", type=Path, metavar="FILE", help="a Python file whose contests() to time")
    parser.add_argument("--seconds", type=float, default=1, help="for each row; a layer has a tenth")
    results = Path(os.environ["OPSEM_BENCH_LIBRARY"]).with_name("results.json")
    parser.add_argument("--json", type=Path, metavar="FILE", default=results, help="by default, in the build")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="an SVG of the rows that have a target")
    arguments = parser.parse_args()
    for file in (arguments.model, arguments.mine):
        if file is not None and not file.is_file():
            parser.error(f"{file} is not a file")
    return arguments


def setting() -> dict[str, str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next(line.partition(": ")[2] for line in lines if line.startswith("model name"))
    packages = {name: version(name) for name in ("numpy", "torch", "onnxruntime", "ai-edge-litert")}
    return {"cpu": cpu, "isa": native.ISA, **packages, "onednn": onednn_api.version()}


def main(arguments: argparse.Namespace) -> None:
    groups = [GROUPS[name] for name in arguments.only]
    if arguments.mine is not None:
        groups.append(runpy.run_path(str(arguments.mine))["contests"])
    print(", ".join(f"{name} {value}" for name, value in setting().items()), report.HEADER, sep="\n\n")
    rows: list[Row] = []
    for contest in chain.from_iterable(group() for group in groups):
        rows.append(measure(contest, arguments.seconds))
        print(report.table_line(rows[-1]), flush=True)
    layers = []
    if arguments.model is not None:
        layers = [measure(contest, arguments.seconds / 10) for contest in quantized.network(arguments.model)]
        for total in report.summed(layers, f"{arguments.model.stem}, summed"):
            rows.append(total)
            print(report.table_line(total))
    arguments.json.write_text(report.as_json(setting(), rows, layers))
    print(f"wrote {arguments.json}", file=sys.stderr)
    if arguments.chart is not None:
        arguments.chart.write_text(report.as_chart([row for row in rows if row.target is not None]))


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except (BenchError, OSError) as error:
        sys.exit(f"bench/run: {error}")
