"""The clips in clips/, and ways to read changed copies of them.

clip.* are the same 100 frames in each format: a corner, two tackles, a foul with its stopped clock, the free
kick and a pass. scripts/cut_test_clips.py made them.
"""

import lzma
import tempfile
import warnings
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np

from soccerlab.logs import LogWarning, read_match

CLIPS = Path(__file__).parent / "clips"
NAMES = {
    **{version: f"clip.{version}.rcg.xz" for version in ("v1", "v2", "v3", "v4", "v5", "v6", "json")},
    "xml": "clip.xml.xz",
    "csv": "clip.tracking.csv.xz",
}


@cache
def clip_bytes(kind):
    return lzma.decompress((CLIPS / NAMES.get(kind, f"{kind}.rcg.xz")).read_bytes())


@cache
def clip(kind="v6"):
    return read_bytes(clip_bytes(kind))


def read_bytes(data, name="match.rcg"):
    """Read these bytes as a file. What was dropped is in the match's notes."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("ignore", LogWarning)
        path = Path(folder) / name
        path.write_bytes(data)
        return read_match(path)


def changed(kind, old, new, count=1):
    data = clip_bytes(kind)
    assert old in data
    return read_bytes(data.replace(old, new, count))


def differences(match, other):
    """The names of the fields in which two matches differ."""
    names = {field.name for field in fields(match)} - {"source", "notes", "derived", "missing"}
    return {name for name in names if not np.array_equal(getattr(match, name), getattr(other, name))}


def text_parts():
    """The text clip's lines up to its first frame, and its frames."""
    lines = clip_bytes("v6").splitlines(keepends=True)
    first = next(number for number, line in enumerate(lines) if line.startswith(b"(show"))
    return b"".join(lines[:first]), [line for line in lines if line.startswith(b"(show")]
