"""Two runners of one piece of work: their outputs are compared, and then they are timed in turns."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHORTEST_SAMPLE = 200e-6
FEWEST_TURNS = 5


class BenchError(Exception):
    """The work cannot be timed."""


@dataclass(frozen=True)
class Runner:
    name: str
    run: Callable[[int], object]  # It takes the number of repeats.
    result: Callable[[], NDArray[Any]] | None  # Runs once. None for a limit, which does other work.


@dataclass(frozen=True)
class Contest:
    work: str
    ours: Runner
    peer: Runner
    target: float | None = None


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    opsem_seconds: float
    peer_seconds: float
    target: float | None

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.opsem_seconds


def runner_into(name: str, run: Callable[[int], object], out: NDArray[Any]) -> Runner:
    def result() -> NDArray[Any]:
        out.view(np.uint8).fill(0x5A)  # Runners share their output, so what the other left must go.
        run(1)
        return out.copy()

    return Runner(name, run, result)


def repeating(call: Callable[[], object]) -> Callable[[int], None]:
    def run(repeats: int) -> None:
        for _ in repeat(None, repeats):
            call()

    return run


def check(contest: Contest) -> None:
    if contest.ours.result is None or contest.peer.result is None:
        return
    if contest.ours.result().tobytes() != contest.peer.result().tobytes():
        raise BenchError(f"{contest.work}: opsem and {contest.peer.name} give different outputs")


def measure(contest: Contest, seconds: float) -> Row:
    """The best sample of each."""
    check(contest)
    runners = contest.ours, contest.peer
    repeats = [_repeats_in_a_sample(runner) for runner in runners]
    best = [float("inf")] * 2
    end, turns = time.perf_counter() + seconds, 0
    while turns < FEWEST_TURNS or time.perf_counter() < end:
        for side in (0, 0, 1, 1):  # The second sample finds its own data in the caches.
            best[side] = min(best[side], _sample(runners[side], repeats[side]) / repeats[side])
        turns += 1
    return Row(contest.work, contest.peer.name, best[0], best[1], contest.target)


def _sample(runner: Runner, repeats: int) -> float:
    start = time.perf_counter()
    runner.run(repeats)
    return time.perf_counter() - start


def _repeats_in_a_sample(runner: Runner) -> int:
    repeats = 1
    while min(_sample(runner, repeats), _sample(runner, repeats)) < SHORTEST_SAMPLE:
        repeats *= 2
    return repeats
