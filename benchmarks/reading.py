"""Reading a text log: speed beside a peer, memory, the first call, and how soon endless files are refused.

    python benchmarks/reading.py --peer PATH/rcgresultprinter

The peer is any program that parses the log named as its argument; librcsc's rcgresultprinter does nothing else.
Times are CPU seconds, since both sides use one core. Memory is read from /proc, so it needs Linux.
"""

import gzip
import json
import lzma
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import typer

from soccerlab.data import SAMPLE_LOG
from soccerlab.logs import read_match, write_match

RUNS = 5
# A new process reads a short log, which loads or compiles the scanner, and then the log in question.
FRESH = """
import json, re, sys, time
from pathlib import Path
from soccerlab.logs import LogError, read_match
def megabytes(name):
    return int(re.search(name + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
imported = time.process_time()
read_match(sys.argv[1])
loaded, before, refused = time.process_time(), megabytes("VmRSS"), False
try:
    read_match(sys.argv[2])
except LogError:
    refused = True
print(json.dumps(dict(imported=imported, first=time.process_time() - imported, second=time.process_time() - loaded,
                      before=before, added=megabytes("VmHWM") - before, refused=refused)))
"""


def cpu_seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = clock()
    work()
    return clock() - start


def fresh(short: Path, path: Path, **environment: str) -> dict[str, float]:
    command = [sys.executable, "-c", FRESH, short, path]
    return json.loads(subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout)


def write_repeated(path: Path, start: bytes, play: bytes, times: int) -> None:
    """The same play again and again, on a clock that runs on."""
    with path.open("wb") as file:
        file.write(start)
        for turn in range(times):
            file.write(re.sub(rb"(?m)^\(show (\d+)", lambda t, k=turn: b"(show %d" % (int(t[1]) + 6000 * k), play))


def speed_row(path: Path, short: Path, peer: Path | None) -> str:
    frames, size = len(read_match(path)), path.stat().st_size / 1e6
    ours, theirs = [], []
    for _ in range(RUNS):
        ours.append(cpu_seconds(lambda: read_match(path)))
        if peer:
            theirs.append(cpu_seconds(lambda: subprocess.run([peer, path], capture_output=True, check=True)))
    seconds, added = statistics.median(ours), fresh(short, path)["added"]
    beside = f"{statistics.median(theirs):.3f} s | {seconds / statistics.median(theirs):.2f}" if peer else "- | -"
    return f"| {frames:,} | {size:.0f} MB | {seconds:.3f} s | {beside} | {added:.0f} MB | {added / size:.2f} |"


def main(peer: Path | None = None) -> None:
    text = lzma.decompress(SAMPLE_LOG.read_bytes())
    start, play = text[: text.index(b"(show ")], text[text.index(b"(show ") :]
    frame = play[: play.index(b"\n") + 1]
    with tempfile.TemporaryDirectory() as scratch:
        short, one, ten, other = (Path(scratch, f"{name}.rcg") for name in ("short", "one", "ten", "other"))
        short.write_bytes(start + frame)
        one.write_bytes(text)
        write_repeated(ten, start, play, 10)
        print("| Frames | Text | soccerlab | librcsc | Ratio | Peak memory added | Times the text |")
        print("| --- | --- | --- | --- | --- | --- | --- |")
        print(speed_row(one, short, peer), speed_row(ten, short, peer), sep="\n")

        warm, cold = fresh(short, one), fresh(short, one, NUMBA_CACHE_DIR=str(Path(scratch, "cache")))
        print(
            f"\nIn a new process, imports take {warm['imported']:.1f} s, and with the compiled scanner "
            f"{warm['before']:.0f} MB. The first call takes {warm['first']:.1f} s, "
            f"or {cold['first']:.1f} s the first time after installing."
        )

        print("\n| The same match as | Size | Read in |\n| --- | --- | --- |")
        copies = {"text, gzip": Path(scratch, "one.gz"), "text, xz": SAMPLE_LOG}
        copies["text, gzip"].write_bytes(gzip.compress(text, 6))
        for name in ("Parquet", "CSV", "XML"):
            copies[name] = Path(scratch, f"one.{name.lower()}")
            write_match(read_match(one), copies[name])
        for name, path in copies.items():
            print(
                f"| {name} | {path.stat().st_size / 1e6:.0f} MB | {cpu_seconds(lambda p=path: read_match(p)):.2f} s |"
            )

        print("\n| 10 GB, gzipped, of | Refused after | Peak memory added |\n| --- | --- | --- |")
        for name, filler in {"one line": b"7", "empty lines": b"\n", "NUL bytes": b"\0", "frames": frame}.items():
            other.write_bytes(gzip.compress(start) + gzip.compress(filler * (10**7 // len(filler))) * 1000)
            result = fresh(short, other)
            after = f"{result['second']:.1f} s" if result["refused"] else "not refused"
            print(f"| {name} | {after} | {result['added']:.0f} MB |")


if __name__ == "__main__":
    typer.run(main)
