"""Comparing and reporting on 200 matches against 20: python benchmarks/team_tools.py

Each job runs in a new process, on all cores. The matches are the sample log with the opponent renamed, since a match
that is given twice would count once. It needs psutil, which comes with the dask extra.
"""

import gzip
import lzma
import re
import tempfile
from pathlib import Path

from many_logs import measure
from reading import Row, print_rows, row

from soccerlab.data import SAMPLE_LOG

FEW, MANY = 20, 200
JOBS = {
    "Compare": "from soccerlab.analysis import compare; compare(f'{folder}/*0.*', f'{folder}/*1.*', 'Cyrus2D_base')",
    "Report": "from soccerlab.report import write_report; write_report(folder, 'Cyrus2D_base', f'{folder}/.page.html')",
}


def write_logs(folder: Path, count: int) -> None:
    """A gzip file may be several joined, so all but the lines that name the teams are compressed only once."""
    parts = re.split(rb"(\(team .*\n)", lzma.decompress(SAMPLE_LOG.read_bytes()))
    packed = [gzip.compress(part, 6) for part in parts]
    for number in range(count):
        packed[1::2] = [gzip.compress(line.replace(b"HELIOS_base", b"Team%d" % number)) for line in parts[1::2]]
        (folder / f"{number:03}-{number % 2}.rcg.gz").write_bytes(b"".join(packed))


def rows() -> list[Row]:
    measured = []
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        write_logs(Path(few), FEW)
        write_logs(Path(many), MANY)
        for title, code in JOBS.items():
            results = zip(("s", "peak MB"), measure(code, Path(many)), measure(code, Path(few)), strict=True)
            measured += [row(f"{title}: {MANY} matches / {FEW} ({unit})", *pair) for unit, *pair in results]
    return measured


if __name__ == "__main__":
    print_rows(rows())
