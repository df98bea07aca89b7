"""A folder of logs against ten copies of it: python benchmarks/many_logs.py LOGS/train

Each job runs in a new process, on all cores. --job read|fit|score picks one; all three take some minutes.
It needs psutil, which comes with the dask extra.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer

from soccerlab.logs import find_matches

JOBS = {
    "read": ("Read, and find the passes", "sl.logs.map_matches(lambda match: len(match.passes), folder)"),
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


def main(logs: Path, job: Annotated[list[str] | None, typer.Option()] = None) -> None:
    paths = [Path(str(path)) for path in find_matches(logs)]
    print(f"| Job | {len(paths)} matches | {10 * len(paths)} matches | Ratio | Peak memory, all processes |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as copies:
        for copy in range(10):
            for path in paths:
                shutil.copyfile(path, Path(copies, f"{copy}-{path.name}"))
        for title, code in (JOBS[name] for name in job or JOBS):
            (few, few_memory), (many, many_memory) = measure(code, logs), measure(code, Path(copies))
            memory = f"{few_memory:.0f} MB, {many_memory:.0f} MB"
            print(f"| {title} | {few:.1f} s | {many:.1f} s | {many / few:.1f} | {memory} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
