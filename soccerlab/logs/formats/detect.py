"""Tell from its first bytes, decompressed, what a file is."""

import codecs
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from soccerlab.logs.errors import LogError
from soccerlab.logs.formats import binary, json_log, text, tracking_csv, xml_log
from soccerlab.logs.recording import Recording


class Format(NamedTuple):
    name: str
    read: Callable[[Iterable[bytes], Recording], None] | None  # None for Parquet, which is not read in order
    count_frames: Callable[[bytes], float]  # in a chunk, roughly and without parsing


def _counting(mark: bytes) -> Callable[[bytes], float]:
    return lambda chunk: chunk.count(mark)


def _binary(version: int) -> Format:
    def count_frames(chunk: bytes) -> float:
        return len(chunk) / binary.FRAME_BYTES[version]

    return Format(f"binary v{version}", partial(binary.read, version=version), count_frames)


TEXT = Format("text", text.read, _counting(b"(show "))
JSON = Format("JSON", json_log.read, _counting(b'"show"'))
XML = Format("XML", xml_log.read, _counting(b"<ShowInfo"))
CSV = Format("tracking CSV", tracking_csv.read, _counting(b"\n"))
PARQUET = Format("Parquet", None, lambda _: 0)

_ARCHIVE = "an archive, not a log: unpack it, then give the logs in it or their folder"
# Tried in order, on the bytes as Latin-1.
_REFUSALS = {
    r"(?:ULG6|JSON)\s+\[|\[\s*\{\s*\"type\"\s*:\s*\"(?:header|server_param)\"": (
        "the old JSON log of servers 17 and 18, which soccerlab does not read: "
        "record with server::game_log_version=5, or with server 19"
    ),
    r"\d+(?:,\d+)?\t(?:Recv |\(referee |\()": (
        "a command log (.rcl), which holds no positions: give the game log (.rcg) of the same name"
    ),
    r"RPL\b|T \"": "a .replay for web viewers, which soccerlab does not read: give the .rcg that it was made from",
    r"PK[\x03\x05\x07]|7z\xbc\xaf|Rar!": f"{_ARCHIVE}; if it is a workbook, save it as CSV",
    r"(?s:.{257})ustar": _ARCHIVE,
    r"\xd0\xcf\x11\xe0": "an Office document: save the sheet as CSV",
    r"\x1f\x8b|\xfd7zXZ|BZh\d|\(\xb5/\xfd": "compressed twice: decompress it once",
    r"\xff\xfe|\xfe\xff": "UTF-16 text: save it as UTF-8",
    r"version https://git-lfs": "a Git LFS pointer: fetch the log itself with `git lfs pull`",
    r"(?i:<!doctype html|<html)": "a web page: download the log itself",
    r"(?i:\W?type\W+side1\W+unum1)": "rcg2data's table of events, which holds no positions: give the .rcg",
    r"(?i:\W*id\W+player_speed_max)": "rcg2csv's table of player types: give the .tracking.csv beside it",
}


def detect(head: bytes) -> Format:
    """The format of the file that starts with these bytes, or a LogError that says what the file is."""
    start = head.removeprefix(codecs.BOM_UTF8).lstrip().decode("latin-1")
    if not start.strip("\0"):
        raise LogError("the file is empty" if not head else "the file starts with nothing but blanks or NUL bytes")
    for pattern, description in _REFUSALS.items():
        if re.match(pattern, start):
            raise LogError(f"this is {description}")
    if head[:4] in (b"ULG\x02", b"ULG\x03"):
        return _binary(head[3])
    if re.match(r"ULG[456](?!\S)", start):
        return TEXT
    if start.startswith("[") and json_log.RECORD_START.match(start[1:].lstrip()):
        return JSON
    if start.startswith("<") and re.search(r"<RCG\b", start):
        return XML
    if head.startswith(b"PAR1"):
        return PARQUET
    first_kinds = (head[at : at + 2] for at in (0, binary.FRAME_BYTES[1]) if at < len(head))
    if all(kind in (b"\0\1", b"\0\2", b"\0\3") for kind in first_kinds):
        return _binary(1)
    if tracking_csv.HEADER_MARK.search(start):
        return CSV
    if start.startswith("ULG"):
        raise LogError(f"the header {start[:5]!r} names no version that soccerlab knows: those are 1 to 6")
    raise LogError(f"this is not a RoboCup 2D game log: it starts with {head[:24]!r}")
