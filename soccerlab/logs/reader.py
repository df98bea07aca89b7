"""From a file to a match."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from soccerlab.files import StrPath, home_expanded
from soccerlab.logs import limits
from soccerlab.logs.formats.detect import CSV, PARQUET, Format, detect
from soccerlab.logs.limits import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.recording import Recording
from soccerlab.logs.stream import Stream
from soccerlab.progress import with_progress

_CUT = "the compressed data breaks off, and whatever followed is lost"
_SURVEY_AFTER = 2**20  # bytes
_USUAL_INFLATION = 25  # Real logs inflate 4 to 20 times.


def read_match(path: StrPath) -> Match:
    """Read the game log at `path`, in any format, compressed or not; its name does not matter.

    A log that is cut short or damaged keeps its whole frames, with a LogWarning for what was dropped.
    Anything else that cannot be read raises a LogError, which is a ValueError.

    >>> from soccerlab.data import DATA
    >>> read_match(DATA / "sample.rcg.xz")
    <Match: HELIOS_base 1-2 Cyrus2D_base, 7,017 frames>
    """
    match = read_quietly(home_expanded(path), str(path))
    for note in match.notes:
        warnings.warn(f"{path}: {note}", LogWarning, stacklevel=2)
    return match


def read_quietly(path: Path, source: str) -> Match:
    """`read_match` without the warnings, calling the file `source`."""
    recording = Recording()
    try:
        stream = Stream(path)
        with closing(stream.chunks()) as chunks:
            head = next(chunks, b"")
            if stream.cut and not head:
                raise LogError("the compressed data breaks off before the log begins")
            found = detect(head)
            if found is PARQUET:
                from soccerlab.logs.formats import parquet

                parquet.read(path, recording)
            else:
                found.read(_within_limits(chain([head], chunks), stream, found, recording), recording)
        if found is CSV:
            from soccerlab.logs.formats.tracking_csv import read_player_types

            read_player_types(path, recording)
        if stream.cut:
            recording.notes.append(_CUT)
        return recording.finish(source)
    except LogError as error:
        raise LogError(f"{source}: {error}") from error.__cause__
    except OSError as error:
        raise LogError(f"{source}: {error.strerror}") from error


def format_of(path: StrPath) -> str | None:
    """The format of the log at `path`, such as "text" or "binary v3", by its first bytes; None for any other file."""
    try:
        with closing(Stream(home_expanded(path)).chunks()) as chunks:
            return detect(next(chunks, b"")).name
    except (LogError, OSError):
        return None


def _within_limits(chunks: Iterable[bytes], stream: Stream, found: Format, recording: Recording) -> Iterator[bytes]:
    """A file that seems bound to break a limit is counted through first, so that it is refused quickly."""
    size, surveyed, stored_size = 0, not stream.is_file, stream.path.stat().st_size
    for chunk in with_progress(chunks, "Reading a log", " blocks"):
        size += len(chunk)
        limits.check_size(recording.frames, size // found.padding)
        inflates = size > _USUAL_INFLATION * stream.stored_bytes
        recording.store.expected = recording.frames * stored_size // max(stream.stored_bytes, 1)
        too_long = recording.store.expected > limits.MAX_FRAMES
        if not surveyed and size > _SURVEY_AFTER and (inflates or too_long):
            _survey(stream.path, found)
            surveyed = True
        yield chunk


def _survey(path: Path, found: Format) -> None:
    """Apply the limits at the speed of decompression, keeping nothing."""
    frames, size = 0.0, 0
    with closing(Stream(path).chunks()) as chunks:
        for chunk in chunks:
            frames, size = frames + found.count_frames(chunk), size + len(chunk)
            limits.check_size(int(frames), size)
