"""The command line behind tests/oracle/run."""

import argparse
import secrets
import sys
from pathlib import Path

import numpy as np

from driver.converters import show_one, survey
from driver.errors import OracleError
from driver.live import live
from driver.lowering import compare_lowerings, groups, record_lowerings
from driver.model import compare_layers, trace_model
from driver.networks import compare_networks, record_networks
from driver.node_tests import replay_node_tests
from driver.recipes import run_recipes
from driver.record import record
from driver.suite import MAIN_FAMILY, families, in_family, select
from suites.tflite.question import BACKENDS

MODES = {
    "record": "write the frameworks' answers to tests/cases",
    "live": "compare opsem with the frameworks on fresh random cases",
    "setup": "only install the environments",
    "list": "print the environments' names",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/oracle/run", epilog="`lint` runs ruff and mypy on this folder."
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, purpose in MODES.items():
        mode = modes.add_parser(name, help=purpose, description=purpose)
        mode.add_argument("environments", nargs="*", help="such as numpy-2.5.4 or numpy; by default, all")
        if name in ("record", "live"):
            mode.add_argument("--family", action="append", choices=families(), help="by default, all")
        if name == "live":
            mode.add_argument(
                "--elements", type=int, default=1_000_000, help="to compare in each environment"
            )
            mode.add_argument("--seed", type=int, default=secrets.randbits(32), help="to repeat a run")
    purpose = "replay the ONNX standard's node tests, from the installed onnx package"
    node_tests = modes.add_parser("node-tests", help=purpose, description=purpose)
    node_tests.add_argument(
        "operators", nargs="*", help="such as Resize; by default, all that opsem declares"
    )
    purpose = "compare opsem with TFLite's interpreter on each quantized layer of a model"
    model = modes.add_parser("model", help=purpose, description=purpose)
    model.add_argument("file", type=Path, help="a .tflite file")
    model.add_argument("--environment", default="tflite", help="tflite (the default), litert, or a release")
    model.add_argument("--backend", choices=BACKENDS, default=BACKENDS[0])
    model.add_argument("--seed", type=int, default=0, help="of the model's inputs")
    purpose = "put hard inputs through OpenVINO's Paddle front end and Paddle2ONNX"
    converters = modes.add_parser("converters", help=purpose, description=purpose)
    converters.add_argument("operators", nargs="*", help="such as paddle.round; by default, all")
    converters.add_argument("-i", "--input", nargs="+", help="such as int32:[-3]: show this one call instead")
    converters.add_argument("--seed", type=int, default=0)
    purpose = "run the recipes of `opsem map --all` in the real targets"
    recipes = modes.add_parser("recipes", help=purpose, description=purpose)
    recipes.add_argument("environments", nargs="*", help="openvino or onnxruntime; by default, both")
    recipes.add_argument("--source", default="", help="only the sources whose name has this text")
    recipes.add_argument("--apart", action="store_true", help="keep the target from fusing nodes")
    recipes.add_argument("--seed", type=int, default=secrets.randbits(32), help="to repeat a run")
    purpose = "compare opsem's lowering of fresh one-operator models with TPU-MLIR's"
    lowering = modes.add_parser("lowering", help=purpose, description=purpose)
    lowering.add_argument("--group", action="append", choices=groups(), help="by default, all")
    lowering.add_argument("--rounds", type=int, default=1, help="each has every kind of model once")
    lowering.add_argument("--seed", type=int, default=secrets.randbits(32), help="to repeat a run")
    lowering.add_argument(
        "--record", action="store_true", help="write the fixed models to tests/cases instead"
    )
    purpose = "compare opsem's INT8 lowering of small random graphs with TPU-MLIR's"
    networks = modes.add_parser("networks", help=purpose, description=purpose)
    networks.add_argument("--count", type=int, default=300, help="of graphs")
    networks.add_argument("--seed", type=int, default=secrets.randbits(32), help="to repeat a run")
    networks.add_argument(
        "--record", action="store_true", help="write the fixed graphs to tests/cases instead"
    )
    return parser.parse_args()


def run_model(arguments: argparse.Namespace) -> bool:
    _, environment = select([arguments.environment])[-1]
    backend, seed = arguments.backend, arguments.seed
    trace = trace_model(environment, arguments.file, backend, seed)
    print(f"{environment.name}, {backend}, seed {seed}")
    return compare_layers(environment, trace)


def run_converters(arguments: argparse.Namespace) -> bool:
    if arguments.input is None:
        return survey(arguments.operators, arguments.seed)
    if len(arguments.operators) != 1:
        raise OracleError("-i needs one operator before it")
    show_one(arguments.operators[0], arguments.input)
    return True


def run_lowering(arguments: argparse.Namespace) -> bool:
    names = arguments.group or groups()
    if arguments.record:
        record_lowerings(names)
        return True
    return compare_lowerings(names, arguments.rounds, arguments.seed)


def run_networks(arguments: argparse.Namespace) -> bool:
    if arguments.record:
        record_networks()
        return True
    return compare_networks(arguments.count, arguments.seed)


def run_suites(arguments: argparse.Namespace) -> bool:
    wanted = (arguments.family or families()) if "family" in arguments else [MAIN_FAMILY]
    parts = [in_family(family, *each) for each in select(arguments.environments) for family in wanted]
    if not any(parts):
        raise OracleError(f"none of those environments has the family {', '.join(wanted)}")
    agreed = True
    for suite, environment in filter(None, parts):
        match arguments.mode:
            case "record":
                record(suite, environment)
            case "live":
                agreed &= live(suite, environment, arguments.elements, arguments.seed)
            case "setup":
                environment.install()
            case "list":
                print(environment.name)
    return agreed


def run(arguments: argparse.Namespace) -> bool:
    match arguments.mode:
        case "model":
            return run_model(arguments)
        case "converters":
            return run_converters(arguments)
        case "recipes":
            return run_recipes(
                arguments.environments, arguments.source, arguments.seed, apart=arguments.apart
            )
        case "lowering":
            return run_lowering(arguments)
        case "networks":
            return run_networks(arguments)
        case "node-tests":
            return replay_node_tests(arguments.operators)
    return run_suites(arguments)


def main() -> int:
    np.seterr(invalid="ignore")  # The generators convert signalling NaNs.
    return 0 if run(parse_arguments()) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OracleError, OSError) as error:
        print(f"oracle: {error}", file=sys.stderr)
        sys.exit(2)
