"""Reading a log in each format, beside librcsc's parser if its rcgresultprinter, which only parses, is on the PATH.

The other baseline is Python's own tool for that kind of file, which makes no arrays.
"""

import gzip
import json
import lzma
import re
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from xml.parsers import expat

import pandas as pd
from measure import NotInstalledError, Row, python, run, timed

from soccerlab.data import SAMPLE_LOG
from soccerlab.logs import LogWarning, read_match, write_match

CLIPS = Path(__file__).parents[1] / "tests/logs/clips"
CLIP_FRAMES, MATCH_FRAMES = 100, 7000
KINDS = {"text": "v6", "binary": "v3", "JSON": "json"}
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


@cache
def _sample() -> bytes:
    return lzma.decompress(SAMPLE_LOG.read_bytes())


def log_of(kind: str, frames: int = MATCH_FRAMES) -> bytes:
    if kind != "text":
        return lengthened(KINDS[kind], frames // CLIP_FRAMES)
    start = _sample().index(b"(show ")
    return _sample()[:start] + _sample()[start:] * (frames // MATCH_FRAMES)


@contextmanager
def as_file(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "match.rcg")).write_bytes(data)
        yield path


def beside_librcsc() -> Iterator[Row]:
    if not (peer := shutil.which("rcgresultprinter")):
        raise NotInstalledError("librcsc's rcgresultprinter on the PATH")
    for kind in KINDS:
        with as_file(log_of(kind)) as path:
            read_match(path)
            if b"Failed" not in subprocess.run([peer, path], capture_output=True).stderr:  # Not all read JSON.
                reading = partial(read_match, path)
                yield timed(f"Read a {kind} match", reading, "librcsc", partial(run, peer, path), runs=9)


def beside_pythons_tools() -> Iterator[Row]:
    with as_file(log_of("JSON")) as path:
        loading = "`json.loads`", lambda: json.loads(path.read_bytes())
        yield timed("Read a JSON match", partial(read_match, path), *loading, runs=3)
    with as_file(gzip.compress(_sample(), 1)) as path:
        match, reading = read_match(path), partial(read_match, path)
        yield timed("Read a gzipped text match", reading, "gzip alone", lambda: gzip.decompress(path.read_bytes()))
        yield timed("Find its actions", lambda: replace(match).actions, "reading it", reading)
        for kind, tool, parse, runs in (
            ("CSV", "`pandas.read_csv`", partial(pd.read_csv, low_memory=False), 5),
            ("XML", "expat alone", lambda path: expat.ParserCreate().Parse(path.read_bytes()), 1),
            ("Parquet", "`pandas.read_parquet`", pd.read_parquet, 5),
        ):
            try:
                write_match(match, copy := path.with_suffix(f".{kind.lower()}"))
            except ImportError:
                raise NotInstalledError("pyarrow") from None
            yield timed(f"Read a match from {kind}", partial(read_match, copy), tool, partial(parse, copy), runs=runs)


def in_new_process(kind: str, path: Path) -> dict[str, float]:
    return json.loads(python("-c", FRESH, CLIPS / f"clip.{KINDS[kind]}.rcg.xz", path))


def ten_times_the_frames() -> Iterator[Row]:
    warnings.filterwarnings("ignore", ".*the clock runs backwards", LogWarning)  # The text is one match, repeated.
    for kind, frames in (("text", MATCH_FRAMES), ("binary", MATCH_FRAMES), ("JSON", 2000)):
        with as_file(log_of(kind, 10 * frames)) as long, as_file(log_of(kind, frames)) as short:
            work, against = f"Read {10 * frames:,} frames of {kind}", f"{frames:,} frames"
            yield timed(work, partial(read_match, long), against, partial(read_match, short))
            yield Row("Its memory", against, *(in_new_process(kind, path)["added"] for path in (long, short)), "MB")


def endless_logs() -> Iterator[Row]:
    start, frame = re.match(rb"(?s)(.*?)(\(show .*?\n)", _sample()).groups()
    with as_file(gzip.compress(_sample(), 1)) as path:
        match = in_new_process("text", path)
    for name, filler in {"NUL bytes": b"\0", "frames": frame}.items():
        with as_file(gzip.compress(start) + gzip.compress(filler * (10**7 // len(filler))) * 1000) as path:
            result = in_new_process("text", path)
        if not result["refused"]:
            raise RuntimeError(f"10 GB of {name} were not refused")
        yield Row(f"Refuse 10 GB of {name}, gzipped", "reading a match", result["seconds"], match["seconds"])


MEASURES = [beside_librcsc, beside_pythons_tools, ten_times_the_frames, endless_logs]
