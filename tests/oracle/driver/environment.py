"""A framework's release, installed in an environment of its own."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from driver.errors import OracleError

ORACLE_FOLDER = Path(__file__).resolve().parents[1]
PROJECT_FOLDER = ORACLE_FOLDER.parents[1]


def oracle_home() -> Path:
    return Path(os.environ.get("OPSEM_ORACLE_HOME") or "~/.cache/opsem/oracle").expanduser().resolve()


@dataclass(frozen=True, eq=False)
class Environment:
    framework: str  # Names the suite, the runner and the folder of cases.
    release: str  # Exact; the runner's VERSION must equal it.
    python: str
    pip: Sequence[str] = ()  # Arguments of `pip install`.
    conda: Sequence[str] = ()  # Packages from conda-forge.
    # Environment variables of the runner. "{prefix}" in a value stands for the environment's folder.
    variables: Mapping[str, str] = field(default_factory=dict)
    # Words put before the interpreter, such as another dynamic loader; "{prefix}" as above.
    launcher: Sequence[str] = ()
    # Further variables for each rerun at another instruction-set level.
    isa_levels: Sequence[Mapping[str, str]] = ()
    # False when the cases are of opsem's bare kernels, which have no release.
    versioned: bool = True
    # A folder of `families`, which has its own runner and its own file of cases.
    family: str = ""

    @property
    def name(self) -> str:
        return f"{self.framework}-{self.release}"

    @property
    def label(self) -> str:
        return f"{self.name}-{self.family}" if self.family else self.name

    @property
    def runner(self) -> str:
        return ".".join(filter(None, ["runners", self.family, f"{self.framework}_runner"]))

    @property
    def prefix(self) -> Path:
        return oracle_home() / self.name

    @property
    def interpreter(self) -> Path:
        return self.prefix / "bin" / "python"

    def with_prefix(self, text: str) -> str:
        return text.replace("{prefix}", str(self.prefix))

    def install(self) -> None:
        """Makes the environment, unless it was already made from the same pins."""
        conda = [f"python={self.python}", "pip", *self.conda]
        pins = "\n".join([*conda, *self.pip])
        stamp = self.prefix / "pins.txt"
        oracle_home().mkdir(parents=True, exist_ok=True)
        with (oracle_home() / f"{self.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if stamp.exists() and stamp.read_text() == pins:
                return
            print(f"oracle: making {self.prefix}", file=sys.stderr)
            shutil.rmtree(self.prefix, ignore_errors=True)
            channel = ["--override-channels", "--channel", "conda-forge"]
            self._run_installer("micromamba", "create", "--yes", "--prefix", self.prefix, *channel, *conda)
            if self.pip:
                self._run_installer(self.interpreter, "-I", "-m", "pip", "install", *self.pip)
            stamp.write_text(pins)

    def _run_installer(self, *command: str | Path) -> None:
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise OracleError(f"could not install {self.name}:\n{result.stdout}{result.stderr}")
