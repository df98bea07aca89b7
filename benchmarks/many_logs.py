"""Work on 200 matches against 20, each job in a new process, with its workers on all cores.

The matches are the sample log with the opponent renamed, since a match that is given twice would count once.
"""

import gzip
import lzma
import re
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from measure import NotInstalledError, Row

from soccerlab.data import SAMPLE_LOG

FEW, MANY = 20, 200
TEAM = "Cyrus2D_base"
JOBS = {
    "`soccerlab info`": ("info", "{}"),
    "`soccerlab compare`": ("compare", "{}/*-0.*", "{}/*-1.*", "--team", TEAM),
    "`soccerlab report`": ("report", "{}", "--team", TEAM, "--out", "{}.html"),
}


def write_logs(folder: Path, count: int) -> None:
    """A gzip file may be several joined, so all but the lines that name the teams are compressed only once."""
    parts = re.split(rb"(\(team .*\n)", lzma.decompress(SAMPLE_LOG.read_bytes()))
    packed = [gzip.compress(part, 6) for part in parts]
    for size in (count, FEW, 1):
        (folder / str(size)).mkdir()
    for number in range(count):
        packed[1::2] = [gzip.compress(line.replace(b"HELIOS_base", b"Team%d" % number)) for line in parts[1::2]]
        (path := folder / str(count) / f"{number:03}-{number % 2}.rcg.gz").write_bytes(b"".join(packed))
        for size in (size for size in (FEW, 1) if number < size):
            (folder / str(size) / path.name).hardlink_to(path)


def cost(arguments: tuple[str, ...], logs: Path) -> tuple[float, float]:
    """The processor seconds of a command and its workers, and the peak of the megabytes that they hold together."""
    try:
        import psutil
    except ImportError:
        raise NotInstalledError("psutil") from None
    command = [sys.executable, "-m", "soccerlab", *(argument.format(logs) for argument in arguments)]
    start, peak = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), 0
    with tempfile.TemporaryFile("w+") as said, psutil.Popen(command, stdout=said, stderr=said) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.2)
        if process.returncode:
            said.seek(0)
            raise RuntimeError(f"{command} failed: {said.read()}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start, peak / 1e6


def commands_on_many_matches() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_logs(folder, MANY)
        cost(JOBS["`soccerlab report`"], folder / "1")  # Compiles what all the jobs need.
        for name, arguments in JOBS.items():
            many, few = (cost(arguments, folder / str(size)) for size in (MANY, FEW))
            yield Row(f"{name} on {MANY} matches", f"on {FEW}", many[0], few[0])
            yield Row("Its memory", f"on {FEW}", many[1], few[1], "MB")


MEASURES = [commands_on_many_matches]
