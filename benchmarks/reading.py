"""Reading a log in each format, beside librcsc's parser: python benchmarks/reading.py --peer PATH/rcgresultprinter

The peer is any program that parses the log named as its argument; librcsc's rcgresultprinter does nothing else.
Where it cannot, the baseline is Python's own tool for that kind of file, which makes no arrays.
Times are processor seconds. Memory is read from /proc, so it needs Linux.
"""

import gzip
import json
import lzma
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

import pandas as pd
import typer

from soccerlab.data import SAMPLE_LOG
from soccerlab.logs import read_match, write_match

CLIPS = Path(__file__).parents[1] / "tests/logs/clips"
RUNS = 5
CLIP_REPEATS = 70  # of 100 frames, which makes a match
# A new process reads a short log, which loads the reader, and then the log in question.
FRESH = """
import json, re, sys, time
from pathlib import Path
from soccerlab.logs import LogError, read_match
def megabytes(name):
    return int(re.search(name + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
read_match(sys.argv[1])
start, before, refused = time.process_time(), megabytes("VmRSS"), False
try:
    read_match(sys.argv[2])
except LogError:
    refused = True
print(json.dumps(dict(seconds=time.process_time() - start, added=megabytes("VmHWM") - before, refused=refused)))
"""


class Row(NamedTuple):
    work: str  # with the baseline and the unit
    ours: float
    baseline: float
    ratio: float


def row(work: str, ours: float, baseline: float) -> Row:
    return Row(work, ours, baseline, ours / baseline)


def cpu_seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = clock()
    work()
    return clock() - start


def timed(work: str, ours: Callable[[], object], baseline: Callable[[], object], runs: int = RUNS) -> Row:
    """The medians of runs in turn, so that a busy machine slows both."""
    pairs = [(cpu_seconds(ours), cpu_seconds(baseline)) for _ in range(runs)]
    return row(f"{work} (s)", *map(statistics.median, zip(*pairs, strict=True)))


def run(*command: object, **environment: str) -> bytes:
    return subprocess.run(list(map(str, command)), env=os.environ | environment, capture_output=True, check=True).stdout


def lengthened(kind: str, repeats: int) -> bytes:
    """A clip that librcsc's converter wrote, played again and again on a clock that runs on."""
    data, clock = lzma.decompress((CLIPS / f"clip.{kind}.rcg.xz").read_bytes()), count(1)
    if kind == "v3":
        first = data.index(b"\0\1\0\x33\x80\0")  # a frame with the ball at the corner flag
        frames = re.compile(rb"(?s)(\x00\x01.{1424})..(..)|\x00\x05.|\x00\x06.{36}")
        play = frames.sub(
            lambda f: f[1] + (next(clock) % 2**16).to_bytes(2) + f[2] if f[1] else f[0], data[first:] * repeats
        )
        return data[:first] + play
    first, last = data.index(b'{"show"'), data.rindex(b"}") + 1
    play = b",\n".join([data[first:last]] * repeats)
    return (
        data[:first] + re.sub(rb'(\{"show":\{"time":)\d+', lambda f: b"%s%d" % (f[1], next(clock)), play) + data[last:]
    )


def format_rows(folder: Path, peer: Path | None) -> Iterator[Row]:
    plain = {
        "text": (lzma.decompress(SAMPLE_LOG.read_bytes()), "splitting it", bytes.split),
        "JSON": (lengthened("json", CLIP_REPEATS), "json.loads", json.loads),
        "binary": (lengthened("v3", CLIP_REPEATS), "copying it", bytearray),
    }
    for name, (data, tool, parse) in plain.items():
        (path := folder / f"{name}.rcg").write_bytes(data)
        able = peer and b"Failed" not in subprocess.run([peer, path], capture_output=True).stderr  # Not all read JSON.
        baseline = partial(run, peer, path) if able else lambda path=path, parse=parse: parse(path.read_bytes())
        yield timed(f"Read a {name} match / {'librcsc' if able else tool}", partial(read_match, path), baseline)
    match = read_match(folder / "text.rcg")
    for name, tool, parse, runs in (
        ("CSV", "pandas.read_csv", partial(pd.read_csv, low_memory=False), RUNS),
        ("Parquet", "pandas.read_parquet", pd.read_parquet, RUNS),
        ("XML", "expat alone", lambda path: expat.ParserCreate().Parse(path.read_bytes()), 1),
    ):
        write_match(match, path := folder / f"match.{name.lower()}")
        yield timed(f"Read a match from {name} / {tool}", partial(read_match, path), partial(parse, path), runs)
    (path := folder / "text.gz").write_bytes(gzip.compress(plain["text"][0], 1))
    yield timed(
        "Read a gzipped text match / gzip alone", partial(read_match, path), lambda: gzip.decompress(path.read_bytes())
    )
    yield timed("Find a match's actions / reading it", lambda: replace(match).actions, partial(read_match, path))


def first_call_rows(folder: Path) -> Iterator[Row]:
    imports = partial(run, sys.executable, "-c", "import pandas, numba")
    info = partial(run, sys.executable, "-m", "soccerlab", "info")
    first = partial(info, folder / "text.rcg", NUMBA_CACHE_DIR=str(folder / "empty"))
    yield timed("The first `info` on a text log / importing pandas and numba", first, imports, 1)
    for name in ("text", "binary"):
        yield timed(
            f"A later `info` on a {name} log / importing pandas and numba",
            partial(info, folder / f"{name}.rcg"),
            imports,
            3,
        )


def growth_rows(folder: Path) -> Iterator[Row]:
    text = (folder / "text.rcg").read_bytes()
    start, play = text[: text.index(b"(show ")], text[text.index(b"(show ") :]
    longer = {
        "text": lambda: start + play * 10,
        "JSON": partial(lengthened, "json", 10 * CLIP_REPEATS),
        "binary": partial(lengthened, "v3", 10 * CLIP_REPEATS),
    }
    for name, data in longer.items():
        short = CLIPS / f"clip.{dict(text='v6', JSON='json', binary='v3')[name]}.rcg.xz"
        (folder / "ten.rcg").write_bytes(data())
        ten, one = (
            json.loads(run(sys.executable, "-c", FRESH, short, folder / f"{file}.rcg")) for file in ("ten", name)
        )
        yield row(f"Ten {name} matches in one log / one (s)", ten["seconds"], one["seconds"])
        yield row(f"Ten {name} matches in one log / one (MB added)", ten["added"], one["added"])


def refusal_rows(folder: Path) -> Iterator[Row]:
    text = (folder / "text.rcg").read_bytes()
    start, frame = re.match(rb"(?s)(.*?)(\(show .*?\n)", text).groups()
    measure = partial(run, sys.executable, "-c", FRESH, CLIPS / "clip.v6.rcg.xz")
    match = json.loads(measure(folder / "text.gz"))
    for name, filler in {"NUL bytes": b"\0", "frames": frame}.items():
        (folder / "endless").write_bytes(gzip.compress(start) + gzip.compress(filler * (10**7 // len(filler))) * 1000)
        result = json.loads(measure(folder / "endless"))
        if not result["refused"]:
            raise RuntimeError(f"10 GB of {name} were not refused")
        yield row(f"Refuse 10 GB of {name}, gzipped / reading a match (s)", result["seconds"], match["seconds"])


def rows(peer: Path | None = None, *, large: bool = True) -> list[Row]:
    """The peer is by default the rcgresultprinter on the PATH, if there is one."""
    found = peer or shutil.which("rcgresultprinter")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measured = [*format_rows(folder, Path(found) if found else None), *first_call_rows(folder)]
        return measured + ([*growth_rows(folder), *refusal_rows(folder)] if large else [])


def print_rows(measured: list[Row]) -> None:
    print("| Work / baseline | soccerlab | Baseline | Ratio |\n| --- | --- | --- | --- |")
    for each in measured:
        print(f"| {each.work} | {each.ours:.3g} | {each.baseline:.3g} | {each.ratio:.2f} |")


def main(peer: Path | None = None, large: bool = True) -> None:
    print_rows(rows(peer, large=large))


if __name__ == "__main__":
    typer.run(main)
