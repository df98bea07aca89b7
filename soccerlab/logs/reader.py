"""From a file to a match."""

import lzma
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from xopen import xopen

from soccerlab.files import StrPath
from soccerlab.logs.errors import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.text import read_text


def read_match(path: StrPath) -> Match:
    """Read a game log, compressed or not. A log cut short keeps its whole frames and warns of the rest."""
    notes: list[str] = []
    try:
        # A stream with no name makes xopen go by the content and not by the file's ending.
        with (
            Path(path).open("rb") as named,
            open(named.fileno(), "rb", closefd=False) as unnamed,
            xopen(unnamed, "rb", threads=0) as stream,
        ):
            header = stream.readline(16)
            if not header:
                raise LogError(f"{path}: the file is empty")
            if header.strip() not in (b"ULG4", b"ULG5", b"ULG6"):
                raise LogError(f"{path}: not a RoboCup 2D text log: it starts with {header!r}")
            match = read_text(_until_cut(stream, notes), str(path), notes)
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise LogError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    for note in match.notes:
        warnings.warn(f"{path}: {note}", LogWarning, stacklevel=2)
    return match


def _until_cut(lines: Iterable[bytes], notes: list[str]) -> Iterator[bytes]:
    try:
        yield from lines
    except EOFError:
        notes.append("the compressed data breaks off; whatever followed is lost")
