"""The command line behind tests/oracle/run."""

import argparse
import secrets
import sys

from driver.errors import OracleError
from driver.live import live
from driver.record import record
from driver.suite import select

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
        if name == "live":
            mode.add_argument(
                "--elements", type=int, default=1_000_000, help="to compare in each environment"
            )
            mode.add_argument("--seed", type=int, default=secrets.randbits(32), help="to repeat a run")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    agreed = True
    for suite, environment in select(arguments.environments):
        match arguments.mode:
            case "record":
                record(suite, environment)
            case "live":
                agreed &= live(suite, environment, arguments.elements, arguments.seed)
            case "setup":
                environment.install()
            case "list":
                print(environment.name)
    return 0 if agreed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OracleError, OSError) as error:
        print(f"oracle: {error}", file=sys.stderr)
        sys.exit(2)
