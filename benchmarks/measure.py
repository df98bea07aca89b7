"""What all benchmarks share: a row of the table, and the ways to time work beside its baseline."""

import os
import resource
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import joblib
import numpy as np

from soccerlab.trials import load_settings
from soccerlab.trials.server.settings import Settings, find_server

Work = Callable[[], object]
RUNS = 5


class NotInstalledError(Exception):
    """The program that a row is measured with or against is missing."""


class Row(NamedTuple):
    work: str
    against: str
    ours: float
    baseline: float
    unit: str = "s"

    def __str__(self) -> str:
        figures = self._shown(self.ours), self._shown(self.baseline), _rounded(self.ours / self.baseline)
        return " | ".join((self.work, self.against, *figures))

    def _shown(self, value: float) -> str:
        if self.unit == "s" and value < 0.5:
            return f"{_rounded(1e6 * value)} µs" if value < 1e-4 else f"{_rounded(1e3 * value)} ms"
        return f"{_rounded(value)} {self.unit}"


def _rounded(value: float) -> str:
    return (
        f"{value:,.0f}"
        if value >= 99.5
        else f"{value:.1f}"
        if value >= 9.95
        else f"{value:.2f}"
        if value >= 0.1
        else np.format_float_positional(value, 2, fractional=False)
    )


def processor_time() -> float:
    """The seconds of this process, and of all that it has started and that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(work: Work, clock: Callable[[], float] = processor_time) -> float:
    start = clock()
    work()
    return clock() - start


def timed(
    work: str,
    ours: Work,
    against: str,
    baseline: Work,
    *,
    runs: int = RUNS,
    each: int = 1,
    clock: Callable[[], float] = processor_time,
) -> Row:
    """The medians of runs in turn, so that a busy machine slows both. Both do the job `each` times in a run."""
    pairs = [(seconds(ours, clock) / each, seconds(baseline, clock) / each) for _ in range(runs)]
    return Row(work, against, *map(statistics.median, zip(*pairs, strict=True)))


def on_all_cores(name: str, work: Work, each: int = 1) -> Row:
    def on(cores: int | None) -> None:
        with joblib.parallel_config(n_jobs=cores):
            work()

    together, alone = partial(on, cores := os.cpu_count()), partial(on, 1)
    return timed(f"{name} on {cores} cores (wall clock)", together, "on one", alone, each=each, clock=time.perf_counter)


def peak_megabytes(work: Work) -> float:
    """The most that Python and NumPy hold for this work."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def run(*command: object, **environment: str) -> bytes:
    done = subprocess.run(list(map(str, command)), env=os.environ | environment, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')}")
    return done.stdout


def python(*arguments: object, **environment: str) -> bytes:
    return run(sys.executable, *arguments, **environment)


def real_teams(*names: str) -> Settings:
    """The settings, if they name a server that exists and these teams."""
    settings = load_settings()
    if not settings.teams.keys() >= set(names):
        raise NotInstalledError(f"{' and '.join(names)} among the teams of soccerlab.toml")
    try:
        find_server(settings.server)
    except RuntimeError:
        raise NotInstalledError("rcssserver") from None
    return settings
