"""From a file's first bytes, decompressed, to its reader, or to an error that says what the file is."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from soccerlab.files.contents import COMPRESSED, TABLE_MARK, as_start, signature_of
from soccerlab.logs.formats import binary
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import Recording


class Format(NamedTuple):
    name: str
    module: str  # in this package; it is imported when a file needs it
    count_frames: Callable[[bytes], float]  # in a chunk, roughly and without parsing
    padding: int = 1  # how many times its content a record may take up

    def read(self, chunks: Iterable[bytes], recording: Recording) -> None:
        version = {"version": int(self.name[-1])} if self.module == "binary" else {}
        import_module(f"{__package__}.{self.module}").read(chunks, recording, **version)


def _counting(mark: bytes) -> Callable[[bytes], float]:
    return lambda chunk: chunk.count(mark)


def _binary(version: int, padding: int = 1) -> Format:
    return Format(f"binary v{version}", "binary", lambda chunk: len(chunk) / binary.FRAME_BYTES[version], padding)


CSV = Format("tracking CSV", "tracking_csv", _counting(b"\n"))
PARQUET = Format("Parquet", "parquet", lambda _: 0)
_SIGNED = (
    Format("text", "text", _counting(b"(show ")),
    Format("JSON", "json_log", _counting(b'"show"')),
    Format("XML", "xml_log", _counting(b"<ShowInfo")),
    _binary(1, padding=8),
    _binary(2),
    _binary(3),
)

_UNREAD_LOGS = {
    "old JSON": (
        "the old JSON log of servers 17 and 18, which soccerlab does not read: "
        "record with server::game_log_version=5, or with server 19"
    ),
    "command": "a command log (.rcl), which holds no positions: give the game log (.rcg) of the same name",
    "replay": "a .replay for web viewers, which soccerlab does not read: give the .rcg that it was made from",
}
_ARCHIVE = "an archive, not a log: unpack it, then give the logs in it or their folder"
_OTHER_FILES = {
    r"PK[\x03\x05\x07]|7z\xbc\xaf|Rar!": f"{_ARCHIVE}; if it is a workbook, save it as CSV",
    r"(?s:.{257})ustar": _ARCHIVE,
    r"\xd0\xcf\x11\xe0": "an Office document: save the sheet as CSV",
    COMPRESSED: "compressed twice: decompress it once",
    r"\xff\xfe|\xfe\xff": "UTF-16 text: save it as UTF-8",
    r"version https://git-lfs": "a Git LFS pointer: fetch the log itself with `git lfs pull`",
    r"(?i:<!doctype html|<html)": "a web page: download the log itself",
    r"(?i:\W?type\W+side1\W+unum1)": "rcg2data's table of events, which holds no positions: give the .rcg",
    r"(?i:\W*id\W+player_speed_max)": "rcg2csv's table of player types: give the .tracking.csv beside it",
}


def detect(head: bytes) -> Format:
    start = as_start(head)
    if not start.strip("\0"):
        raise LogError("the file is empty" if not head else "the file starts with nothing but blanks or NUL bytes")
    signature = signature_of(start)
    if signature in _UNREAD_LOGS:
        raise LogError(f"this is {_UNREAD_LOGS[signature]}")
    for pattern, description in _OTHER_FILES.items():
        if re.match(pattern, start):
            raise LogError(f"this is {description}")
    for found in _SIGNED:
        if found.name == signature:
            return found
    if head.startswith(b"PAR1"):
        return PARQUET
    if re.search(TABLE_MARK, start, re.IGNORECASE):
        return CSV
    if start.startswith("ULG"):
        raise LogError(f"the header {start[:5]!r} names no version that soccerlab knows: those are 1 to 6")
    raise LogError(f"this is not a RoboCup 2D game log: it starts with {head[:24]!r}")
