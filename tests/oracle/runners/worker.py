"""Serves one runner's answers over a socket: python -m runners.worker RUNNER DESCRIPTOR.

The framework is imported once and the calls run in a forked child, so a crash costs a fork, not an import.
"""

from __future__ import annotations

import importlib
import os
import pickle
import resource
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from typing import Callable, Iterable

from runners.protocol import Call, Crash, RefusalError, RunnerFailure, Tensor

HANG_SECONDS = 30


def answer(run: Callable[[Call], Iterable[Tensor]], call: Call) -> bytes:
    signal.alarm(HANG_SECONDS)
    try:
        return pickle.dumps(list(run(call)))
    except RefusalError as error:
        return pickle.dumps(error.refusal)
    except Exception:
        return pickle.dumps(RunnerFailure(traceback.format_exc()))
    finally:
        signal.alarm(0)


def serve(run: Callable[[Call], Iterable[Tensor]], driver: Connection) -> None:
    """Answers calls until one crashes the process or the driver hangs up."""
    while True:
        driver.send_bytes(answer(run, driver.recv()))


def describe(status: int) -> str:
    if not os.WIFSIGNALED(status):
        return f"exit status {os.WEXITSTATUS(status)}"
    return "hang" if os.WTERMSIG(status) == signal.SIGALRM else signal.Signals(os.WTERMSIG(status)).name


def main(module: str, descriptor: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    driver = Connection(int(descriptor))
    runner = importlib.import_module(module)
    # Some frameworks install handlers that spend seconds on a stack trace.
    for fatal in (
        signal.SIGABRT,
        signal.SIGALRM,
        signal.SIGBUS,
        signal.SIGFPE,
        signal.SIGILL,
        signal.SIGSEGV,
    ):
        signal.signal(fatal, signal.SIG_DFL)
    driver.send(str(runner.VERSION))
    while True:
        child = os.fork()
        if child == 0:
            try:
                serve(runner.run, driver)
            finally:
                os._exit(0)
        try:
            driver.send(Crash(describe(os.waitpid(child, 0)[1])))
        except ConnectionError:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
