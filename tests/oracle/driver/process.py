"""The driver's end of a worker process."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from typing import Self

from driver.environment import ORACLE_FOLDER, Environment
from driver.errors import OracleError
from runners.protocol import Call, Crash, Refusal, RunnerFailure, Tensor

Answer = list[Tensor] | Refusal | Crash

PICKLE_PROTOCOL = 4  # The newest that Python 3.7 reads.

# Thread pools do not survive the worker's fork.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Worker:
    """Runs calls in an installed environment. Use it in a `with` statement."""

    def __init__(self, environment: Environment, isa_level: Mapping[str, str] | None = None) -> None:
        self._environment = environment
        self._variables = {**ONE_THREAD, **environment.variables, **(isa_level or {})}
        self._child_is_fresh = True

    def __enter__(self) -> Self:
        environment = self._environment
        variables = {name: environment.with_prefix(value) for name, value in self._variables.items()}
        launcher = [environment.with_prefix(word) for word in environment.launcher]
        self._log = tempfile.TemporaryFile("w+", errors="replace")
        self._connection, far_end = multiprocessing.Pipe()
        with far_end:
            arguments = [environment.runner, str(far_end.fileno())]
            self._process = subprocess.Popen(
                [*launcher, environment.interpreter, "-s", "-m", "runners.worker", *arguments],
                env={**os.environ, **variables, "PYTHONPATH": str(ORACLE_FOLDER)},
                cwd=environment.prefix,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        if (version := self._receive()) != environment.release:
            self.__exit__()
            raise OracleError(f"{environment.name} holds release {version}")
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._connection.close()
        self._log.close()

    def run(self, call: Call) -> Answer:
        was_fresh = self._child_is_fresh
        answer = self._exchange(call)
        # An earlier call may have corrupted the heap, so only a fresh child's crash counts.
        if isinstance(answer, Crash) and not was_fresh:
            return self._exchange(call)
        return answer

    def _exchange(self, call: Call) -> Answer:
        self._connection.send_bytes(pickle.dumps(call, PICKLE_PROTOCOL))
        reply = self._receive()
        if isinstance(reply, RunnerFailure):
            raise OracleError(f"the runner of {self._environment.name} failed on {call}:\n{reply.traceback}")
        assert isinstance(reply, list | Refusal | Crash)
        self._child_is_fresh = isinstance(reply, Crash)
        return reply

    def _receive(self) -> object:
        try:
            return self._connection.recv()
        except (EOFError, ConnectionError):
            self._log.seek(0)
            raise OracleError(f"the worker of {self._environment.name} died:\n{self._log.read()}") from None
