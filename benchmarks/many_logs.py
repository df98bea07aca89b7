"""A folder of logs against ten copies of it: python benchmarks/many_logs.py [LOGS]

Each job runs in a new process, on all cores. --job read|fit|score picks one. Without a folder it takes two copies
of the sample match. It needs psutil, which comes with the dask extra.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import psutil
import typer
from reading import Row, print_rows, row

from soccerlab.data import SAMPLE_LOG
from soccerlab.logs import find_matches

JOBS = {
    "read": ("Read, and find the actions", "sl.logs.map_matches(lambda match: len(match.actions), folder)"),
    "fit": ("Fit SPPM", "sl.fit_forecaster(folder, method='sppm')"),
    "score": ("Score the baselines", "score_forecasters({}, folder)"),
}
PRELUDE = """
import sys, soccerlab as sl, soccerlab.logs
from soccerlab.experiments.forecast_scores import score_forecasters
folder = sys.argv[1]
"""


def measure(code: str, folder: Path) -> tuple[float, float]:
    """Seconds of wall clock, and the peak of the megabytes that the process and its workers hold together."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-c", PRELUDE + code, folder], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{code} failed")
    return time.perf_counter() - start, peak / 1e6


def rows(logs: Path | None = None, jobs: Iterable[str] = ("read",)) -> list[Row]:
    paths = [Path(str(path)) for path in find_matches(logs)] if logs else [SAMPLE_LOG] * 2
    measured = []
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        for folder, copies in ((few, 1), (many, 10)):
            for number, path in enumerate(paths * copies):
                shutil.copyfile(path, Path(folder, f"{number}-{path.name}"))
        for title, code in (JOBS[name] for name in jobs):
            results = zip(("s", "peak MB"), measure(code, Path(many)), measure(code, Path(few)), strict=True)
            measured += [
                row(f"{title}: {10 * len(paths)} matches / {len(paths)} ({unit})", *pair) for unit, *pair in results
            ]
    return measured


def main(
    logs: Annotated[Path | None, typer.Argument()] = None, job: Annotated[list[str] | None, typer.Option()] = None
) -> None:
    print_rows(rows(logs, job or JOBS))


if __name__ == "__main__":
    typer.run(main)
